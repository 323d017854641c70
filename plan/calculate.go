package plan

import "github.com/prism/prism/diag"

// Calculate adds or replaces the column As.
type Calculate struct {
	In     Node
	At     diag.Pointer
	Expr   *Program
	Fields []Field // as in [Filter]
	As     string
}

func (n *Calculate) describe(d *description) {
	d.step("Calculate", n.At, n.In)
	d.program(n.Expr)
	d.fields("binding:", n.Fields)
	d.as(n.As)
}
