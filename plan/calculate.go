package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/table"
)

// Calculate adds or replaces the column As.
type Calculate struct {
	In     Node
	At     diag.Pointer
	Expr   *expr.Expr
	Fields []Field // as in [Filter]
	As     string
}

func (n *Calculate) describe(d *description) {
	d.step("Calculate", n.At, n.In)
	d.program(n.Expr)
	d.fields("binding:", n.Fields)
	d.as(n.As)
}

func (n *Calculate) start(c *call) (func() kernel, error) {
	env, operands := c.env(), &operands{c: c, e: n.Expr, fields: n.Fields}
	return func() kernel {
		formula := n.Expr.Evaluator(env)
		return func(in *table.Table) (*table.Table, error) {
			seen, err := operands.bind(in)
			if err != nil {
				return nil, err
			}
			col, err := formula.Column(seen, 0) // a random formula is given all its rows at once
			if err != nil {
				return nil, c.placed(err)
			}
			return extend(in, []string{n.As}, col), nil
		}
	}, nil
}
