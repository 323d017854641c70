package scale

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/color"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

func (s *scale) initContinuous(def *definition) error {
	if def.Domain == nil {
		def.Domain = mapping.Numbers(0, 1)
	}
	if s.typ == mapping.Identity {
		s.settleStops(def, false)
		s.values = s.domain
		return s.settleBins(def)
	}
	if n := def.stopCount(); !s.typ.Temporal() && (n == 2 || n == 3) && (def.Scheme != nil || allText(def.Range)) {
		return s.initShade(def, n == 3)
	}
	s.settleStops(def, s.typ == mapping.Linear || s.typ == mapping.Pow || s.typ == mapping.Sqrt)
	var err error
	if s.values, err = def.rangeValues(len(s.stops)); err != nil {
		return err
	}
	s.pieces = newPieces(s.warp.applyAll(s.stops), s.values)
	s.pieces.round = def.Round
	if allText(s.values) && (def.Interpolate != "" || isColor(s.pieces.values[1])) {
		s.pieces.ramp = def.ramp(s.pieces.values)
	}
	if n := min(len(s.stops), len(s.values)); def.Clamp && n > 0 {
		s.pieces.lo, s.pieces.hi = min(s.stops[0], s.stops[n-1]), max(s.stops[0], s.stops[n-1])
	}
	return s.settleBins(def)
}

// stopCount returns the number of values that the domain is declared to have.
func (d *definition) stopCount() int {
	if d.DomainMid.IsNull() {
		return len(d.Domain)
	}
	return len(d.Domain) + 1
}

func isColor(v table.Value) bool {
	_, ok := color.Parse(v.Str())
	return ok
}

// pieces is a piecewise linear function from knots to values. Beyond the first
// and last knots it carries on in a straight line.
type pieces struct {
	knots   []float64 // ascending, at least two, and as many as values
	values  []table.Value
	numbers []float64   // the values, if all are numbers
	ramp    *color.Ramp // the values, if all are colours
	round   bool
	lo, hi  float64 // what inputs are clamped to, before they are warped
}

// newPieces pairs knots with values, ignoring those of either that are left over.
func newPieces(knots []float64, values []table.Value) *pieces {
	n := max(2, min(len(knots), len(values)))
	if n <= min(len(knots), len(values)) && knots[n-1] < knots[0] {
		if n == 2 {
			knots, values = knots[:n], values[:n]
		}
		knots, values = reversedIf(true, knots), reversedIf(true, values)
	}
	p := &pieces{knots: resize(knots, n), values: make([]table.Value, n), lo: math.Inf(-1), hi: math.Inf(1)}
	for i := copy(p.values, values); i < n; i++ {
		p.values[i] = table.Undefined()
	}
	if !slices.ContainsFunc(p.values, func(v table.Value) bool { return !v.IsNumber() }) {
		p.numbers = numbers(p.values, nil)
	}
	return p
}

func (p *pieces) limit(x float64) float64 {
	if x < p.lo {
		return p.lo
	}
	if x > p.hi {
		return p.hi
	}
	return x
}

// locate returns the piece that holds x, and how far along it x is. All of a
// piece of no length is at its middle.
func (p *pieces) locate(x float64) (i int, t float64) {
	if n := len(p.knots); n > 2 {
		i = upperBound(p.knots[1:n-1], x)
	}
	length := p.knots[i+1] - p.knots[i]
	if length == 0 && !math.IsNaN(x) {
		return i, 0.5
	}
	return i, (x - p.knots[i]) / length
}

func (p *pieces) number(x float64) float64 {
	i, t := p.locate(x)
	y := lerp(p.numbers[i], p.numbers[i+1], t)
	if p.round {
		return ticks.Round(y)
	}
	return y
}

func (p *pieces) value(x float64) table.Value {
	switch {
	case p.numbers != nil:
		return table.Float(p.number(x))
	case p.ramp != nil:
		return table.String(p.ramp.Between(p.locate(x)).String())
	}
	i, t := p.locate(x)
	return blend(p.values[i], p.values[i+1], t)
}

// blend mixes numbers, and lists of them such as dash patterns. Anything else is b.
func blend(a, b table.Value, t float64) table.Value {
	switch {
	case b.IsNumber():
		return table.Float(lerp(number(a, nil), b.Float(), t))
	case b.Kind() == table.KindList:
		items := slices.Clone(b.Items())
		for i := range min(len(items), a.Len()) {
			items[i] = blend(a.Index(i), items[i], t)
		}
		return table.List(items...)
	}
	return b
}
