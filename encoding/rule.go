package encoding

import (
	"math"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// resolve gives each row the value of the first case that it passes, or none.
func resolve[T any](e encoder, rule view.Rule, none T, of func(view.Ref) scene.Attr[T]) scene.Attr[T] {
	if len(rule) == 0 {
		return scene.One(none)
	}
	passes := e.passes(rule[0])
	switch {
	case !passes.Varies() && passes.One:
		return of(rule[0].Ref)
	case !passes.Varies():
		return resolve(e, rule[1:], none, of)
	}
	then, otherwise := of(rule[0].Ref), resolve(e, rule[1:], none, of)
	out := make([]T, len(passes.Each))
	for i, pass := range passes.Each {
		if pass {
			out[i] = then.At(i)
		} else {
			out[i] = otherwise.At(i)
		}
	}
	return scene.Each(out)
}

func (e encoder) passes(c view.Case) scene.Attr[bool] {
	switch {
	case c.Invalid != "":
		return scene.Each(e.invalid(c.Invalid, make([]bool, e.rows.Len())))
	case c.Test != nil:
		return scene.Map(valuesOf(e.evaluate(c.Test)), expr.Truthy)
	}
	return scene.One(true)
}

// invalid marks the rows in which a column is null, or not a finite number.
func (e encoder) invalid(column string, marks []bool) []bool {
	for first, xs := range numeric.Runs(e.rows.Column(column), e.Zone()) {
		for i, x := range xs {
			if !(math.Abs(x) <= math.MaxFloat64) {
				marks[first+i] = true
			}
		}
	}
	return marks
}

// evaluate runs an expression, and returns a column or, if that is nil, the value of every row.
func (e encoder) evaluate(program *expr.Expr) (table.Column, table.Value) {
	if !program.PerRow() {
		return nil, e.Eval(program)
	}
	if e.rows.Len() > 0 {
		e.Report(program.Check(e.rows.Schema())...)
	}
	return e.EvalRows(program, e.rows), table.Null()
}

// start returns what a reference starts from, in the manner of evaluate.
func (e encoder) start(r view.Ref) (table.Column, table.Value) {
	switch {
	case r.Column != "":
		return e.adjusted(r), table.Null()
	case r.Expr != nil:
		return e.evaluate(r.Expr)
	case r.Late != nil:
		return nil, r.Late(e.Panel)
	}
	return nil, r.Value
}

// adjusted returns a reference's column, after the arithmetic that it asks for in data space.
func (e encoder) adjusted(r view.Ref) table.Column {
	column := e.rows.Column(r.Column)
	floored := r.Floor && r.Scale != nil && r.Scale.Def.Type == mapping.Log
	if r.Towards == "" && r.Plus == 0 && !floored {
		return column
	}
	zone := e.Zone()
	if r.Scale != nil && r.Scale.Def.Type == mapping.UTC {
		zone = calendar.UTC
	}
	from := numeric.Floats(column, zone)
	to := from
	if r.Towards != "" {
		to = numeric.Floats(e.rows.Column(r.Towards), zone)
	}
	floor := math.Inf(-1)
	if floored {
		floor, _ = e.Scale(r.Scale).Extent()
	}
	out := make([]float64, len(from))
	for i := range out {
		if r.Towards != "" && column.IsNull(i) && !column.ValueAt(i).IsUndefined() {
			continue // JavaScript's arithmetic takes null for 0
		}
		if out[i] = float64((1-r.Fraction)*from[i]) + float64(r.Fraction*to[i]) + r.Plus; floored && out[i] <= 0 {
			out[i] = floor
		}
	}
	return &table.FloatColumn{Values: out}
}

func valuesOf(column table.Column, one table.Value) scene.Attr[table.Value] {
	if column == nil {
		return scene.One(one)
	}
	values := make([]table.Value, column.Len())
	for i := range values {
		values[i] = column.ValueAt(i)
	}
	return scene.Each(values)
}

// numbers evaluates a rule to numbers, with NaN for the rows that it gives none.
func (e encoder) numbers(rule view.Rule) scene.Attr[float64] {
	return resolve(e, rule, math.NaN(), e.number)
}

func (e encoder) number(r view.Ref) (out scene.Attr[float64]) {
	if r.Squeeze != nil {
		return e.squeeze(r.Squeeze)
	}
	switch column, one := e.start(r); {
	case r.Scale == nil && column == nil:
		out = scene.One(numeric.Of(one, e.Zone()))
	case r.Scale == nil:
		out = scene.Each(numeric.Floats(column, e.Zone()))
	case column == nil:
		out = scene.One(e.Scale(r.Scale).Number(one))
	default:
		out = scene.Each(e.Scale(r.Scale).MapNumbers(column))
		e.checkPlaced(r.Scale, column, out.Each)
	}
	add := func(a, b float64) float64 { return a + b }
	if r.Band != 0 && r.Scale != nil {
		out = zipped(out, scene.One(float64(r.Band*e.Scale(r.Scale).Bandwidth())), add)
	}
	for _, offset := range r.Offsets {
		out = zipped(out, e.number(offset), add)
	}
	return out
}

// checkPlaced warns of values that a band or point scale does not list. As in Vega, their marks land on the plot's edge.
func (e encoder) checkPlaced(s *view.Scale, column table.Column, pixels []float64) {
	if s.Def.Type != mapping.Band && s.Def.Type != mapping.Point {
		return
	}
	if i := slices.IndexFunc(pixels, math.IsNaN); i >= 0 && e.Err() == nil {
		e.Report(diag.Warnf(diag.ScaleOutsideDomain, s.At, "the scale's domain does not list %s, so its marks are out of place", column.ValueAt(i).AppendJSON(nil)).
			WithHint("add it to the domain, or remove its rows with a filter"))
	}
}

func (e encoder) squeeze(s *view.Squeeze) scene.Attr[float64] {
	gap := -s.Outward * s.Gap / 2
	if s.Start == "" {
		return scene.One(gap)
	}
	start, end := e.number(view.Ref{Scale: s.Scale, Column: s.Start}), e.number(view.Ref{Scale: s.Scale, Column: s.End})
	return zipped(start, end, func(a, b float64) float64 {
		if width := math.Abs(b - a); width < s.Min {
			return s.Outward * (s.Min - width) / 2
		}
		return gap
	})
}

// values evaluates a rule to whatever it gives, with null for the rows that it gives nothing.
func (e encoder) values(rule view.Rule) scene.Attr[table.Value] {
	return resolve(e, rule, table.Null(), e.value)
}

func (e encoder) value(r view.Ref) scene.Attr[table.Value] {
	if r.Text != nil {
		return e.textValues(*r.Text)
	}
	switch column, one := e.start(r); {
	case r.Scale == nil:
		return valuesOf(column, one)
	case column == nil:
		return scene.One(e.Scale(r.Scale).Map(one))
	default:
		return scene.Each(e.Scale(r.Scale).MapValues(column))
	}
}

// words evaluates a rule to text, which is empty for the rows that it gives none.
func (e encoder) words(rule view.Rule) scene.Attr[string] { return resolve(e, rule, "", e.word) }

func (e encoder) word(r view.Ref) scene.Attr[string] {
	if r.Scale != nil && r.Column != "" {
		return scene.Each(e.Scale(r.Scale).MapStrings(e.adjusted(r)))
	}
	return scene.Map(e.value(r), e.string)
}

func (e encoder) string(v table.Value) string {
	if v.IsNull() {
		return ""
	}
	return expr.ToString(v, e.Zone())
}

func (e encoder) paints(rule view.Rule) scene.Attr[scene.Paint] {
	return resolve(e, rule, scene.Paint{}, func(r view.Ref) scene.Attr[scene.Paint] {
		if r.Gradient != nil {
			return scene.One(scene.Paint{Gradient: r.Gradient})
		}
		return scene.Map(e.word(r), scene.Color)
	})
}
