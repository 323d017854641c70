package expr

import (
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/table"
)

// trait says what a function reads besides its arguments.
type trait uint16

const (
	traitZone trait = 1 << iota
	traitLocale
	traitRandom
	traitScale      // its first argument names a scale or projection
	traitProjection // a projection
	traitData       // a data set
	traitText       // it treats a number read from text as that text
	traitLate       // it logs or may build something large, so it is not folded ahead of time

	traitScope = traitScale | traitProjection | traitData
)

// function is one of the language's functions. It has one of call, math and part;
// the last two also run as kernels.
type function struct {
	name   string
	least  int // arguments
	traits trait
	call   func(*node) table.Value
	math   func(float64) float64
	part   func(calendar.Fields) int
}

// functionSets are plain data, so they cost nothing at start-up.
func functionSets() [][]function {
	return [][]function{
		typeFunctions, mathFunctions, timeFunctions, formatFunctions, stringFunctions, arrayFunctions,
		regexpFunctions, colorFunctions, statFunctions, scopeFunctions, easeFunctions, interactionFunctions,
	}
}

func findFunction(name string) *function {
	for _, set := range functionSets() {
		for i := range set {
			if set[i].name == name {
				return &set[i]
			}
		}
	}
	return nil
}

// FunctionNames lists the language's functions.
func FunctionNames() []string {
	names := []string{"if"}
	for _, set := range functionSets() {
		for _, f := range set {
			names = append(names, f.name)
		}
	}
	return names
}

func checkCall(e *Expr, at diag.Pointer) error {
	switch {
	case e.name == "if":
		return diag.Errorf(diag.ExprArgument, at, "if takes 3 arguments, not %d", len(e.args)).
			WithHint("write if(test, then, otherwise)")
	case e.fn == nil:
		d := diag.Errorf(diag.ExprUnknownFunction, at, "there is no function %q", e.name)
		if near, ok := diag.Nearest(e.name, FunctionNames()); ok {
			return d.WithHint("did you mean %q?", near)
		}
		return d.WithHint("the functions are listed at https://vega.github.io/vega/docs/expressions/")
	case len(e.args) < e.fn.least:
		return diag.Errorf(diag.ExprArgument, at, "%s has too few arguments: it needs %d and has %d", e.name, e.fn.least, len(e.args))
	}
	return nil
}

func (f *function) apply(n *node) table.Value {
	switch {
	case f.math != nil:
		return table.Float(f.math(n.number(0)))
	case f.part != nil:
		return table.Float(timePart(f.part, n.millis(0), n.zone()))
	}
	return f.call(n)
}

// arg returns an argument of the call in progress, or undefined if it has too few.
func (n *node) arg(i int) table.Value {
	if i < len(n.values) {
		return n.values[i]
	}
	return table.Undefined()
}

func (n *node) number(i int) float64 { return ToNumber(n.arg(i), n.ev.env.Zone) }

// numberOr returns otherwise for an argument that is null or left out.
func (n *node) numberOr(i int, otherwise float64) float64 {
	if n.arg(i).IsNull() {
		return otherwise
	}
	return n.number(i)
}

func (n *node) text(i int) string { return ToString(n.arg(i), n.ev.env.Zone) }

// textOr returns otherwise for an argument that is left out.
func (n *node) textOr(i int, otherwise string) string {
	if n.arg(i).IsUndefined() {
		return otherwise
	}
	return n.text(i)
}

// ends returns the first and last items of the first argument as numbers.
func (n *node) ends() (first, last float64) {
	v := n.arg(0)
	if v.Kind() != table.KindList {
		return math.NaN(), math.NaN()
	}
	return ToNumber(v.Index(0), n.ev.env.Zone), ToNumber(v.Index(v.Len()-1), n.ev.env.Zone)
}

// mistyped warns that the first argument is not what the function needs.
func (n *node) mistyped(need string) table.Value {
	return n.ev.mistyped(n, n.name+" needs "+need, n.arg(0))
}

// invalid fails on an argument that makes no sense, such as a malformed format.
func (n *node) invalid(err error) table.Value {
	return n.ev.fail(diag.Errorf(diag.ExprArgument, n.ptr, "%s: %v", n.name, err).WithCause(err))
}

// remember returns what build made the last time that the call saw the key, or builds it again.
func remember[K comparable, V any](n *node, key K, build func() (V, error)) (V, bool) {
	type entry struct {
		key   K
		value V
	}
	if e, ok := n.memo.(*entry); ok && e.key == key {
		return e.value, true
	}
	v, err := build()
	if err != nil {
		n.invalid(err)
		return v, false
	}
	n.memo = &entry{key, v}
	return v, true
}

func pair(x, y float64) table.Value { return table.List(table.Float(x), table.Float(y)) }
