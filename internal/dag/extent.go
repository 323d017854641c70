package dag

import "github.com/prism/prism/diag"

// Extent is the least and greatest number in a field: one row of "min" and "max". Times count as milliseconds.
// Both are NaN if there is no number, or if either is infinite.
type Extent struct {
	In    Node
	At    diag.Pointer
	Field Field
}

// Describe implements [Node].
func (n *Extent) Describe(d *Description) {
	d.Step("Extent", n.At, n.In)
	d.Operand(n.Field)
	d.Closed = true
}
