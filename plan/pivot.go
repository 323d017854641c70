package plan

import (
	"cmp"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Pivot gives one row a group, with a column for each value of Field that aggregates Value.
type Pivot struct {
	In      Node
	At      diag.Pointer
	Field   Field
	Value   Field
	GroupBy []Field
	Op      string // "sum" if empty
	Limit   int    // the most columns to make; all of them if zero
}

func (n *Pivot) describe(d *description) {
	d.step("Pivot", n.At, n.In)
	d.field(n.Field)
	d.name(cmp.Or(n.Op, "sum"))
	d.field(n.Value)
	d.fields("by:", n.GroupBy)
	d.number("limit", float64(n.Limit))
	d.closed, d.openEnded = true, true
}

func (n *Pivot) transform(c *call, _ *table.Table) (*table.Table, error) {
	return nil, c.unsupported()
}
