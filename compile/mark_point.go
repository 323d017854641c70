package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// pointMark is an outlined symbol of any shape.
var pointMark = markType{
	Mark: normal.Mark{Name: "point"},
	kind: scene.Symbol, build: buildPoint,
	reach: onePlaceOrBin, channels: []lang.Channel{lang.SizeChannel, lang.StrokeDash, lang.Angle, lang.Shape},
	outlined: true, clearInside: true, translucent: true, announced: true,
}

// circleMark and squareMark are filled symbols of one shape.
var (
	circleMark = fixedSymbol("circle", lang.SizeChannel, lang.StrokeDash)
	squareMark = fixedSymbol("square", lang.SizeChannel, lang.StrokeDash, lang.Angle)
)

func buildPoint(b markBuilder) {
	b.symbols()
	var written view.Rule
	if shape := setting(b.u, func(m *lang.MarkDef) *lang.Prop[string] { return m.Shape }); shape != nil {
		written = view.Always(propRef(b.compiler, b.u, shape, table.String))
	}
	b.channel(lang.Shape, "shape", written)
}

func fixedSymbol(shape string, channels ...lang.Channel) markType {
	build := func(b markBuilder) {
		b.symbols()
		b.setText("shape", shape)
	}
	return markType{
		Mark: normal.Mark{Name: shape},
		kind: scene.Symbol, build: build, reach: onePlaceOrBin, channels: channels,
		clearInside: true, translucent: true, announced: true, symbol: shape,
	}
}

// symbols sets all that a symbol has but its shape.
func (b markBuilder) symbols() {
	b.centred()
	b.size()
	b.channel(lang.Angle, "angle", b.setting(angleProp))
}
