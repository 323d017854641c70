package plan

import (
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/table"
)

type filterOp struct{ *dag.Filter }

func (n filterOp) start(c *call) (func() kernel, error) {
	env, operands := c.env(), &operands{c: c, e: n.Pred, fields: n.Fields}
	return func() kernel {
		pred := n.Pred.Evaluator(env)
		var g gatherer
		return func(in *table.Table) (*table.Table, error) {
			seen, err := operands.bind(in)
			if err != nil {
				return nil, err
			}
			rows, err := pred.Select(seen, 0) // a random predicate is given all its rows at once
			switch {
			case err != nil:
				return nil, c.placed(err)
			case len(rows) == in.Len():
				return c.need.narrow(in), nil
			}
			f := g.rows(in, c.need, rows)
			return f.Finish(len(rows)), nil
		}
	}, nil
}
