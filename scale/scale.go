// Package scale is the stage that maps data values to pixels, colours and other
// visual values. Programs use package prism, which calls it.
//
// A definition goes in, with its data and parameters already known, and [New]
// settles its domain and range as Vega does. The scale that comes out is
// immutable and safe for concurrent use.
package scale

import (
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// scale implements [mapping.Scale], whose comments describe its exported methods.
type scale struct {
	typ    mapping.Type
	zone   *calendar.Zone
	limits limits.Limits
	at     diag.Pointer

	domain []table.Value
	stops  []float64     // the domain as numbers, unless it is discrete
	values []table.Value // the range
	bins   []float64

	// Continuous scales set warp, and one of pieces and shade.
	warp   warp
	pieces *pieces
	shade  *shade

	// Discrete scales set keys, and discretizing ones cuts. Either gives an
	// index into outputs.
	keys    *keys
	cuts    []float64
	outputs []table.Value
	bands   bands
}

// definition is a copy of the caller's, in which defaults can be filled in.
type definition mapping.Def

// New returns the scale that given defines. The error is a [diag.Diagnostic].
func New(given mapping.Def) (mapping.Scale, error) {
	def := definition(given)
	if def.Type == "" {
		def.Type = mapping.Linear
	}
	if err := def.resolve(); err != nil {
		return nil, err
	}
	s := &scale{typ: def.Type, zone: def.Zone, limits: def.Limits, at: def.At}
	if def.Type == mapping.UTC {
		s.zone = calendar.UTC
	}
	var err error
	switch {
	case def.Type.Discrete():
		err = s.initDiscrete(&def)
	case def.Type.Discretizing():
		err = s.initClasses(&def)
	default:
		err = s.initContinuous(&def)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *scale) Type() mapping.Type { return s.typ }

func (s *scale) Interpolating() bool { return s.shade != nil }

func (s *scale) Zone() *calendar.Zone { return s.zone }

func (s *scale) Base() float64 { return s.warp.base }

func (s *scale) Domain() []table.Value { return s.domain }

func (s *scale) Extent() (first, last float64) { return ends(s.stops) }

func (s *scale) Range() []table.Value { return s.values }

func (s *scale) Bins() []float64 { return s.bins }

func (s *scale) Map(v table.Value) table.Value {
	if s.keys != nil {
		return s.output(s.keys.find(v))
	}
	return s.mapNumber(number(v, s.zone))
}

func (s *scale) Number(v table.Value) float64 {
	if s.pieces != nil {
		return s.At(number(v, s.zone))
	}
	return number(s.Map(v), s.zone)
}

func (s *scale) At(x float64) float64 {
	if s.pieces != nil && s.pieces.numbers != nil {
		return s.pieces.number(s.warp.apply(s.pieces.limit(x)))
	}
	if s.keys != nil {
		return number(s.Map(table.Float(x)), s.zone)
	}
	return number(s.mapNumber(x), s.zone)
}

// mapNumber maps x through a scale that is not discrete.
func (s *scale) mapNumber(x float64) table.Value {
	switch {
	case math.IsNaN(x):
		return table.Undefined()
	case s.shade != nil:
		return table.String(s.shade.color(s.warp.apply(x)).String())
	case s.pieces != nil:
		return s.pieces.value(s.warp.apply(s.pieces.limit(x)))
	case s.typ == mapping.Identity:
		return table.Float(x)
	}
	return s.output(s.class(x))
}

// output returns the value of the i-th key or class, where -1 is none. A range
// that is too short repeats.
func (s *scale) output(i int) table.Value {
	if i < 0 || len(s.outputs) == 0 {
		return table.Undefined()
	}
	return s.outputs[i%len(s.outputs)]
}

func ends(xs []float64) (first, last float64) {
	if len(xs) == 0 {
		return math.NaN(), math.NaN()
	}
	return xs[0], xs[len(xs)-1]
}
