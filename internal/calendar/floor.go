package calendar

import "math"

const (
	// referenceYear holds the values of units that have no year. It is a leap year that
	// starts on a Sunday, so every date and weekday has its place.
	referenceYear = 2012
	// referenceISOYear does the same for ISO weeks, of which it has 53.
	referenceISOYear = 2015
)

// Floor returns the start of the unit that holds t. Parts that the unit lacks are reset,
// the year to 2012. u.UTC overrides z.
func (u Unit) Floor(z *Zone, t float64) float64 {
	ms, ok := Millis(t)
	if !ok {
		return math.NaN()
	}
	z = u.zone(z)
	wall := z.Wall(ms)
	day := floorDiv(wall, MsPerDay)
	return clip(z.Instant(u.floorDay(day)*MsPerDay + u.floorClock(uint32(wall-day*MsPerDay))))
}

// End returns the end of the unit that begins at start.
func (u Unit) End(z *Zone, start float64) float64 {
	one := Unit{Parts: u.Parts}.Interval()
	return one.Offset(u.zone(z), start, float64(clampStep(u.Step)))
}

func (u Unit) zone(z *Zone) *Zone {
	if u.UTC {
		return UTC
	}
	return z
}

// snap applies the step to the value of a part that counts from first, if it is the smallest.
func (u Unit) snap(part Parts, value, first int) int {
	if u.Step <= 1 || part != u.Parts.smallest() {
		return value
	}
	return value - int(floorMod(int64(value-first), min(clampStep(u.Step), 1e6)))
}

// floorDay maps a day since 1970 to the first day of its unit.
func (u Unit) floorDay(day int64) int64 {
	f, p := dateOf(day), u.Parts
	if p&PartISOWeek != 0 {
		year, week := f.ISOWeek()
		if p&PartYear == 0 {
			year = referenceISOYear
		}
		fourth := daysTo(year, 0, 4) // always in the first week
		days := 7 * (u.snap(PartISOWeek, week, 1) - 1)
		if p&PartDay != 0 {
			days += u.snap(PartDay, weekday(day-1), 0)
		}
		return fourth - int64(weekday(fourth-1)) + int64(days)
	}
	year, month, date := referenceYear, 0, 1
	if p&PartYear != 0 {
		year = u.snap(PartYear, f.Year, 0)
	}
	switch {
	case p&PartMonth != 0:
		month = u.snap(PartMonth, f.Month, 0)
	case p&PartQuarter != 0:
		month = 3 * u.snap(PartQuarter, f.Month/3, 0)
	}
	switch {
	case p&(PartWeek|PartDay) != 0:
		date += (7 - weekday(daysTo(year, 0, 1))) % 7 // the first Sunday, which starts week 1
		if p&PartWeek != 0 {
			date += 7 * (u.snap(PartWeek, f.Week(), 1) - 1)
		}
		if p&PartDay != 0 { // Vega's steps count days of the year, not of the week
			date = u.snap(PartDay, date+f.Weekday, 1)
		}
	case p&PartDate != 0:
		date = u.snap(PartDate, f.Day, 1)
	case p&PartDayOfYear != 0:
		date = u.snap(PartDayOfYear, f.YearDay+1, 1)
	}
	return daysTo(year, month, date)
}

// floorClock maps milliseconds since midnight to those that the unit keeps.
func (u Unit) floorClock(ms uint32) int64 {
	kept := 0
	if u.Parts&PartHours != 0 {
		kept += u.snap(PartHours, int(ms/MsPerHour), 0) * MsPerHour
	}
	if u.Parts&PartMinutes != 0 {
		kept += u.snap(PartMinutes, int(ms/MsPerMinute%60), 0) * MsPerMinute
	}
	if u.Parts&PartSeconds != 0 {
		kept += u.snap(PartSeconds, int(ms/MsPerSecond%60), 0) * MsPerSecond
	}
	if u.Parts&PartMilliseconds != 0 {
		kept += u.snap(PartMilliseconds, int(ms%1000), 0)
	}
	return int64(kept)
}

// Floorer is the column kernel of a unit. It remembers the days that it has seen, so the
// order of the rows does not matter. It is for one goroutine.
type Floorer struct {
	unit     Unit
	zone     *Zone
	hasClock bool
	// days is indexed by the low bits of a day. It grows with misses, to keep small charts cheap.
	days   []dayFloor
	misses int

	lastStart, lastEnd int64
}

