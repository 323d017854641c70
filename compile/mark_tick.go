package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// tickMark is a thin rectangle that lies across its measure.
var tickMark = markType{
	Mark: normal.Mark{Name: "tick", Defaults: lang.Merge(bandDefaults(0), &lang.MarkDef{Thickness: lang.Of(1.0)})},
	kind: scene.Rect, build: buildTick, orient: orientTick,
	reach: onePlaceOrBin, channels: []lang.Channel{lang.SizeChannel, lang.StrokeDash},
	translucent: true, announced: true, sizes: bandWidths,
	bandPadding: func(c *lang.ScaleConfig) *lang.Prop[float64] { return c.TickBandPaddingInner },
}

func buildTick(b markBuilder) {
	lies, thin, centre := lang.Y, lang.X, view.XCenter
	if b.u.orient == horizontal {
		lies, thin, centre = lang.X, lang.Y, view.YCenter
	}
	if b.u.orient == "" {
		b.banded(lies, sizedInBands)
	} else {
		b.banded(lies, alwaysSized)
	}
	b.set(centre, b.pointRule(thin, atMiddle))
	b.set(lengthProperty(thin), b.setting(func(m *lang.MarkDef) *lang.Prop[float64] { return m.Thickness }))
}

func orientTick(u *unit, written string) string {
	switch x, y := u.def(lang.X).isMeasure(), u.def(lang.Y).isMeasure(); {
	case written != "" || x == y:
		return orientByTypes(u, written)
	case x:
		return vertical
	}
	return horizontal
}
