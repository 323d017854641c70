package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// textMark is a label for each row, which theta and radius may move from its x and y.
var textMark = markType{
	Mark: normal.Mark{Name: "text", Defaults: blackDefaults},
	kind: scene.Text, build: buildText,
	channels: []lang.Channel{lang.SizeChannel, lang.Angle, lang.TextChannel, lang.Theta, lang.Radius},
	sizes:    fontSizes,
}

func buildText(b markBuilder) {
	u := b.u
	b.centred()
	b.point(lang.Radius, atNothing)
	b.point(lang.Theta, atNothing)
	b.channel(lang.SizeChannel, "fontSize", b.number(either(u, fontSizeProp, sizeProp)))
	b.channel(lang.Angle, "angle", b.setting(angleProp))
	b.set("text", b.textRule(u, lang.TextChannel, &b.config.Formats))
	if setting(u, alignProp) == nil {
		b.setText("align", "center")
	}
	if setting(u, baselineProp) == nil {
		b.setText("baseline", "middle")
	}
	if setting(u, func(m *lang.MarkDef) *lang.Prop[string] { return m.LineBreak }) == nil {
		constant(b, "lineBreak", b.config.LineBreak, table.String)
	}
}

func fontSizes(config *lang.ScaleConfig, _ view.Late[float64]) (float64, view.Late[float64]) {
	return config.MinFontSize.Or(8), view.Now(config.MaxFontSize.Or(40))
}
