// Package ticks chooses round numbers: the ticks of an axis, the ends of a
// nice domain and the boundaries of bins.
//
// An extent and a wanted count go in. What comes out equals Vega's choice to
// the last bit, since these numbers are printed as labels and compared as keys.
package ticks

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/portable"
)

// spacing is the distance between ticks: 1, 2 or 5 times a power of ten. A
// distance below one is kept as its reciprocal, a whole number, because 3/10
// is the float nearest to 0.3 and 3*0.1 is not.
type spacing struct {
	size       float64
	reciprocal bool
}

// spacingFor returns the round distance nearest, by ratio, to a count-th of the span.
func spacingFor(span, count float64) spacing {
	rough := span / math.Max(0, count)
	power := math.Floor(portable.Log10(rough))
	lead := rough / portable.Pow(10, power)
	multiple := 1.0
	switch {
	case lead >= math.Sqrt(50):
		multiple = 10
	case lead >= math.Sqrt(10):
		multiple = 5
	case lead >= math.Sqrt2:
		multiple = 2
	}
	if power < 0 {
		return spacing{portable.Pow(10, -power) / multiple, true}
	}
	return spacing{portable.Pow(10, power) * multiple, false}
}

// valid reports whether the spacing is a positive, finite distance.
func (s spacing) valid() bool { return s.size > 0 && !math.IsInf(s.size, 0) }

// at returns the value of the i-th multiple.
func (s spacing) at(i float64) float64 {
	if s.reciprocal {
		return i / s.size
	}
	return i * s.size
}

// index is the inverse of at.
func (s spacing) index(x float64) float64 {
	if s.reciprocal {
		return x * s.size
	}
	return x / s.size
}

// multiples returns a spacing and the first and last of its multiples in [lo, hi].
func multiples(lo, hi, count float64) (s spacing, first, last float64) {
	s = spacingFor(hi-lo, count)
	first, last = Round(s.index(lo)), Round(s.index(hi))
	if s.at(first) < lo {
		first++
	}
	if s.at(last) > hi {
		last--
	}
	// Someone who asks for one tick would rather have two than none.
	if last < first && count >= 0.5 && count < 2 {
		return multiples(lo, hi, count*2)
	}
	return s, first, last
}

// Linear returns about count round values between start and stop inclusive,
// ordered from start to stop. There are fewer than 2*count+3 of them, so the
// caller limits memory by checking count.
func Linear(start, stop, count float64) []float64 {
	if !(count > 0) {
		return nil
	}
	if start == stop {
		return []float64{start}
	}
	s, first, last := multiples(math.Min(start, stop), math.Max(start, stop), count)
	if !s.valid() || !(last >= first) || math.IsInf(last-first, 0) {
		return nil
	}
	values := make([]float64, int(math.Min(last-first, 2*count+2))+1)
	for i := range values {
		values[i] = s.at(first + float64(i))
	}
	if stop < start {
		slices.Reverse(values)
	}
	return values
}

// Step returns the distance between the ticks that [Linear] gives. It is
// negative when stop is below start, and 0 when they are equal.
func Step(start, stop, count float64) float64 {
	s, _, _ := multiples(math.Min(start, stop), math.Max(start, stop), count)
	if stop < start {
		return -s.at(1)
	}
	return s.at(1)
}

// Nice widens an extent until both ends are among its own ticks. An extent
// that has no ticks, or that keeps growing, is returned as it is.
func Nice(start, stop, count float64) (float64, float64) {
	lo, hi := math.Min(start, stop), math.Max(start, stop)
	var previous spacing
	// Widening can change the spacing, which asks for more widening.
	for range 10 {
		s, _, _ := multiples(lo, hi, count)
		if !s.valid() {
			break
		}
		if s == previous {
			if stop < start {
				return hi, lo
			}
			return lo, hi
		}
		lo, hi = s.at(math.Floor(s.index(lo))), s.at(math.Ceil(s.index(hi)))
		previous = s
	}
	return start, stop
}
