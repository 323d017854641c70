package plan

import (
	"cmp"
	"errors"
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/reduce"
	"github.com/prism/prism/internal/stat"
	"github.com/prism/prism/table"
)

// Quantile gives one row for each probability in each group.
type Quantile struct {
	In      Node
	At      diag.Pointer
	Field   Field
	GroupBy []Field
	Probs   []float64
	Step    float64   // between probabilities, when there are no Probs; 0.01 if zero
	As      [2]string // probability and value
}

func (n *Quantile) describe(d *description) {
	d.step("Quantile", n.At, n.In)
	d.operand(n.Field)
	d.fields("by:", n.GroupBy)
	d.numbers("probs", n.Probs...)
	d.number("step", n.Step)
	d.curves(n.GroupBy, n.As[:]...)
}

func (n *Quantile) transform(c *call, in *table.Table) (*table.Table, error) {
	xs, fieldErr := c.numbers(in, n.Field)
	out, groupErr := c.curvesOf(in, n.GroupBy)
	if err := errors.Join(fieldErr, groupErr); err != nil {
		return nil, err
	}
	step, count := cmp.Or(n.Step, 0.01), float64(len(n.Probs))
	if count == 0 {
		if !(step > 0) {
			return nil, c.errorf("the step between quantiles must be above zero, not %v", step).WithHint("0.01 gives a hundred of them")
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
			if err := c.ctx.Err(); err != nil {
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
	return extend(out.table(n.As), n.As[1:], &table.FloatColumn{Values: out.ys, Nulls: undefined, Missing: undefined}), nil
}
