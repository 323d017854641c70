// Package transform holds the transforms that take a whole table and give one, and that no other part of Prism need know.
//
// Each has a file, with its properties, their defaults, its node and what that computes, and a line in the list here.
// Parsing, the JSON Schema, facets, projection, caching and explain all follow from those.
// The transforms that encodings also use, or that stream, are nodes of package dag.
package transform

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lang"
)

var list = []Definition{
	(*densityTransform)(nil),
	(*flattenTransform)(nil),
	(*loessTransform)(nil),
	(*quantileTransform)(nil),
	(*regressionTransform)(nil),
	(*sampleTransform)(nil),
}

// Definition is a transform as a spec writes it: a struct with the tags that package lang explains.
type Definition interface {
	lang.Listed
	// Node returns a pointer to a struct whose field In is left for compile to set. Its other fields must be exported too.
	Node(s Settler) dag.Transformer
}

// Listed returns the list, for a vocabulary.
func Listed() []lang.Listed {
	listed := make([]lang.Listed, len(list))
	for i, t := range list {
		listed[i] = t
	}
	return listed
}

// Settler is what compile lends a definition, to turn its properties into plain values. One that was not
// written gives the zero value. One whose expression needs the data is reported.
type Settler interface {
	// At returns the transform's place in the spec.
	At() diag.Pointer
	Field(f *lang.Field) dag.Field
	Fields(fs []*lang.Field) []dag.Field
	// GroupBy is Fields, with those of any facets that the transform is inside.
	GroupBy(fs []*lang.Field) []dag.Field
	Flag(p *lang.Prop[bool]) bool
	Number(p *lang.Prop[float64]) float64
	Numbers(p *lang.Prop[[]float64]) []float64
	// Count is a Number that is whole and not negative.
	Count(p *lang.Prop[float64]) int
	// Ends is the two Numbers of an extent.
	Ends(p *lang.Prop[[]float64]) *[2]float64
}

// Names returns the names of two outputs, of which the spec may give none, the first or both.
func Names(as []string, first, second string) [2]string {
	names := [2]string{first, second}
	copy(names[:], as)
	return names
}
