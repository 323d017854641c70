package dag

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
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
	// KeepsFinite promises that Pred keeps every row in which all the Fields are finite numbers.
	KeepsFinite bool
	// Why completes "no row is left: ..." if this step removes the last one. It may be empty.
	Why string
}

// Describe implements [Node].
func (n *Filter) Describe(d *Description) {
	d.Step("Filter", n.At, n.In)
	d.program(n.Pred)
	d.Fields("binding:", n.Fields)
	d.Selective = true
}
