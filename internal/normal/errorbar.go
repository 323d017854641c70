package normal

import (
	"slices"

	"github.com/prism/prism/internal/lang"
)

var errorbarMark = compositeType{name: "errorbar", expand: (*normalizer).errorbar, defaults: &lang.MarkDef{
	Parts: lang.MarkDefs{{Key: "rule", Value: partOn}, {Key: "ticks", Value: partOff}},
}}

func (n *normalizer) errorbar(v *lang.View, config *lang.MarkDef) *lang.View {
	c, transforms, encoding := n.interval(v, config)
	if c == nil {
		return v
	}
	encoding = encoding.Without(lang.SizeChannel)
	_, across := c.orient()
	tick := lang.MarkDef{Type: "tick", Orient: across, Aria: lang.Of(false), Thickness: v.Mark.Thickness, Size: v.Mark.Size}
	rule := lang.MarkDef{Type: "rule", AriaRoleDescription: lang.Of("errorbar"), Size: v.Mark.Thickness}
	units := c.units(
		part{"ticks", tick, lower, "", encoding},
		part{"ticks", tick, upper, "", encoding},
		part{"rule", rule, lower, upper, encoding},
	)
	if len(units) != 1 {
		return asLayer(v, transforms, units)
	}
	v.Mark, v.Encoding, v.Projection, v.Transform = units[0].Mark, units[0].Encoding, nil, slices.Concat(v.Transform, transforms)
	return v
}
