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
	var props *lang.MarkDef
	if m.parent == nil {
		props = c.config.Group
	}
	for _, style := range styles {
		switch style {
		case "cell":
			props = lang.Merge(lang.Merge(props, &cellDefaults), &c.config.View.MarkDef)
		case "view":
			props = lang.Merge(props, &viewDefaults)
		}
		props = lang.Merge(props, c.config.MarkStyle(style))
	}
	p := lang.First(lang.Merge(props, m.spec.View), &noProps)
	radius := p.CornerRadius.Or(0)
	return view.Frame{
		Style: scene.Style{
			Fill: paintOf(p.Fill), Stroke: paintOf(p.Stroke),
			Opacity: p.Opacity.Or(1), FillOpacity: p.FillOpacity.Or(1), StrokeOpacity: p.StrokeOpacity.Or(1),
			StrokeWidth: p.StrokeWidth.Or(1), StrokeDash: p.StrokeDash.Or(nil), StrokeDashOffset: p.StrokeDashOffset.Or(0),
			StrokeCap: scene.ParseCap(p.StrokeCap.Or("")), StrokeJoin: scene.ParseJoin(p.StrokeJoin.Or("")), StrokeMiterLimit: p.StrokeMiterLimit.Or(0),
		},
		Corners: scene.Round(radius),
		Clip:    p.Clip.Or(false),
	}
}

var (
	transparent  = lang.Prop[lang.Paint]{V: lang.Paint{Color: "transparent"}}
	viewDefaults = lang.MarkDef{Fill: &transparent}
	cellDefaults = lang.MarkDef{Fill: &transparent, Stroke: &lang.Prop[lang.Paint]{V: lang.Paint{Color: "#ddd"}}}
)
