package normal

import "github.com/prism/prism/internal/lang"

var errorbandMark = compositeType{name: "errorband", expand: (*normalizer).errorband, defaults: &lang.MarkDef{
	Parts: lang.MarkDefs{{Key: "band", Value: &lang.MarkDef{Opacity: lang.Of(0.3)}}, {Key: "borders", Value: partOff}},
}}

func (n *normalizer) errorband(v *lang.View, config *lang.MarkDef) *lang.View {
	c, transforms, encoding := n.interval(v, config)
	if c == nil {
		return v
	}
	// With one position, the band spans the view.
	band, border := lang.MarkDef{Type: "rect"}, lang.MarkDef{Type: "rule"}
	if v.Encoding.Get(lang.X) != nil && v.Encoding.Get(lang.Y) != nil {
		band = lang.MarkDef{Type: "area", Interpolate: v.Mark.Interpolate, Tension: v.Mark.Tension, AriaRoleDescription: lang.Of("errorband")}
		border = lang.MarkDef{Type: "line", Interpolate: v.Mark.Interpolate, Tension: v.Mark.Tension, Aria: lang.Of(false)}
	}
	units := c.units(
		part{"band", band, lower, upper, encoding},
		part{"borders", border, lower, "", encoding},
		part{"borders", border, upper, "", encoding},
	)
	return asLayer(v, transforms, units)
}
