package compile

import (
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// legendLook is what a legend takes from its mark, so that the two look alike. What is nil is left to the legend.
type legendLook struct {
	fill, stroke                        *lentPaint
	opacity, fillOpacity, strokeOpacity *lang.Prop[float64]
	strokeWidth, dashOffset             *lang.Prop[float64]
	miterLimit                          *lang.Prop[float64]
	join                                *lang.Prop[string]
	dash                                *lang.Prop[[]float64]
	rampOpacity                         *lang.Prop[float64]

	// unselected, unless nil, finds the entries that a selection bound to the legend leaves out. They have the opacity dim.
	unselected *expr.Expr
	dim        float64
}

// lentPaint is a mark's fill or stroke: a paint, or what a scale makes of a datum.
type lentPaint struct {
	paint *lang.Prop[lang.Paint]
	scale *view.Scale
	datum view.Late[table.Value]
}

func (p *lentPaint) transparent() bool { return p.paint.Has() && p.paint.V.Color == "transparent" }

// dimmed returns an opacity that is lower for the entries that are not selected.
func (k *legendLook) dimmed(opacity view.Varying[float64]) view.Varying[float64] {
	if k.unselected != nil {
		opacity.Cases = append([]view.TickCase[float64]{{Test: k.unselected, Value: k.dim}}, opacity.Cases...)
	}
	return opacity
}

func (c *compiler) gradientLook(l *legend) *legendLook {
	if lang.First(l.written.GradientOpacity, c.config.Legend.GradientOpacity) != nil {
		return nil
	}
	if opacity := legendOpacity(l.use.unit); opacity != nil {
		return &legendLook{rampOpacity: opacity}
	}
	return nil
}

func (c *compiler) symbolLook(l *legend) *legendLook {
	u, config := l.use.unit, c.config.Legend
	// Strokes follow config but not the mark itself, as in Vega-Lite.
	look := legendLook{
		fillOpacity:   configured(u, fillOpacityProp),
		strokeOpacity: configured(u, strokeOpacityProp),
		dashOffset:    configured(u, func(m *lang.MarkDef) *lang.Prop[float64] { return m.StrokeDashOffset }),
		join:          configured(u, func(m *lang.MarkDef) *lang.Prop[string] { return m.StrokeJoin }),
		miterLimit:    configured(u, func(m *lang.MarkDef) *lang.Prop[float64] { return m.StrokeMiterLimit }),
		strokeWidth:   configured(u, strokeWidthProp),
		dash:          configured(u, func(m *lang.MarkDef) *lang.Prop[[]float64] { return m.StrokeDash }),
	}
	var opacity *lang.Prop[float64]
	if lang.First(l.written.SymbolOpacity, config.SymbolOpacity) == nil {
		opacity = legendOpacity(u)
	}
	if l.use.channel != lang.Opacity {
		look.opacity = opacity
		if look.unselected = c.unselected(l.use); look.unselected != nil {
			look.dim = config.UnselectedOpacity.Or(0.35)
		}
	}

	if l.scales.fill == nil {
		var varies bool
		if look.fill, varies = c.lendPaint(u, lang.Fill); varies && lang.First(l.written.SymbolFillColor, config.SymbolFillColor) == nil {
			look.fill = &lentPaint{paint: lang.Of(lang.Paint{Color: config.SymbolBaseFillColor.Or("black")})}
			look.fillOpacity = lang.First(opacity, lang.Of(1.0))
		}
	}
	if l.scales.stroke == nil && lang.First(l.written.SymbolStrokeColor, config.SymbolStrokeColor) == nil {
		look.stroke, _ = c.lendPaint(u, lang.Stroke)
	}
	if look == (legendLook{}) {
		return nil
	}
	return &look
}

// lendPaint returns the one fill or stroke that stands for a unit's marks. It is
// nil if they have none, and also if it follows a field, which varies then reports.
func (c *compiler) lendPaint(u *unit, ch lang.Channel) (lent *lentPaint, varies bool) {
	drawn := *u
	drawn.filled = u.filled && !u.typ.strokedInLegend()
	d, own := u.def(ch), u.mark().Stroke
	if ch == lang.Fill {
		own = u.mark().Fill
	}
	if d == nil && own == nil && drawn.filled == (ch == lang.Fill) {
		d = u.def(lang.Color)
	}
	switch value := plainValue(d); {
	case value != nil:
		paint, _ := paintIn(value.V)
		return &lentPaint{paint: &lang.Prop[lang.Paint]{V: paint, Expr: value.Expr, At: value.At}}, false
	case d.isField() && len(d.cases) == 0 && u.use(d.channel) != nil && c.showsInvalid(u.use(d.channel)):
		// Vega-Lite lends the first case of a rule, which here is the colour that stands in for null.
		standIn := c.orInvalid(u, d.channel, view.Ref{})[0]
		if standIn.Scale == nil {
			return &lentPaint{paint: lang.Of(lang.Paint{Color: standIn.Value.Str()})}, false
		}
		if standIn.Late == nil {
			standIn.Late = view.Now(standIn.Value)
		}
		return &lentPaint{scale: standIn.Scale, datum: standIn.Late}, false
	case d.isField() && len(d.cases) == 0:
		return nil, true
	case d.isDatum() && u.scale(d.channel) != nil:
		return &lentPaint{scale: u.scale(d.channel), datum: c.lateValue(d.Datum, d)}, false
	}
	if paint := lang.First(own, drawn.defaultPaint(ch)); paint != nil {
		return &lentPaint{paint: paint}, false
	}
	return nil, false
}

// legendOpacity returns the greatest opacity that a unit's marks are given, or nil.
func legendOpacity(u *unit) *lang.Prop[float64] {
	d := u.def(lang.Opacity)
	opacity := u.mark().Opacity
	if setting(u, opacityProp) == nil {
		opacity = u.opacity()
	}
	switch {
	case d.isValue():
		opacity = &lang.Prop[float64]{V: d.Value.V.Num, Expr: d.Value.Expr, At: d.Value.At}
		for _, branch := range d.cases {
			if branch.Value.Has() {
				opacity.V = max(opacity.V, branch.Value.V.Num)
			}
		}
	case d != nil && len(d.cases) > 0 && d.cases[0].isValue():
		return nil
	}
	if opacity.Or(0) == 0 && !opacity.IsExpr() {
		return nil
	}
	return opacity
}
