// Package dag holds the nodes of a plan: what compile builds, and what package plan runs.
//
// A node is plain data. Nodes follow Vega's transforms, down to what they make of null, NaN and empty groups.
package dag

// Node is one step of a plan: a pointer to one of this package's structs, or a [Transformer].
// A node is never changed once it is built, so executors may share it.
type Node interface {
	// Describe says what the node reads and writes. Merging, projection, caching and explaining all follow from that.
	Describe(d *Description)
}

// SortKey is one field of an order. Nulls come first, then NaN, then the rest.
type SortKey struct {
	Field      Field
	Descending bool
}

// Output copies a field to a column with a literal name.
type Output struct {
	As    string
	Field Field
}

// Writes returns the columns that a node adds or replaces, and whether it may write others that only its rows can name.
func Writes(n Node) (columns []string, others bool) {
	var d Description
	n.Describe(&d)
	return d.Writes, d.OpenEnded || d.SideAll
}

// Origin returns the source whose rows flow into n, as opposed to those it joins or looks up. It is nil if the rows are generated.
func Origin(n Node) *Source {
	for n != nil {
		if s, ok := n.(*Source); ok {
			return s
		}
		var d Description
		if n.Describe(&d); len(d.Inputs) == 0 {
			break
		}
		n = d.Inputs[0]
	}
	return nil
}

// Ungrouped is a node that Vega-Lite does not tell of a facet's fields when it runs before the rows are split.
type Ungrouped interface {
	Node
	// Keys returns the fields that it groups by, for compile to change.
	Keys() *[]Field
}

// Comparing is a node whose result for one group depends on the other groups.
type Comparing interface {
	Node
	// Confine keeps it from comparing groups that differ in some more of their keys, as a facet's panels do.
	Confine(keys []Field)
}
