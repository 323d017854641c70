package plan

import (
	"errors"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/table"
)

type encodeOp struct{ *dag.Encode }

func (n encodeOp) transform(c *call, in *table.Table) (*table.Table, error) {
	var f draft.Table
	var errs []error
	for _, out := range n.Columns {
		col, err := c.Column(in, out.Field)
		if err != nil {
			errs = append(errs, err)
		}
		f.Set(out.As, col)
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	carry := n.Carry
	if n.CarryAll {
		carry = in.Schema().Names()
	}
	for _, name := range carry {
		if col := in.Column(name); col != nil && f.Index(name) < 0 {
			f.Set(name, col)
		}
	}
	return f.Finish(in.Len()), nil
}
