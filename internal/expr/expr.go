// Package expr parses and evaluates Vega's expression language.
//
// Text goes into [Parse], or trees are built with [Field], [Call] and the like. Either gives an
// immutable [Expr], which can be inspected, rewritten, and evaluated in an [Env]: once with
// [Expr.Eval], or over objects and batches of columns with an [Evaluator].
//
// The semantics are JavaScript's, with these differences:
//
//   - A time equals the number of its milliseconds, and adds as one. An invalid time is NaN.
//   - A time or number compared with ISO 8601 text is compared with the time that the text names.
//   - A date with no time is that day's midnight in the chart's zone, or in UTC for utc functions.
//   - A number read from text is still that text to string functions, date parsing and ===.
//     An empty cell among such numbers equals both null and "".
//   - Integers compare exactly.
//   - Where JavaScript would throw a TypeError, the result is undefined, with a warning.
package expr

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/fieldpath"
	"github.com/prism/prism/table"
)

// Op is the kind of a node.
type Op uint8

// The kinds of node. Operators keep their operands in Args.
const (
	OpLiteral Op = iota // Value
	OpName              // the named value Name, such as a parameter
	OpDatum             // the whole row
	OpField             // the field Name, or the nested Path
	OpMember            // Args[0][Args[1]]
	OpCall              // the function Name of Args
	OpList              // [Args...]
	OpObject            // {Keys[i]: Args[i]}
	OpIf                // Args[0] ? Args[1] : Args[2]

	OpNot    // !
	OpNeg    // -
	OpPlus   // +
	OpBitNot // ~

	OpOr       // ||
	OpAnd      // &&
	OpBitOr    // |
	OpBitXor   // ^
	OpBitAnd   // &
	OpEq       // ==
	OpNe       // !=
	OpStrictEq // ===
	OpStrictNe // !==
	OpLt       // <
	OpLe       // <=
	OpGt       // >
	OpGe       // >=
	OpIn       // in
	OpShl      // <<
	OpShr      // >>
	OpUshr     // >>>
	OpAdd      // +
	OpSub      // -
	OpMul      // *
	OpDiv      // /
	OpMod      // %
)

// How tightly the forms that are not binary operators bind.
const (
	levelIf      = 0
	levelUnary   = 11
	levelPrimary = 12
)

var operators = [...]struct {
	symbol string
	level  int
}{
	OpIf:  {"?", levelIf},
	OpNot: {"!", levelUnary}, OpNeg: {"-", levelUnary}, OpPlus: {"+", levelUnary}, OpBitNot: {"~", levelUnary},
	OpOr: {"||", 1}, OpAnd: {"&&", 2}, OpBitOr: {"|", 3}, OpBitXor: {"^", 4}, OpBitAnd: {"&", 5},
	OpEq: {"==", 6}, OpNe: {"!=", 6}, OpStrictEq: {"===", 6}, OpStrictNe: {"!==", 6},
	OpLt: {"<", 7}, OpLe: {"<=", 7}, OpGt: {">", 7}, OpGe: {">=", 7}, OpIn: {"in", 7},
	OpShl: {"<<", 8}, OpShr: {">>", 8}, OpUshr: {">>>", 8},
	OpAdd: {"+", 9}, OpSub: {"-", 9}, OpMul: {"*", 10}, OpDiv: {"/", 10}, OpMod: {"%", 10},
}

// String returns an operator's symbol, and "" for other kinds of node.
func (op Op) String() string { return operators[op].symbol }

// Compares reports whether op tests equality or order.
func (op Op) Compares() bool { return OpEq <= op && op <= OpGe }

// Mirror returns the comparison that gives the same answer with its operands swapped.
func (op Op) Mirror() Op {
	switch op {
	case OpLt, OpLe:
		return op + (OpGt - OpLt)
	case OpGt, OpGe:
		return op - (OpGt - OpLt)
	default:
		return op
	}
}

// Expr is a node of an expression, and so the expression below it. It never changes,
// and the slices that it returns must not be changed.
type Expr struct {
	op    Op
	name  string
	value table.Value
	args  []*Expr
	keys  []string // of an object, or the path of a field
	fn    *function
	at    diag.Pointer
}

// Op returns the kind of node.
func (e *Expr) Op() Op { return e.op }

// Name returns the name of a field, named value or function.
func (e *Expr) Name() string { return e.name }

// Value returns the value of a literal.
func (e *Expr) Value() table.Value { return e.value }

// Args returns the node's operands.
func (e *Expr) Args() []*Expr { return e.args }

// Keys returns the keys of an object.
func (e *Expr) Keys() []string {
	if e.op != OpObject {
		return nil
	}
	return e.keys
}

