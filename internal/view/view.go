// Package view holds a chart as compile settles it: a tree of views whose marks
// and scales point into the plan.
//
// Shorthand, config and inheritance are gone, and nothing here refers to the spec
// except by pointer, for diagnostics. What depends on data or on the final size
// is left as a [Late] value, which a panel evaluates. A tree is never changed
// once compile returns it.
package view

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/scene"
)

// Chart is the root of the tree.
type Chart struct {
	Root *View
	Page Page
	// Roots lists every node that the tree may ask the executor for.
	Roots []dag.Node
	Names Names
	// Rows gives the root's rows after its own transforms, and is nil if it has no data.
	Rows dag.Node

	Zone   *calendar.Zone
	Locale *format.Locale

	// ReadsClock says that some expression calls now(). Functions spells out each stored function that was called.
	ReadsClock bool
	Functions  []string
}

// View is one node of the tree. Exactly one of Plot, Facet and Concat is set.
type View struct {
	At          diag.Pointer
	Name        string
	Description string
	Title       *Title
	Legends     []*Legend

	// Width and Height are the size of the view's own rectangle. A facet has none,
	// and a concatenation only one that all of its children share.
	Width, Height *Size

	Plot   *Plot
	Facet  *Facet
	Concat *Concat
}

// Plot is a unit, or any tree of layers, drawn in one rectangle.
type Plot struct {
	Frame Frame
	// Axes are those drawn against this rectangle. Of an axis that a facet's panels share, only the grid is here.
	Axes  []*Axis
	Marks []*Mark // from the bottom up
}

// Frame is the paint of a plot's rectangle.
type Frame struct {
	scene.Style
	Corners scene.Corners
	Clip    bool
}

// Concat places views in a grid.
type Concat struct {
	Grid     Grid
	Children []*View
}

// Data names some rows: those of Node that belong to the panel being drawn.
type Data struct {
	Node dag.Node
	// Facets are the enclosing facets whose fields split the rows, outermost first.
	// A view with data of its own is not split by the facets around it.
	Facets []*Facet
	// Positives are the columns that log scales show. A row with zero or less in one is left out, with a warning.
	Positives []Positive
}

// Positive is a column whose values must be above zero.
type Positive struct {
	Column string
	Field  string // as the author knows it
	At     diag.Pointer
}

// EachMark visits the marks of a view and of all below it, in drawing order.
func (v *View) EachMark(visit func(*Mark)) {
	switch {
	case v.Plot != nil:
		for _, m := range v.Plot.Marks {
			visit(m)
		}
	case v.Facet != nil:
		v.Facet.Child.EachMark(visit)
	case v.Concat != nil:
		for _, child := range v.Concat.Children {
			child.EachMark(visit)
		}
	}
}
