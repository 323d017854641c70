package plan

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/table"
)

// Sort orders rows. It is stable.
type Sort struct {
	In Node
	At diag.Pointer
	By []SortKey
}

func (n *Sort) describe(d *description) {
	d.step("Sort", n.At, n.In)
	d.order(n.By)
}

func (n *Sort) transform(c *call, in *table.Table) (*table.Table, error) {
	keys, err := c.sortKeys(in, n.By)
	if err != nil {
		return nil, err
	}
	rows := order.Rows(keys, in.Len())
	if in = c.need.narrow(in); slices.IsSorted(rows) {
		return in, nil
	}
	if err := c.reserve(float64(in.Len()), len(in.Schema())); err != nil {
		return nil, err
	}
	return in.Take(rows), c.ctx.Err()
}