// Path returns the steps of a nested field, the first of which is a column, or nil for a plain one.
// Where the data has no such nesting, the field is the column called Name.
func (e *Expr) Path() []string {
	if e.op != OpField {
		return nil
	}
	return e.keys
}

// At returns where in the spec the expression was written. Nodes built in Go have no place of
// their own, and report that of the nearest node above them which has.
func (e *Expr) At() diag.Pointer { return e.at }

// WithAt returns e with a place for its diagnostics.
func (e *Expr) WithAt(at diag.Pointer) *Expr {
	c := *e
	c.at = at
	return &c
}

// Literal returns a constant.
func Literal(v table.Value) *Expr { return &Expr{value: v} }

// Number returns a constant number.
func Number(f float64) *Expr { return Literal(table.Float(f)) }

// Text returns a constant string.
func Text(s string) *Expr { return Literal(table.String(s)) }

// Bool returns true or false.
func Bool(b bool) *Expr { return Literal(table.Bool(b)) }

// Name returns the named value, such as a parameter or width.
func Name(name string) *Expr { return &Expr{op: OpName, name: name} }

// Datum returns the whole row.
func Datum() *Expr { return &Expr{op: OpDatum} }

// Field returns the column with exactly that name.
func Field(name string) *Expr { return &Expr{op: OpField, name: name} }

// FieldPath returns a field as a spec spells it: "a.b", "a[0]" and "a['b']" are nested,
// and a backslash makes the next character plain.
func FieldPath(field string) *Expr {
	path := splitPath(field)
	if len(path) == 1 {
		return Field(path[0])
	}
	return &Expr{op: OpField, name: fieldpath.Unescape(field), keys: path}
}

// Member returns object[key].
func Member(object, key *Expr) *Expr {
	if k := key.value; key.op == OpLiteral && (k.Kind() == table.KindString || k.IsNumber()) {
		switch step := k.String(); {
		case object.op == OpDatum:
			return &Expr{op: OpField, name: step, at: object.at}
		case object.op == OpField && object.keys == nil:
			return &Expr{op: OpField, name: object.name + "." + step, keys: []string{object.name, step}, at: object.at}
		case object.op == OpField:
			return &Expr{op: OpField, name: object.name + "." + step, keys: append(slices.Clip(object.keys), step), at: object.at}
		}
	}
	return &Expr{op: OpMember, args: []*Expr{object, key}}
}

// Call returns a call of one of the language's functions. An unknown one fails when it is evaluated.
func Call(name string, args ...*Expr) *Expr {
	if name == "if" && len(args) == 3 {
		return If(args[0], args[1], args[2])
	}
	return &Expr{op: OpCall, name: name, args: args, fn: findFunction(name)}
}

// List returns an array of the items.
func List(items ...*Expr) *Expr { return &Expr{op: OpList, args: items} }

// Object returns an object with one value for each of the distinct keys.
func Object(keys []string, values []*Expr) *Expr {
	return &Expr{op: OpObject, keys: keys, args: values}
}

// If returns test ? then : otherwise.
func If(test, then, otherwise *Expr) *Expr {
	return &Expr{op: OpIf, args: []*Expr{test, then, otherwise}}
}

// Unary applies an operator from OpNot to OpBitNot.
func Unary(op Op, x *Expr) *Expr { return &Expr{op: op, args: []*Expr{x}} }

// Not returns !x.
func Not(x *Expr) *Expr { return Unary(OpNot, x) }

// Binary applies an operator from OpOr to OpMod.
func Binary(op Op, x, y *Expr) *Expr { return &Expr{op: op, args: []*Expr{x, y}} }

// And joins the terms with &&. With none it is true.
func And(terms ...*Expr) *Expr { return chain(OpAnd, terms) }

// Or joins the terms with ||. With none it is false.
func Or(terms ...*Expr) *Expr { return chain(OpOr, terms) }

// chain balances the tree, so that a long list does not nest deeply.
func chain(op Op, terms []*Expr) *Expr {
	switch len(terms) {
	case 0:
		return Bool(op == OpAnd)
	case 1:
		return terms[0]
	}
	half := (len(terms) + 1) / 2
	return Binary(op, chain(op, terms[:half]), chain(op, terms[half:]))
}

// Conjuncts returns the terms that must all be truthy for e to be.
func (e *Expr) Conjuncts() []*Expr {
	if e.op != OpAnd {
		return []*Expr{e}
	}
	return append(e.args[0].Conjuncts(), e.args[1].Conjuncts()...)
}

// splitPath cuts a field's name into its steps. A name with an unclosed bracket is one step.
func splitPath(field string) []string {
	if fieldpath.IsPlain(field) {
		return []string{field}
	}
	if path := fieldpath.Split(field); len(path) > 1 || len(path) == 1 && field[0] == '[' {
		return path
	}
	return []string{fieldpath.Unescape(field)}
}
