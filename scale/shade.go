package scale

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/color"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/table"
)

// shade is a sequential or diverging colour scale. It spreads a whole ramp over
// a domain of two stops, or half of one on each side of the middle of three.
type shade struct {
	section
	knots     []float64 // the warped domain
	diverging bool
	clamp     bool
}

func (s *scale) initShade(def *definition, diverging bool) error {
	s.shade = &shade{diverging: diverging, clamp: def.Clamp}
	colors := def.Range
	if def.Scheme != nil {
		var err error
		if colors, s.shade.section, err = def.scheme(); err != nil {
			return err
		}
	}
	if colors != nil {
		s.shade.section = section{def.ramp(reversedIf(def.Reverse, colors)), 0, 1}
	} else if def.Reverse {
		s.shade.from, s.shade.to = s.shade.to, s.shade.from
	}

	positions := []float64{0, 1}
	if diverging {
		positions = []float64{0, 0.5, 1}
	}
	for _, t := range positions {
		s.values = append(s.values, table.String(s.shade.at(t).String()))
	}
	s.settleStops(def, false)
	// A raw domain may have any length.
	s.stops = resize(s.stops, len(positions))
	s.domain = mapping.Numbers(s.stops...)
	s.shade.knots = s.warp.applyAll(s.stops)
	return s.settleBins(def)
}

// color returns the colour of a warped value.
func (h *shade) color(x float64) color.RGB {
	t := h.position(x)
	if h.clamp {
		t = max(0, min(1, t))
	}
	return h.at(t)
}

func (h *shade) position(x float64) float64 {
	k := h.knots
	if !h.diverging {
		if k[0] == k[1] {
			return 0.5
		}
		return (x - k[0]) * (1 / (k[1] - k[0]))
	}
	length := k[2] - k[1]
	if k[1] < k[0] && x > k[1] || !(k[1] < k[0]) && x < k[1] {
		length = k[1] - k[0]
	}
	if length == 0 {
		return 0.5
	}
	return 0.5 + float64((x-k[1])*(0.5/length))
}

func (s *scale) Fraction(x float64) float64 {
	first, last := s.Extent()
	if length := last - first; length == 0 || math.IsNaN(length) || math.IsInf(length, 0) {
		return 0.5
	}
	a := s.warp.apply(first)
	return (s.warp.apply(x) - a) / (s.warp.apply(last) - a)
}

func (s *scale) Gradient(count float64) ([]mapping.Stop, error) {
	if !s.typ.Continuous() {
		return nil, nil
	}
	first, last := s.Extent()
	if length := last - first; length == 0 || math.IsNaN(length) {
		s, first, last = s.onUnitDomain(), 0, 1
	}
	xs, err := s.Ticks(count)
	if err != nil {
		return nil, err
	}
	if len(xs) == 0 || xs[0] != first {
		xs = slices.Insert(xs, 0, first)
	}
	if xs[len(xs)-1] != last {
		xs = append(xs, last)
	}
	stops := make([]mapping.Stop, len(xs))
	for i, x := range xs {
		stops[i] = mapping.Stop{Offset: s.Fraction(x), Color: s.mapNumber(x).Str()}
	}
	return stops, nil
}

// onUnitDomain returns a linear scale from [0, 1] to the colours of s.
func (s *scale) onUnitDomain() *scale {
	unit := &scale{typ: mapping.Linear, limits: s.limits, at: s.at, stops: []float64{0, 1}}
	if s.shade != nil {
		unit.shade = &shade{section: s.shade.section, knots: unit.stops}
	} else {
		unit.pieces = newPieces(unit.stops, s.values)
		unit.pieces.ramp = s.pieces.ramp
	}
	return unit
}
