package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Flatten repeats each row once for each item of its lists, which it walks together.
type Flatten struct {
	In     Node
	At     diag.Pointer
	Fields []Field
	As     []string // one a field
}

func (n *Flatten) describe(d *description) {
	d.step("Flatten", n.At, n.In)
	d.fields("", n.Fields)
	d.as(n.As...)
}

func (n *Flatten) transform(c *call, _ *table.Table) (*table.Table, error) {
	return nil, c.unsupported()
}
