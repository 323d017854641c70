package transform

import (
	"cmp"
	"errors"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/stat"
	"github.com/prism/prism/table"
)

// loessTransform is a [Loess] as a spec writes it.
type loessTransform struct {
	Field     *lang.Field   `spec:"loess,required"`
	On        *lang.Field   `spec:",required"`
	GroupBy   []*lang.Field `spec:"groupby"`
	Bandwidth *lang.Prop[float64]
	As        []string `len:"1 2"`
}

func (*loessTransform) Keyword() string { return "loess" }

func (t *loessTransform) Node(s Settler) dag.Transformer {
	x, y := s.Field(t.On), s.Field(t.Field)
	return &Loess{At: s.At(), X: x, Y: y, GroupBy: s.GroupBy(t.GroupBy), Bandwidth: s.Number(t.Bandwidth), As: Names(t.As, x.Column(), y.Column())}
}

// Loess gives a locally weighted trend of Y on X for each group.
type Loess struct {
	In        dag.Node
	At        diag.Pointer
	X, Y      dag.Field
	GroupBy   []dag.Field
	Bandwidth float64 // 0.3 if zero
	As        [2]string
}

// Describe implements [dag.Node].
func (n *Loess) Describe(d *dag.Description) {
	d.Step("Loess", n.At, n.In)
	d.Operand(n.Y)
	d.Word("on:")
	d.Operand(n.X)
	d.Fields("by:", n.GroupBy)
	d.Number("bandwidth", n.Bandwidth)
	describeCurves(d, n.GroupBy, n.As[:]...)
}

// Keys implements [dag.Ungrouped].
func (n *Loess) Keys() *[]dag.Field { return &n.GroupBy }

// Transform implements [dag.Transformer].
func (n *Loess) Transform(c dag.Call, in *table.Table) (*table.Table, error) {
	data, dataErr := scatterOf(c, in, n.X, n.Y)
	out, groupErr := curvesOf(c, in, n.GroupBy)
	const scratch = 8 // columns' worth
	if err := cmp.Or(errors.Join(dataErr, groupErr), c.Reserve(float64(in.Len()), len(n.GroupBy)+scratch)); err != nil {
		return nil, err
	}
	if !(n.Bandwidth >= 0 && n.Bandwidth <= 1) {
		return nil, c.Errorf("the bandwidth of a loess must be from 0 to 1, not %v", n.Bandwidth).
			WithHint("it is the share of the points that each local fit reads; the default is 0.3")
	}
	var points []stat.Point
	for _, rows := range out.members {
		if points = data.points(points[:0], rows); len(points) == 1 {
			c.Warn(notFitted("a group with one point has no trend").WithHint("a loess needs two rows with numbers in %q and %q", n.X.Column(), n.Y.Column()))
		}
		curve, err := stat.Loess(c.Context(), points, cmp.Or(n.Bandwidth, 0.3))
		if err != nil {
			return nil, err
		}
		out.add(rows, curve...)
	}
	return out.table(n.As), nil
}
