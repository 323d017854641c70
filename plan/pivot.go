package plan

import (
	"cmp"
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

type pivotOp struct{ *dag.Pivot }

func (n pivotOp) partial(c *call) (partial, error) {
	cells := &dag.Aggregate{GroupBy: append(slices.Clip(n.GroupBy), n.Field), Measures: []dag.Measure{{Op: n.Operation(), Field: n.Value}}}
	if n.Operation() == "count" { // Vega leaves out the rows whose value is NaN
		cells.Measures = []dag.Measure{{Op: "valid", Field: n.Value}, {Op: "missing", Field: n.Value}}
	}
	g, err := aggregateOp{cells}.partial(c)
	if err != nil {
		return nil, err
	}
	return pivoting{g.(*grouping), n}, nil
}

// pivoting aggregates each cell as a group of its own, so a scan can stream into it.
type pivoting struct {
	*grouping
	pivot pivotOp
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
	if err := p.c.x.opts.Limits.Check(limits.Domain, float64(len(sorted)), p.c.v.At, "the columns of this pivot"); err != nil {
		return nil, err
	}
	values := p.pivot.values(measures, rows)
	if err := p.c.Reserve(float64(rows.Len()), rowWords(keys...)+rowWords(values)*len(sorted)); err != nil {
		return nil, err
	}

	var f draft.Table
	for i, key := range keys {
		f.Set(p.pivot.GroupBy[i].Column(), table.Take(key, rows.First))
	}
	members, picks := columns.Members(nil), make([]int32, rows.Len())
	for _, id := range sorted {
		for row := range picks {
			picks[row] = int32(cells)
		}
		for _, cell := range members[id] {
			picks[rows.IDs[cell]] = cell
		}
		f.Set(cmp.Or(heads.ValueAt(int(id)).String(), p.pivot.Operation()), table.Take(values, picks))
	}
	return &result{table: f.Finish(rows.Len())}, p.c.ctx.Err()
}

// values returns the value of each cell, and then that of a cell with no rows.
func (n pivotOp) values(measures []table.Column, rows group.Groups) table.Column {
	col, empty := measures[0], table.Int(0)
	switch n.Operation() {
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
	return table.Concat(col, table.ColumnOf(empty))
}
