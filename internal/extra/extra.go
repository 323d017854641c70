// Package extra is what some of Prism's own sources offer beyond the contract of [source.Source].
package extra

import (
	"context"

	"github.com/prism/prism/internal/private"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// TableOf returns the table behind a source made by [source.FromTable] or [source.Loaded],
// which saves scanning it, and nil for any other source or one with warnings.
func TableOf(s source.Source) *table.Table { return private.Of[*table.Table](s) }

// Estimator is a source that can guess at its rows from stored statistics,
// without reading them. A guess may steer a plan, and never reaches a chart.
type Estimator interface {
	// EstimateRows guesses how many rows pass a predicate.
	EstimateRows(ctx context.Context, where source.Predicate) int64
	// EstimateDistinct guesses how many different values a column has, or returns -1.
	EstimateDistinct(ctx context.Context, column string) int64
}
