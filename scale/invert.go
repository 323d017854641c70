package scale

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/table"
)

func (s *scale) Invert(y float64) table.Value {
	switch {
	case s.typ == mapping.Identity:
		return table.Float(y)
	case s.typ == mapping.Band || s.typ == mapping.Point:
		if found := s.bandsBetween(y, y); len(found) > 0 {
			return found[0]
		}
	case s.pieces != nil && s.pieces.numbers != nil:
		inverse := newPieces(numbers(s.values, s.zone), mapping.Numbers(s.warp.applyAll(s.stops)...))
		if inverse.numbers == nil {
			return table.Float(math.NaN())
		}
		return s.TickValue(s.pieces.limit(s.warp.undo(inverse.number(y))))
	}
	return table.Undefined()
}

func (s *scale) InvertRange(a, b float64) []table.Value {
	lo, hi := min(a, b), max(a, b)
	switch {
	case s.typ == mapping.Band || s.typ == mapping.Point:
		return s.bandsBetween(lo, hi)
	case s.typ.Discretizing() && s.typ != mapping.BinOrdinal:
		inside := func(v table.Value) bool { return v.Float() >= lo && v.Float() <= hi }
		first, last := slices.IndexFunc(s.values, inside), len(s.values)-1
		if first < 0 {
			return nil
		}
		for !inside(s.values[last]) {
			last--
		}
		return mapping.Numbers(s.classEdge(first), s.classEdge(last+1))
	}
	if start := s.Invert(lo); !start.IsUndefined() {
		return []table.Value{start, s.Invert(hi)}
	}
	return nil
}

func (s *scale) bandsBetween(lo, hi float64) []table.Value {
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
func (s *scale) hasBandAfter(i int) bool {
	return s.outputs[i].Float() < max(s.outputs[0].Float(), s.outputs[len(s.outputs)-1].Float())
}
