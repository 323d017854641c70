package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// title returns a view's title, or nil. Layers that have none take the first of their own.
func (c *compiler) title(m *model) *view.Title {
	var own *lang.Title
	find := func(m *model) {
		if t := m.spec.Title; own == nil && t != nil && (t.Text.IsExpr() || !isBlank(t.Text.Or(nil))) {
			own = t
		}
	}
	if find(m); m.kind == layerKind {
		m.each(find)
	}
	if own == nil {
		return nil
	}

	// Of config.title, the placement holds for every title of a view, and the looks are the style group-title.
	config := c.config.Title
	t := lang.Merge(&lang.Title{
		Anchor: config.Anchor, Frame: config.Frame, Offset: config.Offset, Orient: config.Orient, Angle: config.Angle, Limit: config.Limit,
		Aria: config.Aria,
	}, own)
	if own.Offset == nil && config.Offset.Or(1) == 0 {
		t.Offset = nil // Vega-Lite takes a zero in the config for no setting
	}
	switch {
	case !m.isPlot() && !t.Anchor.Has() && !t.Anchor.IsExpr():
		t.Anchor = lang.Of("start")
	case m.isPlot() && t.Frame == nil && (t.Anchor == nil || t.Anchor.Or("") == "middle"):
		t.Frame = lang.Of("group")
	}
	if t.Style == nil {
		t.Style = []string{"group-title"}
	}
	return c.settleTitle(t, false)
}

// settleTitle settles a title whose Style says what it takes its looks from.
func (c *compiler) settleTitle(t *lang.Title, wrap bool) *view.Title {
	look := &noProps
	for _, name := range t.Style {
		look = lang.Merge(look, c.textStyleNamed(name))
	}
	look = lang.Merge(look, &lang.MarkDef{
		Fill: asPaint(t.Color), Font: t.Font, FontSize: t.FontSize, FontStyle: t.FontStyle, FontWeight: t.FontWeight,
		LineHeight: t.LineHeight, Dx: t.Dx, Dy: t.Dy,
	})
	config := c.config.Title
	var subLook *lang.MarkDef
	if t.Subtitle != nil {
		subLook = lang.Merge(c.textStyleNamed("group-subtitle"), &lang.MarkDef{
			Fill: asPaint(lang.First(t.SubtitleColor, config.SubtitleColor)), Font: lang.First(t.SubtitleFont, config.SubtitleFont),
			FontSize: lang.First(t.SubtitleFontSize, config.SubtitleFontSize), FontStyle: lang.First(t.SubtitleFontStyle, config.SubtitleFontStyle),
			FontWeight: lang.First(t.SubtitleFontWeight, config.SubtitleFontWeight),
			LineHeight: lang.First(t.SubtitleLineHeight, config.SubtitleLineHeight), Dx: t.Dx, Dy: t.Dy,
		})
	}

	settle := func(s *settler) *view.Title {
		out := &view.Title{
			Text:   settleCaption(s, t.Text, look, t.Limit),
			Orient: view.Orient(s.word(t.Orient, "top")), Anchor: view.Anchor(s.word(t.Anchor, "middle")),
			OnRectangle: s.word(t.Frame, "bounds") == "group", Offset: s.number(t.Offset, 4),
			Align: s.word(t.Align, ""), Baseline: s.word(t.Baseline, ""), Angle: s.maybe(t.Angle),
			ZIndex: portable.Int(s.number(t.ZIndex, 0)), AriaHidden: !s.flag(lang.First(t.Aria, c.config.Aria), true),
		}
		out.Text.Wrap = wrap
		if subLook != nil {
			out.Subtitle = settleCaption(s, t.Subtitle, subLook, t.Limit)
			out.SubtitlePadding = s.number(lang.First(t.SubtitlePadding, config.SubtitlePadding), 3)
		}
		return out
	}
	s := &settler{c: c}
	out := settle(s)
	out.Resettle = resettle(s, settle)
	return out
}

// textStyleNamed returns a style, over Vega's own of that name. It may be nil.
func (c *compiler) textStyleNamed(name string) *lang.MarkDef {
	builtIn := func(size float64, weight *lang.Prop[string]) *lang.MarkDef {
		own := &lang.MarkDef{Fill: lang.Of(lang.Paint{Color: "#000"}), FontSize: lang.Of(size), FontWeight: weight}
		return lang.Merge(own, c.config.MarkStyle(name))
	}
	switch t := c.config.Title; name {
	case "guide-label":
		return builtIn(10, nil)
	case "guide-title":
		return builtIn(11, lang.Of("bold"))
	case "group-title":
		return lang.Merge(builtIn(13, lang.Of("bold")), &lang.MarkDef{
			Fill: asPaint(t.Color), Font: t.Font, FontSize: t.FontSize, FontStyle: t.FontStyle, FontWeight: t.FontWeight,
			LineHeight: t.LineHeight, Dx: t.Dx, Dy: t.Dy,
		})
	case "group-subtitle":
		return lang.Merge(builtIn(12, nil), &lang.MarkDef{Dx: t.Dx, Dy: t.Dy})
	}
	return c.config.MarkStyle(name)
}

// asPaint returns a colour, which may be nil, as a paint.
func asPaint(p *lang.Prop[string]) *lang.Prop[lang.Paint] {
	if p == nil || p.Null {
		return nil
	}
	return &lang.Prop[lang.Paint]{V: lang.Paint{Color: p.V}, Expr: p.Expr, At: p.At}
}

func settleCaption(s *settler, lines *lang.Prop[lang.Text], look *lang.MarkDef, limit *lang.Prop[float64]) view.Caption {
	paint := func(p *lang.Prop[lang.Paint]) scene.Paint {
		return paintOf(lang.Of(settled(s, p, lang.Paint{}, func(v table.Value) lang.Paint { return lang.Paint{Color: v.String()} })))
	}
	style := scene.DefaultStyle()
	style.Fill, style.FillOpacity = paint(look.Fill), s.number(look.FillOpacity, 1)
	style.Stroke, style.StrokeWidth, style.StrokeOpacity = paint(look.Stroke), s.number(look.StrokeWidth, 1), s.number(look.StrokeOpacity, 1)
	return view.Caption{
		Lines: s.lines(lines), Style: style,
		Font: text.Font{
			Family: s.word(look.Font, "sans-serif"), Size: s.number(look.FontSize, 11),
			Weight: s.word(look.FontWeight, ""), Style: s.word(look.FontStyle, ""),
		},
		Dx: s.number(look.Dx, 0), Dy: s.number(look.Dy, 0), LineHeight: s.number(look.LineHeight, 0),
		LineBreak: s.word(lang.First(look.LineBreak, s.c.config.LineBreak), ""),
		Limit:     s.number(limit, 0), Ellipsis: s.word(look.Ellipsis, ""), RTL: s.word(look.Dir, "") == "rtl",
	}
}
