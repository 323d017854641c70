package plan

import "github.com/prism/prism/diag"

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

func (n *Aggregate) describe(d *description) {
	d.step("Aggregate", n.At, n.In)
	d.measures(n.Measures)
	d.fields("by:", n.GroupBy)
	d.flag("cross", n.Cross)
	d.closed = true
}

func (d *description) measures(ms []Measure) {
	for i, m := range ms {
		d.item("", i)
		d.name(m.Op)
		if m.Op != "count" && m.Field.Name != "" {
			d.field(m.Field)
		}
		d.number("param", m.Param)
		d.as(m.As)
		switch m.Op {
		case "argmin", "argmax", "values":
			d.readsAll = true
		case "ci0", "ci1":
			d.seeded = true
		}
	}
}
