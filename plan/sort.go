package plan

import "github.com/prism/prism/diag"

// Sort orders rows. It is stable.
type Sort struct {
	In Node
	At diag.Pointer
	By []SortKey
}

func (n *Sort) describe(d *description) {
	d.step("Sort", n.At, n.In)
	d.order(n.By)
}
