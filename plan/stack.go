package plan

import (
	"cmp"

	"github.com/prism/prism/diag"
)

// Stack adds where each row starts and ends in its group's pile. Rows keep their order.
type Stack struct {
	In      Node
	At      diag.Pointer
	Field   Field
	GroupBy []Field
	Sort    []SortKey
	Offset  Offset
	As      [2]string
}

// Offset says where a pile starts.
type Offset string

// The offsets, as a spec spells them. The empty one is OffsetZero.
const (
	OffsetZero      Offset = "zero"
	OffsetCenter    Offset = "center"
	OffsetNormalize Offset = "normalize"
)

func (n *Stack) describe(d *description) {
	d.step("Stack", n.At, n.In)
	d.field(n.Field)
	d.name(string(cmp.Or(n.Offset, OffsetZero)))
	d.fields("by:", n.GroupBy)
	d.order(n.Sort)
	d.as(n.As[:]...)
}