type dayFloor struct {
	day int64
	// start is an instant, or a wall-clock time if the unit has a clock part to add.
	start int64
}

const maxRememberedDays = 1 << 14 // 45 years

// Floorer returns a new kernel. u.UTC overrides z.
func (u Unit) Floorer(z *Zone) *Floorer {
	f := &Floorer{unit: u, zone: u.zone(z), hasClock: u.Parts >= PartHours, lastStart: math.MinInt64}
	f.resize(4)
	return f
}

func (f *Floorer) resize(n int) {
	f.days, f.misses = make([]dayFloor, n), 0
	for i := range f.days {
		f.days[i].day = math.MinInt64
	}
}

// Floor is Unit.Floor on milliseconds.
func (f *Floorer) Floor(t int64) int64 {
	wall := f.zone.Wall(t)
	day := floorDiv(wall, MsPerDay)
	known := f.days[int(day)&(len(f.days)-1)]
	if known.day != day {
		known = f.learn(day)
	}
	if !f.hasClock {
		return known.start
	}
	return f.zone.Instant(known.start + f.unit.floorClock(uint32(wall-day*MsPerDay)))
}

func (f *Floorer) learn(day int64) dayFloor {
	if f.misses++; f.misses > 16*len(f.days) && len(f.days) < maxRememberedDays {
		f.resize(16 * len(f.days))
	}
	known := dayFloor{day, f.unit.floorDay(day) * MsPerDay}
	if !f.hasClock {
		known.start = f.zone.Instant(known.start)
	}
	f.days[int(day)&(len(f.days)-1)] = known
	return known
}

// End is Unit.End on milliseconds. An end that is out of range gives start.
func (f *Floorer) End(start int64) int64 {
	if start != f.lastStart {
		end, ok := Millis(f.unit.End(f.zone, float64(start)))
		if !ok {
			end = start
		}
		f.lastStart, f.lastEnd = start, end
	}
	return f.lastEnd
}

// FloorMicros floors a column of microseconds into dst, which may be src.
func (f *Floorer) FloorMicros(dst, src []int64) {
	dst = dst[:len(src)]
	if n := len(src); n > 2 && max(src[n/2]-src[n/2+1], src[n/2+1]-src[n/2]) < f.grain()*1000/8 {
		f.floorRuns(dst, src)
		return
	}
	if f.zone != nil || f.hasClock {
		for i, t := range src {
			dst[i] = f.Floor(floorDiv(t, 1000)) * 1000
		}
		return
	}
	for i, t := range src {
		day := floorDiv(t, MsPerDay*1000)
		known := f.days[int(day)&(len(f.days)-1)]
		if known.day != day {
			known = f.learn(day)
		}
		dst[i] = known.start * 1000
	}
}

// grain returns the length of the stretches of wall-clock time within which every time has one floor.
func (f *Floorer) grain() int64 {
	switch parts := f.unit.Parts; {
	case parts >= PartMilliseconds:
		return 1
	case parts >= PartSeconds:
		return MsPerSecond
	case parts >= PartMinutes:
		return MsPerMinute
	case parts >= PartHours:
		return MsPerHour
	}
	return MsPerDay
}

// floorRuns is FloorMicros for times that lie close to the one before, as those of a log do.
func (f *Floorer) floorRuns(dst, src []int64) {
	grain := f.grain()
	var from, to, floor int64 // in milliseconds, but for floor
	for i, t := range src {
		if t < from*1000 || t >= to*1000 {
			ms := floorDiv(t, 1000)
			start := ms - floorMod(f.zone.Wall(ms), grain)
			from, to = f.zone.steady(ms)
			from, to, floor = max(from, start), min(to, start+grain), f.Floor(ms)*1000
			if ms < -maxTime || ms > maxTime { // in microseconds, the ends could overflow
				from, to = 0, 0
			}
		}
		dst[i] = floor
	}
}

// FloorFloats floors a column of milliseconds into dst, which may be src.
func (f *Floorer) FloorFloats(dst, src []float64) {
	dst = dst[:len(src)]
	for i, t := range src {
		if ms, ok := Millis(t); ok {
			dst[i] = clip(f.Floor(ms))
		} else {
			dst[i] = math.NaN()
		}
	}
}
