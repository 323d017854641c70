package plan

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/table"
)

type calculateOp struct{ *dag.Calculate }

func (n calculateOp) start(c *call) (func() kernel, error) {
	env, operands := c.env(), &operands{c: c, e: n.Expr, fields: n.Fields}
	return func() kernel {
		formula := calculator{Evaluator: n.Expr.Evaluator(env), reads: c.v.Programs[0].Uses}
		return func(in *table.Table) (*table.Table, error) {
			seen, err := operands.bind(in)
			if err != nil {
				return nil, err
			}
			col, err := formula.column(seen)
			if err != nil {
				return nil, c.placed(err)
			}
			return draft.Extend(in, []string{n.As}, col), nil
		}
	}, nil
}

// calculator evaluates a formula on one batch after another. Making text costs
// far more than grouping, so a formula that gives text, such as a bin's label,
// is evaluated once for each distinct set of operands while those are few.
type calculator struct {
	*expr.Evaluator
	reads     expr.Reads
	pointless bool // the results are not text, or the operands hardly repeat
	operands  group.Index
}

func (k *calculator) column(in *table.Table) (table.Column, error) {
	const longBatch, repeats = 1024, 4
	if k.pointless || k.reads.Datum || k.reads.Random || in.Len() < longBatch {
		return k.Column(in, 0) // a random formula is given all its rows at once
	}
	var f draft.Table
	for _, name := range k.reads.Fields {
		if col := in.Column(name); col != nil {
			f.Set(name, col)
			k.pointless = k.pointless || !groupsExactly(col)
		}
	}
	if k.pointless {
		return k.Column(in, 0)
	}
	k.operands.Reset()
	groups := k.operands.Add(f.Cols, in.Len())
	if k.pointless = groups.Len() > in.Len()/repeats; k.pointless {
		return k.Column(in, 0)
	}
	distinct, err := k.Column(f.Finish(in.Len()).Take(groups.First), 0)
	if err != nil {
		return nil, err
	}
	k.pointless = distinct.Kind() != table.KindString
	return table.Take(withDictionary(distinct), groups.IDs), nil
}

// groupsExactly reports whether an expression cannot tell apart the values of col that group together.
func groupsExactly(col table.Column) bool {
	if floats, ok := col.(*table.FloatColumn); ok {
		return !slices.ContainsFunc(floats.Values, func(x float64) bool { return x == 0 && math.Signbit(x) })
	}
	return col.Kind() != table.KindAny
}
