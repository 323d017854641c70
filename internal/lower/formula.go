package lower

import (
	"math"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// deepest is how deeply an expression may nest. Engines parse by recursion.
const deepest = 120

// Formula translates an expression that reads only fields and constants.
func (t *Translator) Formula(e *expr.Expr) Value {
	v := t.value(e.Fold(t.Env))
	if v.SQL == nil {
		v = t.Settled(v)
	}
	if v.SQL == nil {
		return t.Decline("it has no type")
	}
	t.checkDepth(v.SQL)
	return v
}

func (t *Translator) checkDepth(e *rel.Expr) {
	if e.Depth() > deepest {
		t.Decline("it nests too deeply")
	}
}

func (t *Translator) value(e *expr.Expr) Value {
	args := e.Args()
	switch op := e.Op(); {
	case t.Why != "":
		return Value{}
	case op == expr.OpLiteral:
		return Constant(e.Value())
	case op == expr.OpField:
		return t.Field(e.Name(), e.Path())
	case op == expr.OpIf:
		return t.Either(t.holds(args[0]), t.value(args[1]), t.value(args[2]))
	case isTest(e):
		return plain(rel.OrElse(t.holds(e), rel.Boolean(false)))
	case op == expr.OpAnd:
		left := t.value(args[0])
		return t.Either(t.truthy(left), t.value(args[1]), left)
	case op == expr.OpOr:
		left := t.value(args[0])
		// The left side is taken only where it is truthy, so what its NULL stands for is of no account.
		taken := left
		if left.SQL != nil && !expr.Truthy(left.null) {
			taken.null = table.Null()
		}
		return t.Either(t.truthy(left), taken, t.value(args[1]))
	case op == expr.OpCall:
		return t.call(e, t.values(args))
	case op == expr.OpNeg:
		return t.numeric(e, t.values(args), func(x []*rel.Expr) *rel.Expr { return rel.Calc(rel.Neg, x[0]) })
	case op == expr.OpPlus:
		return t.numeric(e, t.values(args), func(x []*rel.Expr) *rel.Expr { return x[0] })
	case op >= expr.OpAdd:
		return t.arithmetic(e, t.values(args))
	case op.String() != "":
		return t.Decline("it uses the operator %s", op)
	}
	return t.Decline("it uses an array, an object or a whole row")
}

func (t *Translator) values(args []*expr.Expr) []Value {
	values := make([]Value, len(args))
	for i, arg := range args {
		values[i] = t.value(arg)
	}
	return values
}

// ofNulls returns what the kernel gives for e where each of its operands is NULL.
func (t *Translator) ofNulls(e *expr.Expr, operands []Value) table.Value {
	args := make([]*expr.Expr, len(operands))
	for i, v := range operands {
		args[i] = expr.Literal(v.null)
	}
	switch {
	case e.Op() == expr.OpCall:
		e = expr.Call(e.Name(), args...)
	case len(args) == 1:
		e = expr.Unary(e.Op(), args[0])
	default:
		e = expr.Binary(e.Op(), args[0], args[1])
	}
	v, err := e.Eval(t.Env)
	if err != nil {
		t.Decline("it fails on null")
	}
	return v
}

// numeric applies a function of numbers, which gives NULL if one of them is.
func (t *Translator) numeric(e *expr.Expr, operands []Value, f func([]*rel.Expr) *rel.Expr) Value {
	varying := 0
	for _, v := range operands {
		if v.SQL != nil {
			varying++
		}
	}
	numbers := make([]*rel.Expr, len(operands))
	for i, v := range operands {
		if varying > 1 {
			numbers[i] = t.total(v)
		} else {
			numbers[i] = t.number(v)
		}
	}
	v := plain(f(numbers))
	if varying == 1 {
		v.null = t.ofNulls(e, operands)
	}
	return v
}

func (t *Translator) arithmetic(e *expr.Expr, operands []Value) Value {
	isText := func(v Value) bool { return v.Kind == table.KindString || v.Kind >= table.KindAny }
	if e.Op() == expr.OpAdd && (isText(operands[0]) || isText(operands[1])) {
		return t.concat(operands[0], operands[1])
	}
	op := [...]rel.Op{rel.Add, rel.Sub, rel.Mul, rel.Div, rel.Mod}[e.Op()-expr.OpAdd]
	return t.numeric(e, operands, func(x []*rel.Expr) *rel.Expr { return rel.Calc(op, x...) })
}

func (t *Translator) concat(a, b Value) Value {
	// Null added to null, or to a number, is a number.
	isText := func(v Value) bool {
		return v.Kind == table.KindString && (v.null.Kind() == table.KindString || v.SQL.NeverNull())
	}
	if !isText(a) && !isText(b) {
		return t.Decline("it adds fields that give text or a number, depending on which is null")
	}
	whole := func(v Value) *rel.Expr { return rel.OrElse(t.text(v), t.text(Constant(v.null))) }
	return plain(rel.Calc(rel.Concat, whole(a), whole(b)))
}

// Either is condition ? a : b, where both are of one kind.
func (t *Translator) Either(condition *rel.Expr, a, b Value) Value {
	a, b = t.Settled(asInteger(a, b)), t.Settled(asInteger(b, a))
	rounded := a.rounded || b.rounded
	switch {
	case a.SQL == nil && b.SQL == nil:
		return t.Decline("it has no type")
	case a.SQL == nil || b.SQL == nil:
	case a.Kind != b.Kind && a.Kind.IsNumber() && b.Kind.IsNumber():
		rounded = true
		a.SQL, b.SQL, a.Kind = t.number(a), t.number(b), table.KindFloat
	case a.Kind != b.Kind || a.Kind == table.KindAny || a.wall != b.wall:
		return t.Decline("it gives %s in some rows and %s in others", a.noun(), b.noun())
	case a.Kind.IsTime() && (a.SQL.Type != b.SQL.Type || a.zone != b.zone):
		a.SQL, b.SQL = a.instant(), b.instant()
	}
	mayBeNull := func(v Value) bool { return v.SQL == nil || !v.SQL.NeverNull() }
	if mayBeNull(a) && mayBeNull(b) && a.null != b.null {
		return t.Decline("it gives null in some rows and undefined in others")
	}
	v := a
	if a.SQL == nil {
		v = b
	}
	if v.null = b.null; mayBeNull(a) {
		v.null = a.null
	}
	v.fine, v.rounded = a.fine || b.fine, rounded
	return v.With(rel.If(condition, a.SQL, b.SQL))
}

// asInteger returns a whole constant as an integer, if the value that it alternates with is one.
func asInteger(k, other Value) Value {
	x := k.null.Float()
	if k.SQL == nil && k.Kind == table.KindFloat && other.SQL != nil && other.Kind == table.KindInt && isSafeInteger(x) && (x != 0 || !math.Signbit(x)) {
		return Constant(table.Int(int64(x)))
	}
	return k
}

var exactFunctions = map[string]rel.Op{"abs": rel.Abs, "floor": rel.Floor, "ceil": rel.Ceil, "sqrt": rel.Sqrt}

// call leaves out logarithms, powers and trigonometry, whose last bit differs between libraries and would move
// a value across a bin's edge, and text functions, which count and change case otherwise.
func (t *Translator) call(e *expr.Expr, args []Value) Value {
	name := e.Name()
	op, exact := exactFunctions[name]
	switch {
	case t.Why != "" || len(args) == 0:
	case exact && len(args) == 1:
		return t.numeric(e, args, func(x []*rel.Expr) *rel.Expr { return rel.Calc(op, x[0]) })
	case name == "round" && len(args) == 1:
		return t.numeric(e, args, func(x []*rel.Expr) *rel.Expr { return round(x[0]) })
	case name == "pow" && len(args) == 2 && args[1].SQL == nil && args[1].null.Float() == 2:
		return t.numeric(e, args, func(x []*rel.Expr) *rel.Expr { return rel.Calc(rel.Mul, x[0], x[0]) })
	case name == "min":
		return t.numeric(e, args, func(x []*rel.Expr) *rel.Expr { return extreme(rel.Least, x...) })
	case name == "max":
		return t.numeric(e, args, func(x []*rel.Expr) *rel.Expr { return extreme(rel.Greatest, x...) })
	case name == "clamp" && len(args) == 3:
		return t.numeric(e, args, func(x []*rel.Expr) *rel.Expr { return extreme(rel.Greatest, x[1], extreme(rel.Least, x[2], x[0])) })
	case name == "indexof" && len(args) == 2 && args[0].Kind == table.KindList:
		return t.position(args[0].null.Items(), args[1])
	case args[0].SQL == nil:
	case args[0].SQL.Type.IsTime():
		if v, ok := t.timeCall(e, args); ok {
			return v
		}
		fallthrough
	default:
		if v, ok := t.conversion(name, args[0]); ok {
			return v
		}
		return t.Decline("it calls %s on %s", name, args[0].noun())
	}
	return t.Decline("it calls %s", name)
}

func (t *Translator) conversion(name string, v Value) (Value, bool) {
	switch {
	case name == "asText" && (v.Kind == table.KindString || v.Kind.IsTime()):
		return v, true
	case name == "asText" && (v.Kind == table.KindInt || v.Kind == table.KindBool):
		v = t.Settled(v)
		return Value{SQL: t.text(v), Kind: table.KindString, null: v.null}, true
	case name == "toNumber" && v.Kind.IsNumber(), name == "toDate" && v.Kind.IsTime(), name == "toBoolean" && v.Kind == table.KindBool:
		return v.Defined(), true
	case name == "toNumber" && (v.Kind == table.KindBool || v.Kind.IsTime()):
		return plain(t.number(t.Settled(v))), true
	case name == "toString" && v.Kind == table.KindString:
		return t.NonEmpty(v), true
	case name == "toString" && (v.Kind == table.KindInt || v.Kind == table.KindBool):
		return plain(t.text(t.Settled(v))), true
	}
	return Value{}, false
}

// position is indexof(items, v).
func (t *Translator) position(items []table.Value, v Value) Value {
	index := rel.Number(-1)
	for i := len(items) - 1; i >= 0; i-- {
		index = rel.If(t.compare(expr.OpStrictEq, v, Constant(items[i])), rel.Number(float64(i)), index)
	}
	return plain(index)
}

// round takes halves up, and keeps the sign of a zero.
func round(x *rel.Expr) *rel.Expr {
	below := rel.Calc(rel.Floor, x)
	up := rel.Test(rel.Ge, rel.Calc(rel.Sub, x, below), rel.Number(0.5))
	return rel.If(up, rel.Calc(rel.Ceil, x), below)
}

// extreme is the least or greatest of some numbers, or NaN if any is.
func extreme(op rel.Op, xs ...*rel.Expr) *rel.Expr {
	result := xs[0]
	nan := rel.Test(rel.IsNaN, result)
	for _, x := range xs[1:] {
		result, nan = rel.Calc(op, result, x), rel.Any(nan, rel.Test(rel.IsNaN, x))
	}
	return rel.If(nan, rel.Number(math.NaN()), result)
}
