package plan

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// limitRanks finds the windows that only rank rows for a filter which keeps the first few,
// as a chart of the top ten does. Such a window need not sort the others: any rank past the
// filter's limit will do for them, since nothing else sees it. That changes the window's own
// table, so the limit joins its description, and with it the key of what is cached.
func (x *Executor) limitRanks() {
	if !x.uses(limitRanks) {
		return
	}
	for _, v := range x.vertices {
		n, ok := v.node.(*dag.Window)
		if !ok || v.root || len(v.out) != 1 || len(n.Sort) == 0 || slices.ContainsFunc(n.Measures, readsLaterRows) {
			continue
		}
		filter, ok := v.out[0].node.(*dag.Filter)
		if !ok {
			continue
		}
		if p := v.out[0].Programs[0]; p.ReadsScope() || len(p.Uses.Names) > 0 || p.Uses.Now || p.Uses.Random {
			continue
		}
		most := math.Inf(1)
		for i, m := range n.Measures {
			overwritten := slices.ContainsFunc(n.Measures[i+1:], func(later dag.Measure) bool { return later.As == m.As })
			if column := (table.Field{Name: m.As, Kind: table.KindInt}); m.Op != "dense_rank" && !overwritten && !alters(v.out[0], column) {
				env := &expr.Env{Zone: x.opts.Zone, Locale: x.opts.Locale, Limits: x.opts.Limits}
				most = min(most, ceiling(expr.Pushdown(filter.Pred, env, table.Schema{column})))
			}
		}
		if most >= 1 && most < math.MaxInt32 {
			v.top = int(most)
			v.Number("top", float64(v.top))
		}
	}
}

func readsLaterRows(m dag.Measure) bool {
	return m.Op != "row_number" && m.Op != "rank" && m.Op != "dense_rank"
}

// ceiling returns a number that nothing greater than passes a predicate on one column.
func ceiling(p source.Predicate) float64 {
	most := math.Inf(-1)
	switch p.Op {
	case source.And:
		most = math.Inf(1)
		for _, arg := range p.Args {
			most = min(most, ceiling(arg))
		}
	case source.Or:
		for _, arg := range p.Args {
			most = max(most, ceiling(arg))
		}
	case source.Lt, source.Le, source.In:
		for _, v := range p.Values {
			if !v.Kind().IsNumber() {
				return math.Inf(1)
			}
			most = max(most, v.Float())
		}
	default:
		most = math.Inf(1)
	}
	return most
}
