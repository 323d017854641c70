package plan

import (
	"context"
	"math"
	"slices"

	"github.com/prism/prism/explain"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Explain lists the steps, with a guess at the rows of those that come from catalog tables with
// statistics. It opens those tables, and reads no rows. One that cannot be opened just has no estimates.
func (x *Executor) Explain(ctx context.Context) explain.Plan {
	guesses := make([]guess, len(x.vertices))
	for i, v := range x.vertices {
		guesses[i] = x.guessAt(ctx, v, guesses)
	}
	x.planQueries(ctx)
	steps := x.steps()
	for i, g := range guesses {
		if g.known {
			steps[i].Estimate = int64(max(1, min(math.Round(g.rows), 1<<62)))
		}
	}
	return steps
}

// guess is what statistics suggest of the rows of a vertex.
type guess struct {
	known bool
	rows  float64

	table  extra.Estimator
	stored table.Schema // the columns of table that are still as it stores them
}

// distinct guesses how many values a field has. One that the statistics do not cover may have one a row.
func (g guess) distinct(ctx context.Context, f dag.Field) (n float64, known bool) {
	if g.stored.Index(f.Column()) >= 0 {
		if n := g.table.EstimateDistinct(ctx, f.Column()); n >= 0 {
			return min(float64(n), g.rows), true
		}
	}
	return g.rows, false
}

// guessAt works from the guesses for the inputs of v, and takes columns to be independent.
func (x *Executor) guessAt(ctx context.Context, v *vertex, guesses []guess) guess {
	if v.feed != nil && v.feed.node.Ref != nil {
		s, _ := x.open(ctx, v)
		if e, ok := s.(extra.Estimator); ok {
			rows := e.EstimateRows(ctx, source.Predicate{})
			return guess{known: rows >= 0, rows: float64(rows), table: e, stored: s.Schema()}
		}
	}
	if v.parent() == nil || !guesses[v.parent().id].known {
		return guess{}
	}
	g := guesses[v.parent().id]
	g.stored = slices.DeleteFunc(slices.Clone(g.stored), func(f table.Field) bool { return alters(v, f) })
	switch n := v.node.(type) {
	case *dag.Resolve, *dag.Calculate, *dag.Bin, *dag.TimeUnit, *dag.Stack, *dag.Sort, *dag.Window, *dag.JoinAggregate:
	case *dag.Encode:
		g.stored = nil
	case *dag.Filter:
		if g.table == nil || !x.settles(v.Programs[0]) {
			break
		}
		if all := g.table.EstimateRows(ctx, source.Predicate{}); all > 0 {
			g.rows *= float64(g.table.EstimateRows(ctx, expr.Pushdown(n.Pred, x.env(ctx), g.stored))) / float64(all)
		}
	case *dag.Aggregate:
		in, groups := guesses[v.parent().id], 1.0
		for _, f := range n.GroupBy {
			values, known := in.distinct(ctx, f)
			groups, g.known = groups*values, g.known && known
		}
		g.rows, g.stored = min(groups, g.rows), nil
	case *dag.Join:
		g.rows = joinOp{n}.guessRows(ctx, guesses[v.parent().id], guesses[v.in[1].id])
	default:
		return guess{}
	}
	return g
}

// guessRows takes the keys of the side with fewer to be among those of the other.
// Without statistics for the right side, each left row is taken to match once.
func (n joinOp) guessRows(ctx context.Context, left, right guess) float64 {
	if !right.known || n.Kind == dag.JoinLookup {
		return left.rows
	}
	leftKeys, rightKeys := 1.0, 1.0
	for _, k := range n.On {
		l, _ := left.distinct(ctx, k.Left)
		r, _ := right.distinct(ctx, k.Right)
		leftKeys, rightKeys = max(1, min(leftKeys*l, left.rows)), max(1, min(rightKeys*r, right.rows))
	}
	pairs := left.rows * right.rows / max(leftKeys, rightKeys)
	matched := float64(left.rows * min(1, rightKeys/leftKeys))
	switch n.Kind {
	case dag.JoinSemi:
		return matched
	case dag.JoinAnti:
		return left.rows - matched
	case dag.JoinLeft:
		return pairs + left.rows - matched
	case dag.JoinFull:
		return pairs + left.rows - matched + float64(right.rows*max(0, 1-leftKeys/rightKeys))
	default:
		return pairs
	}
}
