package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/table"
)

// Filter keeps the rows for which Pred is truthy.
type Filter struct {
	In   Node
	At   diag.Pointer
	Pred *expr.Expr
	// Fields are bound before Pred runs, as other nodes bind theirs, and Pred
	// sees each as [Field.Column]. They are the fields of field predicates.
	// Any other column that Pred reads and the data lacks is a warning.
	Fields []Field
	// Why completes "no row is left: ..." if this step removes the last one. It may be empty.
	Why string
}

func (n *Filter) describe(d *description) {
	d.step("Filter", n.At, n.In)
	d.program(n.Pred)
	d.fields("binding:", n.Fields)
	d.selective = true
}

func (n *Filter) start(c *call) (func() kernel, error) {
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
			return f.table(len(rows)), nil
		}
	}, nil
}
