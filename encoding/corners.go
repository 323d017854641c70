package encoding

import (
	"math"

	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// corners rounds rectangles: all round, then corner by corner, then at the end that a bar grows towards.
func (e encoder) corners(it items) {
	radii := e.radii(it)
	if e.mark.EndRadius == nil && !radii[0].Varies() && !radii[1].Varies() && !radii[2].Varies() && !radii[3].Varies() {
		it.Corners = scene.One(cornersAt(radii, 0))
		return
	}
	radius, along := orDefault(e.numbers(e.mark.EndRadius), 0), it.growth()
	corners := make([]scene.Corners, it.Len)
	for i := range corners {
		corners[i] = cornersAt(radii, i)
		if e.mark.EndRadius != nil && e.mark.Piles == nil && along.start != nil && along.end != nil {
			tip, base := along.start.At(i), along.end.At(i)
			corners[i] = roundEnds(corners[i], radius.At(i), it.Horizontal, tip < base, tip > base)
		}
	}
	it.Corners = scene.Each(corners)
}

// radii returns those of the four corners, clockwise from the top left.
func (e encoder) radii(it items) [4]scene.Attr[float64] {
	radii := [4]scene.Attr[float64]{it.CornerRadius, it.CornerRadius, it.CornerRadius, it.CornerRadius}
	for _, p := range e.mark.Props {
		for i, name := range [...]view.Property{"cornerRadiusTopLeft", "cornerRadiusTopRight", "cornerRadiusBottomRight", "cornerRadiusBottomLeft"} {
			if p.Name == name {
				radii[i] = orDefault(e.numbers(p.Rule), 0)
			}
		}
	}
	return radii
}

func cornersAt(radii [4]scene.Attr[float64], i int) scene.Corners {
	return scene.Corners{TopLeft: radii[0].At(i), TopRight: radii[1].At(i), BottomRight: radii[2].At(i), BottomLeft: radii[3].At(i)}
}

// growth returns the span in which bars grow. Its start is a bar's tip, and its end the base.
func (it items) growth() span {
	if it.Horizontal {
		return it.spans[0]
	}
	return it.spans[1]
}

// roundEnds rounds the end at the lesser pixel, the greater, or both.
func roundEnds(c scene.Corners, radius float64, horizontal, lesser, greater bool) scene.Corners {
	first, second := &c.TopRight, &c.BottomLeft
	if horizontal {
		first, second = second, first
	}
	if lesser {
		c.TopLeft, *first = radius, radius
	}
	if greater {
		c.BottomRight, *second = radius, radius
	}
	return c
}

// piles draws each stack of bars inside one rounded rectangle, which clips them.
func (e encoder) piles() (nodes []scene.Node) {
	groups := group.Rows(e.columns(e.mark.Piles), e.rows.Len())
	if !holdNodes(e.Panel, e.mark, groups.Len()) {
		return nil
	}
	for _, rows := range groups.Members(nil) {
		pile := encoder{e.Panel, e.mark, e.rows.Take(rows)}
		it := pile.items()
		outline := scene.EmptyBox()
		for i := range it.Len {
			if x, y := it.X.At(i), it.Y.At(i); !math.IsNaN(x + y + it.Width.At(i) + it.Height.At(i)) {
				outline = outline.Add(x, y).Add(x+it.Width.At(i), y+it.Height.At(i))
			}
		}
		if outline.IsEmpty() {
			continue
		}
		outline = outline.Translate(pile.unshift())
		g, inner := scene.NewGroup("scope"), scene.NewGroup("scope")
		g.X, g.Y, g.Width, g.Height, g.Clip = outline.X1, outline.Y1, outline.Width(), outline.Height(), true
		g.Corners = it.Corners.At(0)
		if along := it.growth(); e.mark.EndRadius != nil && along.start != nil && along.end != nil {
			tips, bases := rangeOf(*along.start, it.Len), rangeOf(*along.end, it.Len)
			if s := e.tip().Scale; s != nil && s.Def.Reverse { // Vega-Lite picks the ends to compare by their values, and not by their pixels
				tips[0], tips[1], bases[0], bases[1] = tips[1], tips[0], bases[1], bases[0]
			}
			g.Corners = roundEnds(g.Corners, first(orDefault(pile.numbers(e.mark.EndRadius), 0)), it.Horizontal, tips[0] < bases[0], tips[1] > bases[1])
		}
		if style := it.StyleAt(0); !it.Stroke.Varies() && style.Stroke.IsSet() {
			style.Fill, style.Opacity, style.Blend = scene.Paint{}, 1, ""
			g.Style, g.StrokeForeground, g.StrokeOffset = style, true, 0
		}
		it.Corners = scene.Attr[scene.Corners]{}
		inner.X, inner.Y = -g.X, -g.Y
		inner.Add(it.Mark)
		g.Add(inner)
		nodes = append(nodes, g)
	}
	return nodes
}

// tip returns what places the end that the bars grow towards, or the zero Ref.
func (e encoder) tip() (tip view.Ref) {
	name := view.Y
	if e.mark.Horizontal {
		name = view.X
	}
	for _, p := range e.mark.Props {
		if p.Name == name {
			tip = p.Rule[len(p.Rule)-1].Ref
		}
	}
	return tip
}

// unshift returns the move that undoes the bars' offset in the direction that they grow. As in Vega-Lite, it does not move a pile's outline.
func (e encoder) unshift() (dx, dy float64) {
	shift := &dy
	if e.mark.Horizontal {
		shift = &dx
	}
	for _, offset := range e.tip().Offsets {
		*shift -= first(orDefault(e.number(offset), 0))
	}
	return dx, dy
}

func rangeOf(a scene.Attr[float64], n int) [2]float64 {
	ends := [2]float64{math.Inf(1), math.Inf(-1)}
	for i := range n {
		if x := a.At(i); !math.IsNaN(x) {
			ends = [2]float64{min(ends[0], x), max(ends[1], x)}
		}
	}
	return ends
}
