package plan

import (
	"cmp"
	"errors"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/reduce"
	"github.com/prism/prism/table"
)

// JoinAggregate adds to each row the measures of its group.
type JoinAggregate struct {
	In       Node
	At       diag.Pointer
	Measures []Measure
	GroupBy  []Field
}

func (n *JoinAggregate) describe(d *description) {
	d.step("JoinAggregate", n.At, n.In)
	d.measures(n.Measures)
	d.fields("by:", n.GroupBy)
}

func (n *JoinAggregate) transform(c *call, in *table.Table) (*table.Table, error) {
	r, err := c.reductionOf(n.Measures)
	if err != nil {
		return nil, err
	}
	keys, keyErr := c.columns(in, n.GroupBy)
	inputs, inputErr := c.columns(in, r.inputs)
	if err := cmp.Or(errors.Join(keyErr, inputErr), c.reserve(float64(in.Len()), len(n.Measures))); err != nil {
		return nil, err
	}
	groups := reduce.New(r.config)
	ids := groups.Add(keys, inputs, in)
	measures, err := groups.Finish(c.ctx)
	if err != nil {
		return nil, err
	}
	f := frameOf(in)
	for i, m := range n.Measures {
		f.set(m.As, table.Take(measures[i], ids))
	}
	return f.table(in.Len()), nil
}
