package expr

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Pushdown returns a predicate that passes every row for which e is truthy, and perhaps others.
// The schema lists the columns that reach e as the source stores them; nothing is said of the rest.
// It asks env for the constants in e.
func Pushdown(e *Expr, env *Env, schema table.Schema) source.Predicate {
	if e.Volatile() {
		return source.Predicate{}
	}
	p := pusher{schema: schema}
	if env != nil {
		p.zone = env.Zone
	}
	return p.holds(e.Fold(env).Rewrite(func(x *Expr) *Expr {
		if x.op == OpCall && x.name == asTextFunction && len(x.args) == 1 {
			if kind, _ := p.column(x.args[0]); keptByAsText(kind) {
				return x.args[0]
			}
		}
		return nil
	}), true)
}

type pusher struct {
	schema table.Schema
	zone   *calendar.Zone
}

// holds returns a predicate that passes at least the rows where the truth of e is want.
// A looser predicate cannot be negated, so negation is carried down to the tests.
func (p pusher) holds(e *Expr, want bool) source.Predicate {
	switch {
	case e.op == OpLiteral && Truthy(e.value) != want:
		return source.Predicate{Op: source.Or}
	case e.op == OpNot:
		return p.holds(e.args[0], !want)
	case e.op == OpAnd || e.op == OpOr:
		return junction(e.op == OpAnd == want, p.holds(e.args[0], want), p.holds(e.args[1], want))
	case e.op.Compares() && e.args[0].op == OpLiteral:
		return p.comparison(e.op.Mirror(), e.args[1], e.args[0].value, want)
	case e.op.Compares() && e.args[1].op == OpLiteral:
		return p.comparison(e.op, e.args[0], e.args[1].value, want)
	case e.op == OpCall && e.name == "inrange" && len(e.args) == 2 && e.args[1].value.Kind() == table.KindList:
		n := node{ev: &Evaluator{env: &Env{Zone: p.zone}}, values: []table.Value{{}, e.args[1].value}}
		lo, hi, above, below := n.bounds()
		return junction(want, p.comparison(above, e.args[0], lo, want), p.comparison(below, e.args[0], hi, want))
	case e.op == OpCall && e.name == "isValid" && len(e.args) == 1:
		if _, ok := p.column(e.args[0]); ok {
			return polar(source.Predicate{Op: source.NotIn, Column: e.args[0].name}, want)
		}
	case e.op == OpField:
		if kind, _ := p.column(e); kind == table.KindBool {
			return polar(source.Predicate{Op: source.In, Column: e.name, Values: []table.Value{table.Bool(true)}}, want)
		}
	}
	return source.Predicate{}
}

func polar(p source.Predicate, want bool) source.Predicate {
	if want {
		return p
	}
	return p.Not()
}

// junction joins two predicates with and if all is set, and otherwise with or.
func junction(all bool, a, b source.Predicate) source.Predicate {
	joined := source.Predicate{Op: source.Or}
	if all {
		joined.Op = source.And
	}
	for _, p := range [...]source.Predicate{a, b} {
		switch {
		case p.Op == joined.Op:
			joined.Args = append(joined.Args, p.Args...)
		case p.Op <= source.Or && len(p.Args) == 0:
			return p // true in an or, false in an and
		default:
			joined.Args = append(joined.Args, p)
		}
	}
	if len(joined.Args) == 1 {
		return joined.Args[0]
	}
	return joined
}

func (p pusher) column(e *Expr) (table.Kind, bool) {
	if i := p.schema.Index(e.name); i >= 0 && e.op == OpField && e.keys == nil {
		return p.schema[i].Kind, true
	}
	return table.KindNull, false
}

// comparison handles x op k.
func (p pusher) comparison(op Op, x *Expr, k table.Value, want bool) source.Predicate {
	if x.op == OpCall && len(x.args) > 0 {
		if x.name == "indexof" {
			return p.membership(op, x, k, want)
		}
		return p.period(op, x, k, want)
	}
	kind, ok := p.column(x)
	if !ok {
		return source.Predicate{}
	}
	if kind.IsNumber() && k.Kind() == table.KindString && op < OpLt && (op == OpEq) != want {
		return source.Predicate{} // a cell may have the number of the text, and another spelling
	}
	leaf := source.Predicate{Column: x.name}
	if kind.IsTime() {
		leaf.Drift = time.Duration(p.zone.Reach()+1) * time.Millisecond
	}
	if v, ok := p.like(op, kind, k); ok {
		leaf.Values = []table.Value{v}
	} else if op >= OpLt || !k.IsNull() || k.IsBlank() {
		return source.Predicate{}
	}
	leaf.Op = [...]source.Op{source.In, source.NotIn, source.In, source.NotIn, source.Lt, source.Le, source.Gt, source.Ge}[op-OpEq]
	return answered(polar(leaf, want), func(v table.Value) bool { return Compare(op, v, k, p.zone) == want })
}

