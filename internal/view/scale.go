package view

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/table"
)

// Size is a width or a height. Views that share one have the same pointer.
type Size struct {
	// Depth counts the enclosing facets whose panels each have their own value.
	Depth int
	// Pixels is the size, unless Steps is set.
	Pixels float64
	// Steps is the band or point scale whose steps add up to the size.
	Steps *Scale
	// Loose says that the step is only a default, so it may grow to keep wrapped labels apart.
	Loose bool
}

// Scale says how to build a scale. Views that share one have the same pointer.
type Scale struct {
	Name  string // as expressions call it: "x", "layer_0_color"
	Field string // the first that it shows, for messages
	At    diag.Pointer
	// Depth counts the enclosing facets whose panels each have their own scale.
	Depth int
	// Def holds every property that compile could settle, the type among them.
	Def mapping.Def
	// Domain gives Def.Domain.
	Domain Domain
	// Stepped says that the range is a step, so that a size can follow from the domain.
	Stepped bool
	// Within is the position scale whose step is made to hold all the steps of this offset scale, or nil.
	Within *Scale
	// Rest sets the remaining properties, in order, once the domain is known. A step gives way to a range that is set before them.
	Rest []func(Env, *mapping.Def)
}

// Domain is the union of its parts: their extent on a continuous scale, their
// distinct values on a discrete one, and all of their values on a quantile scale.
// A single part of Values is taken as it is.
type Domain struct {
	Parts []DomainPart
	Order Order
	// List gives the order ByList. Values that it lacks come last.
	List []table.Value
	// Combine is the aggregate that made the sort keys, which says how to merge those that several parts give one value.
	Combine    string
	Descending bool
}

// Order says how a discrete domain is sorted.
type Order uint8

// The orders.
const (
	AsSeen Order = iota
	ByValue
	ByKey
	ByList
)

// DomainPart is a list of Values, or else the column Field of Data.
type DomainPart struct {
	Values Late[[]table.Value]
	Data   Data
	Field  string
	Key    string // the column that holds each value's sort key
}
