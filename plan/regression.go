package plan

import (
	"cmp"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Regression fits Y to X in each group, and gives points of the curve or its coefficients.
type Regression struct {
	In      Node
	At      diag.Pointer
	X, Y    Field
	GroupBy []Field
	Method  string      // "linear" if empty
	Order   *int        // of "poly"; 3 if nil
	Extent  *[2]float64 // that of X if nil
	Params  bool        // give coef and rSquared in place of points
	As      [2]string
}

func (n *Regression) describe(d *description) {
	d.step("Regression", n.At, n.In)
	d.name(cmp.Or(n.Method, "linear"))
	d.field(n.Y)
	d.word("on:")
	d.field(n.X)
	d.fields("by:", n.GroupBy)
	if n.Order != nil {
		d.numbers("order", float64(*n.Order))
	}
	d.pair("extent", n.Extent)
	d.flag("params", n.Params)
	d.as(n.As[:]...)
	d.closed = true
}

func (n *Regression) transform(c *call, _ *table.Table) (*table.Table, error) {
	return nil, c.unsupported()
}
