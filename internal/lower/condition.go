package lower

import (
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// Condition returns what is true exactly where e is truthy. Elsewhere it is false or NULL.
func (t *Translator) Condition(e *expr.Expr) *rel.Expr {
	condition := t.holds(e.Fold(t.Env))
	t.checkDepth(condition)
	return condition
}

// isTest reports whether e always gives true or false.
func isTest(e *expr.Expr) bool {
	switch op := e.Op(); op {
	case expr.OpAnd, expr.OpOr:
		return isTest(e.Args()[0]) && isTest(e.Args()[1])
	case expr.OpCall:
		return len(e.Args()) > 0 && slices.Contains([]string{"isValid", "isDefined", "isFinite", "isNaN", "isNumber", "isString", "isBoolean", "isDate", "inrange"}, e.Name())
	default:
		return op == expr.OpNot || op.Compares()
	}
}

func (t *Translator) holds(e *expr.Expr) *rel.Expr {
	args := e.Args()
	switch op := e.Op(); {
	case op == expr.OpNot:
		return rel.Unless(t.holds(args[0]))
	case op == expr.OpAnd:
		return rel.All(t.holds(args[0]), t.holds(args[1]))
	case op == expr.OpOr:
		return rel.Any(t.holds(args[0]), t.holds(args[1]))
	case op.Compares():
		if found := t.search(op, args[0], args[1]); found != nil {
			return found
		}
		return t.compare(op, t.value(args[0]), t.value(args[1]))
	case !isTest(e):
		return t.truthy(t.value(e))
	case e.Name() == "inrange":
		return t.inRange(t.values(args))
	}
	v := t.value(args[0])
	return answered(v, t.typeTest(e.Name(), v), t.ofNulls(e, []Value{v}).Bool())
}

// answered completes a test, which is not true where v is NULL, with the answer for that.
func answered(v Value, test *rel.Expr, ofNull bool) *rel.Expr {
	switch {
	case v.SQL == nil:
		return rel.Boolean(ofNull)
	case ofNull:
		return rel.Any(test, rel.Test(rel.IsNull, v.SQL))
	}
	return test
}

// present is true where v is not NULL, if the answer is yes.
func present(v Value, answer bool) *rel.Expr {
	if !answer || v.SQL == nil {
		return rel.Boolean(false)
	}
	return rel.Test(rel.NotNull, v.SQL)
}

func (t *Translator) typeTest(name string, v Value) *rel.Expr {
	switch {
	case v.Kind == table.KindAny:
		t.Decline("it tests %s", v.noun())
	case v.SQL == nil:
	case name == "isValid" && !v.SQL.Finite():
		return rel.Test(rel.Not, rel.Test(rel.IsNaN, v.SQL))
	case name == "isNaN":
		return rel.Test(rel.IsNaN, v.SQL)
	case name == "isFinite" && v.Kind.IsNumber():
		return rel.Test(rel.IsFinite, v.SQL)
	}
	return present(v, name == "isValid" || name == "isDefined" || name == "isNumber" && v.Kind.IsNumber() ||
		name == "isString" && v.Kind == table.KindString || name == "isBoolean" && v.Kind == table.KindBool || name == "isDate" && v.Kind.IsTime())
}

func (t *Translator) truthy(v Value) *rel.Expr {
	test := present(v, true)
	switch {
	case v.SQL == nil || v.Kind.IsTime():
	case v.Kind == table.KindBool:
		test = v.SQL
	case v.Kind == table.KindString:
		test = rel.Test(rel.Gt, v.SQL, rel.String(""))
	default:
		test = rel.Test(rel.Gt, rel.Calc(rel.Abs, t.number(v)), rel.Number(0))
	}
	return answered(v, test, expr.Truthy(v.null))
}

func (t *Translator) inRange(args []Value) *rel.Expr {
	if len(args) < 2 || args[1].Kind != table.KindList || slices.ContainsFunc(args[1:], func(v Value) bool { return v.SQL != nil }) {
		t.Decline("it calls inrange with a range that is not fixed")
		return rel.Boolean(false)
	}
	ends := args[1].null
	lo, hi := ends.Index(0), ends.Index(ends.Len()-1)
	if expr.Compare(expr.OpGt, lo, hi, t.Env.Zone) {
		lo, hi = hi, lo
	}
	end := func(i int, closed, open expr.Op) expr.Op {
		if i < len(args) && !args[i].null.IsUndefined() && !expr.Truthy(args[i].null) {
			return open
		}
		return closed
	}
	return rel.All(t.compare(end(2, expr.OpGe, expr.OpGt), args[0], Constant(lo)), t.compare(end(3, expr.OpLe, expr.OpLt), args[0], Constant(hi)))
}

// search translates indexof(...) op k where that only asks whether something was found, and otherwise returns nil.
func (t *Translator) search(op expr.Op, call, k *expr.Expr) *rel.Expr {
	if call.Op() != expr.OpCall || call.Name() != "indexof" || len(call.Args()) != 2 || k.Op() != expr.OpLiteral || !k.Value().IsNumber() {
		return nil
	}
	answer := func(index float64) bool { return expr.Compare(op, table.Float(index), k.Value(), nil) }
	if k.Value().Float() > 0 || answer(0) != answer(1) || answer(0) == answer(-1) {
		return nil
	}
	var found *rel.Expr
	switch within, sought := t.value(call.Args()[0]), t.value(call.Args()[1]); {
	case within.Kind == table.KindList:
		found = t.oneOf(sought, within.null.Items())
	case within.Kind == table.KindString && within.SQL != nil && sought.SQL == nil && t.Settled(within).SQL.NeverNull():
		found = rel.Test(rel.Contains, t.Settled(within).SQL, t.text(sought)) // of null it would warn
	default:
		return nil
	}
	if answer(0) {
		return found
	}
	return rel.Unless(found)
}

func (t *Translator) oneOf(v Value, items []table.Value) *rel.Expr {
	var listed, others []*rel.Expr
	for _, item := range items {
		if v.Kind == table.KindInt && isSafeInteger(item.Float()) {
			item = table.Int(item.Int())
		}
		if v.SQL != nil && item.Kind() == v.Kind && (v.Kind == table.KindString || v.Kind == table.KindInt) && !expr.StrictEqual(v.null, item, t.Env.Zone) {
			if k := t.literal(item); k.SQL != nil {
				listed = append(listed, k.SQL)
			}
		} else {
			others = append(others, t.compare(expr.OpStrictEq, v, Constant(item)))
		}
	}
	if listed != nil {
		others = append(others, rel.Test(rel.In, append([]*rel.Expr{v.SQL}, listed...)...))
	}
	return rel.Any(others...)
}

func isSafeInteger(x float64) bool { return x == math.Trunc(x) && math.Abs(x) < 1<<53 }

var comparisons = map[expr.Op]rel.Op{expr.OpEq: rel.Eq, expr.OpStrictEq: rel.Eq, expr.OpLt: rel.Lt, expr.OpLe: rel.Le, expr.OpGt: rel.Gt, expr.OpGe: rel.Ge}

func (t *Translator) compare(op expr.Op, a, b Value) *rel.Expr {
	switch {
	case op == expr.OpNe:
		return rel.Unless(t.compare(expr.OpEq, a, b))
	case op == expr.OpStrictNe:
		return rel.Unless(t.compare(expr.OpStrictEq, a, b))
	case b.SQL == nil:
		return answered(a, t.compareWith(op, a, b.null), expr.Compare(op, a.null, b.null, t.Env.Zone))
	case a.SQL == nil:
		return t.compare(op.Mirror(), b, a)
	}
	a, b = t.Settled(a), t.Settled(b)
	equality := comparisons[op] == rel.Eq
	x, y := a.SQL, b.SQL
	switch text := a.Kind == table.KindString; {
	case t.Why != "":
		return rel.Boolean(false)
	case text != (b.Kind == table.KindString) || text && !equality, op == expr.OpStrictEq && (a.Kind == table.KindBool) != (b.Kind == table.KindBool):
		t.Decline("it compares %s with %s in another field", a.noun(), b.noun())
	case equality && (text || a.Kind == table.KindInt && b.Kind == table.KindInt):
	case equality:
		x, y = t.number(a), t.number(b)
	case a.Kind == table.KindInt && b.Kind == table.KindInt && !a.null.IsUndefined() && !b.null.IsUndefined():
		x, y = rel.OrElse(x, rel.Integer(0)), rel.OrElse(y, rel.Integer(0))
	default:
		x, y = t.total(a), t.total(b)
	}
	test := rel.Test(comparisons[op], x, y)
	if equality && expr.Compare(op, a.null, b.null, t.Env.Zone) {
		return rel.Any(test, rel.All(rel.Test(rel.IsNull, a.SQL), rel.Test(rel.IsNull, b.SQL)))
	}
	return test
}

// compareWith is v op k, where v is not NULL.
func (t *Translator) compareWith(op expr.Op, v Value, k table.Value) *rel.Expr {
	if v.Kind == table.KindInt && op != expr.OpStrictEq {
		k = expr.AsInteger(k)
	}
	never, zone, text := rel.Boolean(false), t.Env.Zone, k.Kind() == table.KindString
	switch {
	case v.SQL == nil:
		return never
	case k.Kind() >= table.KindAny || k.IsBlank() || k.Spelling() != "":
		t.Decline("it compares a field with %.40q", k.String())
		return never
	case k.IsNull() && comparisons[op] == rel.Eq && v.Kind != table.KindAny:
		return never
	case v.Kind == table.KindBool:
		return rel.Any(
			rel.All(v.SQL, rel.Boolean(expr.Compare(op, table.Bool(true), k, zone))),
			rel.All(rel.Test(rel.Not, v.SQL), rel.Boolean(expr.Compare(op, table.Bool(false), k, zone))))
	case v.Kind == table.KindString && text:
		// Code points and UTF-16 disagree only where both sides have a character from U+E000 on.
		if comparisons[op] != rel.Eq && strings.ContainsFunc(k.Str(), func(r rune) bool { return r >= 0xE000 }) {
			return rel.Test(comparisons[op], rel.Calc(rel.TextOrder, v.SQL), rel.Calc(rel.TextOrder, t.text(Constant(k))))
		}
		return rel.Test(comparisons[op], v.SQL, t.text(Constant(k)))
	case op == expr.OpStrictEq && (k.Kind() == table.KindBool || v.Kind == table.KindString && k.IsNumber() || v.Kind.IsNumber() && text):
		return never
	case v.Kind == table.KindInt && k.Kind() == table.KindInt:
		return rel.Test(comparisons[op], v.SQL, rel.Integer(k.Int()))
	case op == expr.OpStrictEq && text && !expr.StrictEqual(expr.Time(expr.Comparand(k, v.Kind, zone)), k, zone):
		return never // a time is strictly equal only to ISO text
	}
	switch c := expr.Comparand(k, v.Kind, zone); {
	case v.Kind == table.KindInt && isSafeInteger(c):
		return rel.Test(comparisons[op], v.SQL, rel.Integer(int64(c)))
	case v.SQL.Type.IsTime() && isSafeInteger(c) && isWritable(c):
		return compareTime(comparisons[op], v, int64(c))
	case math.IsNaN(c) && v.Kind != table.KindString && v.Kind != table.KindAny:
		return never
	default:
		return rel.Test(comparisons[op], t.number(v), rel.Number(c))
	}
}
