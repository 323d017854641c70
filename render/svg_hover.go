package render

import (
	"bytes"
	"cmp"
	"math"

	"github.com/prism/prism/internal/scene"
)

// The radii of a hover target, in pixels.
const (
	smallestTarget = 1
	largestTarget  = 8
)

// seriesOf returns the line, area or trail that a node is, or that it only wraps. Otherwise it returns nil.
func seriesOf(node scene.Node) *scene.Mark {
	if g, ok := node.(*scene.Group); ok && g.Role == "scope" && g.X == 0 && g.Y == 0 && !g.Clip && len(g.Children) == 1 {
		node = g.Children[0]
	}
	if m, ok := node.(*scene.Mark); ok && m.Kind.IsSeries() && m.Role == "mark" && m.Len > 0 {
		return m
	}
	return nil
}

// hoverTargets follows the last of a run of series with the targets of them all,
// so that no band of a stacked area covers the points of the one below it.
func (d *svgDocument) hoverTargets(painted []scene.Node, next []scene.Node) error {
	if len(next) > 0 && seriesOf(next[0]) != nil {
		return nil
	}
	first := len(painted)
	for first > 0 && seriesOf(painted[first-1]) != nil {
		first--
	}
	for _, node := range painted[first:] {
		if err := d.targetsOf(seriesOf(node)); err != nil {
			return err
		}
	}
	return nil
}

// targetsOf writes an unseen circle on each point. It has the series' colour, so that a page can show it by its opacity alone.
func (d *svgDocument) targetsOf(m *scene.Mark) error {
	colour := cmp.Or(m.Stroke.At(0).Color, m.Fill.At(0).Color, "currentColor")
	if m.Kind != scene.Line {
		colour = cmp.Or(m.Fill.At(0).Color, colour)
	}
	d.out = appendColor(append(d.out, `<g class="hover-targets"`...), "fill", colour)
	d.out = append(d.out, ` fill-opacity="0" pointer-events="all">`...)
	for i := range m.Len {
		x, y := m.Position(i)
		if m.Hidden.At(i) || m.Clip != nil && !m.Clip.Expand(0.5).Encloses(scene.BoxOf(x, y, x, y)) {
			continue
		}
		if d.out = d.appendTarget(d.out, m, i); len(d.out) >= flushSize {
			if err := d.cancelled(); err != nil {
				return err
			}
			if err := d.flush(); err != nil {
				return err
			}
		}
	}
	d.out = append(d.out, "</g>"...)
	return nil
}

func (d *svgDocument) appendTarget(b []byte, m *scene.Mark, i int) []byte {
	// A target must not take the clicks from the link beneath it.
	link := m.Href.At(i)
	linked := link != "" && safeLink(link)
	if linked {
		b = append(appendAttr(append(b, "<a"...), "xlink:href", link), '>')
	}
	x, y := m.Position(i)
	b = appendNumberAttr(appendNumberAttr(append(b, "<circle"...), "cx", x), "cy", y)
	b = appendNumberAttr(b, "r", targetRadius(m, i))
	if m.Description != nil && !m.AriaHidden {
		if d.scratch.text = m.Description(d.scratch.text[:0], i); len(d.scratch.text) > 0 {
			b = append(appendEscaped(openAttr(b, "aria-label"), d.scratch.text), `" role="graphics-symbol"`...)
		}
	}
	if m.Tooltip != nil {
		d.scratch.text = m.Tooltip(d.scratch.text[:0], i)
		b = appendTooltipAttr(b, d.scratch.text)
	}
	if b = append(b, "/>"...); linked {
		b = append(b, "</a>"...)
	}
	return b
}

// targetRadius stops halfway to the neighbours, or else each target of a dense line would hide the one before.
func targetRadius(m *scene.Mark, i int) float64 {
	radius := float64(largestTarget)
	x, y := m.Position(i)
	for _, j := range [...]int{i - 1, i + 1} {
		if j >= 0 && j < m.Len && !m.Hidden.At(j) {
			nx, ny := m.Position(j)
			radius = min(radius, math.Sqrt(float64((nx-x)*(nx-x))+float64((ny-y)*(ny-y)))/2)
		}
	}
	return max(radius, smallestTarget)
}

func appendTooltipAttr(b, tooltip []byte) []byte {
	if len(tooltip) == 0 {
		return b
	}
	return append(appendEscaped(openAttr(b, "data-tooltip"), tooltip), '"')
}

// describesWhole reports whether a tooltip holds for all of an item. That of a series is its first point's, and may not.
func describesWhole(m *scene.Mark, tooltip []byte) bool {
	if !m.Kind.IsSeries() {
		return true
	}
	var other []byte
	for i := 1; i < m.Len; i++ {
		if other = m.Tooltip(other[:0], i); !bytes.Equal(other, tooltip) {
			return false
		}
	}
	return true
}
