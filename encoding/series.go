package encoding

import (
	"slices"

	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/huge"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// series draws a line, area or trail for each group of rows, in the order first seen.
func (e encoder) series() []scene.Node {
	all := e.items().Mark
	if e.mark.Defined != nil {
		gaps := make([]bool, all.Len)
		for _, column := range e.mark.Defined {
			e.invalid(column, gaps)
		}
		if slices.Contains(gaps, true) {
			all.Hidden = scene.Each(gaps)
		}
	}
	sorted := e.pointOrder(all)
	if e.mark.Series == nil && sorted == nil {
		return []scene.Node{all}
	}
	groups := group.Rows(e.columns(e.mark.Series), all.Len)
	if !holdNodes(e.Panel, e.mark, groups.Len()) {
		return nil
	}
	var nodes []scene.Node
	for _, rows := range groups.Members(sorted) {
		m := oneSeries(all, rows)
		if e.mark.Series == nil {
			return []scene.Node{m}
		}
		// Each series has a group of the plot's size, which counts in the bounds.
		g := scene.NewGroup("scope")
		g.Width, g.Height = e.PlotSize()
		g.Add(m)
		nodes = append(nodes, g)
	}
	return nodes
}

// pointOrder returns the order in which points are joined, or nil for that of the rows.
func (e encoder) pointOrder(m *scene.Mark) []int32 {
	var along []float64
	switch {
	case e.mark.Order != nil:
		return e.order()
	case e.mark.Along == view.X:
		along = m.X.Each
	case e.mark.Along == view.Y:
		along = m.Y.Each
	}
	if slices.IsSorted(along) {
		return nil
	}
	return order.Rows([]order.Key{order.KeyOf(&table.FloatColumn{Values: along}, false)}, len(along))
}

// oneSeries returns some of the points, with the paint and the text of the first.
func oneSeries(all *scene.Mark, rows []int32) *scene.Mark {
	m, head := all.Clone(), int(rows[0])
	m.Len = len(rows)
	m.X, m.Y, m.Size, m.Hidden = taken(all.X, rows), taken(all.Y, rows), taken(all.Size, rows), taken(all.Hidden, rows)
	m.X2, m.Y2 = taken(all.X2, rows), taken(all.Y2, rows)
	m.SetStyle(all.StyleAt(head))
	m.Href = scene.One(all.Href.At(head))
	m.Tooltip, m.Description = textOfRows(all.Tooltip, rows), textOfRows(all.Description, rows)
	return m
}

func taken[T any](a scene.Attr[T], rows []int32) scene.Attr[T] {
	if !a.Varies() {
		return a
	}
	out := huge.Make[T](len(rows))
	for i, row := range rows {
		out[i] = a.Each[row]
	}
	return scene.Each(out)
}

func textOfRows(text scene.TextFunc, rows []int32) scene.TextFunc {
	if text == nil {
		return nil
	}
	return func(dst []byte, i int) []byte { return text(dst, int(rows[i])) }
}
