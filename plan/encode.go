package plan

import (
	"errors"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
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

func (n *Encode) describe(d *description) {
	d.step("Encode", n.At, n.In)
	for i, c := range n.Columns {
		d.item("", i)
		d.field(c.Field)
		d.output(c)
	}
	for i, name := range n.Carry {
		d.item("carrying:", i)
		d.field(Literal(name, n.At))
	}
	d.flag("carrying all", n.CarryAll)
	d.closed = !n.CarryAll
}

func (n *Encode) transform(c *call, in *table.Table) (*table.Table, error) {
	var f frame
	var errs []error
	for _, out := range n.Columns {
		col, err := c.column(in, out.Field)
		if err != nil {
			errs = append(errs, err)
		}
		f.set(out.As, col)
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	carry := n.Carry
	if n.CarryAll {
		carry = in.Schema().Names()
	}
	for _, name := range carry {
		if col := in.Column(name); col != nil && f.index.Of(f.names, name) < 0 {
			f.set(name, col)
		}
	}
	return f.table(in.Len()), nil
}
