package expr

import (
	"math"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/table"
)

// interactionFunctions serve events and the browser. Panning and zooming are plain arithmetic;
// the rest answer as they do where there is no window and nothing has happened yet.
var interactionFunctions = []function{
	{name: "panLinear", least: 2, call: pan},
	{name: "panLog", least: 2, call: pan},
	{name: "panPow", least: 3, call: pan},
	{name: "panSymlog", least: 3, call: pan},
	{name: "zoomLinear", least: 3, call: zoom},
	{name: "zoomLog", least: 3, call: zoom},
	{name: "zoomPow", least: 4, call: zoom},
	{name: "zoomSymlog", least: 4, call: zoom},
	{name: "lassoAppend", least: 3, call: lassoAppend},
	{name: "lassoPath", least: 1, call: lassoPath},
	{name: "pathShape", least: 1, call: func(n *node) table.Value { return n.arg(0) }},

	{name: "screen", call: func(*node) table.Value { return table.Object(nil, nil) }},
	{name: "windowSize", call: noSize},
	{name: "containerSize", call: noSize},
	{name: "inScope", call: never},
	{name: "vlSelectionTest", traits: traitLate, call: never},
	{name: "vlSelectionIdTest", traits: traitLate, call: never},
	{name: "vlSelectionResolve", traits: traitLate, call: func(*node) table.Value { return table.Object(nil, nil) }},
	{name: "vlSelectionTuples", call: noItems},
	{name: "intersect", call: noItems},
	{name: "intersectLasso", call: noItems},
	{name: "view", call: nothing},
	{name: "item", call: nothing},
	{name: "group", call: nothing},
	{name: "xy", call: noSize},
	{name: "x", call: nothing},
	{name: "y", call: nothing},
	{name: "pinchDistance", call: nothing},
	{name: "pinchAngle", call: nothing},
	{name: "treePath", call: nothing},
	{name: "treeAncestors", call: nothing},

	{name: "geoShape", traits: traitLate, call: refuse},
	{name: "setdata", traits: traitLate, call: refuse},
	{name: "modify", traits: traitLate, call: refuse},
	{name: "encode", traits: traitLate, call: refuse},
}

func nothing(*node) table.Value { return table.Undefined() }
func never(*node) table.Value   { return table.Bool(false) }
func noItems(*node) table.Value { return table.List() }
func noSize(*node) table.Value  { return table.List(table.Undefined(), table.Undefined()) }

func refuse(n *node) table.Value {
	return n.ev.fail(diag.Errorf(diag.CompileUnsupported, n.ptr, "the function %s works on a running Vega view, and cannot be used in a still picture", n.name))
}

// warp returns the transform of the kind of scale that ends the function's name, and its inverse.
// The exponent or constant is argument i.
func (n *node) warp(i int) (to, from func(float64) float64) {
	k := n.number(i)
	odd := func(f func(float64) float64) func(float64) float64 {
		return func(x float64) float64 { return math.Copysign(f(math.Abs(x)), x) }
	}
	switch {
	case strings.HasSuffix(n.name, "Log"):
		first, _ := n.ends()
		sign := math.Copysign(1, first)
		return func(x float64) float64 { return portable.Log(sign * x) }, func(x float64) float64 { return sign * portable.Exp(x) }
	case strings.HasSuffix(n.name, "Pow"):
		return odd(func(x float64) float64 { return pow(x, k) }), odd(func(x float64) float64 { return pow(x, 1/k) })
	case strings.HasSuffix(n.name, "Symlog"):
		return odd(func(x float64) float64 { return portable.Log1p(x / k) }), odd(func(x float64) float64 { return portable.Expm1(x) * k })
	}
	same := func(x float64) float64 { return x }
	return same, same
}

func pan(n *node) table.Value {
	to, from := n.warp(2)
	a, b := n.ends()
	shift := float64((to(b) - to(a)) * n.number(1))
	return pair(from(to(a)-shift), from(to(b)-shift))
}

func zoom(n *node) table.Value {
	to, from := n.warp(3)
	a, b := n.ends()
	anchor := float64((to(a) + to(b)) / 2)
	if !n.arg(1).IsNull() {
		anchor = to(n.number(1))
	}
	return pair(from(between(anchor, to(a), n.number(2))), from(between(anchor, to(b), n.number(2))))
}

// lassoAppend adds a point unless it is too near the last.
func lassoAppend(n *node) table.Value {
	const usualGap = 5
	points, x, y := asList(n.arg(0)), n.number(1), n.number(2)
	if end := last(n.arg(0)); portable.Hypot(end.Index(0).Float()-x, end.Index(1).Float()-y) <= n.numberOr(3, usualGap) {
		return n.arg(0)
	}
	return table.List(append(points[:len(points):len(points)], pair(x, y))...)
}

// lassoPath closes the path in place of its last point, as Vega does.
func lassoPath(n *node) table.Value {
	var path strings.Builder
	points := asList(n.arg(0))
	for i, p := range points {
		switch at := p.Index(0).String() + "," + p.Index(1).String(); i {
		case 0:
			path.WriteString("M " + at + " ")
		case len(points) - 1:
			path.WriteString(" Z")
		default:
			path.WriteString("L " + at + " ")
		}
	}
	return table.String(path.String())
}
