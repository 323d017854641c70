package dag

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
)

// Calculate adds or replaces the column As.
type Calculate struct {
	In     Node
	At     diag.Pointer
	Expr   *expr.Expr
	Fields []Field // as in [Filter]
	As     string
}

// Describe implements [Node].
func (n *Calculate) Describe(d *Description) {
	d.Step("Calculate", n.At, n.In)
	d.program(n.Expr)
	d.Fields("binding:", n.Fields)
	d.As(n.As)
}
