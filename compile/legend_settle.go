package compile

import (
	"cmp"
	"math"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

func (c *compiler) settleLegend(l *legend) *view.Legend {
	own := lang.Merge(l.implied, l.written)
	p := lang.Merge(c.config.Legend, own)
	p.Title = own.Title
	if c.config.Aria.Has() && !c.config.Aria.V {
		p.Aria = lang.Of(false)
	}
	settle := func(s *settler) *view.Legend { return settleLegendParts(s, l, p, own) }
	s := &settler{c: c}
	out := settle(s)
	out.Resettle = resettle(s, settle)
	return out
}

// settleLegendParts settles a legend whose properties are p, of which own are those that are not from config.
func settleLegendParts(s *settler, l *legend, p, own *lang.Legend) *view.Legend {
	out := &view.Legend{
		At: own.At, Orient: view.Orient(s.word(p.Orient, "right")),
		X: s.number(p.LegendX, math.NaN()), Y: s.number(p.LegendY, math.NaN()), Offset: s.maybe(p.Offset), ZIndex: s.whole(p.ZIndex, 0),
		Frame: scene.DefaultStyle(), CornerRadius: s.number(p.CornerRadius, 0), Padding: s.number(p.Padding, 0),
		AriaHidden: !s.flag(p.Aria, true), Description: s.word(p.Description, ""),
	}
	out.Explains, out.Scale = l.scales.list()
	out.Selections = l.selections
	out.Frame.Fill, out.Frame.Stroke = scene.Color(s.word(p.FillColor, "")), scene.Color(s.word(p.StrokeColor, ""))
	out.Frame.StrokeWidth = s.number(p.StrokeWidth, 1)
	out.Frame.StrokeDash = settled(s, p.StrokeDash, nil, readDash)
	out.Ticks = s.ticks(tickProps{
		at: out.At, values: l.values, count: p.TickCount, minStep: own.TickMinStep,
		format: p.Format, formatType: p.FormatType, labelExpr: p.LabelExpr, custom: l.custom,
	})

	face := typeface{
		color: p.LabelColor, font: p.LabelFont, weight: p.LabelFontWeight, slant: p.LabelFontStyle,
		size: p.LabelFontSize, opacity: p.LabelOpacity,
	}
	look := cmp.Or(l.look, &legendLook{})
	if colors := l.gradientScale(p.Type); colors != nil {
		out.Horizontal = s.word(lang.First(p.Direction, p.GradientDirection), "") == horizontal
		out.Gradient = settleGradient(s, l, p, look)
		out.Gradient.Colors = colors
		// The labelLimit and labelOffset of config are for symbols.
		face.limit = lang.First(own.LabelLimit, p.GradientLabelLimit)
		out.Labels = view.LegendLabels{
			Lettering: s.lettering(face, false),
			Offset:    s.number(lang.First(own.LabelOffset, p.GradientLabelOffset), 2),
			Overlap:   s.overlap(p.LabelOverlap, true), Separation: s.number(p.LabelSeparation, 0),
		}
	} else {
		out.Horizontal = s.word(lang.First(p.Direction, p.SymbolDirection), "") == horizontal
		out.Symbols = settleSymbols(s, l.scales, p, look, out.Horizontal)
		face.align, face.baseline, face.limit = p.LabelAlign, p.LabelBaseline, lang.First(p.LabelLimit, lang.Of(160.0))
		out.Labels = view.LegendLabels{Lettering: s.lettering(face, false), Offset: s.number(p.LabelOffset, 4)}
	}
	out.Labels.Angle = s.number(lang.First(s.c.config.MarkStyle("guide-label"), &noProps).Angle, 0)
	out.Labels.Wrap = s.flag(p.LabelWrap, false)
	out.Labels.Fade = look.dimmed(view.Varying[float64]{Value: 1})

	if lines := s.lines(p.Title); lines != nil {
		out.Title = &view.LegendTitle{
			Lettering: s.titleLettering(&p.GuideText, p.TitleOpacity, lang.First(p.TitleLimit, lang.Of(180.0))),
			Lines:     lines, Orient: view.Orient(cmp.Or(s.word(p.TitleOrient, ""), "top")),
			Anchor: view.Anchor(s.word(p.TitleAnchor, "")), Padding: s.number(p.TitlePadding, 5),
		}
	}
	return out
}

// gradientScale returns the scale that paints the legend's gradient, or nil if it has symbols.
// Unless typ says otherwise, a gradient is for a legend of nothing but one colour scale of numbers or times.
func (l *legend) gradientScale(typ *lang.Prop[string]) *view.Scale {
	colors := cmp.Or(l.scales.fill, l.scales.stroke)
	shown, _ := l.scales.list()
	if colors == nil || typ.Or("") == "symbol" {
		return nil
	}
	if t := colors.Def.Type; typ.Or("") == "gradient" || len(shown) == 1 && (t.Continuous() || t.Discretizing()) {
		return colors
	}
	return nil
}

func settleGradient(s *settler, l *legend, p *lang.Legend, look *legendLook) *view.LegendGradient {
	g := &view.LegendGradient{
		Length: l.length, Thickness: s.number(p.GradientThickness, 16),
		Stroke: s.word(p.GradientStrokeColor, "#ddd"), StrokeWidth: s.number(p.GradientStrokeWidth, 0),
		Opacity: s.number(lang.First(look.rampOpacity, p.GradientOpacity), 1),
	}
	if p.GradientLength != nil || g.Length == nil {
		g.Length = view.Now(s.number(p.GradientLength, 200))
	}
	return g
}

// settleSymbols takes each property of the symbols from its scale, or else the mark's look, or else the legend.
func settleSymbols(s *settler, scales legendScales, p *lang.Legend, look *legendLook, horizontal bool) *view.LegendSymbols {
	columns := 1.0
	if horizontal {
		columns = 0
	}
	amount := func(scale *view.Scale, p *lang.Prop[float64], fallback float64) view.Sample[float64] {
		return view.Sample[float64]{Scale: scale, Varying: s.amount(p, fallback)}
	}
	out := &view.LegendSymbols{
		Shape:         view.Sample[string]{Scale: scales.shape, Varying: varying(s, p.SymbolType, "circle")},
		Dash:          view.Sample[[]float64]{Scale: scales.strokeDash, Varying: varying(s, lang.First(look.dash, p.SymbolDash), nil)},
		Size:          amount(scales.size, p.SymbolSize, 100),
		StrokeWidth:   amount(scales.strokeWidth, lang.First(look.strokeWidth, p.SymbolStrokeWidth), 1.5),
		DashOffset:    amount(nil, lang.First(look.dashOffset, p.SymbolDashOffset), 0),
		Opacity:       amount(scales.opacity, lang.First(look.opacity, p.SymbolOpacity), 1),
		FillOpacity:   amount(nil, look.fillOpacity, 1),
		StrokeOpacity: amount(nil, look.strokeOpacity, 1),
		Join:          scene.ParseJoin(s.word(look.join, "")),
		MiterLimit:    s.number(look.miterLimit, 0),

		Offset: s.number(p.SymbolOffset, 0), Limit: s.whole(p.SymbolLimit, 30), Columns: s.whole(p.Columns, columns),
		ColumnPadding: s.number(p.ColumnPadding, 10), RowPadding: s.number(p.RowPadding, 2),
		Align: s.word(p.GridAlign, "each"), ClipHeight: s.number(p.ClipHeight, 0),
	}
	out.Opacity.Varying = look.dimmed(out.Opacity.Varying)

	stroke, baseStroke := look.stroke, "#888"
	if stroke == nil && look.fill != nil && !look.fill.transparent() {
		stroke = &lentPaint{paint: lang.Of(lang.Paint{Color: "transparent"})}
	}
	ownStroke := lang.First(p.SymbolStrokeColor, p.SymbolBaseStrokeColor)
	if scales.fill != nil {
		ownStroke, baseStroke = p.SymbolStrokeColor, ""
	}
	out.Fill = symbolPaint(s, scales.fill, look.fill, lang.First(p.SymbolFillColor, p.SymbolBaseFillColor), "transparent")
	out.Stroke = symbolPaint(s, scales.stroke, stroke, ownStroke, baseStroke)
	return out
}

func symbolPaint(s *settler, scale *view.Scale, lent *lentPaint, own *lang.Prop[string], fallback string) view.Sample[scene.Paint] {
	var out view.Sample[scene.Paint]
	switch {
	case scale != nil:
		out.Scale = scale
	case lent == nil:
		color := varying(s, own, fallback)
		out.Value = scene.Color(color.Value)
		for _, c := range color.Cases {
			out.Cases = append(out.Cases, view.TickCase[scene.Paint]{Test: c.Test, Expr: c.Expr, Value: scene.Color(c.Value)})
		}
	case lent.paint.IsExpr():
		out.Cases = []view.TickCase[scene.Paint]{{Expr: s.program(lent.paint, lent.paint.Expr, lent.paint.At)}}
	default:
		out.Scale, out.Datum, out.Value = lent.scale, lent.datum, paintOf(lent.paint)
	}
	return out
}

func readDash(v table.Value) (dash []float64) {
	for _, item := range v.Items() {
		dash = append(dash, expr.ToNumber(item, nil))
	}
	return dash
}
