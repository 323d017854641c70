package plan

import (
	"cmp"
	"errors"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/stat"
	"github.com/prism/prism/table"
)

// Loess gives a locally weighted trend of Y on X for each group.
type Loess struct {
	In        Node
	At        diag.Pointer
	X, Y      Field
	GroupBy   []Field
	Bandwidth float64 // 0.3 if zero
	As        [2]string
}

func (n *Loess) describe(d *description) {
	d.step("Loess", n.At, n.In)
	d.operand(n.Y)
	d.word("on:")
	d.operand(n.X)
	d.fields("by:", n.GroupBy)
	d.number("bandwidth", n.Bandwidth)
	d.curves(n.GroupBy, n.As[:]...)
}

func (n *Loess) transform(c *call, in *table.Table) (*table.Table, error) {
	data, dataErr := c.scatterOf(in, n.X, n.Y)
	out, groupErr := c.curvesOf(in, n.GroupBy)
	const scratch = 8 // columns' worth
	if err := cmp.Or(errors.Join(dataErr, groupErr), c.reserve(float64(in.Len()), len(n.GroupBy)+scratch)); err != nil {
		return nil, err
	}
	if !(n.Bandwidth >= 0 && n.Bandwidth <= 1) {
		return nil, c.errorf("the bandwidth of a loess must be from 0 to 1, not %v", n.Bandwidth).
			WithHint("it is the share of the points that each local fit reads; the default is 0.3")
	}
	var points []stat.Point
	for _, rows := range out.members {
		if points = data.points(points[:0], rows); len(points) == 1 {
			c.warn(c.notFitted("a group with one point has no trend").WithHint("a loess needs two rows with numbers in %q and %q", n.X.Column(), n.Y.Column()))
		}
		curve, err := stat.Loess(c.ctx, points, cmp.Or(n.Bandwidth, 0.3))
		if err != nil {
			return nil, err
		}
		out.add(rows, curve...)
	}
	return out.table(n.As), nil
}
