package dag

import "github.com/prism/prism/diag"

// Fold repeats each row once for each field, with the field's name and value.
type Fold struct {
	In     Node
	At     diag.Pointer
	Fields []Field
	As     [2]string // key and value
}

// Describe implements [Node].
func (n *Fold) Describe(d *Description) {
	d.Step("Fold", n.At, n.In)
	d.Fields("", n.Fields)
	d.As(n.As[:]...)
	d.Selective = true
}
