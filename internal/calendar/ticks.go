package calendar

import (
	"math"
	"slices"
)

// ladder lists the intervals that make good ticks, shortest first.
var ladder = [...]Interval{
	{Second, 1}, {Second, 5}, {Second, 15}, {Second, 30},
	{Minute, 1}, {Minute, 5}, {Minute, 15}, {Minute, 30},
	{Hour, 1}, {Hour, 3}, {Hour, 6}, {Hour, 12},
	{Day, 1}, {Day, 2}, {Week, 1}, {Month, 1}, {Month, 3}, {Year, 1},
}

func (v Interval) length() float64 { return float64(v.Period.length() * int64(v.Step)) }

// TickInterval picks the interval that gives about count ticks, and reports false if there
// is none. utc says that the scale's type is "utc", whose two-day ticks do not start again
// each month; those of a "time" scale do, even in UTC.
func TickInterval(start, stop, count float64, utc bool) (Interval, bool) {
	target := math.Abs(stop-start) / count
	if !(count > 0) || math.IsNaN(target) || math.IsInf(target, 0) {
		return Interval{}, false
	}
	v := nearestInterval(target, ladder[:])
	if count >= 0.5 && count < 2 && (v.Period == Year && target >= float64(Year.length()) || v.Period == Millisecond) {
		// A lone tick may miss the span, and then d3 asks for two.
		if n := v.length(); math.Ceil(min(start, stop)/n) > max(start, stop)/n {
			return TickInterval(start, stop, 2*count, utc)
		}
	}
	if utc && v.Period == Day {
		v.Period = epochDay
	}
	return v, true
}

// nearestInterval returns the choice whose length is nearest to target, by ratio.
// Beyond either end it returns a round number of milliseconds or years.
func nearestInterval(target float64, choices []Interval) Interval {
	i := slices.IndexFunc(choices, func(v Interval) bool { return v.length() > target })
	switch {
	case i < 0:
		return Interval{Year, roundStep(target / float64(Year.length()))}
	case i == 0:
		return Interval{Millisecond, roundStep(target)}
	case target/choices[i-1].length() < choices[i].length()/target:
		return choices[i-1]
	}
	return choices[i]
}

// roundStep returns the nearest, by ratio, of 1, 2, 5, 10, 20 and so on.
func roundStep(x float64) int {
	power := 1
	for ; power < 1e9; power *= 10 {
		switch r := x / float64(power); {
		case r < math.Sqrt2:
			return power
		case r < math.Sqrt(10):
			return 2 * power
		case r < math.Sqrt(50):
			return 5 * power
		}
	}
	return power
}

// Ticks returns the boundaries from start to stop inclusive, in either direction.
// It reports false if there are more than limit.
func (v Interval) Ticks(z *Zone, start, stop float64, limit int) ([]float64, bool) {
	ticks, ok := v.Range(z, min(start, stop), math.Trunc(max(start, stop))+1, limit)
	if stop < start {
		slices.Reverse(ticks)
	}
	return ticks, ok
}

// Nice widens a domain, in either direction, to boundaries.
func (v Interval) Nice(z *Zone, start, stop float64) (float64, float64) {
	if stop < start {
		return v.Ceil(z, start), v.Floor(z, stop)
	}
	return v.Floor(z, start), v.Ceil(z, stop)
}
