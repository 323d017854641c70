package plan

import (
	"cmp"
	"math"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/table"
)

type sequenceOp struct{ *dag.Sequence }

func (n sequenceOp) transform(c *call, _ *table.Table) (*table.Table, error) {
	step := cmp.Or(n.Step, 1)
	count := math.Ceil((n.Stop - n.Start) / step)
	if !(count > 0) {
		count = 0
	}
	if err := c.Reserve(count, 1); err != nil {
		return nil, err
	}
	values := make([]float64, int(count))
	for i := range values {
		values[i] = n.Start + float64(float64(i)*step)
	}
	var f draft.Table
	f.Set(cmp.Or(n.As, "data"), &table.FloatColumn{Values: values})
	return f.Finish(len(values)), nil
}
