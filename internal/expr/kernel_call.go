package expr

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/table"
)

// callKernel evaluates a call's arguments as vectors, and applies a typed loop if the function has one.
func (ev *Evaluator) callKernel(n *node) (vector, bool) {
	if n.fn == nil || len(n.kids) < n.fn.least || slices.ContainsFunc(n.kids, buildsObject) {
		return vector{}, false
	}
	args := make([]vector, len(n.kids))
	n.values = sized(&n.values, len(args))
	for i, kid := range n.kids {
		args[i] = ev.vector(kid)
		n.values[i] = args[i].value
	}
	if n.name == asTextFunction && keptByAsText(args[0].kind()) {
		return args[0], true
	}
	if len(args) > 0 {
		for _, try := range [...]func(*node, []vector) (vector, bool){mathKernel, timeKernel, testKernel} {
			if v, ok := try(n, args); ok {
				return v, true
			}
		}
	}
	return ev.eachRow(n, func(i int) table.Value {
		for k, kid := range n.kids {
			if args[k].column != nil {
				n.values[k] = kid.spelled(args[k].at(i))
			}
		}
		return n.fn.apply(n)
	}), true
}

// buildsObject reports whether n allocates for each row, and so is better not held for all at once.
func buildsObject(n *node) bool {
	return n.perRow && (n.op == OpDatum || n.op == OpList || n.op == OpObject)
}

func mathKernel(n *node, args []vector) (vector, bool) {
	operand := func(i int) []float64 { return n.kids[i].numbers(args[i]) }
	var f func(x, y float64) float64
	switch {
	case n.fn.math != nil:
		out, result := n.floatResult()
		for i, x := range operand(0) {
			out[i] = n.fn.math(x)
		}
		return result, true
	case n.name == "clamp":
		out, result := n.floatResult()
		lo, hi := operand(1), operand(2)
		for i, x := range operand(0) {
			out[i] = max(lo[i], min(hi[i], x))
		}
		return result, true
	case n.name == "min":
		f = least
	case n.name == "max":
		f = greatest
	case n.name == "pow" && len(args) == 2:
		f = pow
	case n.name == "atan2" && len(args) == 2:
		f = portable.Atan2
	default:
		return vector{}, false
	}
	out, result := n.floatResult()
	copy(out, operand(0))
	for k := 1; k < len(args); k++ {
		for i, y := range operand(k) {
			out[i] = f(out[i], y)
		}
	}
	return result, true
}

// isTimes reports whether numbersIn reads v as toMillis would: it has no text, years or blanks.
func isTimes(v vector) bool { return v.column != nil && isQuantity(v.kind()) && !FromText(v.column) }

func timeKernel(n *node, args []vector) (vector, bool) {
	if !isTimes(args[0]) {
		return vector{}, false
	}
	z := n.zone()
	var f func(ms float64) float64
	switch {
	case n.fn.part != nil:
		f = partByDay(n, z)
	case n.name == "time":
		f = clipTime
	case n.name == timeUnitFunction && !slices.ContainsFunc(n.kids[1:], func(k *node) bool { return k.perRow }):
		u, ok := n.unit(n.text(1), n.number(2))
		if !ok {
			return vector{}, true
		}
		k := n.buffers()
		if k.floor == nil {
			k.floor = u.Floorer(z)
		}
		if u.UTC {
			z = calendar.UTC
		}
		out, result := n.floatResult()
		k.floor.FloorFloats(out, n.kids[0].numbersIn(args[0], z))
		return result, true
	default:
		return vector{}, false
	}
	out, result := n.floatResult()
	for i, ms := range n.kids[0].numbersIn(args[0], z) {
		out[i] = f(ms)
	}
	return result, true
}

