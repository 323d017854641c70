package lower

import (
	"math"

	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/internal/ticks"
)

// Bin is [ticks.Bins.Floor] and Ceil, with the same operations in the same order. Nil bins have yet to be chosen.
func (t *Translator) Bin(v Value, bins *ticks.Bins) (start, end Value) {
	x := t.quantity(v)
	first, stop, step := rel.Unknown("start", rel.Float), rel.Unknown("stop", rel.Float), rel.Unknown("step", rel.Float)
	lastEdge, last := rel.Unknown("stop - step", rel.Float), rel.Unknown("stop - step", rel.Float)
	if bins != nil {
		if math.IsNaN(bins.Step) {
			nan := plain(rel.If(rel.Test(rel.NotNull, x), rel.Number(math.NaN()), nil))
			return nan, nan
		}
		first, stop, step = rel.Number(bins.Start), rel.Number(bins.Stop), rel.Number(bins.Step)
		lastEdge, last = rel.Number(bins.Stop-bins.Step), rel.Number(bins.Floor(bins.Stop))
	}
	steps := func(x *rel.Expr) *rel.Expr { return rel.Calc(rel.Div, rel.Calc(rel.Sub, x, first), step) }
	edge := func(n *rel.Expr) *rel.Expr { return rel.Calc(rel.Add, first, rel.Calc(rel.Mul, step, n)) }
	floor := edge(rel.Calc(rel.Floor, rel.Calc(rel.Add, rel.Number(1e-14), steps(x))))
	floor = rel.If(rel.Test(rel.Gt, x, lastEdge), last, floor)
	floor = rel.If(rel.Test(rel.Gt, x, stop), rel.Number(math.Inf(1)), floor)
	floor = rel.If(rel.Test(rel.Lt, x, first), rel.Number(math.Inf(-1)), floor)
	return plain(floor), plain(edge(rel.Calc(rel.Add, rel.Number(1), steps(floor))))
}
