package view

import (
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

// Env answers what compile could not know, for one panel. Its methods always
// return something usable: a failure is kept, and fails the render afterwards.
type Env interface {
	Size(s *Size) float64
	Scale(s *Scale) mapping.Scale
	Bins(b *dag.Bin) ticks.Bins
	Rows(d Data) *table.Table
	// Eval runs an expression that reads no datum.
	Eval(p *expr.Expr) table.Value
}

// Late is a value that waits for the data or the size of a panel.
type Late[T any] func(Env) T

// Now returns a late value that is known already.
func Now[T any](v T) Late[T] { return func(Env) T { return v } }

// Names holds what expressions can refer to by name, beyond the parameters that compile has replaced by their values.
type Names struct {
	Values      map[string]Late[table.Value] // "width", extents, and parameters that read them
	Scales      map[string]*Scale
	Data        map[string]dag.Node
	Projections map[string]*Projection
}
