package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Window adds a column for each operation, computed over a frame of the sorted group. Rows keep their order.
type Window struct {
	In          Node
	At          diag.Pointer
	Measures    []Measure
	GroupBy     []Field
	Sort        []SortKey
	Frame       *Frame // from the group's first row to the current one if nil
	IgnorePeers bool
}

func (n *Window) describe(d *description) {
	d.step("Window", n.At, n.In)
	d.measures(n.Measures)
	d.fields("by:", n.GroupBy)
	d.order(n.Sort)
	d.frame(n.Frame)
	d.flag("ignorePeers", n.IgnorePeers)
}

func (n *Window) transform(c *call, _ *table.Table) (*table.Table, error) {
	return nil, c.unsupported()
}
