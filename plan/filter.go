package plan

import "github.com/prism/prism/diag"

// Filter keeps the rows for which Pred is truthy.
type Filter struct {
	In   Node
	At   diag.Pointer
	Pred *Program
	// Fields are bound before Pred runs, as other nodes bind theirs, and Pred
	// sees each as [Field.Column]. They are the fields of field predicates.
	// Any other column that Pred reads and the data lacks is a warning.
	Fields []Field
	// Why completes "no row is left: ..." if this step removes the last one. It may be empty.
	Why string
}

func (n *Filter) describe(d *description) {
	d.step("Filter", n.At, n.In)
	d.program(n.Pred)
	d.fields("binding:", n.Fields)
}
