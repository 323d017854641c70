package plan

import (
	"context"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// Options is all that a plan depends on besides its nodes. The zero Options
// runs plans over inline data, in UTC, without a cache.
type Options struct {
	// Open is the one way to data outside the plan. It is called once for each
	// distinct [Source], with the asker's context, and [Executor.Close] closes what it returns.
	Open func(ctx context.Context, n *Source) (source.Source, error)

	// Env returns what expressions read: named values and scales. Whatever
	// those ask of the executor they must ask with ctx, and anything that they
	// compute once must live in a [lazy.Cell], so that a cycle is found. It may be nil.
	Env func(ctx context.Context) Env

	Zone   *calendar.Zone
	Locale *format.Locale // for Parse.Format
	Seed   uint64         // for Sample and confidence intervals

	Limits limits.Limits
	Budget *limits.Budget // the render's; made from Limits if nil
	Cache  *Cache         // may be nil

	// Workers is the most goroutines that one scan uses; GOMAXPROCS if zero. Results do not depend on it.
	Workers int
	// Without switches optimiser rules off. Results do not depend on it either.
	Without Rules
	// Analyze times each step, for [Executor.Explain].
	Analyze bool
}

// Rules is a set of the optimiser's rules.
type Rules uint

// The rules.
const (
	MergeEqualNodes Rules = 1 << iota // equal nodes run once
	ProjectColumns                    // only the columns that something reads are read and carried
	PushPredicates                    // sources hear of filters, and skip what cannot pass
	StreamScans                       // rows go from a scan to its reductions in batches
	ShareScans                        // sibling reductions are fed by one scan
	SkipDerivedKeys                   // a group key that another determines is not hashed

	AllRules = ^Rules(0)
)
