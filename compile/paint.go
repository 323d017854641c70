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

// opacity returns the opacity of the unit's marks where no channel says otherwise, or nil. Scattered marks let each other show.
func (u *unit) opacity() *lang.Prop[float64] {
	p := setting(u, opacityProp)
	if p == nil && setting(u, fillOpacityProp) == nil && oneOf(u.markType, "point", "circle", "square", "tick") && !u.aggregates() {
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
	if ch == lang.Fill && oneOf(u.markType, "bar", "point", "circle", "square", "geoshape") {
		return lang.Of(lang.Paint{Color: "transparent"})
	}
	return nil
}

func (b markBuilder) paint() {
	u := b.u
	if u.markType != "image" {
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

// Vega's own defaults, which lie between config.mark and the config of a type of mark.
var (
	symbolDefaults = lang.MarkDef{Size: &lang.Prop[float64]{V: 30}, StrokeWidth: &lang.Prop[float64]{V: 2}}
	lineDefaults   = lang.MarkDef{StrokeWidth: &lang.Prop[float64]{V: 2}}
	trailDefaults  = lang.MarkDef{Size: &lang.Prop[float64]{V: 2}}
	textDefaults   = lang.MarkDef{Font: &lang.Prop[string]{V: "sans-serif"}, FontSize: &lang.Prop[float64]{V: 11}}
)

// drawnProps lists where a property that Vega-Lite only hands on may be set, the strongest first.
func (c *compiler) drawnProps(u *unit) []*lang.MarkDef {
	layers := append(make([]*lang.MarkDef, 0, 6), u.props[:3]...)
	switch kindOf(u.markType) {
	case scene.Symbol:
		layers = append(layers, &symbolDefaults, lang.First(c.config.Symbol, &noProps))
	case scene.Line:
		layers = append(layers, &lineDefaults)
	case scene.Trail:
		layers = append(layers, &trailDefaults)
	case scene.Text:
		layers = append(layers, &textDefaults)
	case scene.Shape:
		layers = append(layers, lang.First(c.config.Shape, &noProps))
	default:
	}
	return append(layers, u.props[3])
}

// constants sets the properties that come straight from the mark or the config. Channels replace some of them afterwards.
func (b markBuilder) constants() {
	layers := b.drawnProps(b.u)
	for i := len(layers) - 1; i >= 0; i-- {
		if m := layers[i]; m != &noProps {
			b.strokeConstants(m)
			b.shapeConstants(m)
		}
	}
	if lineBreak := b.config.LineBreak; b.out.Kind == scene.Text && setting(b.u, func(m *lang.MarkDef) *lang.Prop[string] { return m.LineBreak }) == nil {
		constant(b, "lineBreak", lineBreak, table.String)
	}
}

func constant[T any](b markBuilder, name view.Property, p *lang.Prop[T], value func(T) table.Value) {
	if p != nil {
		b.setRef(name, propRef(b.compiler, b.u, p, value))
	}
}

func (b markBuilder) strokeConstants(m *lang.MarkDef) {
	constant(b, "opacity", m.Opacity, table.Float)
	constant(b, "fillOpacity", m.FillOpacity, table.Float)
	constant(b, "strokeOpacity", m.StrokeOpacity, table.Float)
	constant(b, "strokeWidth", m.StrokeWidth, table.Float)
	constant(b, "strokeDash", m.StrokeDash, numberList)
	constant(b, "strokeDashOffset", m.StrokeDashOffset, table.Float)
	constant(b, "strokeMiterLimit", m.StrokeMiterLimit, table.Float)
	constant(b, "strokeCap", m.StrokeCap, table.String)
	constant(b, "strokeJoin", m.StrokeJoin, table.String)
	constant(b, "blend", m.Blend, table.String)
	constant(b, "href", m.Href, table.String)
	constant(b, "ariaRole", m.AriaRole, table.String)
}

func (b markBuilder) shapeConstants(m *lang.MarkDef) {
	switch b.out.Kind {
	case scene.Rect:
		constant(b, "cornerRadius", m.CornerRadius, table.Float)
		constant(b, "cornerRadiusTopLeft", m.CornerRadiusTopLeft, table.Float)
		constant(b, "cornerRadiusTopRight", m.CornerRadiusTopRight, table.Float)
		constant(b, "cornerRadiusBottomLeft", m.CornerRadiusBottomLeft, table.Float)
		constant(b, "cornerRadiusBottomRight", m.CornerRadiusBottomRight, table.Float)
	case scene.Symbol:
		constant(b, "size", m.Size, table.Float)
		constant(b, "shape", m.Shape, table.String)
		constant(b, "angle", m.Angle, table.Float)
	case scene.Line, scene.Area:
		constant(b, "interpolate", m.Interpolate, table.String)
		constant(b, "tension", m.Tension, table.Float)
	case scene.Trail:
		constant(b, "size", m.Size, table.Float)
	case scene.Arc:
		constant(b, "cornerRadius", m.CornerRadius, table.Float)
		constant(b, "padAngle", m.PadAngle, table.Float)
		constant(b, "angle", m.Angle, table.Float)
	case scene.Shape:
		constant(b, "angle", m.Angle, table.Float)
	case scene.Image:
		constant(b, "url", m.URL, table.String)
		constant(b, "aspect", m.Aspect, table.Bool)
		constant(b, "smooth", m.Smooth, table.Bool)
	case scene.Text:
		b.textConstants(m)
	default:
	}
}

func (b markBuilder) textConstants(m *lang.MarkDef) {
	constant(b, "text", m.Text, textValue)
	constant(b, "align", m.Align, table.String)
	constant(b, "baseline", m.Baseline, table.String)
	constant(b, "dir", m.Dir, table.String)
	constant(b, "font", m.Font, table.String)
	constant(b, "fontSize", m.FontSize, table.Float)
	constant(b, "fontStyle", m.FontStyle, table.String)
	constant(b, "fontWeight", m.FontWeight, table.String)
	constant(b, "ellipsis", m.Ellipsis, table.String)
	constant(b, "lineBreak", m.LineBreak, table.String)
	constant(b, "lineHeight", m.LineHeight, table.Float)
	constant(b, "limit", m.Limit, table.Float)
	constant(b, "dx", m.Dx, table.Float)
	constant(b, "dy", m.Dy, table.Float)
	constant(b, "angle", m.Angle, table.Float)
}
