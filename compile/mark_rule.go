package compile

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
)

// ruleMark is a straight line for each row. With one position it spans the plot.
var ruleMark = markType{
	Mark: normal.Mark{Name: "rule", PointOverlay: true, Defaults: blackDefaults},
	kind: scene.Rule, build: buildRule, orient: orientRule,
	reach: twoPlaces, channels: []lang.Channel{lang.SizeChannel, lang.StrokeDash},
	outlined: true, symbol: "stroke", sizes: strokeWidths,
}

func buildRule(b markBuilder) {
	u := b.u
	b.lineWidth()
	if u.def(lang.X) == nil && u.def(lang.Y) == nil && u.def(lang.Longitude) == nil && u.def(lang.Latitude) == nil {
		b.report(diag.Warnf(diag.CompileUnusedChannel, u.mark().At, "the rule is not drawn, because it has neither an x nor a y channel").
			WithHint(`add one, even if only as "x": {"value": 10}`))
		return
	}
	for _, ch := range [...]lang.Channel{lang.X, lang.Y} {
		if u.orient == along(ch) {
			b.point(ch, atZeroOrEnd)
		} else {
			b.point(ch, atMiddle)
		}
		if u.orient != along(across(ch)) {
			b.farEnd(ch, atZeroOrStart)
		}
	}
}

func orientRule(u *unit, written string) string {
	switch x, y := u.def(lang.X), u.def(lang.Y); {
	case isRange(u, lang.X) && isRange(u, lang.Y):
		return ""
	case u.def(lang.X2) != nil || u.def(lang.Y2) != nil:
	case x != nil && y == nil:
		return vertical
	case y != nil && x == nil:
		return horizontal
	}
	return orientByRange(u, written)
}
