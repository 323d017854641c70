package dag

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
	Panels  []Field // some of GroupBy; a pile is only centred on those that share these with it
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

// Describe implements [Node].
func (n *Stack) Describe(d *Description) {
	d.Step("Stack", n.At, n.In)
	d.Operand(n.Field)
	d.Name(string(cmp.Or(n.Offset, OffsetZero)))
	d.Fields("by:", n.GroupBy)
	if n.Offset == OffsetCenter {
		d.Fields("panels:", n.Panels)
	}
	d.order(n.Sort)
	d.As(n.As[:]...)
}

// Confine implements [Comparing].
func (n *Stack) Confine(keys []Field) { n.Panels = append(n.Panels, keys...) }
