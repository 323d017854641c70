package layout

import (
	"math"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// grid is blocks in rows, of which only the last may be short.
type grid struct {
	cells         []block
	columns, rows int
	flush         bool
}

// arrange places the blocks row by row, with the origin of the first at 0, 0 unless it is centred.
func arrange(cells []block, def view.Grid) grid {
	g := grid{cells: cells, columns: len(cells), flush: def.Flush}
	if len(cells) == 0 {
		return g
	}
	if def.Columns > 0 {
		g.columns = min(def.Columns, len(cells))
	}
	g.rows = (len(cells) + g.columns - 1) / g.columns
	g.space(horizontal, def.Across)
	g.space(vertical, def.Down)
	return g
}

// count returns the number of columns for horizontal, and of rows for vertical.
func (g grid) count(d direction) int {
	if d == horizontal {
		return g.columns
	}
	return g.rows
}

// slot returns the column or row of cell i.
func (g grid) slot(d direction, i int) int {
	if d == horizontal {
		return i % g.columns
	}
	return i / g.columns
}

// stride returns how far apart in the list two neighbours are.
func (g grid) stride(d direction) int {
	if d == horizontal {
		return 1
	}
	return g.columns
}

// room is what a cell needs on each side of its origin, in whole pixels.
type room struct{ before, after float64 }

func (r room) grown(o room) room { return room{max(r.before, o.before), max(r.after, o.after)} }

// space sets one coordinate of every cell.
func (g grid) space(d direction, t view.Track) {
	slots := make([]room, g.count(d))
	var all room
	for i := range g.cells {
		k, r := g.slot(d, i), g.needs(d, i)
		if k == 0 {
			r.before = 0 // what hangs out of the grid takes no room in it
		}
		slots[k], all = slots[k].grown(r), all.grown(r)
	}
	given := func(i int) room {
		switch t.Align {
		case view.AlignAll:
			return all
		case view.AlignEach:
			return slots[g.slot(d, i)]
		default:
			return room{g.needs(d, i).before, slots[g.slot(d, i)].after}
		}
	}

	for i, cell := range g.cells {
		at := 0.0
		if g.slot(d, i) > 0 {
			previous := i - g.stride(d)
			at = *d.position(g.cells[previous].group) + given(previous).after + t.Spacing + given(i).before
		}
		*d.position(cell.group) = at
	}
	if t.Center && t.Align != view.AlignNone && g.count(d.other()) > 1 {
		for i, cell := range g.cells {
			// Vega measures the spare room from the grid's origin, so little but the first column or row is ever centred.
			_, hi := d.edges(cell.placed(g.flush))
			*d.position(cell.group) += float64(max(0, given(i).after-hi) / 2)
		}
	}
}

func (g grid) needs(d direction, i int) room {
	lo, hi := d.edges(g.cells[i].box(g.flush))
	return room{math.Ceil(max(0, -lo)), math.Ceil(max(0, hi))}
}

// bounds returns the box around the cells where they now are.
func (g grid) bounds() scene.Box {
	box := scene.Box{}
	for _, cell := range g.cells {
		box = box.Union(cell.placed(false))
	}
	return box
}
