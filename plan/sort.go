package plan

import (
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/table"
)

type sortOp struct{ *dag.Sort }

func (n sortOp) transform(c *call, in *table.Table) (*table.Table, error) {
	keys, err := c.sortKeys(in, n.By)
	if err != nil {
		return nil, err
	}
	rows := order.Rows(keys, in.Len())
	if in = c.need.narrow(in); slices.IsSorted(rows) {
		return in, nil
	}
	if err := c.Reserve(float64(in.Len()), len(in.Schema())); err != nil {
		return nil, err
	}
	return in.Take(rows), c.ctx.Err()
}
