package scale

import (
	"math"

	"github.com/prism/prism/table"
)

func (s *Scale) initClasses(def *Def) error {
	s.settleStops(def, false)
	if err := s.settleBins(def); err != nil {
		return err
	}
	count := def.colorCount(0)
	switch s.typ {
	case Threshold:
		count = len(s.stops) + 1
	case BinOrdinal:
		if s.bins == nil {
			s.bins = s.stops
		} else if def.Domain == nil && def.DomainRaw == nil {
			s.stops, s.domain = s.bins, Numbers(s.bins...)
		}
		count = len(s.stops) - 1
	}
	var err error
	if s.values, err = def.rangeValues(count); err != nil {
		return err
	}
	s.outputs = s.values
	classes := max(1, len(s.values))
	switch s.typ {
	case Quantile:
		s.cuts = quantiles(s.stops, classes)
	case Quantize:
		s.cuts = equalCuts(s.stops[0], s.stops[1], classes)
	case Threshold:
		s.cuts = s.stops[:min(len(s.stops), classes-1)]
	default:
		s.cuts = s.stops
	}
	return nil
}

// quantiles returns the values that cut a sorted sample into classes of equal
// size, by method 7 of Hyndman and Fan.
func quantiles(sample []float64, classes int) []float64 {
	if len(sample) == 0 {
		return resize(nil, classes-1)
	}
	cuts := make([]float64, classes-1)
	for i := range cuts {
		rank := float64(float64(len(sample)-1) * (float64(i+1) / float64(classes)))
		below := int(rank)
		a, b := sample[below], sample[min(below+1, len(sample)-1)]
		cuts[i] = a + float64((b-a)*(rank-math.Floor(rank)))
	}
	return cuts
}

// equalCuts returns the values that cut an extent into classes of equal length.
func equalCuts(first, last float64, classes int) []float64 {
	cuts := make([]float64, classes-1)
	for i := range cuts {
		cuts[i] = (float64(float64(i+1)*last) + float64(float64(classes-i-1)*first)) / float64(classes)
	}
	return cuts
}

// class returns the index of the class that holds x, or -1.
func (s *Scale) class(x float64) int {
	switch {
	case math.IsNaN(x):
		return -1
	case s.typ == BinOrdinal && len(s.outputs) != 1:
		// Its cuts include the start of the first bin, below which there is no
		// class, though Vega gives a range of one value to every number.
		return upperBound(s.cuts, x) - 1
	}
	return upperBound(s.cuts, x)
}

// Thresholds returns the values at which a discretizing scale changes class.
// Those of a bin-ordinal scale include the ends of its first and last bins.
func (s *Scale) Thresholds() []float64 { return s.cuts }

// InvertExtent returns the numbers that a quantile, quantize or threshold scale
// maps to the given value of its range. An end that is open is NaN.
func (s *Scale) InvertExtent(v table.Value) (lo, hi float64, ok bool) {
	if !s.typ.Discretizing() || s.typ == BinOrdinal {
		return math.NaN(), math.NaN(), false
	}
	for i, candidate := range s.values {
		if candidate.Equal(v) {
			return s.classEdge(i), s.classEdge(i + 1), true
		}
	}
	return math.NaN(), math.NaN(), false
}

// classEdge returns where the i-th class starts.
func (s *Scale) classEdge(i int) float64 {
	first, last := s.Extent()
	switch {
	case s.typ == Threshold && i > 0 && i <= len(s.stops):
		return s.stops[i-1]
	case s.typ == Threshold:
		return math.NaN()
	case i == 0:
		return first
	case i > len(s.cuts):
		return last
	}
	return s.cuts[i-1]
}
