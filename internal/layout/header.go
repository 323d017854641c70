package layout

import (
	"math"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/internal/view"
)

// headerTitleGap is the room between the headers of rows or columns and their title, beyond the title's own offset.
const headerTitleGap = 10

// margin is the headers along one side of a grid.
type margin struct {
	side    view.Orient
	headers []block
	// edge is how far out they reach, or the panels if there are none.
	edge float64
}

// addHeaders puts the shared axes, the labels and the titles of a facet around its panels.
func (b *builder) addHeaders(f *frame, fc *facet, g grid) {
	margins := [...]margin{{side: view.Left}, {side: view.Right}, {side: view.Top}, {side: view.Bottom}}
	for i := range margins {
		margins[i].headers = b.headers(fc, g, margins[i].side)
		margins[i].place(g, along(margins[i].side).size(fc.def.Child) == nil)
	}
	b.addHeaderTitles(f, fc, g, margins)
	for _, m := range margins {
		for _, header := range m.headers {
			f.addBlock(header)
		}
	}
}

// labelsOn returns the field whose labels are on a side, or nil.
func (fc *facet) labelsOn(side view.Orient) *facetField {
	for i, f := range fc.fields {
		if f.look != nil && !f.Header.InPanels && f.look.Orient == side {
			return &fc.fields[i]
		}
	}
	return nil
}

// headers builds a header for each row or column, unless nothing is on that side.
func (b *builder) headers(fc *facet, g grid, side view.Orient) []block {
	var axes []*view.Axis
	for _, axis := range fc.def.Axes {
		if axis.Orient == side {
			axes = append(axes, axis)
		}
	}
	labelled := fc.labelsOn(side)
	if axes == nil && labelled == nil {
		return nil
	}
	d, child := along(side), fc.def.Child
	headers := make([]block, g.count(d))
	if len(fc.cells) == 0 && fc.isSingle(d) {
		headers = make([]block, 1) // so that an empty chart keeps that axis
	}
	if fc.def.Diagonal && len(fc.cells) > 0 {
		headers = make([]block, len(fc.cells))
	}
	for k := range headers {
		p := fc.panel
		if len(fc.cells) > 0 {
			p = fc.cells[min(k*g.stride(d), len(fc.cells)-1)]
		}
		p = p.For(child)
		var size [2]float64
		size[d] = max(b.length(p, child, d), g.longest(d, k))
		f := newFrame(size[horizontal], size[vertical])
		f.group.Role = headerRole(side)
		for _, axis := range axes {
			b.addAxis(f, p, axis)
		}
		if labelled != nil {
			b.addTitle(f, p, labelled.label(k))
		}
		headers[k] = f.close()
	}
	return headers
}

// isSingle reports whether the facet has one column, or one row, whatever the data.
func (fc *facet) isSingle(d direction) bool {
	if fc.def.Wrap != nil {
		return d == vertical && fc.grid.Columns == 0
	}
	return fc.field(d) == nil
}

// field returns the field of the columns, or that of the rows, or nil.
func (fc *facet) field(d direction) *view.FacetField {
	if d == horizontal {
		return fc.def.Column
	}
	return fc.def.Row
}

// longest returns the greatest width in column k, or the greatest height in row k.
func (g grid) longest(d direction, k int) (length float64) {
	for n, i := 0, k*g.stride(d); n < g.count(d.other()) && i < len(g.cells); n, i = n+1, i+g.stride(d.other()) {
		length = max(length, d.length(g.cells[i].group))
	}
	return length
}

func headerRole(side view.Orient) string {
	switch side {
	case view.Left:
		return "row-header"
	case view.Right:
		return "row-footer"
	case view.Top:
		return "column-header"
	default:
		return "column-footer"
	}
}

// reach returns the further out of an edge and that of a block, on a whole pixel.
func (m *margin) reach(edge float64, b block, flush bool) float64 {
	lo, hi := along(m.side).other().edges(b.placed(flush))
	if isEnd(m.side) {
		return math.Ceil(max(edge, hi))
	}
	return math.Floor(min(edge, lo))
}

// place lines the headers up just outside the outer panels. Each starts where
// its panel does, or if centred is at the middle of the panel's bounds.
func (m *margin) place(g grid, centred bool) {
	if len(g.cells) == 0 {
		return
	}
	d := along(m.side)
	outer := 0 // the first panel on this side
	if isEnd(m.side) {
		outer = (g.count(d.other()) - 1) * g.stride(d.other())
	}
	for k := range g.count(d) {
		if i := outer + k*g.stride(d); i < len(g.cells) {
			m.edge = m.reach(m.edge, g.cells[i], g.flush)
		}
	}
	line := m.edge
	// Headers beyond the grid's rows, which only a diagonal facet has, stay at the origin.
	for k, header := range m.headers[:min(len(m.headers), g.count(d))] {
		i := outer + k*g.stride(d)
		for i >= len(g.cells) { // in the gap of a short last row
			i -= g.stride(d.other())
		}
		at := *d.position(g.cells[i].group)
		if centred {
			lo, hi := d.edges(g.cells[i].placed(false))
			at = ticks.Round((lo + hi) / 2)
		}
		*d.position(header.group), *d.other().position(header.group) = at, line
		m.edge = m.reach(m.edge, header, false)
	}
}

// addHeaderTitles puts the title of each field outside a margin. The margins are in the order left, right, top, bottom.
//
// As in Vega there is one place for a title of the rows and one for that of the columns. If both fields
// want the same one, the first is left at the origin, though it has a say in the side and the anchor.
// A field with no title still has its say in the side.
func (b *builder) addHeaderTitles(f *frame, fc *facet, g grid, margins [4]margin) {
	var blocks []block
	places := [2]struct {
		group *scene.Group
		atEnd bool
		share float64
	}{{share: 0.5}, {share: 0.5}}
	for _, field := range fc.fields {
		d, t := along(field.Header.TitleSide), settled(fc.panel, field.Header.Title)
		places[d].atEnd = places[d].atEnd || isEnd(field.Header.TitleSide)
		if t == nil {
			continue
		}
		own := newFrame(0, 0)
		own.group.Role = [...]string{"column-title", "row-title"}[d]
		b.addTitle(own, fc.panel, t)
		blocks = append(blocks, own.close())
		places[d].group = own.group
		if t.Anchor == view.Start || t.Anchor == view.End {
			places[d].share = fraction(t.Anchor)
		}
	}

	for i, place := range places {
		if place.group == nil {
			continue
		}
		d, gap := direction(i), 0.0
		if field := fc.field(d); field != nil && field.Header.Title != nil {
			gap = headerTitleGap
		}
		before, after := margins[2], margins[3]
		if d == vertical { // where text reads upwards
			before, after, place.share = margins[0], margins[1], 1-place.share
		}
		lo, hi := d.edges(g.bounds())
		*d.position(place.group), *d.other().position(place.group) = ticks.Round(lo+float64(place.share*(hi-lo))), before.edge-gap
		if place.atEnd {
			*d.other().position(place.group) = after.edge + gap
		}
	}
	for _, title := range blocks {
		f.addBlock(title)
	}
}
