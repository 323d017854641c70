package lower

import (
	"slices"

	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// Measure is an aggregate operation, as Vega-Lite spells it, with what it reads.
type Measure struct {
	Op string
	Of Value
}

var quantiles = map[string]float64{"q1": 0.25, "median": 0.5, "q3": 0.75}

// Key returns v in a form whose values are equal exactly when they belong to one group.
func (t *Translator) Key(v Value) Value {
	switch v = t.Settled(v); {
	case v.SQL == nil:
		v.SQL = rel.Literal(rel.Float, table.Null())
	case v.Kind == table.KindAny:
		t.Decline("it groups by %s", v.noun())
	case v.rounded:
		t.Decline("it tells apart the values of a field that has both integers and floats")
	case v.SQL.Type == rel.Clock && v.zone != nil && !v.wall: // a time that the clocks skip is also a later one
		v.SQL = v.instant()
	}
	return v
}

// Group returns one row for each value of the keys, with those and the measures.
func (t *Translator) Group(rows *rel.Select, keys []Value, measures []Measure) (_ *rel.Select, keysOut, results []Value) {
	g := &grouping{Translator: t, groups: &rel.Select{From: rows.From, Where: rows.Where, Grouped: true}, made: map[aggregate]*rel.Expr{}}
	if slices.ContainsFunc(measures, func(m Measure) bool { return quantiles[m.Op] > 0 }) {
		g.ranked = &rel.Select{From: rows.From, Where: rows.Where}
		g.groups = &rel.Select{From: g.ranked, Grouped: true}
	}
	for _, key := range keys {
		key = t.Key(key)
		g.partition, g.groups.Keys = append(g.partition, key.SQL), append(g.groups.Keys, g.input(key.SQL))
		keysOut = append(keysOut, key.With(g.groups.Out(g.groups.Keys[len(keysOut)])))
	}
	for _, m := range measures {
		results = append(results, g.measure(m))
	}
	return &rel.Select{From: g.groups}, keysOut, results
}

type grouping struct {
	*Translator
	groups    *rel.Select
	ranked    *rel.Select // numbers the rows of each group, if there are quantiles
	partition []*rel.Expr
	made      map[aggregate]*rel.Expr
}

// aggregate is something that several measures of a field may need.
type aggregate struct {
	op rel.Op
	of Value
}

func (g *grouping) once(op rel.Op, of Value, build func() *rel.Expr) *rel.Expr {
	key := aggregate{op, of}
	if g.made[key] == nil {
		g.made[key] = build()
	}
	return g.made[key]
}

// input returns an expression of the rows as the groups read it.
func (g *grouping) input(e *rel.Expr) *rel.Expr {
	if g.ranked == nil {
		return e
	}
	return g.ranked.Out(e)
}

func (g *grouping) fold(op rel.Op, t rel.Type, args ...*rel.Expr) *rel.Expr {
	inputs := make([]*rel.Expr, len(args))
	for i, arg := range args {
		inputs[i] = g.input(arg)
	}
	return g.groups.Out(rel.Apply(op, t, inputs...))
}

// valid returns NULL for NaN and for the empty string.
func valid(x *rel.Expr) *rel.Expr {
	if x.Type == rel.Text {
		return rel.If(rel.Test(rel.Eq, x, rel.String("")), nil, x)
	}
	return rel.If(rel.Test(rel.IsNaN, x), nil, x)
}

// statistic is undefined for a group with too few values.
func statistic(e *rel.Expr) Value {
	return Value{SQL: e, Kind: table.KindFloat, null: table.Undefined()}
}

func (g *grouping) measure(m Measure) Value {
	if m.Op == "count" {
		return plain(g.fold(rel.CountRows, rel.Int))
	}
	v := g.Settled(m.Of)
	if v.SQL == nil || v.Kind == table.KindAny {
		return g.Decline("it takes the %s of %s", m.Op, v.noun())
	}
	numbers := func() *rel.Expr { return g.once(rel.ToFloat, m.Of, func() *rel.Expr { return valid(g.quantity(v)) }) }
	switch m.Op {
	case "valid":
		return plain(g.fold(rel.Count, rel.Int, valid(v.SQL)))
	case "missing":
		if v.Kind == table.KindString {
			v.SQL = valid(v.SQL)
		}
		return plain(rel.Calc(rel.Sub, g.fold(rel.CountRows, rel.Int), g.fold(rel.Count, rel.Int, v.SQL)))
	case "distinct": // null counts as a value
		hasNull := g.fold(rel.Max, rel.Int, rel.If(rel.Test(rel.IsNull, v.SQL), rel.Integer(1), rel.Integer(0)))
		return plain(rel.Calc(rel.Add, g.fold(rel.CountDistinct, rel.Int, g.Key(v).SQL), hasNull))
	case "min":
		return g.extreme(rel.Min, rel.MinBy, v)
	case "max":
		return g.extreme(rel.Max, rel.MaxBy, v)
	case "sum":
		return statistic(g.fold(rel.Sum, rel.Float, numbers()))
	case "mean", "average":
		return statistic(g.fold(rel.Mean, rel.Float, numbers()))
	case "variance":
		return statistic(g.fold(rel.Variance, rel.Float, numbers()))
	case "variancep":
		return statistic(g.fold(rel.PopulationVariance, rel.Float, numbers()))
	case "stdev":
		return statistic(rel.Calc(rel.Sqrt, g.fold(rel.Variance, rel.Float, numbers())))
	case "stdevp":
		return statistic(rel.Calc(rel.Sqrt, g.fold(rel.PopulationVariance, rel.Float, numbers())))
	case "stderr":
		return statistic(rel.Calc(rel.Sqrt, rel.Calc(rel.Div, g.fold(rel.Variance, rel.Float, numbers()), toFloat(g.fold(rel.Count, rel.Int, numbers())))))
	case "q1", "median", "q3":
		return statistic(g.quantile(numbers(), quantiles[m.Op]))
	}
	return g.Decline("the operation %s has no equal in SQL", m.Op)
}

func (g *grouping) extreme(op, by rel.Op, v Value) Value {
	v = g.Key(v)
	x := valid(v.SQL)
	v.null = table.Undefined()
	if v.Kind == table.KindString {
		return v.With(g.fold(by, rel.Text, x, rel.Calc(rel.TextOrder, x)))
	}
	return v.With(g.fold(op, x.Type, x))
}

// quantile interpolates between the two nearest ranks. Engines' own percentiles are estimates.
func (g *grouping) quantile(x *rel.Expr, p float64) *rel.Expr {
	rank := g.once(rel.Rank, plain(x), func() *rel.Expr { return toFloat(plus(g.input(rel.Over(rel.Rank, g.partition, x)), -1)) })
	count := g.once(rel.CountAll, plain(x), func() *rel.Expr { return g.input(rel.Over(rel.CountAll, g.partition, x)) })
	place := func(count *rel.Expr) *rel.Expr { return rel.Calc(rel.Mul, toFloat(plus(count, -1)), rel.Number(p)) }
	valueAt := func(round rel.Op) *rel.Expr {
		return g.groups.Out(rel.Calc(rel.Max, rel.If(rel.Test(rel.Eq, rank, rel.Calc(round, place(count))), g.input(x), nil)))
	}
	lo, hi, at := valueAt(rel.Floor), valueAt(rel.Ceil), place(g.groups.Out(rel.Calc(rel.Max, count)))
	fraction := rel.Calc(rel.Sub, at, rel.Calc(rel.Floor, at))
	return rel.If(rel.Test(rel.Eq, fraction, rel.Number(0)), lo, rel.Calc(rel.Add, lo, rel.Calc(rel.Mul, rel.Calc(rel.Sub, hi, lo), fraction)))
}

// Ends returns the measures whose results are the least and greatest of v, for an extent.
func (t *Translator) Ends(v Value) []Measure {
	if v.Kind == table.KindString {
		t.Decline("it reads text as a number")
	}
	return []Measure{{"min", v}, {"max", v}}
}
