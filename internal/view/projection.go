package view

// Projection says how to build a map projection. Views that share one have the same pointer.
type Projection struct{}

// Geo says how a mark's rows pass through a projection.
type Geo struct{}
