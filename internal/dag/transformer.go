package dag

import (
	"context"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/table"
)

// Transformer is a node that runs itself, on a whole table. The executor and the optimiser know only its description.
type Transformer interface {
	Node
	// Transform returns the node's rows. The input may lack columns that the node did not describe
	// as read. It must not be changed, and the result may share columns with it.
	Transform(c Call, in *table.Table) (*table.Table, error)
}

// Call is what the executor lends a node for one run. Its methods are safe for concurrent use.
type Call interface {
	// Context is the render's. Long loops check its Err.
	Context() context.Context
	// Zone and Seed are the chart's. A node that uses the seed describes itself as Seeded.
	Zone() *calendar.Zone
	Seed() uint64

	// Column binds a field of the input, and Columns several.
	Column(in *table.Table, f Field) (table.Column, error)
	Columns(in *table.Table, fields []Field) ([]table.Column, error)
	// Numbers binds a field and converts it. What is missing or is not a number
	// gives NaN, and times give milliseconds. The result must not be changed.
	Numbers(in *table.Table, f Field) ([]float64, error)
	// Groups partitions the rows by the fields, whose columns it also returns.
	Groups(in *table.Table, by []Field) (group.Groups, []table.Column, error)
	// Needed returns the table without the columns that no later step reads.
	Needed(in *table.Table) *table.Table

	// Reserve checks that a result of that size is within the limits. A node that
	// makes more rows or columns than it was given calls it first.
	Reserve(rows float64, columns int) error
	// Errorf returns an error about a setting of the node.
	Errorf(format string, args ...any) diag.Diagnostic
	// Warn records a warning, at the node unless it has a pointer. Repeats are dropped.
	Warn(d diag.Diagnostic)
}
