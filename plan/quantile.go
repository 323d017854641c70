package plan

import (
	"github.com/prism/prism/diag"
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
	d.field(n.Field)
	d.fields("by:", n.GroupBy)
	d.numbers("probs", n.Probs...)
	d.number("step", n.Step)
	d.as(n.As[:]...)
	d.closed = true
}

func (n *Quantile) transform(c *call, _ *table.Table) (*table.Table, error) {
	return nil, c.unsupported()
}
