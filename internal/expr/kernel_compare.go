package expr

import (
	"math"

	"github.com/prism/prism/table"
)

func (ev *Evaluator) compareKernel(n *node) vector {
	out, result := n.boolResult()
	ev.compareVectors(out, n.op, n.kids[0], n.kids[1], ev.vector(n.kids[0]), ev.vector(n.kids[1]))
	return result
}

// compareVectors compares the typed values where it can, and then puts right the rows with a null.
func (ev *Evaluator) compareVectors(out []bool, op Op, left, right *node, a, b vector) {
	if a.column == nil {
		op, left, right, a, b = op.Mirror(), right, left, b, a
	}
	one := func(i int) bool {
		out[i] = Compare(op, left.spelled(a.at(i)), right.spelled(b.at(i)), ev.env.Zone)
		return true
	}
	var typed bool
	if b.column == nil {
		typed = ev.compareWithConstant(out, op, left, a, b.value)
	} else {
		typed = compareColumns(out, op, left, right, a, b)
	}
	if typed {
		if op < OpLt && b.kind() == table.KindString && FromText(a.column) {
			// Of the cells with the right number, only those spelt like the text are equal to it.
			for i, equal := 0, op == OpEq || op == OpStrictEq; i < len(out); i++ {
				if out[i] == equal {
					one(i)
				}
			}
		}
		a.nulls().All(one)
		b.nulls().All(one)
		return
	}
	for i := range out {
		one(i)
	}
}

// spelled returns v as the field n would give it for one row.
func (n *node) spelled(v table.Value) table.Value {
	if n.spell && v.IsNumber() {
		return v.Spelled(v.String())
	}
	return v
}

func isQuantity(k table.Kind) bool { return k.IsNumber() || k.IsTime() }

func (ev *Evaluator) compareWithConstant(out []bool, op Op, left *node, a vector, k table.Value) bool {
	strict, negated := op == OpStrictEq || op == OpStrictNe, op == OpNe || op == OpStrictNe
	switch kind := a.kind(); {
	case a.column == nil || kind == table.KindAny || k.IsBlank() || k.Kind() >= table.KindList:
		return false
	case k.IsNull() && op < OpLt:
		for i := range out {
			out[i] = negated
		}
		return true
	case kind == table.KindString:
		c, ok := a.column.(*table.StringColumn)
		if ok = ok && c.Codes == nil && k.Kind() == kind && op < OpLt; ok {
			compareConstant(out, op, c.Values, k.Str())
		}
		return ok
	case kind.IsTime() && k.Kind() == table.KindString && !math.IsNaN(isoMillis(k.Str(), ev.env.Zone)):
	case !isQuantity(kind) || strict && !isQuantity(k.Kind()):
		return false
	}
	x := Comparand(k, a.kind(), ev.env.Zone)
	if c, ok := a.column.(*table.IntColumn); ok {
		switch k := AsInteger(k); {
		case k.Kind() == table.KindInt:
			compareConstant(out, op, c.Values, k.Int())
			return true
		case x == math.Trunc(x) && math.Abs(x) < 1<<53:
			compareConstant(out, op, c.Values, int64(x))
			return true
		}
	}
	// Up to the year 2109, a float of milliseconds tells every microsecond apart.
	if c, ok := a.column.(*table.TimestampColumn); ok && (!c.Wall || ev.env.Zone == nil) && x == math.Trunc(x) && math.Abs(x) < 1<<42 {
		compareConstant(out, op, c.Values, int64(x)*1000)
		return true
	}
	compareConstant(out, op, left.numbers(a), x)
	return true
}

func compareConstant[T int64 | float64 | string](out []bool, op Op, xs []T, k T) {
	out = out[:len(xs)]
	switch op {
	case OpEq, OpStrictEq:
		for i, x := range xs {
			out[i] = x == k
		}
	case OpNe, OpStrictNe:
		for i, x := range xs {
			out[i] = x != k
		}
	case OpLt:
		for i, x := range xs {
			out[i] = x < k
		}
	case OpLe:
		for i, x := range xs {
			out[i] = x <= k
		}
	case OpGt:
		for i, x := range xs {
			out[i] = x > k
		}
	default:
		for i, x := range xs {
			out[i] = x >= k
		}
	}
}

func compareColumns(out []bool, op Op, left, right *node, a, b vector) bool {
	if !isQuantity(a.kind()) || !isQuantity(b.kind()) {
		return false
	}
	if x, ok := a.column.(*table.IntColumn); ok {
		if y, ok := b.column.(*table.IntColumn); ok {
			compareSlices(out, op, x.Values, y.Values)
			return true
		}
	}
	compareSlices(out, op, left.numbers(a), right.numbers(b))
	return true
}

func compareSlices[T int64 | float64](out []bool, op Op, xs, ys []T) {
	if op == OpGt || op == OpGe {
		op, xs, ys = op.Mirror(), ys, xs
	}
	out, ys = out[:len(xs)], ys[:len(xs)]
	switch op {
	case OpLt:
		for i, x := range xs {
			out[i] = x < ys[i]
		}
	case OpLe:
		for i, x := range xs {
			out[i] = x <= ys[i]
		}
	default:
		want := op == OpEq || op == OpStrictEq
		for i, x := range xs {
			out[i] = x == ys[i] == want
		}
	}
}
