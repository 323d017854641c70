package compile

import (
	"strconv"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/view"
)

type kind uint8

const (
	unitKind kind = iota
	layerKind
	facetKind
	concatKind
)

// model is a view of the normalised spec, with what the passes have learnt of it.
type model struct {
	spec     *lang.View
	kind     kind
	name     string // as Vega-Lite would name it, "concat_0_layer_1"; empty at the root
	parent   *model
	children []*model
	depth    int // facets around it

	unit  *unit  // of unitKind
	facet *facet // of facetKind

	// width and height are as written, here or on an enclosing layer.
	width, height *lang.Prop[lang.Size]

	// flow is the view's rows after its own transforms.
	flow flow
	// scales holds the scales that span this whole view, including those that an ancestor went on to share more widely.
	scales []*scaleSet
	// sizes holds the width, then the height. A unit always has both.
	sizes [2]*size
	// view is what the model became. The layers of one plot share it.
	view *view.View
}

func (c *compiler) model(v *lang.View, parent *model, name string) *model {
	m := &model{spec: v, parent: parent, name: name, width: v.Width, height: v.Height}
	if v.Name != "" {
		m.name = identifier(v.Name)
	}
	if parent != nil {
		m.depth = parent.depth
		switch parent.kind {
		case facetKind:
			m.depth++
		case layerKind:
			m.width, m.height = lang.First(m.width, parent.width), lang.First(m.height, parent.height)
		}
	}
	switch {
	case v.Mark != nil:
		m.unit = c.unit(m)
		c.units = append(c.units, m.unit)
	case v.Layer != nil:
		m.kind = layerKind
		c.addChildren(m, "layer", v.Layer)
	case v.Facet != nil:
		m.kind, m.facet = facetKind, c.facet(m)
		m.children = []*model{c.model(v.Spec, m, m.named("child"))}
	case v.Concat != nil || v.HConcat != nil || v.VConcat != nil:
		m.kind = concatKind
		for _, views := range [...][]*lang.View{v.Concat, v.HConcat, v.VConcat} {
			c.addChildren(m, "concat", views)
		}
	default:
		m.kind = layerKind
		c.report(diag.Errorf(diag.CompileNoMark, v.At, "the spec has no mark").
			WithHint(`add a "mark", such as "bar", or one of layer, facet, repeat, concat, hconcat and vconcat`))
	}
	return m
}

func (c *compiler) addChildren(m *model, label string, views []*lang.View) {
	for i, v := range views {
		m.children = append(m.children, c.model(v, m, m.named(label+"_"+strconv.Itoa(i))))
	}
}

// named returns the name of a part of the view, such as its scale "x".
func (m *model) named(part string) string {
	if m.name == "" {
		return part
	}
	return m.name + "_" + part
}

// isPlot reports whether the view is drawn in one rectangle.
func (m *model) isPlot() bool { return m.kind == unitKind || m.kind == layerKind }

// each visits the view and all those below it.
func (m *model) each(visit func(*model)) {
	visit(m)
	for _, child := range m.children {
		child.each(visit)
	}
}

// eachUnit visits the units of the view in drawing order.
func (m *model) eachUnit(visit func(*unit)) {
	m.each(func(m *model) {
		if m.unit != nil {
			visit(m.unit)
		}
	})
}

// resolve returns the view's own resolve, which is never nil.
func (m *model) resolve() *lang.Resolve {
	if m.spec.Resolve == nil {
		return &lang.Resolve{}
	}
	return m.spec.Resolve
}
