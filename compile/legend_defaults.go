package compile

import (
	"cmp"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
)

// unitLegend returns the legend that a unit's channel would have by itself.
func (c *compiler) unitLegend(use *scaleUse) *legend {
	d, config := use.def, c.config.Legend
	l := &legend{
		presence: presence{off: d.Legend.IsNull(), written: d.Legend != nil},
		use:      use, field: d.Field.String(), scales: scalesShown(use),
		written: &lang.Legend{}, implied: &lang.Legend{At: d.At},
	}
	if d.Legend == nil {
		l.off = config.Disable.Or(false)
	} else if d.Legend.Disable.Or(false) {
		l.off = true
	}
	if l.off {
		return l
	}
	if d.Legend != nil {
		l.written = withoutNulls(d.Legend)
		l.written.Title = d.Legend.Title
	}
	if l.custom = c.customFormat(d, l.written.Format, l.written.FormatType); !isUsualFormat(l.written.FormatType) {
		l.written.Format, l.written.FormatType = nil, nil
	}
	c.checkTimeFormat(d, l.written.Format)
	l.written.Title = lang.First(l.written.Title, d.Title)
	if d.isField() {
		// Vega takes no text from config, so any title there removes it.
		l.implied.Title = unless(config.Title, lang.Text{c.fieldTitle(d)})
	}
	l.values = c.tickValues(l.written.Values, d)
	if pattern := c.defaultFormat(d, false); pattern != "" && l.custom == nil {
		l.implied.Format = lang.Of(lang.String(pattern))
	}
	l.implied.FormatType = defaultFormatType(use)
	if oneOf(use.set.typ, mapping.Quantile, mapping.Threshold, mapping.Log, mapping.Symlog) {
		l.implied.LabelOverlap = unless(config.LabelOverlap, lang.NameOrBool{Kind: lang.KindString, Name: "greedy"})
	}

	isRamp := l.settleType()
	dropOtherKind(l.written, isRamp)
	orient := lang.First(l.written.Orient, config.Orient).Or("right")
	direction := lang.First(l.written.Direction, config.GradientDirection, defaultDirection(orient, isRamp))
	if config.Direction == nil {
		l.implied.Direction = direction
	}
	if isRamp {
		if use.set.typ.Continuous() {
			l.length = c.defaultGradientLength(use, view.Orient(orient), direction.Or("") == horizontal)
		}
		l.look = c.gradientLook(l)
	} else {
		l.implied.SymbolType = defaultSymbol(use, config)
		l.look = c.symbolLook(l)
		l.selections = mapped(c.legendSelections(use), func(p *param) string { return p.written.Name })
	}
	return l
}

// scalesShown returns the channel's scale as the property of a symbol that it sets.
func scalesShown(use *scaleUse) legendScales {
	s, stroked := use.set.out, use.unit.typ.strokedInLegend()
	switch ch := use.channel; {
	case ch == lang.Fill, ch == lang.Color && use.unit.filled && !stroked:
		return legendScales{fill: s}
	case ch == lang.Stroke, ch == lang.Color:
		return legendScales{stroke: s}
	case ch == lang.StrokeWidth, ch == lang.SizeChannel && stroked:
		return legendScales{strokeWidth: s}
	case ch == lang.SizeChannel:
		return legendScales{size: s}
	case ch == lang.Shape:
		return legendScales{shape: s}
	case ch == lang.StrokeDash:
		return legendScales{strokeDash: s}
	}
	return legendScales{opacity: s}
}

// settleType reports whether the legend is to be a ramp of colour. It leaves a type
// only where that is not the scale's usual one, so that merging can still change it.
func (l *legend) settleType() (isRamp bool) {
	d := l.use.def
	usual := isColor(l.use.channel) && l.use.set.typ.Continuous()
	cyclic := d.hasUnit() && oneOf(d.unit.Parts, calendar.PartQuarter, calendar.PartMonth, calendar.PartDay)
	isRamp = usual && !cyclic
	if written, ok := l.written.Type.Get(); ok {
		isRamp = written == "gradient"
	}
	switch {
	case isRamp == usual:
		l.written.Type = nil
	case l.written.Type == nil:
		l.implied.Type = lang.Of("symbol")
	}
	return isRamp
}

// dropOtherKind removes a ramp's symbol properties, or any other legend's gradient properties.
// Vega-Lite counts bands of colour among the others, so only config styles those.
func dropOtherKind(l *lang.Legend, isRamp bool) {
	if !isRamp {
		l.GradientLength, l.GradientThickness, l.GradientOpacity, l.GradientStrokeColor, l.GradientStrokeWidth = nil, nil, nil, nil, nil
		return
	}
	l.SymbolType, l.SymbolFillColor, l.SymbolStrokeColor, l.SymbolDash, l.SymbolDashOffset = nil, nil, nil, nil, nil
	l.SymbolLimit, l.SymbolOffset, l.SymbolOpacity, l.SymbolSize, l.SymbolStrokeWidth = nil, nil, nil, nil, nil
}

// defaultDirection lays a legend along the top or bottom, and a ramp in a corner too. It returns nil for upright.
func defaultDirection(orient string, isRamp bool) *lang.Prop[string] {
	if view.Orient(orient).Horizontal() || isRamp && !oneOf(orient, "left", "right", "none") {
		return lang.Of(horizontal)
	}
	return nil
}

// defaultGradientLength follows the side of the plot that the gradient lies along, within config's bounds.
func (c *compiler) defaultGradientLength(use *scaleUse, orient view.Orient, lies bool) view.Late[float64] {
	u, config := use.unit, c.config.Legend
	side, least, most := u.side(lang.Y).out(), config.GradientVerticalMinLength.Or(64), config.GradientVerticalMaxLength.Or(200)
	if lies {
		side, least, most = u.side(lang.X).out(), config.GradientHorizontalMinLength.Or(100), config.GradientHorizontalMaxLength.Or(200)
		if !orient.Horizontal() {
			return view.Now(least)
		}
	}
	if side.Depth > use.set.out.Depth {
		// The panels that share the legend differ in size. Vega-Lite measures a view in a concatenation as if it had no bands.
		if u.plot().parent.kind == concatKind {
			return view.Now(least)
		}
		return view.Now(most)
	}
	return func(env view.Env) float64 { return max(least, min(most, env.Size(side))) }
}

// defaultSymbol returns the mark's own shape, or one like the mark.
func defaultSymbol(use *scaleUse, config *lang.Legend) *lang.Prop[string] {
	u := use.unit
	if config.SymbolType != nil {
		return nil
	}
	if use.channel != lang.Shape {
		if v := plainValue(u.def(lang.Shape)); v.Has() && v.V.Str != "" {
			return lang.Of(v.V.Str)
		}
		if shape := u.mark().Shape; shape.Or("") != "" || shape.IsExpr() {
			return shape
		}
	}
	return lang.Of(cmp.Or(u.typ.symbol, "circle"))
}

// plainValue returns the constant that best stands for a channel: its own, or that of its first condition. It may be nil.
func plainValue(d *def) *lang.Prop[lang.Value] {
	switch {
	case d.isValue():
		return d.Value
	case d != nil && len(d.cases) > 0:
		return d.cases[0].Value
	}
	return nil
}
