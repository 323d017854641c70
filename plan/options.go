package plan

import (
	"context"

	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// Options is all that a plan depends on besides its nodes. The zero Options
// runs plans over inline data, in UTC, without a cache.
type Options struct {
	// Open is the one way to data outside the plan. It is called once for each
	// distinct [dag.Source], with the asker's context, and [Executor.Close] closes what it returns.
	Open func(ctx context.Context, n *dag.Source) (source.Source, error)
	// Borrowed leaves those sources for the caller to close.
	Borrowed bool

	// Scope returns what expressions read: named values and scales. Whatever
	// those ask of the executor they must ask with ctx, and anything that they
	// compute once must live in a [lazy.Cell], so that a cycle is found. It may be nil.
	Scope func(ctx context.Context) expr.Scope
	// Settled reports whether a named value is known without reading any data.
	// Filters on such values reach the source, and share scans. It may be nil.
	Settled func(name string) bool

	Zone   *calendar.Zone
	Locale *format.Locale
	Now    float64 // what now() gives, in milliseconds since 1970
	Seed   uint64  // for random(), sample and confidence intervals

	Limits limits.Limits
	Budget *budget.Budget // the render's; made from Limits if nil
	Cache  *Cache         // may be nil
	Cohort *Cohort        // the plans that this one shares its scans with; may be nil

	// Workers is the most goroutines that one scan uses; GOMAXPROCS if zero. Results do not depend on it.
	Workers int
	// Unoptimised switches every rule off. Results do not depend on it either, but for the order of an engine's rows.
	Unoptimised bool
	without     rules // for testing one rule at a time
	// Analyze times each step, for [Executor.Explain].
	Analyze bool
}

// rules is a set of the optimiser's rules.
type rules uint

// The rules.
const (
	mergeEqualNodes rules = 1 << iota // equal nodes run once
	projectColumns                    // only the columns that something reads are read and carried
	pushPredicates                    // sources hear of filters, and skip what cannot pass
	streamScans                       // rows go from a scan to its reductions in batches
	shareScans                        // sibling reductions are fed by one scan
	skipDerivedKeys                   // a group key that another determines is not hashed
	sieveJoins                        // of a join's large right side, only the rows that a small left side matches are held
	pruneExtents                      // the extent behind a bin skips row groups that cannot widen it
	delegateSteps                     // an engine that holds a table, such as Trino, runs the steps that mean the same in SQL
	limitRanks                        // a window whose ranks are only filtered for the first few sorts just those

	allRules = ^rules(0)
)
