package scale

import (
	"math"

	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

// bands is the layout of a band or point scale. A point is a band of no width.
type bands struct {
	step, width  float64 // pixels
	inner, outer float64 // steps
}

func (s *scale) initBands(def *definition, declared int) error {
	inner, outer := valueOr(def.PaddingInner, def.Padding), valueOr(def.PaddingOuter, def.Padding)
	if s.typ == mapping.Point {
		inner = 1
	}
	if def.RangeStep != nil {
		def.Scheme, def.Range = nil, mapping.Numbers(0, *def.RangeStep*mapping.BandSpace(float64(declared), inner, outer))
	}
	values, err := def.rangeValues(declared)
	if err != nil {
		return err
	}
	extent := resize(numbers(values, s.zone), 2)
	s.values = mapping.Numbers(extent...)

	b := bands{inner: unitClamp(inner), outer: unitClamp(outer)}
	count := float64(len(s.domain))
	start, length := min(extent[0], extent[1]), math.Abs(extent[1]-extent[0])
	b.step = length
	if count > 0 {
		b.step /= mapping.BandSpace(count, b.inner, b.outer)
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

func (s *scale) Bandwidth() float64 { return s.bands.width }

func (s *scale) Step() float64 { return s.bands.step }

func (s *scale) PaddingInner() float64 { return s.bands.inner }

func (s *scale) PaddingOuter() float64 { return s.bands.outer }
