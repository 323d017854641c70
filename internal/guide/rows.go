package guide

import (
	"math"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// rows holds the ticks of an axis or the entries of a legend, for expressions to read.
type rows struct {
	env            Env
	values, labels []table.Value
	// spread, unless 0, is the number of an axis's ticks. Their index then runs
	// from 0 to 1 instead of counting them, and is -1 for an extra tick after them.
	spread int
	table  *table.Table // built when first read
}

// single returns the one row of a part that does not repeat.
func single(env Env) *rows { return &rows{env: env, values: oneNull, labels: oneNull} }

var oneNull = []table.Value{table.Null()}

func (r *rows) len() int { return len(r.values) }

// eval returns an expression's value for each row: null throughout, if it failed.
func (r *rows) eval(p *expr.Expr) table.Column {
	if r.table == nil {
		r.table = r.tabulate()
	}
	if r.table != nil {
		if c := r.env.Panel.EvalRows(p, r.table); c != nil {
			return c
		}
	}
	return table.Repeat(table.Null(), r.len())
}

func (r *rows) tabulate() *table.Table {
	index, ordinal := make([]table.Value, r.len()), make([]table.Value, r.len())
	for i := range index {
		ordinal[i] = table.Int(int64(i))
		switch {
		case r.spread == 0:
			index[i] = ordinal[i]
		case i < r.spread:
			index[i] = table.Float(float64(i) / float64(max(1, r.spread-1)))
		default:
			index[i] = table.Float(-1)
		}
	}
	// The rows are in memory already, and the columns are of one length: this cannot fail.
	t, _ := table.FromColumns([]string{"value", "label", "index", "tickIndex"}, []table.Column{
		table.ColumnOf(r.values...), table.ColumnOf(r.labels...), table.ColumnOf(index...), table.ColumnOf(ordinal...),
	}, limits.Limits{Rows: math.MaxInt32})
	return t
}

// each gives a property its value for every row. read converts the results of expressions.
func each[T any](r *rows, v view.Varying[T], read func(table.Value) T) scene.Attr[T] {
	if len(v.Cases) == 0 || r.len() == 0 {
		return scene.One(v.Value)
	}
	out := make([]T, r.len())
	for i := range out {
		out[i] = v.Value
	}
	for k := len(v.Cases) - 1; k >= 0; k-- { // so that the first case has the last word
		c := v.Cases[k]
		var tests, results table.Column
		if c.Test != nil {
			tests = r.eval(c.Test)
		}
		if c.Expr != nil {
			results = r.eval(c.Expr)
		}
		for i := range out {
			switch {
			case tests != nil && !expr.Truthy(tests.ValueAt(i)):
			case results != nil:
				out[i] = read(results.ValueAt(i))
			default:
				out[i] = c.Value
			}
		}
	}
	return scene.Each(out)
}

func asString(v table.Value) string {
	if v.IsNull() {
		return ""
	}
	return expr.ToString(v, nil)
}

func asPaint(v table.Value) scene.Paint { return scene.Color(asString(v)) }

func asNumber(v table.Value) float64 { return orZero(expr.ToNumber(v, nil)) }

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

func asNumbers(v table.Value) []float64 {
	var xs []float64
	for _, item := range v.Items() {
		xs = append(xs, asNumber(item))
	}
	return xs
}
