package calendar

import (
	"math"
	"strings"
)

// Period is a calendar period.
type Period uint8

// The periods. A Week starts on Sunday, and an ISOWeek on Monday.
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
	// epochDay is a day whose steps count from 1970, and not from the first of each month.
	epochDay
)

// Interval is every Step-th boundary of a period. A Step of 0 means 1.
//
// Steps of seconds, minutes, hours, days and months start again with the next larger
// period, so every second day includes both 31 January and 1 February.
type Interval struct {
	Period Period
	Step   int
}

// ParseInterval knows Vega's names, singular or plural: "month", "quarter", "hours", "date".
func ParseInterval(name string) (Interval, bool) {
	switch strings.TrimSuffix(name, "s") {
	case "millisecond":
		return Interval{Millisecond, 1}, true
	case "second":
		return Interval{Second, 1}, true
	case "minute":
		return Interval{Minute, 1}, true
	case "hour":
		return Interval{Hour, 1}, true
	case "day", "date", "dayofyear":
		return Interval{Day, 1}, true
	case "week":
		return Interval{Week, 1}, true
	case "isoweek":
		return Interval{ISOWeek, 1}, true
	case "month":
		return Interval{Month, 1}, true
	case "quarter":
		return Interval{Month, 3}, true
	case "year":
		return Interval{Year, 1}, true
	}
	return Interval{}, false
}

// clampStep keeps products of a step far from overflow.
func clampStep(n int) int64 { return int64(min(max(n, 1), math.MaxInt32)) }

// Every keeps every n-th boundary.
func (v Interval) Every(n int) Interval {
	v.Step = int(min(clampStep(v.Step)*clampStep(n), math.MaxInt32))
	return v
}

// Floor returns the last boundary at or before t.
func (v Interval) Floor(z *Zone, t float64) float64 {
	ms, ok := Millis(t)
	if !ok {
		return math.NaN()
	}
	p, step := v.Period, clampStep(v.Step)
	ms = p.floor(z, ms)
	switch {
	case step == 1:
	case p.restarts():
		// Before the first valid time a zone has no midnights, and each turn would go back only a millisecond.
		for p.number(z, ms)%step != 0 && ms >= -maxTime {
			ms = p.floor(z, ms-1)
		}
	default:
		if ms, ok = p.add(z, ms, -floorMod(p.number(z, ms), step)); !ok {
			return math.NaN()
		}
		ms = p.floor(z, ms)
	}
	return clip(ms)
}

// Ceil returns the first boundary at or after t.
func (v Interval) Ceil(z *Zone, t float64) float64 { return v.next(z, v.Floor(z, t-1)) }

// next returns the boundary after the boundary t.
func (v Interval) next(z *Zone, t float64) float64 {
	next := v.Floor(z, v.Offset(z, t, 1))
	if next <= t { // the clocks went back by part of a period
		next = v.Floor(z, v.Offset(z, t, 2))
	}
	return next
}

// maxWalk bounds an offset that has to be taken a boundary at a time.
const maxWalk = 100_000

// Offset moves t by n intervals, keeping its smaller fields. The result is NaN if it is out
// of range, or if n is over 100,000 and the interval has steps that start again.
func (v Interval) Offset(z *Zone, t, n float64) float64 {
	ms, ok := Millis(t)
	p, step := v.Period, clampStep(v.Step)
	if !ok || !(math.Abs(n)*float64(step) <= 2*maxTime) {
		return math.NaN()
	}
	count := int64(math.Floor(n))
	switch {
	case step == 1 || count == 0 || p == Millisecond || p == Year:
		ms, ok = p.add(z, ms, count*step)
	case p.restarts():
		ms, ok = v.walk(z, ms, count)
	default:
		past := floorMod(p.number(z, ms), step)
		if count < 0 && past > 0 {
			count++
		}
		ms, ok = p.add(z, ms, count*step-past)
	}
	if !ok {
		return math.NaN()
	}
	return clip(ms)
}

// walk moves a period at a time, counting the periods that start a step.
func (v Interval) walk(z *Zone, t, count int64) (int64, bool) {
	direction := int64(1)
	if count < 0 {
		direction, count = -1, -count
	}
	ok := count <= maxWalk
	for ok && count > 0 {
		from := t
		if t, ok = v.Period.add(z, from, direction); t == from { // a day that the zone skipped
			t, ok = v.Period.add(z, from, 2*direction)
		}
		if v.Period.number(z, t)%clampStep(v.Step) == 0 {
			count--
		}
	}
	return t, ok
}

// Range returns the boundaries in [start, stop). It reports false if there are more than limit.
func (v Interval) Range(z *Zone, start, stop float64, limit int) ([]float64, bool) {
	var times []float64
	for t, last := v.Ceil(z, math.Trunc(start)), math.Inf(-1); t > last && t < stop; t, last = v.next(z, t), t {
		if len(times) >= limit {
			return nil, false
		}
		times = append(times, t)
	}
	return times, true
}

// restarts reports whether the period is numbered within the next larger one.
func (p Period) restarts() bool {
	return p == Second || p == Minute || p == Hour || p == Day || p == Month
}

// length is the period's usual length in milliseconds.
func (p Period) length() int64 {
	return [...]int64{
		Millisecond: 1, Second: MsPerSecond, Minute: MsPerMinute, Hour: MsPerHour,
		Day: MsPerDay, epochDay: MsPerDay, Week: 7 * MsPerDay, ISOWeek: 7 * MsPerDay,
		Month: 30 * MsPerDay, Year: 365 * MsPerDay,
	}[p]
}

func (p Period) floor(z *Zone, t int64) int64 {
	wall := z.Wall(t)
	if p <= Hour { // in elapsed time, so that a repeated hour has two boundaries
		return t - floorMod(wall, p.length())
	}
	day := floorDiv(wall, MsPerDay)
	switch p {
	case Week:
		day -= int64(weekday(day))
	case ISOWeek:
		day -= int64(weekday(day - 1))
	case Month:
		day -= int64(dateOf(day).Day - 1)
	case Year:
		day -= int64(dateOf(day).YearDay)
	}
	return min(t, z.Instant(day*MsPerDay))
}

// add reports false if the result is out of range.
func (p Period) add(z *Zone, t, n int64) (int64, bool) {
	if max(n, -n) > 3*maxTime/p.length() {
		return 0, false
	}
	switch {
	case p <= Hour:
		t += n * p.length()
	case p == Month || p == Year:
		if p == Year {
			n *= 12
		}
		f := z.Fields(t)
		f.Month += int(n)
		t = z.Time(f)
	default:
		t = z.Instant(z.Wall(t) + n*p.length())
	}
	return t, t >= -maxTime && t <= maxTime
}

// number numbers the period that holds t. Multiples of a step are its boundaries.
func (p Period) number(z *Zone, t int64) int64 {
	wall := z.Wall(t)
	day := floorDiv(wall, MsPerDay)
	switch p {
	case Second:
		return floorMod(t, MsPerMinute) / MsPerSecond
	case Minute:
		return floorMod(wall, MsPerHour) / MsPerMinute
	case Hour:
		return floorMod(wall, MsPerDay) / MsPerHour
	case Day:
		return int64(dateOf(day).Day - 1)
	case epochDay:
		return day
	case Week:
		return floorDiv(day+4, 7)
	case ISOWeek:
		return floorDiv(day+3, 7)
	case Month:
		return int64(dateOf(day).Month)
	case Year:
		return int64(dateOf(day).Year)
	}
	return t
}
