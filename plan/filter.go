package plan

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/table"
)

type filterOp struct{ *dag.Filter }

func (n filterOp) start(c *call) (func() kernel, error) {
	operands := &operands{c: c, e: n.Pred, fields: n.Fields}
	return func() kernel {
		var pred *expr.Evaluator // made when first needed
		var g gatherer
		return func(in *table.Table) (*table.Table, error) {
			seen, err := operands.bind(in)
			if err != nil {
				return nil, err
			}
			if n.KeepsFinite && allFinite(seen, n.Fields) {
				return c.need.narrow(in), nil
			}
			if pred == nil {
				pred = n.Pred.Evaluator(c.env())
			}
			rows, err := pred.Select(seen, 0) // a random predicate is given all its rows at once
			switch {
			case err != nil:
				return nil, c.placed(err)
			case len(rows) == in.Len():
				return c.need.narrow(in), nil
			}
			f := g.rows(in, c.need, rows)
			return f.Finish(len(rows)), nil
		}
	}, nil
}

// allFinite reports whether the fields are columns of numbers, with no null, NaN or infinity.
func allFinite(t *table.Table, fields []dag.Field) bool {
	for _, f := range fields {
		switch col := t.Column(f.Column()).(type) {
		case *table.IntColumn:
			if col.Nulls.Count() > 0 {
				return false
			}
		case *table.FloatColumn:
			if col.Nulls.Count() > 0 || slices.ContainsFunc(col.Values, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }) {
				return false
			}
		default:
			return false
		}
	}
	return true
}
