package dag

import (
	"cmp"

	"github.com/prism/prism/diag"
)

// Pivot gives one row a group, with a column for each value of Field that aggregates Value.
// The columns are in the order of those values. That of the empty string is named after Op.
type Pivot struct {
	In      Node
	At      diag.Pointer
	Field   Field
	Value   Field
	GroupBy []Field
	Op      string // "sum" if empty
	Limit   int    // the most columns to make; all of them if zero
}

// Describe implements [Node].
func (n *Pivot) Describe(d *Description) {
	d.Step("Pivot", n.At, n.In)
	d.Field(n.Field)
	d.Name(n.Operation())
	d.Field(n.Value)
	d.Fields("by:", n.GroupBy)
	d.Number("limit", float64(n.Limit))
	d.Closed, d.OpenEnded = true, true
	d.operation(n.Op)
}

// Operation returns Op or its default.
func (n *Pivot) Operation() string { return cmp.Or(n.Op, "sum") }

// Keys implements [Ungrouped].
func (n *Pivot) Keys() *[]Field { return &n.GroupBy }
