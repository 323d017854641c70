package plan

import (
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/table"
)

type joinAggregateOp struct{ *dag.JoinAggregate }

func (n joinAggregateOp) start(c *call) (func() kernel, error) {
	groups, err := c.side()
	if err != nil {
		return nil, err
	}
	if c.whole != nil {
		if err := c.Reserve(float64(c.whole.Len()), len(n.Measures)); err != nil {
			return nil, err
		}
	}
	known, measures := make([]table.Column, len(n.GroupBy)), n.Groups().Measures
	for i, f := range n.GroupBy {
		known[i] = groups.Column(f.Column())
	}
	return func() kernel {
		var index group.Index
		var g gatherer
		index.Add(known, groups.Len())
		return func(in *table.Table) (*table.Table, error) {
			keys, err := c.Columns(in, n.GroupBy)
			if err != nil {
				return nil, err
			}
			rows := index.Add(keys, in.Len()).IDs
			if index.Len() != groups.Len() {
				return nil, c.Errorf("the fields to group by change their type from row to row").WithHint("convert them first, as with toString() in a calculate")
			}
			f := draft.Of(in)
			for i, m := range n.Measures {
				f.Set(m.As, g.take(i, groups.Column(measures[i].As), rows))
			}
			return f.Finish(in.Len()), nil
		}
	}, nil
}
