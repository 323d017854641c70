package scale

import (
	"math"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/limits"
)

func (s *scale) HasTicks() bool {
	return s.typ.Continuous() || s.typ == mapping.Quantize || s.typ == mapping.Identity
}

func (s *scale) Ticks(count float64) ([]float64, error) {
	if !s.HasTicks() {
		return nil, nil
	}
	if err := s.checkTicks(count); err != nil {
		return nil, err
	}
	first, last := s.Extent()
	switch s.typ {
	case mapping.Log:
		return s.logTicks(count)
	case mapping.Time, mapping.UTC:
		interval, ok := s.tickInterval(count)
		if !ok {
			return nil, nil
		}
		return s.TicksEvery(interval)
	}
	return ticks.Linear(first, last, count), nil
}

// tickInterval returns the interval that gives a temporal scale about count ticks.
func (s *scale) tickInterval(count float64) (calendar.Interval, bool) {
	first, last := s.Extent()
	lo, hi := min(first, last), max(first, last)
	interval, ok := calendar.TickInterval(lo, hi, count, s.typ == mapping.UTC)
	if ok && count < 2 && (interval.Period == calendar.Year || interval.Period == calendar.Millisecond) {
		// These two are counted like plain numbers, whose step shrinks rather than give no tick.
		unit := 1.0
		if interval.Period == calendar.Year {
			unit = 365 * calendar.MsPerDay
		}
		interval.Step = max(1, portable.Int(ticks.Step(lo/unit, hi/unit, count)))
	}
	return interval, ok
}

func (s *scale) TicksEvery(interval calendar.Interval) ([]float64, error) {
	if !s.typ.Temporal() {
		return nil, diag.Errorf(diag.ScaleInvalid, s.at, "a %s scale cannot have ticks at a time interval", s.typ).
			WithHint(`make the field temporal, or set "tickCount" to a number`)
	}
	first, last := s.Extent()
	limit := s.limits.Get(limits.Domain)
	values, ok := interval.Ticks(s.zone, first, last, int(min(limit, math.MaxInt32)))
	if !ok {
		return nil, s.checkTicks(float64(limit) + 1)
	}
	return values, nil
}

func (s *scale) checkTicks(count float64) error {
	if math.IsNaN(count) {
		return nil
	}
	return s.limits.Check(limits.Domain, count, s.at, "the scale's ticks")
}

// logTicks gives every whole multiple of each power when there are fewer powers
// than count, and otherwise only powers.
func (s *scale) logTicks(count float64) ([]float64, error) {
	w := &s.warp
	first, last := s.Extent()
	// A negative domain has the ticks of its mirror image.
	first, last = first*w.sign, last*w.sign
	lo, hi := min(first, last), max(first, last)
	from, to := w.log(lo), w.log(hi)

	var values []float64
	if w.base == math.Trunc(w.base) && to-from < count {
		if err := s.checkTicks((to - from + 1) * w.base); err != nil {
			return nil, err
		}
		values = w.multiples(lo, hi)
		if float64(2*len(values)) < count {
			values = ticks.Linear(lo, hi, count)
		}
	} else {
		values = ticks.Linear(from, to, min(to-from, count))
		for i, exponent := range values {
			values[i] = w.power(exponent)
		}
	}
	for i := range values {
		values[i] *= w.sign
	}
	if last < first {
		slices.Reverse(values)
	}
	return values, nil
}

// multiples returns the numbers in [lo, hi] that have one significant digit in the warp's base.
func (w *warp) multiples(lo, hi float64) []float64 {
	var values []float64
	for exponent := math.Floor(w.log(lo)); exponent <= math.Ceil(w.log(hi)); exponent++ {
		power := w.power(math.Abs(exponent))
		for digit := 1.0; digit < w.base; digit++ {
			x := digit * power
			if exponent < 0 {
				x = digit / power
			}
			if x >= lo && x <= hi {
				values = append(values, x)
			}
		}
	}
	return values
}
