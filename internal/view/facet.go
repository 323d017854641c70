package view

import "github.com/prism/prism/diag"

// Facet draws its child once for each value of Row and Column, or of Wrap.
type Facet struct {
	At                diag.Pointer
	Row, Column, Wrap *FacetField
	// Pairs, if there are both Row and Column, has a row for each crossing that has data.
	Pairs Data
	// Diagonal says that Row and Column are one field. As in Vega-Lite, the panels
	// that have data then make one row, on which all the rows' headers are drawn.
	Diagonal bool
	Grid     Grid
	Child    *View
	// Axes are those that the panels share, without their grids. Each is drawn
	// beside the outer panels of the side that it is oriented to.
	Axes []*Axis
}

// Fields returns those of Row, Column and Wrap that are set.
func (f *Facet) Fields() []*FacetField {
	fields := make([]*FacetField, 0, 2)
	for _, field := range [...]*FacetField{f.Row, f.Column, f.Wrap} {
		if field != nil {
			fields = append(fields, field)
		}
	}
	return fields
}

// FacetField is one direction of a facet.
type FacetField struct {
	// Domain lists the values in the order drawn. It has one part, whose Field is
	// also the column that says which panel any other row is in.
	Domain Domain
	// Label writes a row of the domain.
	Label  Text
	Header *Header
}

// Key returns the column that says which panel a row is in.
func (f *FacetField) Key() string { return f.Domain.Parts[0].Field }
