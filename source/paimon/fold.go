package paimon

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/table"
)

// step returns what a column holds after one more version of its row.
type step func(held, next table.Value) table.Value

// fold combines the versions of one column, oldest first, starting from null.
type fold struct {
	name string
	// exact says that the steps compute with values, and so take their exact form.
	exact bool
	add   step
	// retract is nil where a delete cannot be undone.
	retract step
	// once says that only the first version is added.
	once bool
}

func keepHeld(held, _ table.Value) table.Value { return held }
func takeNext(_, next table.Value) table.Value { return next }

// skippingNulls returns a step that combines two values only when there are two.
func skippingNulls(combine step) step {
	return func(held, next table.Value) table.Value {
		switch {
		case next.IsNull():
			return held
		case held.IsNull():
			return next
		}
		return combine(held, next)
	}
}

// ifBoth returns a step that changes nothing unless there are two values.
func ifBoth(combine step) step {
	return func(held, next table.Value) table.Value {
		if held.IsNull() || next.IsNull() {
			return held
		}
		return combine(held, next)
	}
}

func (r *rules) foldOf(s *schema, f *field) (*fold, error) {
	prefix := "fields." + f.Name + "."
	name := cmp.Or(s.option(prefix+"aggregate-function"), s.option("fields.default-aggregate-function"), "last_non_null_value")
	isSequence := slices.Contains(r.sequence, f)
	switch {
	case slices.Contains(s.key, f), slices.Contains(s.partition, f):
		return &fold{add: skippingNulls(keepHeld), retract: skippingNulls(keepHeld)}, nil
	case r.engine == firstRow:
		return &fold{add: takeNext, once: true}, nil
	case r.engine == partialUpdate && (name == "last_non_null_value" || isSequence):
		return &fold{add: skippingNulls(takeNext)}, nil
	case r.engine == partialUpdate:
		return nil, fmt.Errorf("the aggregate function %q of the column %q is not supported under partial-update", name, f.Name)
	case isSequence:
		name = "last_value"
	}
	delimiter := ","
	if v := s.Options[prefix+"list-agg-delimiter"]; !v.IsNull() {
		delimiter = v.String()
	}
	out := function(strings.ToLower(name), &f.Type, delimiter, s.enabled(prefix+"distinct"))
	if out == nil {
		return nil, fmt.Errorf("the aggregate function %q is not supported for the %s column %q", name, f.Type.name, f.Name)
	}
	if out.name == "listagg" && s.enabled(prefix+"distinct") {
		return nil, fmt.Errorf("the option %sdistinct is not supported with listagg", prefix)
	}
	if s.enabled(prefix + "ignore-retract") {
		out.retract = keepHeld
	}
	return out, nil
}

// function returns the named aggregate function, or nil if there is none for the type.
func function(name string, t *dataType, delimiter string, distinct bool) *fold {
	f := &fold{name: name}
	switch {
	case name == "last_value":
		f.add, f.retract = takeNext, func(_, _ table.Value) table.Value { return table.Null() }
	case name == "last_non_null_value":
		f.add, f.retract = skippingNulls(takeNext), ifBoth(func(_, _ table.Value) table.Value { return table.Null() })
	case name == "first_value":
		f.add, f.once = takeNext, true
	case name == "first_non_null_value", name == "first_not_null_value":
		f.add = skippingNulls(keepHeld)
	case name == "sum" && t.numeric():
		subtract, zero := t.arithmetic('-'), t.fromRat(new(big.Rat))
		f.exact, f.add, f.retract = true, skippingNulls(t.arithmetic('+')), func(held, next table.Value) table.Value {
			if held.IsNull() && !next.IsNull() {
				held = zero
			}
			return ifBoth(subtract)(held, next)
		}
	case name == "product" && t.numeric():
		f.exact, f.add, f.retract = true, skippingNulls(t.arithmetic('*')), ifBoth(t.arithmetic('/'))
	case (name == "max" && !t.nested()) || (name == "bool_or" && t.family == boolType):
		f.exact, f.add = t.family != timestampType, extreme(1)
	case (name == "min" && !t.nested()) || (name == "bool_and" && t.family == boolType):
		f.exact, f.add = t.family != timestampType, extreme(-1)
	case name == "listagg" && t.family == stringType:
		f.add = skippingNulls(func(held, next table.Value) table.Value { return table.String(held.Str() + delimiter + next.Str()) })
	case name == "collect" && t.family == arrayType:
		f.add, f.retract = collect(distinct), ifBoth(uncollect)
	case name == "merge_map" && t.family == mapType:
		f.add, f.retract = skippingNulls(mergeMaps), ifBoth(removeKeys)
	default:
		return nil
	}
	return f
}

func extreme(sign int) step {
	return skippingNulls(func(held, next table.Value) table.Value {
		if compare(next, held)*sign > 0 {
			return next
		}
		return held
	})
}

// arithmetic computes in the column's own type, as a writer's compaction does, so that
// compacting changes no result. An integer or a decimal divided by zero is null.
func (t *dataType) arithmetic(op byte) step {
	switch t.family {
	case intType:
		return func(a, b table.Value) table.Value {
			if op == '/' && b.Int() == 0 {
				return table.Null()
			}
			return t.fromInt(operate(op, a.Int(), b.Int()))
		}
	case floatType:
		return func(a, b table.Value) table.Value { return t.fromFloat(operate(op, a.Float(), b.Float())) }
	default:
	}
	limit := powerOfTen(t.size)
	return func(a, b table.Value) table.Value {
		switch op {
		case '+', '-':
			x, y := lake.Unscaled(a), lake.Unscaled(b)
			if op == '-' {
				y.Neg(y)
			}
			return decimalBelow(x.Add(x, y), limit)
		case '*':
			return t.fromRat(new(big.Rat).Mul(t.rat(a), t.rat(b)))
		}
		if divisor := t.rat(b); divisor.Sign() != 0 {
			return t.fromRat(divisor.Quo(t.rat(a), divisor))
		}
		return table.Null()
	}
}

func operate[T int64 | float64](op byte, a, b T) T {
	switch op {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	}
	return a / b
}

func collect(distinct bool) step {
	return func(held, next table.Value) table.Value {
		if next.IsNull() {
			return held
		}
		items := slices.Concat(held.Items(), next.Items())
		if distinct {
			seen := map[table.Key]bool{}
			items = slices.DeleteFunc(items, func(v table.Value) (repeated bool) {
				repeated, seen[v.Key()] = seen[v.Key()], true
				return repeated
			})
		}
		return table.List(items...)
	}
}

func uncollect(held, next table.Value) table.Value {
	items := slices.Clone(held.Items())
	for _, gone := range next.Items() {
		if at := slices.IndexFunc(items, gone.Equal); at >= 0 {
			items = slices.Delete(items, at, at+1)
		}
	}
	return table.List(items...)
}

func mergeMaps(held, next table.Value) table.Value {
	kept := removeKeys(held, next)
	return table.Object(slices.Concat(kept.Keys(), next.Keys()), slices.Concat(kept.Items(), next.Items()))
}

func removeKeys(held, next table.Value) table.Value {
	var keys []string
	var items []table.Value
	for i, key := range held.Keys() {
		if !slices.Contains(next.Keys(), key) {
			keys, items = append(keys, key), append(items, held.Items()[i])
		}
	}
	return table.Object(keys, items)
}
