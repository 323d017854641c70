// Package calendar does date arithmetic as JavaScript, d3 and Vega-Lite do it:
// time zones, civil fields, the reading of dates, intervals, ticks and time units.
//
// A time is float64 milliseconds since 1970, and NaN is an invalid one. Functions
// that take int64 milliseconds are for kernels, and expect a valid time (see [Millis]).
// The calendar is the proleptic Gregorian one, with a year 0. No result depends on the
// machine's clock, zone or zone files.
package calendar

import "math"

// Lengths in milliseconds.
const (
	MsPerSecond = 1000
	MsPerMinute = 60 * MsPerSecond
	MsPerHour   = 60 * MsPerMinute
	MsPerDay    = 24 * MsPerHour
)

// maxTime is the greatest magnitude of a JavaScript date.
const maxTime = 100_000_000 * MsPerDay

// Fields is a civil time. Month, Weekday (Sunday) and YearDay count from 0, and Day from 1.
type Fields struct{ Year, Month, Day, Hour, Minute, Second, Milli, Weekday, YearDay int }

// Week counts the Sundays of the year so far, so days before the first are in week 0.
func (f Fields) Week() int { return (f.YearDay + 7 - f.Weekday) / 7 }

// ISOWeek returns the ISO 8601 year and week, which are those of the week's Thursday.
func (f Fields) ISOWeek() (year, week int) {
	thursday := dateOf(daysTo(f.Year, 0, 1) + int64(f.YearDay-(f.Weekday+6)%7+3))
	return thursday.Year, thursday.YearDay/7 + 1
}

// Millis truncates t, and reports whether it is a valid time.
func Millis(t float64) (int64, bool) {
	if t >= -maxTime && t <= maxTime {
		return int64(t), true
	}
	return 0, false
}

// clip is the inverse of Millis.
func clip(t int64) float64 {
	if t < -maxTime || t > maxTime {
		return math.NaN()
	}
	return float64(t)
}

// Fields splits a time into what the zone's calendars and clocks show.
func (z *Zone) Fields(t int64) Fields {
	wall := z.Wall(t)
	day := floorDiv(wall, MsPerDay)
	ms := int(wall - day*MsPerDay)
	f := dateOf(day)
	f.Hour, f.Minute, f.Second, f.Milli = ms/MsPerHour, ms/MsPerMinute%60, ms/MsPerSecond%60, ms%1000
	return f
}

// Time joins fields, which carry when they overflow. It ignores Weekday and YearDay.
func (z *Zone) Time(f Fields) int64 {
	return z.Instant(daysTo(f.Year, f.Month, f.Day)*MsPerDay + int64(f.Hour)*MsPerHour +
		int64(f.Minute)*MsPerMinute + int64(f.Second)*MsPerSecond + int64(f.Milli))
}

// Date is JavaScript's new Date(year, month, …): months count from 0, the years 0 to 99
// mean 1900 to 1999, fractions are dropped, and the result is NaN if it is out of range.
func (z *Zone) Date(year, month, day, hour, minute, second, milli float64) float64 {
	year = math.Trunc(year)
	if year >= 0 && year <= 99 {
		year += 1900
	}
	if !(math.Abs(year) <= 1e6 && math.Abs(month) <= 1e7) {
		return math.NaN()
	}
	days := float64(daysTo(int(year), int(month), 0)) + math.Trunc(day)
	clock := float64(math.Trunc(hour)*MsPerHour) + float64(math.Trunc(minute)*MsPerMinute) +
		float64(math.Trunc(second)*MsPerSecond) + math.Trunc(milli)
	wall := float64(days*MsPerDay) + clock
	if !(math.Abs(wall) <= maxTime+MsPerDay) {
		return math.NaN()
	}
	return clip(z.Instant(int64(wall)))
}

// The conversions count years from 1 March, which puts the leap day last, and from an
// origin so early that every division is of a positive number.
const (
	daysPer400Years = 146097
	originCycles    = 1 << 14
	originYears     = 400 * originCycles
	originDays      = daysPer400Years*originCycles + 719468 // to 1 January 1970
)

// daysTo returns the days from 1970 to a date. Month and day may overflow.
func daysTo(year, month, day int) int64 {
	months := uint64((int64(year)+originYears)*12 + int64(month) - 2)
	y, m := months/12, months%12
	return int64(y*365+y/4-y/100+y/400+(153*m+2)/5) + int64(day) - 1 - originDays
}

// dateOf returns the date fields of a day counted from 1970.
func dateOf(day int64) Fields {
	n := 4*uint64(day+originDays) + 3
	century := n / daysPer400Years
	n = n%daysPer400Years | 3
	y, sinceMarch := n/1461, int(n%1461/4)
	m := (5*sinceMarch + 2) / 153
	f := Fields{
		Year:    int(century*100+y) - originYears,
		Day:     sinceMarch - (153*m+2)/5 + 1,
		Weekday: weekday(day),
	}
	if m >= 10 {
		f.Year, f.Month, f.YearDay = f.Year+1, m-10, sinceMarch-306
		return f
	}
	f.Month, f.YearDay = m+2, sinceMarch+59
	if y%4 == 0 && (y != 0 || century%4 == 0) {
		f.YearDay++
	}
	return f
}

// weekday counts from Sunday; 1970 began on a Thursday.
func weekday(day int64) int { return int(floorMod(day+4, 7)) }

// floorDiv rounds down. b is positive.
func floorDiv(a, b int64) int64 {
	q := a / b
	return q + (a-q*b)>>63
}

func floorMod(a, b int64) int64 { return a - floorDiv(a, b)*b }
