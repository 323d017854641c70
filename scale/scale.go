// Package scale maps data values to pixels, colours and other visual values.
//
// A [Def] goes in, holding what a Vega scale definition holds once its data and
// parameters are known, and [New] settles its domain and range as Vega does. The
// [Scale] that comes out is immutable and safe for concurrent use. It maps one
// value or a whole column, inverts, and gives the values of ticks.
//
// Wherever a time is a float64, it is in milliseconds since 1970. Slices that a
// Scale returns about itself are its own, and must not be changed.
package scale

import (
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Scale is a settled mapping from a domain to a range.
type Scale struct {
	typ    Type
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
	keys     *keys
	cuts     []float64
	outputs  []table.Value
	implicit bool
	bands    bands
}

// New returns the scale that def defines. The error is a [diag.Diagnostic].
func New(def Def) (*Scale, error) {
	if def.Type == "" {
		def.Type = Linear
	}
	if err := def.resolve(); err != nil {
		return nil, err
	}
	s := &Scale{typ: def.Type, zone: def.Zone, limits: def.Limits, at: def.At}
	if def.Type == UTC {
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

// Type returns the scale's type.
func (s *Scale) Type() Type { return s.typ }

// Interpolating reports whether the scale is a sequential or diverging colour scale.
func (s *Scale) Interpolating() bool { return s.shade != nil }

// Zone returns the time zone that the scale reads dates and chooses ticks in.
func (s *Scale) Zone() *calendar.Zone { return s.zone }

// Base returns the base of a log scale.
func (s *Scale) Base() float64 { return s.warp.base }

// Domain returns the domain after every adjustment. That of a temporal scale
// holds timestamps, and that of a quantile scale is its sorted sample.
func (s *Scale) Domain() []table.Value { return s.domain }

// Extent returns the first and last values of a domain of numbers or times,
// which may be descending. They are NaN for an empty or discrete domain.
func (s *Scale) Extent() (first, last float64) { return ends(s.stops) }

// Range returns the range, reversed if the scale is. That of a band or point
// scale is its two ends, and that of an interpolating scale has a colour for
// each value of the domain.
func (s *Scale) Range() []table.Value { return s.values }

// Bins returns the boundaries of the scale's bins, or nil if it has none.
func (s *Scale) Bins() []float64 { return s.bins }

// Map returns the visual value of v, or undefined if the scale has none for it.
func (s *Scale) Map(v table.Value) table.Value {
	if s.keys != nil {
		return s.output(s.keys.find(v))
	}
	return s.mapNumber(number(v, s.zone))
}

// Number is [Scale.Map] for a range of numbers. It returns NaN for undefined.
func (s *Scale) Number(v table.Value) float64 {
	if s.pieces != nil {
		return s.At(number(v, s.zone))
	}
	return number(s.Map(v), s.zone)
}

// At is [Scale.Number] for a number or a time.
func (s *Scale) At(x float64) float64 {
	if s.pieces != nil && s.pieces.numbers != nil {
		return s.pieces.number(s.warp.apply(s.pieces.limit(x)))
	}
	if s.keys != nil {
		return number(s.Map(table.Float(x)), s.zone)
	}
	return number(s.mapNumber(x), s.zone)
}

// mapNumber maps x through a scale that is not discrete.
func (s *Scale) mapNumber(x float64) table.Value {
	switch {
	case math.IsNaN(x):
		return table.Undefined()
	case s.shade != nil:
		return table.String(s.shade.color(s.warp.apply(x)).String())
	case s.pieces != nil:
		return s.pieces.value(s.warp.apply(s.pieces.limit(x)))
	case s.typ == Identity:
		return table.Float(x)
	}
	return s.output(s.class(x))
}

// output returns the value of the i-th key or class, where -1 is none. A range
// that is too short repeats.
func (s *Scale) output(i int) table.Value {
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
