package plan

import (
	"cmp"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Pivot gives one row a group, with a column for each value of Field that aggregates Value.
// The columns are in the order of those values. That of the empty string is named after Op.
type Pivot struct {
	In      Node
	At      diag.Pointer
	Field   Field
	Value   Field
	GroupBy []Field
	Op      string // "sum" if empty
	Limit   int    // the most columns to make; all of them if zero
}

func (n *Pivot) describe(d *description) {
	d.step("Pivot", n.At, n.In)
	d.field(n.Field)
	d.name(n.op())
	d.field(n.Value)
	d.fields("by:", n.GroupBy)
	d.number("limit", float64(n.Limit))
	d.closed, d.openEnded = true, true
	d.readsAll = n.Op == "argmin" || n.Op == "argmax" || n.Op == "values"
}

func (n *Pivot) op() string { return cmp.Or(n.Op, "sum") }

// pivoting aggregates each cell as a group of its own, so a scan can stream into it.
type pivoting struct {
	*grouping
	pivot *Pivot
}

func (n *Pivot) partial(c *call) (partial, error) {
	cells := &Aggregate{GroupBy: append(slices.Clip(n.GroupBy), n.Field), Measures: []Measure{{Op: n.op(), Field: n.Value}}}
	if n.op() == "count" { // Vega leaves out the rows whose value is NaN
		cells.Measures = []Measure{{Op: "valid", Field: n.Value}, {Op: "missing", Field: n.Value}}
	}
	g, err := cells.partial(c)
	if err != nil {
		return nil, err
	}
	return pivoting{g.(*grouping), n}, nil
}

func (p pivoting) fork() partial { return pivoting{p.grouping.fork().(*grouping), p.pivot} }

func (p pivoting) merge(next partial) error { return p.grouping.merge(next.(pivoting).grouping) }

func (p pivoting) finish() (*result, error) {
	measures, err := p.groups.Finish(p.c.ctx)
	keys, cells := p.groups.Keys(), p.groups.Len()
	if err != nil || len(keys) == 0 {
		return &result{table: table.NoFields(0)}, err
	}
	keys, heads := keys[:len(keys)-1], keys[len(keys)-1]
	rows, columns := group.Rows(keys, cells), group.Rows([]table.Column{heads}, cells)
	heads = table.Take(heads, columns.First)
	sorted := order.Rows([]order.Key{order.KeyOf(heads, false)}, heads.Len())
	if limit := p.pivot.Limit; limit > 0 && limit < len(sorted) {
		sorted = sorted[:limit]
	}
	if err := p.c.x.opts.Limits.Check(limits.Domain, float64(len(sorted)), p.c.v.at, "the columns of this pivot"); err != nil {
		return nil, err
	}
	values := p.pivot.values(measures, rows)
	if err := p.c.reserve(float64(rows.Len()), rowWords(keys...)+rowWords(values)*len(sorted)); err != nil {
		return nil, err
	}

	var f frame
	for i, key := range keys {
		f.set(p.pivot.GroupBy[i].Column(), table.Take(key, rows.First))
	}
	places := make(map[string]int, len(sorted)) // frame.set would search thousands of names for each
	for i, name := range f.names {
		places[name] = i
	}
	members, picks := columns.Members(nil), make([]int32, rows.Len())
	for _, id := range sorted {
		for row := range picks {
			picks[row] = int32(cells)
		}
		for _, cell := range members[id] {
			picks[rows.IDs[cell]] = cell
		}
		name, col := cmp.Or(heads.ValueAt(int(id)).String(), p.pivot.op()), table.Take(values, picks)
		if i, ok := places[name]; ok {
			f.cols[i] = col
			continue
		}
		places[name], f.names, f.cols = len(f.names), append(f.names, name), append(f.cols, col)
	}
	return &result{table: f.table(rows.Len())}, p.c.ctx.Err()
}

// values returns the value of each cell, and then that of a cell with no rows.
func (n *Pivot) values(measures []table.Column, rows group.Groups) table.Column {
	col, empty := measures[0], table.Int(0)
	switch n.op() {
	case "valid", "missing":
	case "count":
		for cell, missing := range measures[1].(*table.IntColumn).Values {
			col.(*table.IntColumn).Values[cell] += missing
		}
	case "distinct": // Vega counts a row's other cells, together, as one more value
		empty = table.Int(1)
		for _, cells := range rows.Members(nil) {
			for _, cell := range cells {
				col.(*table.IntColumn).Values[cell] += int64(min(len(cells)-1, 1))
			}
		}
	case "argmin", "argmax":
		empty = table.Object(nil, nil)
	case "values":
		empty = table.List()
	default:
		return takeOrUndefined(col, append(identity(col.Len()), -1))
	}
	return table.Concat(col, table.FromValues(empty))
}
