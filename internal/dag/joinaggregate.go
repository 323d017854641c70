package dag

import (
	"slices"

	"github.com/prism/prism/diag"
)

// JoinAggregate adds to each row the measures of its group. An [Aggregate] works those out
// first, so a large table is scanned twice and never held.
type JoinAggregate struct {
	In       Node
	At       diag.Pointer
	Measures []Measure
	GroupBy  []Field
}

// Describe implements [Node].
func (n *JoinAggregate) Describe(d *Description) {
	d.Step("JoinAggregate", n.At, n.In, n.Groups())
	d.Fields("by:", n.GroupBy)
	names := make([]string, len(n.Measures))
	for i, m := range n.Measures {
		names[i] = m.As
	}
	d.As(names...)
}

// Groups returns the node with a row for each group. A measure that is to replace a key has another name there.
func (n *JoinAggregate) Groups() *Aggregate {
	isKey := func(name string) bool {
		return slices.ContainsFunc(n.GroupBy, func(f Field) bool { return f.Column() == name })
	}
	isMeasure := func(name string) bool {
		return slices.ContainsFunc(n.Measures, func(m Measure) bool { return m.As == name })
	}
	measures := slices.Clone(n.Measures)
	for i := range measures {
		for as := &measures[i].As; isKey(*as) || *as != n.Measures[i].As && isMeasure(*as); {
			*as += "_"
		}
	}
	return &Aggregate{In: n.In, At: n.At, GroupBy: n.GroupBy, Measures: measures}
}
