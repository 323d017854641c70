package plan

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/table"
)

// JoinAggregate adds to each row the measures of its group. An [Aggregate] works those out
// first, so a large table is scanned twice and never held.
type JoinAggregate struct {
	In       Node
	At       diag.Pointer
	Measures []Measure
	GroupBy  []Field
}

func (n *JoinAggregate) describe(d *description) {
	d.step("JoinAggregate", n.At, n.In, n.groups())
	d.fields("by:", n.GroupBy)
	names := make([]string, len(n.Measures))
	for i, m := range n.Measures {
		names[i] = m.As
	}
	d.as(names...)
}

// groups returns the node with a row for each group. A measure that is to replace a key has another name there.
func (n *JoinAggregate) groups() *Aggregate {
	isKey := func(name string) bool {
		return slices.ContainsFunc(n.GroupBy, func(f Field) bool { return f.Column() == name })
	}
	isMeasure := func(name string) bool {
		return slices.ContainsFunc(n.Measures, func(m Measure) bool { return m.As == name })
	}
	measures := slices.Clone(n.Measures)
	for i := range measures {
		for as := &measures[i].As; isKey(*as) || *as != n.Measures[i].As && isMeasure(*as); {
			*as += "_"
		}
	}
	return &Aggregate{In: n.In, At: n.At, GroupBy: n.GroupBy, Measures: measures}
}

func (n *JoinAggregate) start(c *call) (func() kernel, error) {
	groups, err := c.side()
	if err != nil {
		return nil, err
	}
	if c.whole != nil {
		if err := c.reserve(float64(c.whole.Len()), len(n.Measures)); err != nil {
			return nil, err
		}
	}
	known, measures := make([]table.Column, len(n.GroupBy)), n.groups().Measures
	for i, f := range n.GroupBy {
		known[i] = groups.Column(f.Column())
	}
	return func() kernel {
		var index group.Index
		var g gatherer
		index.Add(known, groups.Len())
		return func(in *table.Table) (*table.Table, error) {
			keys, err := c.columns(in, n.GroupBy)
			if err != nil {
				return nil, err
			}
			rows := index.Add(keys, in.Len()).IDs
			if index.Len() != groups.Len() {
				return nil, c.errorf("the fields to group by change their type from row to row").WithHint("convert them first, as with toString() in a calculate")
			}
			f := frameOf(in)
			for i, m := range n.Measures {
				f.set(m.As, g.take(i, groups.Column(measures[i].As), rows))
			}
			return f.table(in.Len()), nil
		}
	}, nil
}
