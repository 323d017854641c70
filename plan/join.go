package plan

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

func (n *Join) describe(d *description) {
	d.step("Join", n.At, n.In, n.From)
	d.name(string(n.Kind))
	for i, k := range n.On {
		d.item("on:", i)
		d.field(k.Left)
		d.word("=")
		d.spell(k.Right)
		d.side = append(d.side, k.Right)
	}
	for i, c := range n.Columns {
		d.item("adding:", i)
		d.spell(c.Field)
		d.side = append(d.side, c.Field)
		d.as(c.As)
	}
	if n.RowAs != "" {
		d.word("row")
		d.as(n.RowAs)
	}
	if n.Default.Kind() != table.KindNull {
		d.value("default", n.Default)
	}
	d.sideAll = n.RowAs != "" || len(n.Columns) == 0 && n.Kind != JoinSemi && n.Kind != JoinAnti
}
