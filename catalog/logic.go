package catalog

import (
	"strings"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/table"
)

// is returns an expression that holds where e is true, or false, in SQL's logic of three values.
func is(want bool, e *expr.Expr) *expr.Expr {
	args := e.Args()
	switch op := e.Op(); {
	case op == expr.OpNot:
		return is(!want, args[0])
	case op == expr.OpAnd && want, op == expr.OpOr && !want:
		return expr.And(is(want, args[0]), is(want, args[1]))
	case op == expr.OpAnd, op == expr.OpOr:
		return expr.Or(is(want, args[0]), is(want, args[1]))
	case op == expr.OpIf:
		return expr.If(is(true, args[0]), is(want, args[1]), is(want, args[2]))
	case want:
		return expr.And(known(e), valueOf(e))
	default:
		return expr.And(known(e), expr.Not(valueOf(e)))
	}
}

// valueOf returns e with the test of each choice in it made as in SQL's CASE.
func valueOf(e *expr.Expr) *expr.Expr {
	return e.Rewrite(func(x *expr.Expr) *expr.Expr {
		if args := x.Args(); x.Op() == expr.OpIf {
			return expr.If(is(true, args[0]), args[1], args[2])
		}
		return nil
	})
}

func isNullLiteral(e *expr.Expr) bool { return e.Op() == expr.OpLiteral && e.Value().IsNull() }

// known returns an expression that holds where no null goes into the value of e.
func known(e *expr.Expr) *expr.Expr {
	args := e.Args()
	var terms []*expr.Expr
	switch op := e.Op(); {
	case op == expr.OpLiteral:
		return expr.Bool(!e.Value().IsNull())
	case op == expr.OpList, op == expr.OpObject, op == expr.OpCall && strings.HasPrefix(e.Name(), "is") && !numeric(e.Name()):
		return expr.Bool(true)
	case op == expr.OpIf:
		return expr.If(is(true, args[0]), known(args[1]), known(args[2]))
	case op == expr.OpOr: // x || 0 is how the language supplies a default
		return expr.Or(is(true, args[0]), known(args[1]))
	case op == expr.OpAnd:
		return expr.Or(is(false, args[0]), expr.And(known(args[0]), known(args[1])))
	case op == expr.OpField, op == expr.OpMember, op == expr.OpCall:
		terms = append(terms, expr.Binary(expr.OpNe, valueOf(e), expr.Literal(table.Null())))
	}
	// The operands come first, so that a function never meets a null.
	var operands []*expr.Expr
	for _, arg := range args {
		if arg.Op() != expr.OpLiteral || e.Op() != expr.OpCall && isNullLiteral(arg) {
			operands = append(operands, known(arg))
		}
	}
	return expr.And(append(operands, terms...)...)
}

// numeric reports whether a test takes null for the number 0.
func numeric(function string) bool { return function == "isNaN" || function == "isFinite" }
