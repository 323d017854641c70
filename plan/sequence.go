package plan

import (
	"cmp"
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Sequence generates one column of the numbers from Start up to, and without, Stop.
type Sequence struct {
	At          diag.Pointer
	Start, Stop float64
	Step        float64 // 1 if zero
	As          string
}

func (n *Sequence) describe(d *description) {
	d.step("Sequence", n.At)
	d.numbers("range", n.Start, n.Stop)
	d.number("step", n.Step)
	d.as(n.As)
}

func (n *Sequence) transform(c *call, _ *table.Table) (*table.Table, error) {
	step := cmp.Or(n.Step, 1)
	count := math.Ceil((n.Stop - n.Start) / step)
	if !(count > 0) {
		count = 0
	}
	if err := c.reserve(count, 1); err != nil {
		return nil, err
	}
	values := make([]float64, int(count))
	for i := range values {
		values[i] = n.Start + float64(float64(i)*step)
	}
	var f frame
	f.set(cmp.Or(n.As, "data"), &table.FloatColumn{Values: values})
	return f.table(len(values)), nil
}
