package layout

import (
	"slices"

	"github.com/prism/prism/encoding"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
)

// view builds a view under the given title, which may be nil. Parallel allows it to use more goroutines.
func (b *builder) view(p *scope.Panel, v *view.View, title *view.Title, parallel bool) block {
	p = p.For(v)
	f := b.frameOf(p, v)
	switch {
	case v.Plot != nil:
		b.plot(f, p, v.Plot)
	case v.Facet != nil:
		b.facet(f, b.split(p, v.Facet), parallel)
	case v.Concat != nil:
		b.concat(f, p, v.Concat, parallel)
	}
	return b.finish(f, p, v, title)
}

// frameOf returns a view's empty rectangle. Only a plot and the root have one of any size.
func (b *builder) frameOf(p *scope.Panel, v *view.View) *frame {
	if v.Plot == nil && v != b.chart.Root {
		return newFrame(0, 0)
	}
	f := newFrame(b.length(p, v, horizontal), b.length(p, v, vertical))
	if v.Plot != nil {
		paint := &v.Plot.Frame
		f.group.Style, f.group.Corners, f.group.Clip = paint.Style, paint.Corners, paint.Clip
	}
	return f
}

// length returns a view's width or height, which is 0 if it has none.
func (b *builder) length(p *scope.Panel, v *view.View, d direction) float64 {
	size := d.size(v)
	switch {
	case size == nil:
		return 0
	case b.hasOuterSize():
		return b.sizes.measure(p, size, d)
	case size.Steps != nil && size.Depth > 0 && !isOwnedByPanel(b.chart.Root, v, size.Depth):
		// Vega-Lite counts the steps of a panel's own scale only for the view that is the panel.
		// One further in has a rectangle of no length, and takes the room of its marks and axes.
		return 0
	case size.Loose:
		return b.sizes.measure(p, size, d)
	}
	return p.Size(size)
}

// isOwnedByPanel reports whether target is the child of a facet, inside exactly so many facets of v.
func isOwnedByPanel(v, target *view.View, depth int) bool {
	switch {
	case v.Facet != nil && depth == 1:
		return v.Facet.Child == target
	case v.Facet != nil:
		return isOwnedByPanel(v.Facet.Child, target, depth-1)
	case v.Concat != nil:
		return slices.ContainsFunc(v.Concat.Children, func(child *view.View) bool { return isOwnedByPanel(child, target, depth) })
	}
	return false
}

func (b *builder) plot(f *frame, p *scope.Panel, plot *view.Plot) {
	for _, def := range plot.Axes {
		b.addAxis(f, p, def)
	}
	for _, m := range plot.Marks {
		nodes := encoding.Mark(p, m)
		if p.Err() != nil {
			return
		}
		for _, node := range nodes {
			if bounds := node.Bounds(b.env.Fonts); len(m.Series) > 0 || m.Piles != nil {
				f.addGroup(node, bounds) // as Vega draws each series or pile in a group
			} else {
				f.add(node, bounds)
			}
			f.items += countItems(node)
		}
	}
}

func countItems(node scene.Node) (n int) {
	switch node := node.(type) {
	case *scene.Mark:
		n = node.Len
	case *scene.Group:
		for _, child := range node.Children {
			n += countItems(child)
		}
	}
	return n
}

func (b *builder) concat(f *frame, p *scope.Panel, c *view.Concat, parallel bool) {
	children := make([]block, len(c.Children))
	for i, child := range c.Children {
		children[i] = b.view(p, child, child.Title, parallel)
	}
	arrange(children, c.Grid)
	for _, child := range children {
		f.addBlock(child)
	}
}

// finish puts a view's legends and title around what is in its frame.
func (b *builder) finish(f *frame, p *scope.Panel, v *view.View, title *view.Title) block {
	b.addLegends(f, p, v)
	b.addTitle(f, p, title)
	f.group.Name = v.Name
	if v.Description != "" && v != b.chart.Root {
		f.group.Aria = scene.Aria{Label: v.Description, RoleDescription: "group mark"}
	}
	return f.close()
}
