// Package calendar does date arithmetic as JavaScript, d3 and Vega-Lite do it.
// A time is float64 milliseconds since 1970, and NaN is an invalid one.
package calendar

const pending = "calendar: not implemented"

// Zone is a time zone. A nil *Zone is UTC.
type Zone struct{}

// UTC is the nil zone.
var UTC *Zone

// UnknownZoneError is the error of LoadZone. Nearest may be empty.
type UnknownZoneError struct{ Name, Nearest string }

func (e *UnknownZoneError) Error() string { return e.Name }

// LoadZone returns an IANA zone, or one at a fixed offset such as "+05:30".
func LoadZone(name string) (*Zone, error) { panic(pending) }

// Name identifies the zone, for hashes.
func (z *Zone) Name() string { panic(pending) }

// Offset returns the milliseconds by which clocks are ahead of UTC at t.
func (z *Zone) Offset(t int64) int64 { panic(pending) }

// Wall returns what clocks show at t, as milliseconds since 1970.
func (z *Zone) Wall(t int64) int64 { panic(pending) }

// Instant is the inverse of Wall.
func (z *Zone) Instant(wall int64) int64 { panic(pending) }

// Fields is a civil time. Month, Weekday (Sunday) and YearDay count from 0, and Day from 1.
type Fields struct{ Year, Month, Day, Hour, Minute, Second, Milli, Weekday, YearDay int }

// Week counts the Sundays of the year so far (Vega's week function).
func (f Fields) Week() int { panic(pending) }

// ISOWeek returns the ISO 8601 year and week.
func (f Fields) ISOWeek() (year, week int) { panic(pending) }

// Millis truncates t, and reports whether it is a valid time.
func Millis(t float64) (int64, bool) { panic(pending) }

// Fields splits a time.
func (z *Zone) Fields(t int64) Fields { panic(pending) }

// Time joins fields, which carry when they overflow. It ignores Weekday and YearDay.
func (z *Zone) Time(f Fields) int64 { panic(pending) }

// Date is JavaScript's new Date(...): months from 0, years 0 to 99 mean 19xx, NaN if invalid.
func (z *Zone) Date(year, month, day, hour, minute, second, milli float64) float64 { panic(pending) }

// Lengths in milliseconds.
const (
	MsPerSecond = 1000
	MsPerMinute = 60 * MsPerSecond
	MsPerHour   = 60 * MsPerMinute
	MsPerDay    = 24 * MsPerHour
)

// Kind says what a text told about its time.
type Kind uint8

// The kinds. DateOnly and WallClock times need Zone.Instant.
const (
	Invalid Kind = iota
	DateOnly
	WallClock
	Instant
)

// Parse reads text as Date.parse does, leaving the zone to the caller.
func Parse(s string) (int64, Kind) { panic(pending) }

// ParseISO is Parse for ISO 8601 text only.
func ParseISO(s string) (int64, Kind) { panic(pending) }

// Parse reads text as Date.parse does in the zone; NaN if invalid.
func (z *Zone) Parse(s string) float64 { panic(pending) }

// Period is a calendar period.
type Period uint8

// The periods.
const (
	Millisecond Period = iota
	Second
	Minute
	Hour
	Day
	Week
	ISOWeek
	Month
	Year
)

// Interval is every Step-th boundary of a period. A Step of 0 means 1.
type Interval struct {
	Period Period
	Step   int
}

// ParseInterval knows Vega's names, singular or plural: "month", "quarter", "hours", "date".
func ParseInterval(name string) (Interval, bool) { panic(pending) }

// Every keeps every n-th boundary.
func (v Interval) Every(n int) Interval { panic(pending) }

// Floor returns the last boundary at or before t.
func (v Interval) Floor(z *Zone, t float64) float64 { panic(pending) }

// Ceil returns the first boundary at or after t.
func (v Interval) Ceil(z *Zone, t float64) float64 { panic(pending) }

// Offset moves t by n intervals.
func (v Interval) Offset(z *Zone, t, n float64) float64 { panic(pending) }

// Range returns the boundaries in [start, stop); false if there are more than limit.
func (v Interval) Range(z *Zone, start, stop float64, limit int) ([]float64, bool) { panic(pending) }

// Ticks returns the boundaries from start to stop inclusive, in either direction; false if there are more than limit.
func (v Interval) Ticks(z *Zone, start, stop float64, limit int) ([]float64, bool) { panic(pending) }

// Nice widens a domain, in either direction, to boundaries.
func (v Interval) Nice(z *Zone, start, stop float64) (float64, float64) { panic(pending) }

// TickInterval picks the interval that gives about count ticks; false if there is none.
// utc says that the scale's type is "utc", whose two-day ticks do not restart each month.
func TickInterval(start, stop, count float64, utc bool) (Interval, bool) { panic(pending) }

// Parts is a set of the fields that a time unit keeps.
type Parts uint16

// The parts.
const (
	PartYear Parts = 1 << iota
	PartQuarter
	PartMonth
	PartWeek
	PartISOWeek
	PartDate
	PartDay
	PartDayOfYear
	PartHours
	PartMinutes
	PartSeconds
	PartMilliseconds
)

// Unit is a Vega-Lite time unit. It is comparable. A Step of 0 means 1.
type Unit struct {
	Parts       Parts
	Step        int
	UTC, Binned bool
}

// ParseUnit reads a name such as "utcyearmonth" or "binnedyear".
func ParseUnit(name string) (Unit, error) { panic(pending) }

// UnitNames lists the names, for hints and the schema.
func UnitNames() []string { panic(pending) }

// UnitForExtent picks the unit and step that give at most about maxbins bins.
func UnitForExtent(lo, hi, maxbins float64) Unit { panic(pending) }

// String returns the name, without the step.
func (u Unit) String() string { panic(pending) }

// Names returns Vega's names of the parts, largest first: "year", "month".
func (u Unit) Names() []string { panic(pending) }

// Floor returns the start of the unit that holds t. u.UTC overrides z.
func (u Unit) Floor(z *Zone, t float64) float64 { panic(pending) }

// End returns the end of the unit that begins at start.
func (u Unit) End(z *Zone, start float64) float64 { panic(pending) }

// Interval returns the interval of the smallest part, with the step.
func (u Unit) Interval() Interval { panic(pending) }

// Specifier returns Vega-Lite's default time format for the unit.
func (u Unit) Specifier() string { panic(pending) }

// UnitSpecifier is Vega's timeUnitSpecifier function.
func UnitSpecifier(names []string, overrides map[string]string) (string, error) { panic(pending) }

// Floorer is the column kernel of a unit. It is for one goroutine.
type Floorer struct{}

// Floorer returns a new kernel.
func (u Unit) Floorer(z *Zone) *Floorer { panic(pending) }

// Floor is Unit.Floor on milliseconds.
func (f *Floorer) Floor(t int64) int64 { panic(pending) }

// End is Unit.End on milliseconds.
func (f *Floorer) End(start int64) int64 { panic(pending) }

// FloorMicros floors a column of microseconds into dst, which may be src.
func (f *Floorer) FloorMicros(dst, src []int64) { panic(pending) }

// FloorFloats floors a column of milliseconds into dst, which may be src.
func (f *Floorer) FloorFloats(dst, src []float64) { panic(pending) }