// partByDay returns a function's part of a time. Splitting a time into its date is the slow step,
// so the fields of recent days are kept.
func partByDay(n *node, z *calendar.Zone) func(float64) float64 {
	const slots = 2048
	type slot struct {
		day  int64
		part int32
		set  bool
	}
	part := n.fn.part
	if part(calendar.Fields{Hour: 1, Minute: 1, Second: 1, Milli: 1}) != part(calendar.Fields{}) {
		return func(ms float64) float64 {
			t, ok := calendar.Millis(ms)
			if !ok {
				return math.NaN()
			}
			_, rest := splitDay(z.Wall(t))
			return float64(part(calendar.Fields{
				Hour: rest / calendar.MsPerHour, Minute: rest / calendar.MsPerMinute % 60,
				Second: rest / calendar.MsPerSecond % 60, Milli: rest % calendar.MsPerSecond,
			}))
		}
	}
	if n.ev.rows < slots {
		return func(ms float64) float64 { return timePart(part, ms, z) }
	}
	days, ok := n.memo.(*[slots]slot)
	if !ok {
		days = new([slots]slot)
		n.memo = days
	}
	return func(ms float64) float64 {
		t, ok := calendar.Millis(ms)
		if !ok {
			return math.NaN()
		}
		day, _ := splitDay(z.Wall(t))
		s := &days[day&(slots-1)]
		if !s.set || s.day != day {
			*s = slot{day, int32(part(z.Fields(t))), true}
		}
		return float64(s.part)
	}
}

func splitDay(ms int64) (day int64, rest int) {
	day, r := ms/calendar.MsPerDay, ms%calendar.MsPerDay
	if r < 0 {
		day, r = day-1, r+calendar.MsPerDay
	}
	return day, int(r)
}

// testKernel covers the functions that Vega-Lite's predicates are made of.
func testKernel(n *node, args []vector) (vector, bool) {
	v, kid := args[0], n.kids[0]
	switch {
	case n.name == "indexof" && len(args) == 2 && v.column == nil:
		return indexKernel(n, v.value, args[1])
	case v.column == nil || v.kind() == table.KindAny:
		return vector{}, false
	case n.name == "inrange":
		if args[1].kind() != table.KindList || slices.ContainsFunc(args[1:], func(a vector) bool { return a.column != nil }) {
			return vector{}, false
		}
		lo, hi, above, below := n.bounds()
		x, y := sized(&n.buffers().truth, n.ev.rows), sized(&n.buffers().spare, n.ev.rows)
		n.ev.compareVectors(x, above, kid, n.kids[1], v, vector{value: lo})
		n.ev.compareVectors(y, below, kid, n.kids[1], v, vector{value: hi})
		return n.combine(OpAnd, x, y), true
	case n.name != "isValid" && n.name != "isFinite" && n.name != "isNaN":
		return vector{}, false
	}
	out, result := n.boolResult()
	if c, ok := v.column.(*table.FloatColumn); !ok {
		filled(&out, len(out), n.name == "isValid" || n.name == "isFinite" && v.kind().IsNumber())
	} else if n.name == "isFinite" {
		for i, f := range c.Values {
			out[i] = isFinite(f)
		}
	} else {
		want := n.name == "isNaN"
		for i, f := range c.Values {
			out[i] = math.IsNaN(f) == want
		}
	}
	for i := range v.nulls().All {
		out[i] = false
	}
	return result, true
}

// indexKernel finds each of a column of numbers or times in a constant list of them.
func indexKernel(n *node, list table.Value, v vector) (vector, bool) {
	inexact := func(item table.Value) bool {
		return !isQuantity(item.Kind()) || math.Abs(item.Float()) >= 1<<53
	}
	if list.Kind() != table.KindList || v.column == nil || !isQuantity(v.kind()) || slices.ContainsFunc(list.Items(), inexact) {
		return vector{}, false
	}
	items := make([]float64, list.Len())
	for i, item := range list.Items() {
		items[i] = ToNumber(item, n.ev.env.Zone)
	}
	find := func(x float64) int { return slices.Index(items, x) }
	const fewItems = 16
	if len(items) > fewItems {
		index := make(map[float64]int, len(items))
		for i, x := range slices.Backward(items) {
			index[x] = i + 1
		}
		find = func(x float64) int { return index[x] - 1 }
	}
	out, result := n.floatResult()
	for i, x := range n.kids[1].numbers(v) {
		out[i] = float64(find(x))
	}
	for i := range v.nulls().All {
		out[i] = -1
	}
	return result, true
}
