package compile

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/table"
)

// tester turns a predicate into an expression, and notes what that needs of the rows.
type tester struct {
	*compiler
	// bound says that the node which runs the test gives each of fields a column, even a nested one.
	bound bool

	fields []dag.Field
	parses []dag.Parse     // what the operands imply about their fields
	units  []*dag.TimeUnit // the columns that selections select by
}

// test returns the test of a condition, which reads the fields as they are. It is never nil.
func (c *compiler) test(p *lang.Predicate, _ *model) *expr.Expr {
	return (&tester{compiler: c}).program(p)
}

// filtered appends a filter. As in Vega-Lite, a field that is compared with a number or a date is parsed as one.
func (c *compiler) filtered(f flow, p *lang.Predicate, at diag.Pointer) flow {
	t := tester{compiler: c, bound: true}
	e := t.program(p)
	for _, parse := range t.parses {
		f.parse(parse)
	}
	if e.Op() == expr.OpLiteral && expr.Truthy(e.Value()) {
		return f
	}
	for _, unit := range t.units {
		f.parse(dag.Parse{Field: unit.Field, Type: dag.TypeDate})
		f = f.once(unit)
	}
	return f.then(&dag.Filter{At: at, Pred: e, Fields: t.fields})
}

func (t *tester) program(p *lang.Predicate) *expr.Expr {
	// Rewriting folds the tests of empty selections away, even where the chart has no parameter to replace.
	e := t.predicate(p).Rewrite(func(*expr.Expr) *expr.Expr { return nil })
	if e.At() == "" {
		e = e.WithAt(p.At)
	}
	return t.params.program(e)
}

func (t *tester) predicate(p *lang.Predicate) *expr.Expr {
	switch {
	case p.And != nil:
		return expr.And(mapped(p.And, t.predicate)...)
	case p.Or != nil:
		return expr.Or(mapped(p.Or, t.predicate)...)
	case p.Not != nil:
		return expr.Not(t.predicate(p.Not))
	case p.Param != "":
		return t.paramTest(p)
	case p.Field != nil:
		return t.fieldTest(p).WithAt(p.At)
	}
	return t.params.parse(p.Expr, p.At)
}

func (t *tester) read(f dag.Field) *expr.Expr {
	t.fields = withField(t.fields, f)
	if t.bound {
		return expr.Field(f.Column())
	}
	return expr.FieldPath(f.Name)
}

func (t *tester) paramTest(p *lang.Predicate) *expr.Expr {
	param := t.params.need(p.Param, p.At.Key("param"))
	switch {
	case param == nil:
		return expr.Bool(true)
	case param.selection == nil:
		return expr.Not(expr.Not(expr.Name(identifier(param.name))))
	case len(param.selection.entries) == 0:
		return expr.Bool(p.Empty.Or(true) || isTimer(param.written.Select)) // a timer always has a frame
	}
	return param.selection.holds(func(k selectionKey) *expr.Expr {
		if d := k.def; d.hasUnit() && !d.unit.Binned {
			source := d.source()
			source.Optional = true
			t.units = append(t.units, &dag.TimeUnit{At: p.At, Field: source, Unit: d.unit, MaxBins: d.TimeUnit.MaxBins.Or(0), As: [2]string{k.field.Column()}})
		}
		return t.read(k.field)
	})
}

func isOneOf(x, list *expr.Expr) *expr.Expr {
	return expr.Binary(expr.OpStrictNe, expr.Call("indexof", list, x), expr.Number(-1))
}

func (t *tester) fieldTest(p *lang.Predicate) *expr.Expr {
	for _, c := range [...]struct {
		op      expr.Op
		operand *lang.Prop[lang.Value]
	}{{expr.OpStrictEq, p.Equal}, {expr.OpLt, p.LT}, {expr.OpLe, p.LTE}, {expr.OpGt, p.GT}, {expr.OpGe, p.GTE}} {
		if c.operand != nil {
			return expr.Binary(c.op, t.subject(p, c.operand.Or(lang.Value{})), t.operand(p, c.operand))
		}
	}
	switch {
	case p.OneOf.IsExpr():
		return isOneOf(t.subject(p, lang.Value{}), t.params.parse(p.OneOf.Expr, p.OneOf.At))
	case p.OneOf != nil:
		first := lang.Value{}
		if len(p.OneOf.V) > 0 {
			first = p.OneOf.V[0]
		}
		items := mapped(p.OneOf.V, func(v lang.Value) table.Value { return t.written(p, v, p.OneOf.At) })
		return isOneOf(t.subject(p, first), expr.Literal(table.List(items...)))
	case p.Range.IsExpr():
		return expr.Call("inrange", t.subject(p, lang.Value{}), t.params.parse(p.Range.Expr, p.Range.At))
	case p.Range.Has() && len(p.Range.V) == 2:
		return t.rangeTest(p, p.Range.V[0], p.Range.V[1])
	case p.Valid != nil:
		x := t.subject(p, lang.Value{})
		valid := expr.And(expr.Call("isValid", x), expr.Call("isFinite", expr.Unary(expr.OpPlus, x)))
		if p.Valid.IsExpr() {
			return expr.If(t.params.parse(p.Valid.Expr, p.Valid.At), valid, expr.Not(valid))
		}
		if p.Valid.V {
			return valid
		}
		return expr.Not(valid)
	}
	return expr.Bool(true)
}

