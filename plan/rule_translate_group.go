package plan

import (
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/lower"
	"github.com/prism/prism/table"
)

// aggregate groups by the keys that the engine computes. One that follows from those, as the end of a bin and its label do, is derived afterwards.
func (s *stepper) aggregate(n *dag.Aggregate) *relation {
	columns := make([]*slot, len(n.GroupBy))
	for i, f := range n.GroupBy {
		if columns[i] = s.bind(s.v.parent(), s.in, f); columns[i] == nil {
			return nil
		}
	}
	var follows func(*slot) bool
	follows = func(c *slot) bool {
		return c.derive != nil && !slices.ContainsFunc(c.from, func(f named) bool { return !slices.Contains(columns, f.slot) && !follows(f.slot) })
	}
	var keys []lower.Value
	var hashed []*slot
	for i, c := range columns {
		if !follows(c) && !slices.Contains(hashed, c) {
			keys, hashed = append(keys, s.field(n.GroupBy[i])), append(hashed, c)
		}
	}
	measures := make([]lower.Measure, len(n.Measures))
	for i, m := range n.Measures {
		if measures[i].Op = m.Op; m.Op != "count" && m.Field.Name != "" {
			measures[i].Of = s.field(m.Field)
		}
	}
	rows, keys, results := s.Group(s.in.rows, keys, measures)
	if s.Why != "" {
		return nil
	}
	carried := map[*slot]*slot{}
	for i, c := range hashed {
		carried[c] = &slot{Value: keys[i]}
	}
	out := &relation{engine: s.in.engine, rows: rows, grouped: true}
	for i, f := range n.GroupBy {
		out = out.with(f.Column(), carry(columns[i], carried, nil))
	}
	for i, m := range n.Measures {
		out = out.with(m.As, &slot{Value: results[i]})
	}
	if n.Cross {
		out.finish = aggregateOp{n}.crossed
	}
	return out
}

// carry returns a column as it is beyond a subquery. If through is nil, it is derived from those that have been carried.
func carry(c *slot, carried map[*slot]*slot, through func(lower.Value) lower.Value) *slot {
	if out, ok := carried[c]; ok {
		return out
	}
	out := &slot{derive: c.derive, why: c.why}
	if c.SQL != nil && through != nil {
		out.Value = through(c.Value)
	}
	for _, f := range c.from {
		out.from = append(out.from, named{f.name, carry(f.slot, carried, through)})
	}
	carried[c] = out
	return out
}

// crossed adds the empty groups to those that an engine has found.
func (n aggregateOp) crossed(c *call, found *table.Table) (*result, error) {
	p, err := aggregateOp{&dag.Aggregate{GroupBy: n.GroupBy, Cross: true}}.partial(c)
	if err == nil {
		err = p.add(found)
	}
	if err != nil {
		return nil, err
	}
	all, err := p.finish()
	if err != nil {
		return nil, err
	}
	f := draft.Of(all.table)
	for _, m := range n.Measures {
		empty := table.Undefined()
		if slices.Contains([]string{"count", "valid", "missing", "distinct"}, m.Op) {
			empty = table.Int(0)
		}
		b := table.NewBuilder(found.Column(m.As).Kind(), 0)
		for range all.table.Len() - found.Len() {
			b.Append(empty)
		}
		f.Set(m.As, table.Concat(found.Column(m.As), b.Column()))
	}
	return &result{table: f.Finish(all.table.Len())}, nil
}

func (s *stepper) extent(n *dag.Extent) *relation {
	rows, _, ends := s.Group(s.in.rows, nil, s.Ends(s.field(n.Field)))
	return &relation{
		engine: s.in.engine, rows: rows, grouped: true, fields: []named{{"min", &slot{Value: ends[0]}}, {"max", &slot{Value: ends[1]}}},
		finish: func(c *call, ends *table.Table) (*result, error) {
			all := newSpan(c, n.Field)
			for _, col := range ends.Columns() {
				all.cover(col)
			}
			return all.result(), nil
		},
	}
}
