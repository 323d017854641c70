package transform

import (
	"cmp"
	"errors"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/stat"
	"github.com/prism/prism/table"
)

// regressionTransform is a [Regression] as a spec writes it.
type regressionTransform struct {
	Field   *lang.Field   `spec:"regression,required"`
	On      *lang.Field   `spec:",required"`
	GroupBy []*lang.Field `spec:"groupby"`
	Method  string        `enum:"regression"`
	Order   *lang.Prop[float64]
	Extent  *lang.Prop[[]float64] `len:"2 2"`
	Params  bool
	As      []string `len:"1 2"`
}

func (*regressionTransform) Keyword() string { return "regression" }

func (t *regressionTransform) Node(s Settler) dag.Transformer {
	x, y := s.Field(t.On), s.Field(t.Field)
	n := &Regression{
		At: s.At(), X: x, Y: y, GroupBy: s.GroupBy(t.GroupBy), Method: t.Method, Extent: s.Ends(t.Extent), Params: t.Params,
		As: Names(t.As, x.Column(), y.Column()),
	}
	if t.Order != nil {
		n.Order = new(s.Count(t.Order))
	}
	return n
}

// Regression fits Y to X in each group, and gives points of the curve or its coefficients.
type Regression struct {
	In      dag.Node
	At      diag.Pointer
	X, Y    dag.Field
	GroupBy []dag.Field
	Method  string      // "linear" if empty
	Order   *int        // of "poly"; 3 if nil
	Extent  *[2]float64 // that of X if nil
	Params  bool        // give coef and rSquared in place of points
	As      [2]string
}

// Describe implements [dag.Node].
func (n *Regression) Describe(d *dag.Description) {
	d.Step("Regression", n.At, n.In)
	d.Name(cmp.Or(n.Method, "linear"))
	d.Operand(n.Y)
	d.Word("on:")
	d.Operand(n.X)
	d.Fields("by:", n.GroupBy)
	if n.Order != nil {
		d.Numbers("order", float64(*n.Order))
	}
	d.Pair("extent", n.Extent)
	d.Flag("params", n.Params)
	if n.Params {
		describeCurves(d, n.GroupBy, "keys", "coef", "rSquared")
	} else {
		describeCurves(d, n.GroupBy, n.As[:]...)
	}
}

// maxOrder is far past the degree at which a polynomial follows noise, and bounds the work on each row.
const maxOrder = 100

// method is a kind of regression.
type method struct {
	fit      func([]stat.Point) stat.Model
	degree   int  // a group needs more rows than this
	straight bool // its ends are enough to draw it
}

func (n *Regression) method(c dag.Call) (method, error) {
	degree := 2
	switch n.Method {
	case "", "linear":
		return method{stat.Linear, 1, true}, nil
	case "constant":
		return method{stat.Constant, 1, true}, nil
	case "log":
		return method{stat.Logarithmic, 1, false}, nil
	case "exp":
		return method{stat.Exponential, 1, false}, nil
	case "pow":
		return method{stat.Power, 1, false}, nil
	case "quad":
	case "poly":
		if degree = *cmp.Or(n.Order, new(3)); degree < 0 || degree > maxOrder {
			return method{}, c.Errorf("the order of a polynomial must be from 0 to %d, not %d", maxOrder, degree).WithHint("for a trend that follows the data closely, use loess")
		}
	default:
		return method{}, c.Errorf("there is no regression method %q", n.Method).WithHint(`use "linear", "constant", "log", "exp", "pow", "quad" or "poly"`)
	}
	return method{func(points []stat.Point) stat.Model { return stat.Polynomial(points, degree) }, degree, false}, nil
}

// Keys implements [dag.Ungrouped].
func (n *Regression) Keys() *[]dag.Field { return &n.GroupBy }

// Transform implements [dag.Transformer].
func (n *Regression) Transform(c dag.Call, in *table.Table) (*table.Table, error) {
	m, methodErr := n.method(c)
	data, dataErr := scatterOf(c, in, n.X, n.Y)
	out, groupErr := curvesOf(c, in, n.GroupBy)
	if err := errors.Join(methodErr, dataErr, groupErr); err != nil {
		return nil, err
	}
	extent := n.Extent
	if extent != nil && n.Method == "log" && extent[0] <= 0 {
		c.Warn(notFitted("a logarithm has no value at %v, so the regression's extent is not used", extent[0]).WithHint("start the extent above zero"))
		extent = nil
	}
	var points []stat.Point
	var xs []float64
	var coefficients []table.Value
	for _, rows := range out.members {
		if len(rows) <= m.degree {
			c.Warn(notFitted("some groups have too few rows for this regression, and have no curve").WithHint("each needs at least %d", m.degree+1))
			continue
		}
		if err := cmp.Or(c.Context().Err(), c.Reserve(float64(len(out.xs)), len(n.GroupBy)+4)); err != nil {
			return nil, err
		}
		points = data.points(points[:0], rows)
		model := m.fit(points)
		if n.Params {
			coefficients = append(coefficients, numberList(model.Coefficients))
			out.add(rows, stat.Point{Y: model.RSquared(points)})
			continue
		}
		xs = presentNumbers(xs[:0], data.xs, rows)
		curve, err := m.curve(c, model, *cmp.Or(extent, new(stat.Extent(xs))))
		if err != nil {
			return nil, err
		}
		out.add(rows, curve...)
	}
	if n.Params {
		return parameters(out, coefficients), nil
	}
	return out.table(n.As), nil
}

func (m method) curve(c dag.Call, model stat.Model, ends [2]float64) ([]stat.Point, error) {
	if m.straight {
		return []stat.Point{{X: ends[0], Y: model.At(ends[0])}, {X: ends[1], Y: model.At(ends[1])}}, nil
	}
	return stat.Curve(c.Context(), model.At, ends, stat.MinSteps, stat.MaxSteps)
}

// parameters returns a row for each model, given one point a model whose y is its R².
// Besides Vega's list of keys it keeps their columns, by which a facet finds its rows.
func parameters(models *curves, coefficients []table.Value) *table.Table {
	f, lists := models.keyColumns(), make([]table.Value, len(models.sources))
	for i, row := range models.sources {
		keys := make([]table.Value, len(models.keys))
		for k, key := range models.keys {
			keys[k] = key.ValueAt(int(row))
		}
		if lists[i] = table.List(keys...); len(keys) == 0 {
			lists[i] = table.Undefined()
		}
	}
	f.Set("keys", &table.AnyColumn{Values: lists})
	f.Set("coef", &table.AnyColumn{Values: coefficients})
	f.Set("rSquared", &table.FloatColumn{Values: models.ys})
	return f.Finish(len(lists))
}

func numberList(xs []float64) table.Value {
	items := make([]table.Value, len(xs))
	for i, x := range xs {
		items[i] = table.Float(x)
	}
	return table.List(items...)
}
