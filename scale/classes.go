package scale

import (
	"math"

	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/table"
)

func (s *scale) initClasses(def *definition) error {
	s.settleStops(def, false)
	if err := s.settleBins(def); err != nil {
		return err
	}
	count := def.colorCount(0)
	switch s.typ {
	case mapping.Threshold:
		count = len(s.stops) + 1
	case mapping.BinOrdinal:
		if s.bins == nil {
			s.bins = s.stops
		} else if def.Domain == nil && def.DomainRaw == nil {
			s.stops, s.domain = s.bins, mapping.Numbers(s.bins...)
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
	case mapping.Quantile:
		s.cuts = quantiles(s.stops, classes)
	case mapping.Quantize:
		s.cuts = equalCuts(s.stops[0], s.stops[1], classes)
	case mapping.Threshold:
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
func (s *scale) class(x float64) int {
	switch {
	case math.IsNaN(x):
		return -1
	case s.typ == mapping.BinOrdinal && len(s.outputs) != 1:
		// Its cuts include the start of the first bin, below which there is no
		// class, though Vega gives a range of one value to every number.
		return upperBound(s.cuts, x) - 1
	}
	return upperBound(s.cuts, x)
}

func (s *scale) Thresholds() []float64 { return s.cuts }

func (s *scale) InvertExtent(v table.Value) (lo, hi float64, ok bool) {
	if !s.typ.Discretizing() || s.typ == mapping.BinOrdinal {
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
func (s *scale) classEdge(i int) float64 {
	first, last := s.Extent()
	switch {
	case s.typ == mapping.Threshold && i > 0 && i <= len(s.stops):
		return s.stops[i-1]
	case s.typ == mapping.Threshold:
		return math.NaN()
	case i == 0:
		return first
	case i > len(s.cuts):
		return last
	}
	return s.cuts[i-1]
}
