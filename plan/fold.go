package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Fold repeats each row once for each field, with the field's name and value.
type Fold struct {
	In     Node
	At     diag.Pointer
	Fields []Field
	As     [2]string // key and value
}

func (n *Fold) describe(d *description) {
	d.step("Fold", n.At, n.In)
	d.fields("", n.Fields)
	d.as(n.As[:]...)
}

func (n *Fold) transform(c *call, _ *table.Table) (*table.Table, error) {
	return nil, c.unsupported()
}
