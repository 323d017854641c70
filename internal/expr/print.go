package expr

import (
	"math"
	"strconv"

	"github.com/prism/prism/table"
)

// String returns the expression in a canonical form. A constant that the language cannot spell,
// such as a time, is put in angle brackets.
func (e *Expr) String() string { return string(e.print(make([]byte, 0, 64), levelIf, false)) }

// Key returns text for hashing: expressions with one key give the same results in the same [Env].
// It is [Expr.String] but for random numbers, whose stream depends on where they are asked for.
func (e *Expr) Key() string { return string(e.print(make([]byte, 0, 64), levelIf, true)) }

// print brackets e if it binds less tightly than level.
func (e *Expr) print(b []byte, level int, key bool) []byte {
	own := levelPrimary
	if e.op >= OpIf {
		own = operators[e.op].level
	} else if e.op == OpLiteral && e.value.IsNumber() {
		own = levelUnary // it may have a sign, and 1.x does not parse
	}
	if own < level {
		return append(e.print(append(b, '('), levelIf, key), ')')
	}
	switch e.op {
	case OpLiteral:
		return printValue(b, e.value)
	case OpName:
		if !IsName(e.name) {
			return append(strconv.AppendQuote(append(b, "<name "...), e.name), '>')
		}
		return append(b, e.name...)
	case OpDatum:
		return append(b, "datum"...)
	case OpField:
		return e.printField(append(b, "datum"...), key)
	case OpMember:
		b = e.args[0].print(b, levelPrimary, key)
		if k := e.args[1]; k.op == OpLiteral && k.value.Kind() == table.KindString {
			return printStep(b, k.value.Str())
		}
		return append(e.args[1].print(append(b, '['), levelIf, key), ']')
	case OpCall:
		b = append(b, e.name...)
		if key && e.has(traitRandom) {
			b = strconv.AppendQuote(append(b, '@'), string(e.at))
		}
		return e.printArgs(b, "()", key)
	case OpList:
		return e.printArgs(b, "[]", key)
	case OpObject:
		return e.printArgs(b, "{}", key)
	case OpIf:
		b = append(e.args[0].print(b, levelIf+1, key), " ? "...)
		b = append(e.args[1].print(b, levelIf, key), " : "...)
		return e.args[2].print(b, levelIf, key)
	case OpNot, OpBitNot:
		return e.args[0].print(append(b, e.op.String()...), levelUnary, key)
	case OpNeg, OpPlus:
		return e.args[0].print(append(b, e.op.String()...), levelPrimary, key)
	default:
		b = append(e.args[0].print(b, own, key), ' ')
		return e.args[1].print(append(append(b, e.op.String()...), ' '), own+1, key)
	}
}

func (e *Expr) printField(b []byte, key bool) []byte {
	if e.keys == nil {
		return printStep(b, e.name)
	}
	for _, step := range e.keys {
		b = printStep(b, step)
	}
	if key {
		b = strconv.AppendQuote(append(b, '|'), e.name)
	}
	return b
}

func printStep(b []byte, step string) []byte {
	if IsName(step) {
		return append(append(b, '.'), step...)
	}
	return append(printValue(append(b, '['), table.String(step)), ']')
}

func (e *Expr) printArgs(b []byte, brackets string, key bool) []byte {
	b = append(b, brackets[0])
	for i, arg := range e.args {
		b = arg.print(printLabel(b, i, e.keys), levelIf, key)
	}
	return append(b, brackets[1])
}

// printLabel writes what comes before item i of a list, or of an object with those keys.
func printLabel(b []byte, i int, keys []string) []byte {
	if i > 0 {
		b = append(b, ", "...)
	}
	if keys != nil {
		b = append(printValue(b, table.String(keys[i])), ": "...)
	}
	return b
}

func printValue(b []byte, v table.Value) []byte {
	switch kind := v.Kind(); {
	case kind == table.KindString:
		return v.AppendJSON(b)
	case kind == table.KindList || kind == table.KindObject:
		brackets := "[]"
		if kind == table.KindObject {
			brackets = "{}"
		}
		b = append(b, brackets[0])
		for i, item := range v.Items() {
			b = printValue(printLabel(b, i, v.Keys()), item)
		}
		return append(b, brackets[1])
	case kind.IsTime() || v.IsBlank() || v.Spelling() != "":
		return append(v.AppendString(append(b, '<')), '>')
	case v.Float() == 0 && math.Signbit(v.Float()):
		return append(b, "-0"...)
	case kind == table.KindFloat && math.Abs(v.Float()) > 1<<53 && !math.IsInf(v.Float(), 0):
		return strconv.AppendFloat(b, v.Float(), 'e', -1, 64) // as digits it would read back as an exact integer
	}
	return v.AppendString(b)
}