// answered states what a test gives for NaN and for the three sorts of null.
func answered(leaf source.Predicate, passes func(table.Value) bool) source.Predicate {
	leaf.Null = passes(table.Null()) || passes(table.Undefined()) || passes(table.Blank())
	leaf.NaN = passes(table.Float(math.NaN()))
	return leaf
}

// like returns the value that k stands for when it is compared with a column, in the column's own terms.
func (p pusher) like(op Op, kind table.Kind, k table.Value) (table.Value, bool) {
	strict := op == OpStrictEq || op == OpStrictNe
	if kind == table.KindInt && !strict {
		k = AsInteger(k)
	}
	switch text := k.Kind() == table.KindString; {
	case kind.IsNumber() && k.Kind() == table.KindInt:
		return k.Spelled(""), true
	case kind.IsNumber() && (k.IsNumber() || text && !strict):
		f := Comparand(k, kind, p.zone)
		return table.Float(f), !math.IsNaN(f)
	case kind.IsTime() && (isQuantity(k.Kind()) || text && !math.IsNaN(isoMillis(k.Str(), p.zone))):
		t := Time(Comparand(k, kind, p.zone))
		return t, t.Kind().IsTime()
	}
	return k, k.Kind() == kind && (kind == table.KindString || kind == table.KindBool)
}

// membership handles indexof(list, field) op k, where that only asks whether the field is in the list.
func (p pusher) membership(op Op, call *Expr, k table.Value, want bool) source.Predicate {
	if len(call.args) != 2 || call.args[0].value.Kind() != table.KindList {
		return source.Predicate{}
	}
	items, field := call.args[0].value.Items(), call.args[1]
	kind, ok := p.column(field)
	if !ok {
		return source.Predicate{}
	}
	absent := Compare(op, count(-1), k, p.zone)
	leaf := source.Predicate{Op: source.In, Column: field.name}
	for i, item := range items {
		v, ok := p.like(OpStrictEq, kind, item)
		if Compare(op, count(i), k, p.zone) == absent || !ok && !item.IsNull() {
			return source.Predicate{}
		}
		if ok {
			leaf.Values = append(leaf.Values, v)
		}
	}
	return answered(polar(leaf, absent != want), func(v table.Value) bool {
		return slices.ContainsFunc(items, func(item table.Value) bool { return StrictEqual(item, v, p.zone) }) == (absent != want)
	})
}

// period handles a comparison of the year of a time column, or of a unit that never repeats.
// Both rise with the time, so the comparison bounds the time itself.
func (p pusher) period(op Op, call *Expr, k table.Value, want bool) source.Predicate {
	field := call.args[0]
	if kind, _ := p.column(field); !kind.IsTime() || !isQuantity(k.Kind()) || !want {
		return source.Predicate{}
	}
	unit, inside := calendar.Unit{Parts: calendar.PartYear}, ToNumber(k, p.zone)
	switch {
	case call.name == "year" || call.name == "utcyear":
		const firstPlainYear = 100
		if inside < firstPlainYear {
			return source.Predicate{}
		}
		inside = calendar.UTC.Date(inside, 6, 1, 0, 0, 0, 0)
	case call.name == timeUnitFunction && len(call.args) == 3 && call.args[2].value.Float() <= 1:
		name := strings.TrimPrefix(call.args[1].value.Str(), "utc")
		var err error
		unit, err = calendar.ParseUnit(name)
		const finest = "yearmonthdatehoursminutesseconds"
		rises := name == "yearquarter" || name == finest[:min(len(name), len(finest))]
		if err != nil || !rises {
			return source.Predicate{}
		}
	default:
		return source.Predicate{}
	}
	// The unit may be read in any zone, so its bounds in UTC are widened by more than any offset.
	const slack = 2 * calendar.MsPerDay
	bound := func(op source.Op, ms float64) source.Predicate {
		t := Time(ms)
		if !t.Kind().IsTime() {
			return source.Predicate{}
		}
		return source.Predicate{Op: op, Column: field.name, Values: []table.Value{t}, Null: true, NaN: true}
	}
	from := bound(source.Ge, unit.Floor(calendar.UTC, inside+slack)-slack)
	if call.name == timeUnitFunction {
		from = bound(source.Ge, inside-slack)
	}
	until := bound(source.Le, unit.End(calendar.UTC, unit.Floor(calendar.UTC, inside+slack))+slack)
	switch op {
	case OpGt, OpGe:
		return from
	case OpLt, OpLe:
		return until
	case OpEq, OpStrictEq:
		return junction(true, from, until)
	default:
		return source.Predicate{}
	}
}
