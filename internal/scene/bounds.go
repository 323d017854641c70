package scene

import (
	"math"

	"github.com/prism/prism/internal/text"
)

// ItemBounds returns the box that Vega gives item i, hidden or not, in the
// coordinates of the mark's group. Every item of a series has the series' box.
func (m *Mark) ItemBounds(i int, fonts *text.Fonts) Box {
	var scratch Path
	return m.itemBounds(i, fonts, &scratch)
}

// Bounds returns the box around the items that are not hidden, cut to the
// mark's clip, in the coordinates of its group.
func (m *Mark) Bounds(fonts *text.Fonts) Box {
	b := EmptyBox()
	var scratch Path
	if m.Kind.IsSeries() && m.Len > 0 {
		b = m.itemBounds(0, fonts, &scratch)
	} else {
		for i := range m.Len {
			if !m.Hidden.At(i) {
				b = b.Union(m.itemBounds(i, fonts, &scratch))
			}
		}
	}
	if m.Clip != nil {
		b = b.Intersect(*m.Clip)
	}
	return b
}

func (m *Mark) itemBounds(i int, fonts *text.Fonts, scratch *Path) Box {
	var b Box
	switch x, y := m.Position(i); {
	case m.Kind == Text:
		return m.textBounds(i, fonts)
	case m.Kind == Image:
		return m.ImageBox(i, 0, 0)
	case m.Kind == Rect:
		b = BoxOf(x, y, x+finite(m.Width.At(i)), y+finite(m.Height.At(i)))
	case m.Kind == Rule:
		b = BoxOf(x, y, finite(m.X2.At(i)), finite(m.Y2.At(i)))
	case m.Kind == Symbol && m.IsCircle(i):
		r := float64(m.SymbolRadius(i))
		if r < 0 {
			return EmptyBox()
		}
		b = Box{x - r, y - r, x + r, y + r}
	case m.Kind == Line && m.isLinear():
		i, b = 0, m.pointBounds()
	case m.Kind == Shape && m.Path.At(i) != nil && m.Angle.At(i) == 0:
		b = m.Path.At(i).Bounds().Translate(x, y)
	default:
		if m.Kind.IsSeries() {
			i = 0
		}
		scratch.Reset()
		m.Outline(scratch, i)
		b = scratch.Bounds()
	}
	if !m.Stroke.At(i).IsSet() || m.Opacity.At(i) == 0 || m.StrokeOpacity.At(i) == 0 {
		return b
	}
	miters := m.Kind != Rect && m.Kind != Rule && m.StrokeJoin.At(i) == MiterJoin
	return b.Expand(strokeReach(m.StrokeWidth.At(i), m.StrokeCap.At(i), miters, m.StrokeMiterLimit.At(i)))
}

// pointBounds returns the box around the points of a series.
func (m *Mark) pointBounds() Box {
	b := EmptyBox()
	for i := range m.Len {
		if !m.Hidden.At(i) {
			b = b.Add(finite(m.X.At(i)), finite(m.Y.At(i)))
		}
	}
	return b
}

// strokeReach is how far Vega assumes that a stroke extends beyond its outline.
// It allows for the longest miter even on a shape that has no corners.
func strokeReach(width float64, c Cap, miters bool, miterLimit float64) float64 {
	factor := 1.0
	if c == SquareCap {
		factor = math.Sqrt2
	}
	if miters {
		if miterLimit = finite(miterLimit); miterLimit == 0 {
			miterLimit = DefaultMiterLimit
		}
		factor = max(factor, miterLimit)
	}
	return float64(factor * finite(width) / 2)
}

// Bounds returns the box around g's rectangle, its stroke and, unless it clips
// them, its children, in the coordinates of g's parent. A rectangle with
// neither width nor height does not count.
func (g *Group) Bounds(fonts *text.Fonts) Box {
	b := EmptyBox()
	if !g.Clip {
		b = g.ContentBounds(fonts)
	}
	if w, h := finite(g.Width), finite(g.Height); g.Clip || w != 0 || h != 0 {
		b = b.Add(0, 0).Add(w, h)
	}
	if g.Stroke.IsSet() && g.Opacity != 0 && g.StrokeOpacity != 0 {
		b = b.Expand(strokeReach(g.StrokeWidth, g.StrokeCap, false, 0))
	}
	return b.Translate(finite(g.X), finite(g.Y))
}

// ContentBounds returns the box around g's children, in g's own coordinates.
func (g *Group) ContentBounds(fonts *text.Fonts) Box {
	b := EmptyBox()
	for _, child := range g.Children {
		b = b.Union(child.Bounds(fonts))
	}
	return b
}

// ImageBox returns where image i lies, given the size of its picture, which is
// 0 by 0 if unknown.
func (m *Mark) ImageBox(i int, pictureWidth, pictureHeight float64) Box {
	w, h := finite(m.Width.At(i)), finite(m.Height.At(i))
	if pictureWidth > 0 && pictureHeight > 0 {
		switch keep := !m.Stretch.At(i); {
		case keep && w == 0 && h != 0:
			w = h * pictureWidth / pictureHeight
		case keep && h == 0 && w != 0:
			h = w * pictureHeight / pictureWidth
		}
		if w == 0 {
			w = pictureWidth
		}
		if h == 0 {
			h = pictureHeight
		}
	}
	x, y := m.Position(i)
	x -= m.Align.At(i).Offset(w)
	switch m.Baseline.At(i) {
	case Middle:
		y -= float64(h / 2)
	case Bottom:
		y -= h
	default:
	}
	return BoxOf(x, y, x+w, y+h)
}
