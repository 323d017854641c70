package dag

import (
	"slices"

	"github.com/prism/prism/diag"
)

// Encode gives the rows behind a mark: one column a channel, still in data space.
// If every Encode that ran is empty, a warning names the step that removed the last row.
type Encode struct {
	In      Node
	At      diag.Pointer
	Columns []Output
	// Carry names columns that pass through for expressions to read, after
	// Columns. One that is absent, or that Columns also writes, is skipped.
	Carry    []string
	CarryAll bool // every column passes through
}

// Describe implements [Node].
func (n *Encode) Describe(d *Description) {
	d.Step("Encode", n.At, n.In)
	d.Reads, d.Writes = slices.Grow(d.Reads, len(n.Columns)), slices.Grow(d.Writes, len(n.Columns))
	for i, c := range n.Columns {
		d.item("", i)
		d.Field(c.Field)
		d.output(c)
	}
	for i, name := range n.Carry {
		d.item("carrying:", i)
		d.Field(Literal(name, n.At))
	}
	d.Flag("carrying all", n.CarryAll)
	d.Closed = !n.CarryAll
}
