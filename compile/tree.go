package compile

import (
	"slices"

	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// tree builds the view of a model and of all below it, without their guides.
func (c *compiler) tree(m *model) *view.View {
	v := &view.View{At: m.spec.At, Name: m.name, Description: m.spec.Description, Width: m.sizes[0].out(), Height: m.sizes[1].out()}
	m.view = v
	switch m.kind {
	case facetKind:
		v.Facet = m.facet.out
		v.Facet.Child = c.tree(m.children[0])
		v.Facet.Grid = c.grid(m)
		c.facetFields(m.facet)
	case concatKind:
		v.Concat = &view.Concat{Grid: c.grid(m)}
		for _, child := range m.children {
			v.Concat.Children = append(v.Concat.Children, c.tree(child))
		}
	default:
		v.Plot = &view.Plot{Frame: c.frame(m)}
		m.each(func(layer *model) { layer.view = v })
		m.eachUnit(func(u *unit) { v.Plot.Marks = append(v.Plot.Marks, c.withBrushes(u, c.mark(u))...) })
	}
	v.Title = c.title(m)
	return v
}

// frame returns the paint of a plot's rectangle. One with an x or a y has the style "cell", which config.view sets.
func (c *compiler) frame(m *model) view.Frame {
	var styles []string
	m.eachUnit(func(u *unit) {
		own := []string{"view"}
		switch {
		case u.spec.View != nil && u.spec.View.Style != nil:
			own = u.spec.View.Style
		case u.def(lang.X) != nil || u.def(lang.Y) != nil:
			own = []string{"cell"}
		}
		for _, style := range own {
			if !slices.Contains(styles, style) {
				styles = append(styles, style)
			}
		}
	})
	if own := m.spec.View; own != nil && own.Style != nil {
		styles = own.Style
	}
	frame := view.Frame{Style: scene.DefaultStyle()}
	if m.parent == nil {
		restyle(&frame, c.config.Group)
	}
	for _, style := range styles {
		switch style {
		case "cell":
			restyle(&frame, &cellDefaults)
			restyle(&frame, &c.config.View.MarkDef)
		case "view":
			restyle(&frame, &viewDefaults)
		}
		restyle(&frame, c.config.MarkStyle(style))
	}
	restyle(&frame, m.spec.View)
	return frame
}

// restyle gives a frame the properties that p sets. P may be nil.
func restyle(f *view.Frame, p *lang.MarkDef) {
	if p == nil {
		return
	}
	if p.Fill != nil {
		f.Fill = paintOf(p.Fill)
	}
	if p.Stroke != nil {
		f.Stroke = paintOf(p.Stroke)
	}
	if p.StrokeCap != nil {
		f.StrokeCap = scene.ParseCap(p.StrokeCap.Or(""))
	}
	if p.StrokeJoin != nil {
		f.StrokeJoin = scene.ParseJoin(p.StrokeJoin.Or(""))
	}
	if p.CornerRadius != nil {
		f.Corners = scene.Round(p.CornerRadius.Or(0))
	}
	replaceBy(&f.Opacity, p.Opacity, 1)
	replaceBy(&f.FillOpacity, p.FillOpacity, 1)
	replaceBy(&f.StrokeOpacity, p.StrokeOpacity, 1)
	replaceBy(&f.StrokeWidth, p.StrokeWidth, 1)
	replaceBy(&f.StrokeDash, p.StrokeDash, nil)
	replaceBy(&f.StrokeDashOffset, p.StrokeDashOffset, 0)
	replaceBy(&f.StrokeMiterLimit, p.StrokeMiterLimit, 0)
	replaceBy(&f.Clip, p.Clip, false)
}

// replaceBy replaces a value if the property is set. One that is set to null brings back the usual value.
func replaceBy[T any](value *T, p *lang.Prop[T], usual T) {
	if p != nil {
		*value = p.Or(usual)
	}
}

var (
	transparent  = lang.Prop[lang.Paint]{V: lang.Paint{Color: "transparent"}}
	viewDefaults = lang.MarkDef{Fill: &transparent}
	cellDefaults = lang.MarkDef{Fill: &transparent, Stroke: &lang.Prop[lang.Paint]{V: lang.Paint{Color: "#ddd"}}}
)
