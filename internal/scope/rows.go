package scope

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// Rows returns the panel's share of some rows. After a failure there are none, and no columns.
func (p *Panel) Rows(d view.Data) *table.Table {
	owner := p.cell
	for owner.parent != nil && !slices.Contains(d.Facets, owner.facet) {
		owner = owner.parent
	}
	t, err := owner.rows.get(&Panel{owner, p.ctx, p.view}, d.Node, func(p *Panel) (*table.Table, error) { return p.findRows(d) })
	if p.Fail(err, "") {
		return table.NoFields(0)
	}
	return t
}

func (p *Panel) findRows(d view.Data) (*table.Table, error) {
	if p.parent == nil {
		t, err := p.executor.Table(p.ctx, d.Node)
		if err != nil {
			return nil, err
		}
		return p.positive(t, d.Positives), nil
	}
	outer := &Panel{p.parent, p.ctx, p.view}
	t := outer.Rows(d)
	cells, err := outer.partitions.get(outer, partitionKey{d.Node, p.facet}, func(*Panel) (map[cellKey][]int32, error) {
		return p.partition(t, p.facet), p.Err()
	})
	return t.Take(cells[p.key]), err
}

// positive leaves out the rows that a log scale cannot show.
func (p *Panel) positive(t *table.Table, columns []view.Positive) *table.Table {
	for _, c := range columns {
		numbers, dropped := numeric.Floats(t.Column(c.Column), nil), 0
		keep := make([]bool, len(numbers))
		for i, x := range numbers {
			if keep[i] = !(x <= 0); !keep[i] {
				dropped++
			}
		}
		if dropped > 0 {
			p.Report(diag.Warnf(diag.ScaleNotPositive, c.At, "a log scale cannot show zero or less, so %d of the %d rows are left out for their %q", dropped, len(keep), c.Field).
				WithHint(`a "symlog" scale shows them`))
			t = table.Filter(t, keep, "positive:"+c.Column)
		}
	}
	return t
}

// cellKey holds the text of a cell's value in each direction of its facet.
type cellKey [2]string

type partitionKey struct {
	node  dag.Node
	facet *view.Facet
}

// partition lists the rows of each cell of a facet, in one pass.
func (p *Panel) partition(t *table.Table, f *view.Facet) map[cellKey][]int32 {
	var keys []table.Column
	for _, field := range f.Fields() {
		column := t.Column(field.Key())
		if column == nil {
			return nil
		}
		keys = append(keys, column)
	}
	groups := group.Rows(keys, t.Len())
	const cellBytes = 512 // its entry here, and the table of its rows
	if !p.Hold(int64(groups.Len())*cellBytes+int64(t.Len())*4, f.At, "the rows of these panels") {
		return nil
	}
	cells := make(map[cellKey][]int32, groups.Len())
	for _, rows := range groups.Members(nil) {
		var key cellKey
		for i, column := range keys {
			key[i] = p.keyText(column.ValueAt(int(rows[0])))
		}
		cells[key] = rows
	}
	return cells
}
