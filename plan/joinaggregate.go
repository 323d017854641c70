package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// JoinAggregate adds to each row the measures of its group.
type JoinAggregate struct {
	In       Node
	At       diag.Pointer
	Measures []Measure
	GroupBy  []Field
}

func (n *JoinAggregate) describe(d *description) {
	d.step("JoinAggregate", n.At, n.In)
	d.measures(n.Measures)
	d.fields("by:", n.GroupBy)
}

func (n *JoinAggregate) transform(c *call, _ *table.Table) (*table.Table, error) {
	return nil, c.unsupported()
}
