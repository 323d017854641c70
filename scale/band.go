package scale

import (
	"math"

	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

// bands is the layout of a band or point scale. A point is a band of no width.
type bands struct {
	step, width  float64 // pixels
	inner, outer float64 // steps
}

// BandSpace returns the length of count bands in steps, given their inner and
// outer padding. Points have an inner padding of 1.
func BandSpace(count, inner, outer float64) float64 {
	if count == 0 {
		return 0
	}
	if space := count - inner + outer*2; space > 0 {
		return space
	}
	return 1
}

func (s *Scale) initBands(def *Def, declared int) error {
	inner, outer := valueOr(def.PaddingInner, def.Padding), valueOr(def.PaddingOuter, def.Padding)
	if s.typ == Point {
		inner = 1
	}
	if def.RangeStep != nil {
		def.Scheme, def.Range = nil, Numbers(0, *def.RangeStep*BandSpace(float64(declared), inner, outer))
	}
	values, err := def.rangeValues(declared)
	if err != nil {
		return err
	}
	extent := resize(numbers(values, s.zone), 2)
	s.values = Numbers(extent...)

	b := bands{inner: unitClamp(inner), outer: unitClamp(outer)}
	count := float64(len(s.domain))
	start, length := min(extent[0], extent[1]), math.Abs(extent[1]-extent[0])
	b.step = length
	if count > 0 {
		b.step /= BandSpace(count, b.inner, b.outer)
	}
	if def.Round {
		b.step = math.Floor(b.step)
	}
	slack := length - float64(b.step*(count-b.inner))
	start += float64(slack * unitClamp(valueOr(def.Align, 0.5)))
	b.width = b.step * (1 - b.inner)
	if def.Round {
		start, b.width = ticks.Round(start), ticks.Round(b.width)
	}
	s.bands = b
	s.outputs = make([]table.Value, len(s.domain))
	for i := range s.outputs {
		place := float64(i)
		if extent[1] < extent[0] {
			place = count - 1 - place
		}
		s.outputs[i] = table.Float(start + float64(b.step*place))
	}
	return nil
}

func unitClamp(x float64) float64 { return max(0, min(1, x)) }

// Bandwidth returns the width of a band scale's bands, and 0 for other types.
func (s *Scale) Bandwidth() float64 { return s.bands.width }

// Step returns the distance from one band or point to the next, and 0 for other types.
func (s *Scale) Step() float64 { return s.bands.step }

// PaddingInner returns the share of each step that is left between bands.
func (s *Scale) PaddingInner() float64 { return s.bands.inner }

// PaddingOuter returns the steps left before the first band and after the last.
func (s *Scale) PaddingOuter() float64 { return s.bands.outer }
