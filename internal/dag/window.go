package dag

import "github.com/prism/prism/diag"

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

// Describe implements [Node].
func (n *Window) Describe(d *Description) {
	d.Step("Window", n.At, n.In)
	d.measures(n.Measures)
	d.Fields("by:", n.GroupBy)
	d.order(n.Sort)
	d.frame(n.Frame)
	d.Flag("ignorePeers", n.IgnorePeers)
}
