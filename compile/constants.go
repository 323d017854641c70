package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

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
	switch u.typ.kind {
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
