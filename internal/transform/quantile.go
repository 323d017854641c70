package transform

import (
	"cmp"
	"errors"
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/reduce"
	"github.com/prism/prism/internal/stat"
	"github.com/prism/prism/table"
)

// quantileTransform is a [Quantile] as a spec writes it.
type quantileTransform struct {
	Field   *lang.Field   `spec:"quantile,required"`
	GroupBy []*lang.Field `spec:"groupby"`
	Probs   *lang.Prop[[]float64]
	Step    *lang.Prop[float64]
	As      []string `len:"1 2"`
}

func (*quantileTransform) Keyword() string { return "quantile" }

func (t *quantileTransform) Node(s Settler) dag.Transformer {
	return &Quantile{
		At: s.At(), Field: s.Field(t.Field), GroupBy: s.GroupBy(t.GroupBy),
		Probs: s.Numbers(t.Probs), Step: s.Number(t.Step), As: Names(t.As, "prob", "value"),
	}
}

// Quantile gives one row for each probability in each group.
type Quantile struct {
	In      dag.Node
	At      diag.Pointer
	Field   dag.Field
	GroupBy []dag.Field
	Probs   []float64
	Step    float64   // between probabilities, when there are no Probs; 0.01 if zero
	As      [2]string // probability and value
}

// Describe implements [dag.Node].
func (n *Quantile) Describe(d *dag.Description) {
	d.Step("Quantile", n.At, n.In)
	d.Operand(n.Field)
	d.Fields("by:", n.GroupBy)
	d.Numbers("probs", n.Probs...)
	d.Number("step", n.Step)
	describeCurves(d, n.GroupBy, n.As[:]...)
}

// Keys implements [dag.Ungrouped].
func (n *Quantile) Keys() *[]dag.Field { return &n.GroupBy }

// Transform implements [dag.Transformer].
func (n *Quantile) Transform(c dag.Call, in *table.Table) (*table.Table, error) {
	xs, fieldErr := c.Numbers(in, n.Field)
	out, groupErr := curvesOf(c, in, n.GroupBy)
	if err := errors.Join(fieldErr, groupErr); err != nil {
		return nil, err
	}
	step, count := cmp.Or(n.Step, 0.01), float64(len(n.Probs))
	if count == 0 {
		if !(step > 0) {
			return nil, c.Errorf("the step between quantiles must be above zero, not %v", step).WithHint("0.01 gives a hundred of them")
		}
		const almostOne = 1 - 1e-14 // so that rounding does not add a quantile at 1
		count = max(0, math.Ceil((almostOne-float64(step/2))/step))
	}
	if err := out.reserve(c, count); err != nil {
		return nil, err
	}
	var sample []float64
	var ranks reduce.Selector
	var undefined table.NullBitmap
	for _, rows := range out.members {
		sample = presentNumbers(sample[:0], xs, rows)
		ranks.Load(sample)
		for i := range int(count) {
			if err := c.Context().Err(); err != nil {
				return nil, err
			}
			p := float64(step/2) + float64(float64(i)*step)
			if len(n.Probs) > 0 {
				p = n.Probs[i]
			}
			if len(sample) == 0 {
				undefined.Set(len(out.ys))
			}
			out.add(rows, stat.Point{X: p, Y: ranks.Quantile(p)})
		}
	}
	return draft.Extend(out.table(n.As), n.As[1:], &table.FloatColumn{Values: out.ys, Nulls: undefined, Missing: undefined}), nil
}
