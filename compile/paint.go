package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

type (
	numberGetter = func(*lang.MarkDef) *lang.Prop[float64]
	paintGetter  = func(*lang.MarkDef) *lang.Prop[lang.Paint]
)

func sizeProp(m *lang.MarkDef) *lang.Prop[float64]          { return m.Size }
func angleProp(m *lang.MarkDef) *lang.Prop[float64]         { return m.Angle }
func fontSizeProp(m *lang.MarkDef) *lang.Prop[float64]      { return m.FontSize }
func opacityProp(m *lang.MarkDef) *lang.Prop[float64]       { return m.Opacity }
func fillOpacityProp(m *lang.MarkDef) *lang.Prop[float64]   { return m.FillOpacity }
func strokeOpacityProp(m *lang.MarkDef) *lang.Prop[float64] { return m.StrokeOpacity }
func strokeWidthProp(m *lang.MarkDef) *lang.Prop[float64]   { return m.StrokeWidth }
func alignProp(m *lang.MarkDef) *lang.Prop[string]          { return m.Align }
func baselineProp(m *lang.MarkDef) *lang.Prop[string]       { return m.Baseline }
func colorProp(m *lang.MarkDef) *lang.Prop[lang.Paint]      { return m.Color }
func fillProp(m *lang.MarkDef) *lang.Prop[lang.Paint]       { return m.Fill }
func strokeProp(m *lang.MarkDef) *lang.Prop[lang.Paint]     { return m.Stroke }

// either returns a property that has two names, such as a line's strokeWidth and size. In config.mark only the first counts.
func either[T any](u *unit, first, second func(*lang.MarkDef) *lang.Prop[T]) *lang.Prop[T] {
	for _, layer := range u.props[:3] {
		if p := lang.First(first(layer), second(layer)); p != nil {
			return p
		}
	}
	return first(u.props[3])
}

// number returns the rule for a property, or nil if it is not set.
func (b markBuilder) number(p *lang.Prop[float64]) view.Rule {
	if p == nil {
		return nil
	}
	return view.Always(propRef(b.compiler, b.u, p, table.Float))
}

// setting returns the rule for a property if the mark or the config sets it. Vega's own defaults are no fallback for a condition.
func (b markBuilder) setting(get numberGetter) view.Rule { return b.number(setting(b.u, get)) }

// channel sets a property from a channel, or from fallback for the rows that the channel says nothing of.
func (b markBuilder) channel(ch lang.Channel, name view.Property, fallback view.Rule) {
	u, d := b.u, b.u.def(ch)
	if d == nil && b.has(name) && ch != lang.SizeChannel {
		return
	}
	rule := b.conditional(u, d, func(d *def) (view.Ref, bool) { return b.ref(u, d, anywhere) })
	if last := len(rule) - 1; d.isData() {
		rule = append(rule[:last], b.orInvalid(u, ch, rule[last].Ref)...)
	} else if !d.isValue() {
		rule = append(rule, fallback...)
	}
	b.set(name, rule)
}

// opacity returns the opacity of the unit's marks where no channel says otherwise, or nil.
func (u *unit) opacity() *lang.Prop[float64] {
	p := setting(u, opacityProp)
	if p == nil && setting(u, fillOpacityProp) == nil && u.typ.translucent && !u.aggregates() {
		return lang.Of(0.7)
	}
	return p
}

// defaultPaint returns the unit's fill or stroke where no channel says otherwise, or nil.
func (u *unit) defaultPaint(ch lang.Channel) *lang.Prop[lang.Paint] {
	own := strokeProp
	if ch == lang.Fill {
		own = fillProp
	}
	if u.filled == (ch == lang.Fill) {
		if p := either(u, own, colorProp); p != nil && !p.Null {
			return p
		}
		if p := u.props[3].Color; p != nil && !p.Null {
			return p
		}
	} else if p := setting(u, own); p != nil && !p.Null {
		return p
	}
	if ch == lang.Fill && u.typ.clearInside {
		return lang.Of(lang.Paint{Color: "transparent"})
	}
	return nil
}

// blackDefaults is Vega-Lite's config for the marks that are black, whatever colour config.mark gives the others.
var blackDefaults = &lang.MarkDef{Color: lang.Of(lang.Paint{Color: "black"})}

func (b markBuilder) paint() {
	u := b.u
	if u.typ.kind != scene.Image {
		b.color(lang.Fill, fillProp)
		b.color(lang.Stroke, strokeProp)
	}
	b.channel(lang.Opacity, "opacity", b.number(u.opacity()))
	b.channel(lang.FillOpacity, "fillOpacity", b.setting(fillOpacityProp))
	b.channel(lang.StrokeOpacity, "strokeOpacity", b.setting(strokeOpacityProp))
	b.channel(lang.StrokeWidth, "strokeWidth", b.setting(strokeWidthProp))
	var dash view.Rule
	if p := setting(u, func(m *lang.MarkDef) *lang.Prop[[]float64] { return m.StrokeDash }); p != nil {
		dash = view.Always(propRef(b.compiler, u, p, numberList))
	}
	b.channel(lang.StrokeDash, "strokeDash", dash)
}

// color sets fill or stroke. The mark's own property beats the color channel, and the channel of that name beats both.
func (b markBuilder) color(ch lang.Channel, own paintGetter) {
	u, name := b.u, view.Property(ch)
	var fallback view.Rule
	if p := u.defaultPaint(ch); p != nil {
		fallback = view.Always(b.paintRef(u, p))
	}
	b.set(name, fallback)
	if u.filled == (ch == lang.Fill) {
		b.channel(lang.Color, name, fallback)
	}
	if u.def(ch) != nil {
		b.channel(ch, name, fallback)
	} else if p := own(u.mark()); p != nil {
		b.setRef(name, b.paintRef(u, p))
	}
}
