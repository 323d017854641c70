// Package encoding is the stage that turns encoded rows into the items of a
// scene. Programs use package prism, which calls it.
//
// A mark's rules and the panel that it is drawn in go in. Out come scene nodes
// in that panel's pixels, with a column for each property that varies. A failure
// is reported to the panel.
package encoding

import (
	"cmp"
	"math"
	"slices"

	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// Mark returns the nodes that draw a mark, from the bottom up.
func Mark(p *scope.Panel, m *view.Mark) []scene.Node {
	t := p.Rows(m.Data)
	if !p.AddMarks(t.Len(), itemBytes(m), m.At) || !holdNodes(p, m, 1) {
		return nil
	}
	t = withPixels(p, m, t)
	e := encoder{Panel: p, mark: m, rows: t}
	switch {
	case m.Kind.IsSeries():
		return e.series()
	case m.Piles != nil:
		return e.piles()
	case m.Order != nil:
		e.rows = t.Take(e.order())
	}
	if m.ZIndex != nil {
		e.rows = e.rows.Take(e.lifted())
	}
	return []scene.Node{e.items().Mark}
}

// holdNodes counts the memory of n marks of the scene, less their items. There is one for each layer of each panel, and each series.
func holdNodes(p *scope.Panel, m *view.Mark, n int) bool {
	const nodeBytes = 3 << 10
	return p.Hold(int64(n)*nodeBytes, m.At, "these marks")
}

// itemBytes estimates the memory that one item takes, with what is needed to work it out.
func itemBytes(m *view.Mark) (bytes int) {
	for _, p := range m.Props {
		varies := slices.ContainsFunc(p.Rule, func(c view.Case) bool {
			return c.Test != nil || c.Column != "" || c.Expr != nil || c.Text != nil
		})
		switch {
		case !varies, p.Name == "tooltip", p.Name == "description":
		case p.Name == "text":
			bytes += 96
		case p.Name == "fill", p.Name == "stroke":
			bytes += 40
		default:
			bytes += 16
		}
	}
	return bytes
}

// encoder evaluates a mark's rules on some of its rows.
type encoder struct {
	*scope.Panel
	mark *view.Mark
	rows *table.Table
}

// order returns the rows as the mark's own order has them.
func (e encoder) order() []int32 {
	keys := make([]order.Key, len(e.mark.Order))
	for i, key := range e.mark.Order {
		keys[i] = order.KeyOf(e.rows.Column(key.Column), key.Descending)
	}
	return order.Rows(keys, e.rows.Len())
}

// lifted returns the rows by their z-index, and otherwise as they are.
func (e encoder) lifted() []int32 {
	z, rows := orDefault(e.numbers(e.mark.ZIndex), 0), make([]int32, e.rows.Len())
	for i := range rows {
		rows[i] = int32(i)
	}
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(z.At(int(a)), z.At(int(b))) })
	return rows
}

func (e encoder) columns(names []string) []table.Column {
	columns := make([]table.Column, len(names))
	for i, name := range names {
		columns[i] = e.rows.Column(name)
	}
	return columns
}

// items is a mark with an item for each row, and the edges that it was placed by.
type items struct {
	*scene.Mark
	spans [2]span // along x, then y
}

func (e encoder) items() items {
	it := items{Mark: scene.NewMark(e.mark.Kind, "mark", e.rows.Len())}
	it.Name, it.AriaHidden, it.Horizontal = e.mark.Name, e.mark.AriaHidden, e.mark.Horizontal
	if e.mark.Clip {
		it.Clip = e.plotBox()
	}
	for _, prop := range e.mark.Props {
		switch {
		case e.position(&it.spans, prop) || e.paint(it.Mark, prop) || e.shape(it.Mark, prop) || e.meaning(it.Mark, prop):
		case it.Lettering != nil:
			e.lettering(it.Lettering, prop)
		case it.Sector != nil:
			e.sector(it.Sector, prop)
		case it.Picture != nil:
			e.picture(it.Picture, prop)
		}
	}
	it.place()
	if it.Kind == scene.Shape {
		it.Path = e.geoshapes()
	}
	if it.Kind == scene.Rect {
		e.corners(it)
	}
	return it
}

func (e encoder) plotBox() *scene.Box {
	width, height := e.PlotSize()
	return &scene.Box{X2: width, Y2: height}
}

// zipped combines two attributes item by item.
func zipped(a, b scene.Attr[float64], f func(a, b float64) float64) scene.Attr[float64] {
	n := max(len(a.Each), len(b.Each))
	if !a.Varies() && !b.Varies() {
		return scene.One(f(a.One, b.One))
	}
	out := make([]float64, n)
	for i := range out {
		out[i] = f(a.At(i), b.At(i))
	}
	return scene.Each(out)
}

// orDefault replaces the numbers that a rule did not give.
func orDefault(a scene.Attr[float64], fallback float64) scene.Attr[float64] {
	return scene.Map(a, func(x float64) float64 {
		if math.IsNaN(x) {
			return fallback
		}
		return x
	})
}