func (t *tester) rangeTest(p *lang.Predicate, lo, hi *lang.Prop[lang.Value]) *expr.Expr {
	x := t.subject(p, lo.Or(lang.Value{}))
	open := func(end *lang.Prop[lang.Value]) bool { return end == nil || end.Null }
	switch {
	case open(lo) && open(hi):
		return expr.Bool(true)
	case open(lo):
		return expr.Binary(expr.OpLe, x, t.operand(p, hi))
	case open(hi):
		return expr.Binary(expr.OpGe, x, t.operand(p, lo))
	}
	return expr.Call("inrange", x, expr.List(t.operand(p, lo), t.operand(p, hi)))
}

// subject returns the field as it is compared, given the first operand if that is written out.
func (t *tester) subject(p *lang.Predicate, first lang.Value) *expr.Expr {
	field := fieldOf(p.Field, p.At)
	x := t.read(field)
	switch {
	case p.TimeUnit != nil || first.Kind == lang.KindObject:
		t.parses = append(t.parses, dag.Parse{Field: field, Type: dag.TypeDate})
	case first.Kind == lang.KindNumber && first.Str == "": // parsing would round a long integer
		t.parses = append(t.parses, dag.Parse{Field: field, Type: dag.TypeNumber})
	case first.Kind == lang.KindString && t.bound:
		return expr.AsText(x)
	}
	if p.TimeUnit == nil {
		return x
	}
	if unit := t.wholeUnit(p); unit.Parts != 0 && !unit.Binned {
		return expr.TimeUnit(unit, x)
	}
	return expr.Call("time", x)
}

// wholeUnit returns a predicate's time unit less its step, which Vega-Lite's predicates ignore.
func (t *tester) wholeUnit(p *lang.Predicate) calendar.Unit {
	unit := t.timeUnit(p.TimeUnit)
	unit.Step = 0
	return unit
}

func (t *tester) operand(p *lang.Predicate, v *lang.Prop[lang.Value]) *expr.Expr {
	if !v.IsExpr() {
		return expr.Literal(t.written(p, v.Or(lang.Value{}), v.At))
	}
	e := t.params.parse(v.Expr, v.At)
	if p.TimeUnit != nil {
		return expr.Call("time", e)
	}
	return e
}

// written returns an operand that the spec gives outright. With a time unit, or as an object, it is a time.
func (t *tester) written(p *lang.Predicate, v lang.Value, at diag.Pointer) table.Value {
	if p.TimeUnit == nil {
		return t.value(v, nil, at)
	}
	d := &def{ChannelDef: lang.ChannelDef{Field: p.Field, TimeUnit: p.TimeUnit}, unit: t.wholeUnit(p)}
	z := t.zone
	if d.unit.UTC {
		z = calendar.UTC
	}
	// No date's parts can name a week or a day of the year, so a number alone counts them.
	var ms float64
	switch parts, counts := d.unit.Parts, v.Kind == lang.KindNumber && v.Num <= 366; {
	case parts&(calendar.PartWeek|calendar.PartISOWeek|calendar.PartDayOfYear) == 0:
		return t.value(v, d, at)
	case counts && parts == calendar.PartDayOfYear:
		ms = z.Date(2012, 0, v.Num, 0, 0, 0, 0)
	case counts:
		ms = z.Date(2012, 0, float64(7*v.Num)-3, 0, 0, 0, 0) // 4 January is in the first week, whichever day starts it
	default:
		ms = expr.ToMillis(t.value(v, d, at), z)
	}
	return expr.Time(d.unit.Floor(z, ms))
}
