package guide

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// cell is one entry of a symbol legend: its bounds about its own origin, and where that origin goes.
type cell struct {
	entry int
	box   scene.Box
	x, y  float64
}

// arrange puts the cells in reading order and places them. It returns the number of columns.
func arrange(cells []cell, def *view.Legend) int {
	s, n := def.Symbols, len(cells)
	if n == 0 {
		return 1
	}
	columns := n
	if s.Columns > 0 {
		columns = min(s.Columns, n)
	}
	rows := (n + columns - 1) / columns
	if !def.Horizontal && s.Columns > 0 {
		// Entries run down the columns. As in Vega, they are then dealt into full rows,
		// which shifts them when the last column is short by more than one.
		slices.SortStableFunc(cells, func(a, b cell) int { return a.entry%rows - b.entry%rows })
	}

	xs := track{count: columns, padding: s.ColumnPadding, align: s.Align}.place(n, func(k int) (int, int, float64, float64) {
		return k % columns, k - 1, cells[k].box.X1, cells[k].box.X2
	})
	ys := track{count: rows, padding: s.RowPadding, align: s.Align}.place(n, func(k int) (int, int, float64, float64) {
		return k / columns, k - columns, cells[k].box.Y1, cells[k].box.Y2
	})
	for k := range cells {
		cells[k].x, cells[k].y = xs[k], ys[k]
	}
	// Vega centres only the first row.
	switch first := cells[:columns]; {
	case s.Align == "none" || s.Columns == 1 || n == 1 && s.Columns == 0:
	case s.Align == "all":
		centre(first, cells)
	default:
		centre(first, first)
	}
	return columns
}

// track is the columns or the rows of a grid.
type track struct {
	count   int
	padding float64
	align   string
}

// place returns the coordinate of each of n cells. describe gives a cell's column
// or row, the cell before it in this direction, and the edges of its box.
func (t track) place(n int, describe func(k int) (slot, before int, lo, hi float64)) []float64 {
	// A slot's lead is the gap before it, widened for what hangs out of its cells on that side.
	leads, sizes := make([]float64, t.count), make([]float64, t.count)
	lead := func(lo float64) float64 { return t.padding + max(0, math.Ceil(-lo)) }
	for k := range n {
		slot, _, lo, hi := describe(k)
		sizes[slot] = max(sizes[slot], math.Ceil(hi))
		if slot > 0 {
			leads[slot] = max(leads[slot], lead(lo))
		}
	}
	widestLead, widest := slices.Max(leads), slices.Max(sizes)

	out := make([]float64, n)
	for k := range n {
		slot, before, lo, _ := describe(k)
		if slot == 0 {
			continue
		}
		switch t.align {
		case "all":
			out[k] = out[before] + widest + widestLead
		case "none":
			_, _, _, hi := describe(before)
			out[k] = out[before] + math.Ceil(hi) + lead(lo)
		default:
			out[k] = out[before] + sizes[slot-1] + leads[slot]
		}
	}
	return out
}

// centre moves the cells of a row to the middle of the highest of peers.
func centre(row, peers []cell) {
	height := 0.0
	for _, c := range peers {
		height = max(height, math.Ceil(c.box.Y2))
	}
	for i := range row {
		row[i].y += float64((height - row[i].box.Y2) / 2)
	}
}

// columnWidths returns how far the cells of each column reach to the right of their origins.
func columnWidths(cells []cell, columns int) []float64 {
	widths := make([]float64, columns)
	for k, c := range cells {
		widths[k%columns] = max(widths[k%columns], c.box.X2)
	}
	return widths
}
