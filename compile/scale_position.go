package compile

import (
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
)

// radius returns that of the largest circle in the unit.
func (u *unit) radius(env view.Env) float64 {
	return min(env.Size(u.sizes[0].out()), env.Size(u.sizes[1].out())) / 2
}

func (c *compiler) positionRange(use *scaleUse) rangeRule {
	u, ch := use.unit, use.channel
	size, written := c.discreteSize(u.model, ch)
	if !use.set.typ.Discrete() || size.Kind != lang.KindObject {
		return sizeRange(u.side(ch), ch == lang.Y && !use.set.typ.Discrete())
	}
	var times func(view.Env, *mapping.Def) float64
	if stepIsForOffset(u, ch, size) {
		// One step of the position holds a step for each of the offset's values.
		offset := u.scale(offsetOf(ch))
		times = func(env view.Env, d *mapping.Def) float64 {
			inner := env.Scale(offset)
			count := float64(len(inner.Domain()))
			if inner.Type() == mapping.Band {
				count = mapping.BandSpace(count, inner.PaddingInner(), inner.PaddingOuter())
			}
			return count / (1 - *lang.First(d.PaddingInner, &d.Padding))
		}
	}
	r := stepRange(size.Step, times)
	r.written = written
	return r
}

func stepIsForOffset(u *unit, ch lang.Channel, size lang.Size) bool {
	return size.Kind == lang.KindObject && size.For != "position" && u.scaleType(offsetOf(ch)).Discrete()
}

func (c *compiler) offsetRange(use *scaleUse) rangeRule {
	u, ch := use.unit, offsetFrom(use.channel)
	position, upwards := u.scale(ch), ch == lang.Y && !use.set.typ.Discrete()
	between := func(ends func(view.Env) (float64, float64)) rangeRule {
		return spanRange(func(env view.Env) (float64, float64) {
			from, to := ends(env)
			if upwards {
				return to, from
			}
			return from, to
		})
	}
	size, _ := c.discreteSize(u.model, ch)
	switch {
	case position == nil:
		return between(func(env view.Env) (float64, float64) {
			half := env.Size(u.side(ch).out()) / 2
			return -half, half
		})
	case position.Def.Type.Discrete() && stepIsForOffset(u, ch, size):
		use.set.out.Within = position
		return stepRange(size.Step, nil)
	case position.Def.Type.Discrete(), !u.def(ch).hasUnit():
		return between(func(env view.Env) (float64, float64) { return 0, env.Scale(position).Bandwidth() })
	}
	// The offsets share the width of one time unit, which is measured at a fixed date.
	d, padding := u.def(ch), c.config.Scale.BandWithNestedOffsetPaddingInner.Or(0)
	shift := 0.0
	if at, placed := u.bandPosition(d); placed && padding > 0 {
		shift = at - 0.5
	}
	start := c.zone.Date(2001, 0, 1, 0, 0, 0, 0)
	end := calendar.Unit{Parts: d.unit.Parts, Step: d.unit.Step}.Interval().Offset(c.zone, start, 1)
	return spanRange(func(env view.Env) (float64, float64) {
		s := env.Scale(position)
		width := s.At(end) - s.At(start)
		return (shift + float64(padding/2)) * width, (shift + 1 - float64(padding/2)) * width
	})
}
