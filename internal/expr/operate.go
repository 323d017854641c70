package expr

import (
	"math"
	"slices"
	"strconv"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/table"
)

// arithmetic applies an operator that takes and gives numbers. A unary one ignores y.
func arithmetic(op Op, x, y float64) float64 {
	switch op {
	case OpAdd:
		return x + y
	case OpSub:
		return x - y
	case OpMul:
		return float64(x * y)
	case OpDiv:
		return x / y
	case OpMod:
		return remainder(x, y)
	case OpNeg:
		return -x
	case OpPlus:
		return x
	case OpBitNot:
		return float64(^toInt32(x))
	case OpBitOr:
		return float64(toInt32(x) | toInt32(y))
	case OpBitXor:
		return float64(toInt32(x) ^ toInt32(y))
	case OpBitAnd:
		return float64(toInt32(x) & toInt32(y))
	case OpShl:
		return float64(toInt32(x) << (toInt32(y) & 31))
	case OpShr:
		return float64(toInt32(x) >> (toInt32(y) & 31))
	default:
		return float64(uint32(toInt32(x)) >> (toInt32(y) & 31))
	}
}

// remainder is math.Mod, which is slow, with a short cut for positive integers.
func remainder(x, y float64) float64 {
	if x >= 1 && x < 1<<53 && y >= 1 && y < 1<<53 {
		if a, b := int64(x), int64(y); float64(a) == x && float64(b) == y {
			return float64(a % b)
		}
	}
	return math.Mod(x, y)
}

func joinsAsText(v table.Value) bool {
	return v.Kind() == table.KindString || v.Kind() >= table.KindList
}

// binary applies an operator that always evaluates both operands.
func (ev *Evaluator) binary(n *node, a, b table.Value) table.Value {
	z := ev.env.Zone
	switch {
	case n.op.Compares():
		return table.Bool(Compare(n.op, a, b, z))
	case n.op == OpAdd && (joinsAsText(a) || joinsAsText(b)):
		x, y := ToString(a, z), ToString(b, z)
		if !ev.reserve(n, float64(len(x)+len(y))+valueBytes) {
			return table.Undefined()
		}
		return table.String(x + y)
	case n.op == OpIn && b.Kind() == table.KindObject:
		return table.Bool(slices.Contains(b.Keys(), ToString(a, z)))
	case n.op == OpIn && b.Kind() == table.KindList:
		return table.Bool(!property(b, ToString(a, z)).IsUndefined())
	case n.op == OpIn:
		return ev.mistyped(n, `"in" needs an object`, b)
	}
	return table.Float(arithmetic(n.op, ToNumber(a, z), ToNumber(b, z)))
}

// member is object[key].
func (ev *Evaluator) member(n *node, object, key table.Value) table.Value {
	if object.IsNull() && !object.IsBlank() {
		return ev.mistyped(n, "reading a property needs an object", object)
	}
	if f := key.Float(); object.Kind() == table.KindList && f == math.Trunc(f) {
		return object.Index(portable.Int(f))
	}
	return property(object, ToString(key, ev.env.Zone))
}

// property returns undefined for anything that v lacks, even if v is null.
func property(v table.Value, key string) table.Value {
	kind := v.Kind()
	if kind == table.KindObject {
		return v.Get(key)
	}
	if kind != table.KindList && !isText(v) {
		return table.Undefined()
	}
	if key == "length" {
		return length(v)
	}
	i, err := strconv.Atoi(key)
	switch {
	case err != nil || i < 0 || strconv.Itoa(i) != key:
		return table.Undefined()
	case kind == table.KindList:
		return v.Index(i)
	case i >= textLength(v.String()):
		return table.Undefined()
	}
	return table.String(textSlice(v.String(), i, i+1))
}

// isText reports whether string operations apply to v. Any number may have been a cell of a CSV.
func isText(v table.Value) bool {
	kind := v.Kind()
	return kind == table.KindString || kind.IsNumber() || kind == table.KindDate || v.IsBlank()
}

func length(v table.Value) table.Value {
	if v.Kind() == table.KindList {
		return count(v.Len())
	}
	return count(textLength(v.String()))
}

func count(n int) table.Value { return table.Float(float64(n)) }

func follow(v table.Value, path []string) table.Value {
	for _, step := range path {
		v = property(v, step)
	}
	return v
}
