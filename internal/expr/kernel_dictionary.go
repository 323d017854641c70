package expr

import (
	"slices"

	"github.com/prism/prism/table"
)

// dictionary holds a node's results for each entry of a column's dictionary.
// They last as long as batches share that dictionary.
type dictionary struct {
	entries []string
	results []table.Value // one an entry
	column  table.Column  // the same, and then those for null and undefined if absent is set
	absent  bool

	codes  []int32
	taken  table.Column
	joined []string
}

// byDictionary evaluates a node that reads one coded column once for each entry, not for each row.
func (ev *Evaluator) byDictionary(n *node) (vector, bool) {
	if n.only == nil || ev.err != nil { // after a failure, no entry would be learnt
		return vector{}, false
	}
	c, ok := n.only.column.(*table.StringColumn)
	if !ok || c.Codes == nil {
		return vector{}, false
	}
	d := &n.buffers().dict
	if !c.SharesDictionary(d.entries) {
		d.entries, d.results, d.column = nil, nil, nil
	}
	// A long dictionary usually serves several batches, but must not dwarf this one.
	const entriesPerRow = 4
	if len(c.Values)-len(d.entries) > entriesPerRow*ev.rows {
		return vector{}, false
	}
	return ev.speculate(n, func(ev *Evaluator, n *node) (vector, bool) {
		faults := ev.faults
		if d.learn(n, c); ev.faults != faults {
			return vector{}, false
		}
		return d.spread(n, c), true
	})
}

func (d *dictionary) learn(n *node, c *table.StringColumn) {
	absent := len(c.Nulls) > 0
	if d.column != nil && len(d.entries) == len(c.Values) && (d.absent || !absent) {
		return
	}
	ev := n.ev
	var entry table.Value
	ev.entry = &entry
	result := func(v table.Value) table.Value {
		entry = v
		return ev.eval(n)
	}
	for i := len(d.results); i < len(c.Values) && ev.err == nil && (i%256 != 255 || !ev.stopped()); i++ {
		d.results = append(d.results, result(table.String(c.Values[i])))
	}
	all := d.results
	if absent {
		all = append(slices.Clip(all), result(table.Null()), result(table.Undefined()))
	}
	ev.entry = nil
	d.entries, d.absent, d.column = c.Values, absent, table.ColumnOf(all...)
}

// spread gives each row the result of its entry.
func (d *dictionary) spread(n *node, c *table.StringColumn) vector {
	codes := c.Codes
	if len(c.Nulls) > 0 {
		codes = sized(&d.codes, len(codes))
		copy(codes, c.Codes)
		for i := range c.Nulls.All {
			codes[i] = int32(len(d.results))
			if c.Missing.Get(i) {
				codes[i]++
			}
		}
	}
	switch r := d.column.(type) {
	case *table.BoolColumn:
		if len(r.Nulls) == 0 {
			out, result := n.boolResult()
			for i, code := range codes {
				out[i] = r.Values[code]
			}
			return result
		}
	case *table.StringColumn:
		if r.Codes == nil && len(r.Nulls) == 0 {
			return vector{column: &table.StringColumn{Values: r.Values, Codes: codes}}
		}
	}
	d.taken = table.TakeInto(d.taken, d.column, codes)
	return vector{column: d.taken}
}

// join sets joined to a followed by b. A dictionary must never change, so a different one is a new slice.
func (d *dictionary) join(a, b []string) {
	if len(d.joined) != len(a)+len(b) || !slices.Equal(d.joined[:len(a)], a) || !slices.Equal(d.joined[len(a):], b) {
		d.joined = slices.Concat(a, b)
	}
}
