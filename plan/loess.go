package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Loess gives a locally weighted trend of Y on X for each group.
type Loess struct {
	In        Node
	At        diag.Pointer
	X, Y      Field
	GroupBy   []Field
	Bandwidth float64 // 0.3 if zero
	As        [2]string
}

func (n *Loess) describe(d *description) {
	d.step("Loess", n.At, n.In)
	d.field(n.Y)
	d.word("on:")
	d.field(n.X)
	d.fields("by:", n.GroupBy)
	d.number("bandwidth", n.Bandwidth)
	d.as(n.As[:]...)
	d.closed = true
}

func (n *Loess) transform(c *call, _ *table.Table) (*table.Table, error) {
	return nil, c.unsupported()
}
