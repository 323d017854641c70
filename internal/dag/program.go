package dag

import "github.com/prism/prism/internal/expr"

// Program is an expression of a node, with what it reads.
type Program struct {
	*expr.Expr
	Uses expr.Reads
}

func (d *Description) program(e *expr.Expr) {
	d.Programs = append(d.Programs, Program{e, e.Reads()})
	d.Word("{")
	d.Text = append(append(d.Text, e.Key()...), '}')
}

// ReadsScope reports whether p reads a scale, a projection or a data set, none of which has a key.
func (p Program) ReadsScope() bool {
	return p.Uses.Computed || len(p.Uses.Scales)+len(p.Uses.Projections)+len(p.Uses.Data) > 0
}
