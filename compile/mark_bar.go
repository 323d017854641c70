package compile

import (
	"slices"

	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
)

// barMark is a rectangle that grows from zero, or spans a range, and is as thick as its band or its size.
var barMark = markType{
	Mark: normal.Mark{Name: "bar", Stacking: normal.ByDefault, Grows: true, Defaults: bandDefaults(1)},
	kind: scene.Rect, build: buildBar, orient: orientBar,
	reach: twoPlaces, channels: []lang.Channel{lang.SizeChannel, lang.StrokeDash},
	clearInside: true, announced: true, symbol: "square", sizes: bandWidths,
	bandPadding: func(c *lang.ScaleConfig) *lang.Prop[float64] { return c.BarBandPaddingInner },
}

func buildBar(b markBuilder) {
	for _, ch := range [...]lang.Channel{lang.X, lang.Y} {
		if b.u.orient == along(across(ch)) {
			b.banded(ch, alwaysSized)
		} else {
			b.banded(ch, neverSized)
		}
	}
	roundBars(b)
}

// orientBar asks the surest signs first: bins and aggregates, then ranges, then the fields' types.
func orientBar(u *unit, written string) string {
	for _, ch := range [...]lang.Channel{lang.X, lang.Y} {
		if d := u.def(ch); d.isField() && (d.binned() || u.def(across(ch)).aggregated() && !d.aggregated()) {
			return along(across(ch))
		}
	}
	switch hasX2, hasY2 := u.def(lang.X2) != nil, u.def(lang.Y2) != nil; {
	case (hasX2 || hasY2) && written != "":
		return written
	case hasX2 && hasY2:
		return "" // neither is the end of a bin, so both are ranges
	}
	return orientByRange(u, written)
}

// roundBars rounds the free ends of bars. Stacked bars are rounded a whole pile at a time.
func roundBars(b markBuilder) {
	u := b.u
	end := setting(u, func(m *lang.MarkDef) *lang.Prop[float64] { return m.CornerRadiusEnd })
	switch {
	case end == nil || u.orient == "":
	case u.def(lang.X2) != nil && u.orient == horizontal || u.def(lang.Y2) != nil && u.orient == vertical:
		b.set("cornerRadius", b.number(end))
	default:
		b.out.EndRadius = b.number(end)
	}
	isRounded := func(p *lang.Prop[float64]) bool { return p.IsExpr() || p.Or(0) != 0 }
	rounded := isRounded(end) || slices.ContainsFunc(u.props[:], func(m *lang.MarkDef) bool {
		return slices.ContainsFunc([]*lang.Prop[float64]{
			m.CornerRadius, m.CornerRadiusTopLeft, m.CornerRadiusTopRight, m.CornerRadiusBottomLeft, m.CornerRadiusBottomRight,
		}, isRounded)
	})
	if rounded && u.stack != nil && !u.def(lang.SizeChannel).data().isField() {
		b.out.Piles = []string{}
		for _, d := range u.stack.groups {
			b.out.Piles = append(b.out.Piles, u.column(d.field()))
		}
	}
}
