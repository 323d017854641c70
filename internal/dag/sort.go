package dag

import "github.com/prism/prism/diag"

// Sort orders rows. It is stable.
type Sort struct {
	In Node
	At diag.Pointer
	By []SortKey
}

// Describe implements [Node].
func (n *Sort) Describe(d *Description) {
	d.Step("Sort", n.At, n.In)
	d.order(n.By)
}
