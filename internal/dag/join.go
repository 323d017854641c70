package dag

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Join matches the rows of In with those of From by hashing the keys. It keeps
// the order of In and then that of From. Keys of different kinds compare as text.
type Join struct {
	In, From Node
	At       diag.Pointer
	Kind     JoinKind
	On       []JoinKey
	// Columns are the fields of From to add. Without them a join adds every
	// column but the keys, and a lookup adds RowAs.
	Columns []Output
	Renames []Output    // other names for some of the columns that a join adds without Columns
	RowAs   string      // lookup: the column that takes the whole matching row, as an object
	Default table.Value // lookup: stands for each value of a row that matches nothing
}

// JoinKey pairs a field of In with one of From.
type JoinKey struct{ Left, Right Field }

// JoinKind says which rows a join keeps.
type JoinKind string

// The kinds. In a join, null keys match nothing and a column on both sides is an error.
const (
	JoinInner JoinKind = "inner"
	JoinLeft  JoinKind = "left"
	JoinFull  JoinKind = "full"
	JoinSemi  JoinKind = "semi"
	JoinAnti  JoinKind = "anti"
	// JoinLookup keeps every row once, with its last match. Null matches null, and columns are overwritten.
	JoinLookup JoinKind = "lookup"
)

// Describe implements [Node].
func (n *Join) Describe(d *Description) {
	d.Step("Join", n.At, n.In, n.From)
	d.Name(string(n.Kind))
	for i, k := range n.On {
		d.item("on:", i)
		d.Field(k.Left)
		d.Word("=")
		d.spell(k.Right)
		d.Side = append(d.Side, k.Right)
	}
	for i, c := range n.Columns {
		d.item("adding:", i)
		d.spell(c.Field)
		d.Side = append(d.Side, c.Field)
		d.output(c)
	}
	for i, c := range n.Renames {
		d.item("renaming:", i)
		d.spell(c.Field)
		d.Side = append(d.Side, c.Field)
		d.output(c)
	}
	if n.RowAs != "" {
		d.Word("row")
		d.As(n.RowAs)
	}
	if n.Default.Kind() != table.KindNull {
		d.value("default", n.Default)
	}
	d.Selective = n.Kind != JoinLookup
	d.SideAll = n.RowAs != "" || len(n.Columns) == 0 && n.Kind != JoinSemi && n.Kind != JoinAnti
}
