package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func (c *compiler) markSizeRange(use *scaleUse) rangeRule {
	u, config := use.unit, c.config.Scale
	ends := u.typ.sizes
	if ends == nil {
		ends = symbolAreas
	}
	least, greatest := ends(config, c.leastStep(u))
	classes := 0
	switch domain := use.written.Domain; use.set.typ {
	case mapping.Quantile:
		classes = portable.Int(config.QuantileCount.Or(4))
	case mapping.Quantize:
		classes = portable.Int(config.QuantizeCount.Or(4))
	case mapping.Threshold:
		if classes = 3; domain.Has() && domain.V.Values != nil {
			classes = len(domain.V.Values) + 1
		}
	default:
		return spanRange(func(env view.Env) (float64, float64) { return least, greatest(env) })
	}
	if err := c.limits.Check(limits.Domain, float64(classes), use.set.out.At, "the scale's classes"); err != nil {
		c.fail(err, "", "")
		classes = 0
	}
	return listRange(func(env view.Env) []table.Value {
		sizes, gap := make([]float64, max(classes, 0)), (greatest(env)-least)/float64(max(classes-1, 1))
		for i := range sizes {
			sizes[i] = least + float64(float64(i)*gap)
		}
		return mapping.Numbers(sizes...)
	})
}

// leastStep returns the room that a mark has, in whichever direction it has less.
func (c *compiler) leastStep(u *unit) view.Late[float64] {
	room := func(ch lang.Channel) view.Late[float64] {
		if d := u.def(ch); d.binning() {
			return func(env view.Env) float64 {
				b := env.Bins(d.binNode())
				return env.Size(u.side(ch).out()) / ((b.Stop - b.Start) / b.Step)
			}
		}
		if size, _ := c.discreteSize(u.model, ch); size.Kind == lang.KindObject {
			return view.Now(size.Step)
		}
		return view.Now(c.configuredStep(ch))
	}
	x, y := room(lang.X), room(lang.Y)
	return func(env view.Env) float64 { return min(x(env), y(env)) }
}

// sizeLimits returns the ends of a size scale's range, given the room that one mark has.
type sizeLimits func(config *lang.ScaleConfig, room view.Late[float64]) (least float64, greatest view.Late[float64])

func symbolAreas(config *lang.ScaleConfig, room view.Late[float64]) (float64, view.Late[float64]) {
	return config.MinSize.Or(4), func(env view.Env) float64 { return config.MaxSize.Or(portable.Pow(0.95*room(env), 2)) }
}

func bandWidths(config *lang.ScaleConfig, room view.Late[float64]) (float64, view.Late[float64]) {
	return config.MinBandSize.Or(2), func(env view.Env) float64 { return config.MaxBandSize.Or(room(env) - 1) }
}

func strokeWidths(config *lang.ScaleConfig, _ view.Late[float64]) (float64, view.Late[float64]) {
	return config.MinStrokeWidth.Or(1), view.Now(config.MaxStrokeWidth.Or(4))
}
