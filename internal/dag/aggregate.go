package dag

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/reduce"
)

// Aggregate gives one row a group, in the order first seen: its keys, each
// named [Field.Column], then its measures. No rows give no groups, even without GroupBy.
type Aggregate struct {
	In       Node
	At       diag.Pointer
	GroupBy  []Field
	Measures []Measure
	// Cross adds an empty group for each combination of keys that has no rows.
	Cross bool
}

// Measure is one operation on one field.
type Measure struct {
	// Op is the operation as Vega-Lite spells it: "count", "mean", "argmax".
	// Argmin and argmax give the whole row as an object. A Window also takes "rank", "lag" and the like.
	Op    string
	Field Field   // ignored by "count", and by the ranks of a Window
	Param float64 // the rate of "exponential"; the offset, tiles or place of a window operation
	As    string
}

// Describe implements [Node].
func (n *Aggregate) Describe(d *Description) {
	d.Step("Aggregate", n.At, n.In)
	d.measures(n.Measures)
	d.Fields("by:", n.GroupBy)
	d.Flag("cross", n.Cross)
	for _, f := range n.GroupBy {
		d.Rewrites = append(d.Rewrites, f.Column())
	}
	d.Closed = true
}

func (d *Description) measures(ms []Measure) {
	for i, m := range ms {
		d.item("", i)
		d.Name(m.Op)
		switch {
		case m.Op == "count" || m.Field.Name == "":
		case reduce.Numeric(m.Op):
			d.Operand(m.Field)
		default:
			d.Field(m.Field)
		}
		d.Number("param", m.Param)
		d.As(m.As)
		d.operation(m.Op)
	}
}

// operation notes what an aggregate operation depends on besides its field.
func (d *Description) operation(op string) {
	switch op {
	case "argmin", "argmax", "values":
		d.ReadsAll = true
	case "ci0", "ci1":
		d.Seeded = true
	}
}
