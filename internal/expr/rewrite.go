package expr

import (
	"slices"

	"github.com/prism/prism/table"
)

// Rewrite rebuilds e from the leaves up, replacing each node for which replace does not return nil.
// It then folds the operations on constants that need no [Env], so datum[name] becomes a plain
// field once the name is known, and a test with a constant answer loses its other branch.
func (e *Expr) Rewrite(replace func(*Expr) *Expr) *Expr {
	x := e.mapArgs(func(arg *Expr) *Expr { return arg.Rewrite(replace) })
	if r := replace(x); r != nil {
		x = r
	}
	x = x.shortCircuit()
	if x.foldable() {
		ev := x.Evaluator(nil)
		if v := ev.eval(ev.root); ev.faults == 0 && !isColor(v) {
			x = Literal(v)
		}
	}
	return x.inherit(e)
}

// Substitute replaces each named value for which value does not return nil, and folds constants.
func (e *Expr) Substitute(value func(name string) *Expr) *Expr {
	return e.Rewrite(func(x *Expr) *Expr {
		if x.op == OpName {
			return value(x.name)
		}
		return nil
	})
}

// Fold replaces every part of e that is the same for all rows with its value in env.
// A part that fails or warns is left to do so when, and if, it is evaluated.
func (e *Expr) Fold(env *Env) *Expr {
	switch {
	case e.op == OpLiteral:
		return e
	case e.PerRow():
		return e.mapArgs(func(arg *Expr) *Expr { return arg.Fold(env) }).shortCircuit().inherit(e)
	}
	ev := e.Evaluator(env)
	if v := ev.eval(ev.root); ev.faults == 0 {
		return Literal(v).inherit(e)
	}
	return e
}

func (e *Expr) inherit(from *Expr) *Expr {
	if e.at == "" && from.at != "" {
		return e.WithAt(from.at)
	}
	return e
}

// mapArgs returns e itself if f changes none of its operands.
func (e *Expr) mapArgs(f func(*Expr) *Expr) *Expr {
	x := e
	for i, arg := range e.args {
		if changed := f(arg); changed != arg {
			if x == e {
				x = e.WithAt(e.at)
				x.args = slices.Clone(e.args)
			}
			x.args[i] = changed
		}
	}
	if x != e && x.op == OpMember {
		return Member(x.args[0], x.args[1])
	}
	return x
}

func (e *Expr) shortCircuit() *Expr {
	if e.op != OpIf && e.op != OpAnd && e.op != OpOr || e.args[0].op != OpLiteral {
		return e
	}
	switch truthy := Truthy(e.args[0].value); {
	case e.op == OpIf && !truthy:
		return e.args[2]
	case truthy == (e.op == OpOr):
		return e.args[0]
	}
	return e.args[1]
}

// Size returns the bytes that v would take if it shared none of its parts. It stops counting once past most.
func Size(v table.Value, most int64) int64 {
	size := valueBytes + int64(len(v.Str()))
	for _, item := range v.Items() {
		if size > most {
			break
		}
		size += Size(item, most-size)
	}
	return size
}

// foldable reports whether e is an operation on literals that gives the same result in every Env.
func (e *Expr) foldable() bool {
	if e.op <= OpField || e.op == OpCall && (e.fn == nil || e.fn.traits&^traitText != 0) {
		return false
	}
	var text, number bool
	var zoned func(v table.Value) bool
	zoned = func(v table.Value) bool {
		text = text || v.Kind() == table.KindString && v.Str() != "" && (isDigit(v.Str()[0]) || v.Str()[0] == '+' || v.Str()[0] == '-')
		number = number || v.IsNumber()
		return v.Kind().IsTime() || slices.ContainsFunc(v.Items(), zoned)
	}
	const small = 1 << 12 // what is made of more must be counted against the Env's limits
	builds := e.op == OpList || e.op == OpObject
	for _, arg := range e.args {
		if arg.op != OpLiteral || !builds && (Size(arg.value, small) > small || zoned(arg.value)) {
			return false
		}
	}
	// Text that is compared with a number may be read as a date.
	return !text || !number || !e.op.Compares() && e.op != OpCall
}
