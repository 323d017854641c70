package scene

import "github.com/prism/prism/internal/text"

// ItemBounds returns the box that Vega gives item i, hidden or not, in the
// coordinates of the mark's group. Every item of a series has the series' box.
func (m *Mark) ItemBounds(i int, fonts *text.Fonts) Box {
	x, y := m.X.At(i), m.Y.At(i)
	return BoxOf(x, y, x+m.Width.At(i), y+m.Height.At(i))
}

// Bounds returns the box around the items that are not hidden, cut to the
// mark's clip, in the coordinates of its group.
func (m *Mark) Bounds(fonts *text.Fonts) Box {
	b := EmptyBox()
	for i := range m.Len {
		b = b.Union(m.ItemBounds(i, fonts))
	}
	return b
}

// Bounds returns the box around g's rectangle, its stroke and, unless it clips
// them, its children, in the coordinates of g's parent.
func (g *Group) Bounds(fonts *text.Fonts) Box {
	return g.ContentBounds(fonts).Translate(g.X, g.Y)
}

// ContentBounds returns the box around g's children, in g's own coordinates.
func (g *Group) ContentBounds(fonts *text.Fonts) Box {
	b := EmptyBox()
	for _, child := range g.Children {
		b = b.Union(child.Bounds(fonts))
	}
	return b
}
