package scale

import (
	"math"
	"slices"

	"github.com/prism/prism/table"
)

// Invert returns the value of the domain that maps to the number y: for a band
// or point scale, that of the band which holds y. It returns undefined if there
// is none, or if the scale's range is not a span of numbers.
func (s *Scale) Invert(y float64) table.Value {
	switch {
	case s.typ == Identity:
		return table.Float(y)
	case s.typ == Band || s.typ == Point:
		if found := s.bandsBetween(y, y); len(found) > 0 {
			return found[0]
		}
	case s.pieces != nil && s.pieces.numbers != nil:
		inverse := newPieces(numbers(s.values, s.zone), Numbers(s.warp.applyAll(s.stops)...))
		if inverse.numbers == nil {
			return table.Float(math.NaN())
		}
		return s.TickValue(s.pieces.limit(s.warp.undo(inverse.number(y))))
	}
	return table.Undefined()
}

// InvertRange returns the part of the domain that maps to the numbers between a
// and b: its two ends, or for a band or point scale the value of every band
// touched. It returns nil if there is none.
func (s *Scale) InvertRange(a, b float64) []table.Value {
	lo, hi := min(a, b), max(a, b)
	switch {
	case s.typ == Band || s.typ == Point:
		return s.bandsBetween(lo, hi)
	case s.typ.Discretizing() && s.typ != BinOrdinal:
		inside := func(v table.Value) bool { return v.Float() >= lo && v.Float() <= hi }
		first, last := slices.IndexFunc(s.values, inside), len(s.values)-1
		if first < 0 {
			return nil
		}
		for !inside(s.values[last]) {
			last--
		}
		return Numbers(s.classEdge(first), s.classEdge(last+1))
	}
	if start := s.Invert(lo); !start.IsUndefined() {
		return []table.Value{start, s.Invert(hi)}
	}
	return nil
}

func (s *Scale) bandsBetween(lo, hi float64) []table.Value {
	// A position worked out from a point's own may be off in its last bits.
	const tolerance = 1e-10
	var found []table.Value
	for i, v := range s.outputs {
		start := v.Float()
		superseded := s.bands.step > 0 && lo >= start+s.bands.step && s.hasBandAfter(i)
		if start <= hi && lo-start <= s.bands.width+tolerance && !superseded {
			found = append(found, s.domain[i])
		}
	}
	return found
}

// hasBandAfter reports whether some band lies at a higher position than the
// i-th. Where two bands touch, the edge belongs to the higher.
func (s *Scale) hasBandAfter(i int) bool {
	return s.outputs[i].Float() < max(s.outputs[0].Float(), s.outputs[len(s.outputs)-1].Float())
}
