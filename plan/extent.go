package plan

import "github.com/prism/prism/diag"

// Extent is the least and greatest number in a field, which [Executor.Extent]
// gives. Times count as milliseconds. As a table it is one row of "min" and "max".
type Extent struct {
	In    Node
	At    diag.Pointer
	Field Field
}

func (n *Extent) describe(d *description) {
	d.step("Extent", n.At, n.In)
	d.field(n.Field)
	d.closed = true
}
