package expr

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/table"
)

// valueBytes is the size of a table.Value.
const valueBytes = 32

var arrayFunctions = []function{
	{name: "length", least: 1, call: lengthOf},
	{name: "indexof", least: 1, traits: traitText, call: indexOf},
	{name: "lastindexof", least: 1, traits: traitText, call: indexOf},
	{name: "slice", least: 1, call: slice},
	{name: "join", least: 1, call: joinItems},
	{name: "reverse", least: 1, call: reorder},
	{name: "sort", least: 1, call: reorder},
	{name: "peek", least: 1, call: func(n *node) table.Value { return last(n.arg(0)) }},
	{name: "pluck", least: 2, call: pluck},
	{name: "sequence", traits: traitLate, call: sequence},
	{name: "extent", call: extent},
	{name: "span", call: span},
	{name: "inrange", least: 2, call: inRange},
	{name: "clampRange", least: 3, call: clampRange},
	{name: "lerp", least: 2, call: lerp},
	{name: "interpolateLinear", least: 2, call: interpolateLinear},
	{name: "flush", least: 2, call: flush},
	{name: "merge", call: merge},
}

// asList returns the items of a list, none for null, and any other value alone.
func asList(v table.Value) []table.Value {
	switch {
	case v.Kind() == table.KindList:
		return v.Items()
	case v.IsNull():
		return nil
	}
	return []table.Value{v}
}

func last(v table.Value) table.Value {
	if isText(v) {
		return property(v, strconv.Itoa(textLength(v.String())-1))
	}
	return v.Index(v.Len() - 1)
}

func lengthOf(n *node) table.Value {
	v := n.arg(0)
	if v.IsNull() && !v.IsBlank() {
		return n.mistyped("an array or a string")
	}
	return property(v, "length")
}

// relative clamps an index into a sequence, counting a negative one from the end.
func relative(i, size int) int {
	if i < 0 {
		return max(0, size+i)
	}
	return min(i, size)
}

func indexOf(n *node) table.Value {
	v, backwards := n.arg(0), n.name == "lastindexof"
	if v.Kind() == table.KindList {
		items, from, step := v.Items(), relative(n.position(2, 0), v.Len()), 1
		if backwards {
			if from, step = min(n.position(2, -1), len(items)-1), -1; from < 0 {
				from += len(items)
			}
		}
		for i := from; 0 <= i && i < len(items); i += step {
			if StrictEqual(items[i], n.arg(1), n.ev.env.Zone) {
				return count(i)
			}
		}
		return count(-1)
	}
	if !isText(v) {
		return n.mistyped("an array or a string")
	}
	s, part := v.String(), n.text(1)
	var i int
	if backwards {
		i = strings.LastIndex(s[:min(len(s), textOffset(s, n.position(2, len(s)))+len(part))], part)
	} else {
		from := textOffset(s, n.position(2, 0))
		if i = strings.Index(s[from:], part); i >= 0 {
			i += from
		}
	}
	if i < 0 {
		return count(-1)
	}
	return count(textLength(s[:i]))
}

func slice(n *node) table.Value {
	v := n.arg(0)
	if v.Kind() != table.KindList && !isText(v) {
		return n.mistyped("an array or a string")
	}
	size := int(length(v).Float())
	from := relative(n.position(1, 0), size)
	to := max(from, relative(n.position(2, size), size))
	if v.Kind() == table.KindList {
		return table.List(v.Items()[from:to:to]...)
	}
	return table.String(textSlice(v.String(), from, to))
}

func joinItems(n *node) table.Value {
	v, separator := n.arg(0), n.textOr(1, ",")
	if v.Kind() != table.KindList {
		return n.mistyped("an array")
	}
	if !n.ev.reserve(n, float64(v.Len())*float64(len(separator))) {
		return table.Undefined()
	}
	return table.String(join(v.Items(), separator, n.ev.env.Zone))
}

func reorder(n *node) table.Value {
	if n.arg(0).Kind() != table.KindList {
		return n.mistyped("an array")
	}
	if !n.ev.reserve(n, float64(n.arg(0).Len())*valueBytes) {
		return table.Undefined()
	}
	items := slices.Clone(n.arg(0).Items())
	if n.name == "reverse" {
		slices.Reverse(items)
	} else {
		slices.SortStableFunc(items, func(a, b table.Value) int { return Ascending(a, b, n.ev.env.Zone) })
	}
	return table.List(items...)
}

func pluck(n *node) table.Value {
	v, field := n.arg(0), n.text(1)
	path := splitPath(field)
	get := func(item table.Value) table.Value {
		if found := follow(item, path); !found.IsUndefined() {
			return found
		}
		return item.Get(field)
	}
	if v.Kind() != table.KindList {
		return get(v)
	}
	if !n.ev.reserve(n, float64(v.Len())*valueBytes) {
		return table.Undefined()
	}
	items := make([]table.Value, v.Len())
	for i, item := range v.Items() {
		items[i] = get(item)
	}
	return table.List(items...)
}

func sequence(n *node) table.Value {
	start, stop, step := n.number(0), n.number(1), 1.0
	if len(n.values) < 2 {
		start, stop = 0, start
	} else if len(n.values) > 2 {
		step = n.number(2)
	}
	size := math.Ceil((stop - start) / step)
	if !isFinite(size) || size <= 0 || !n.ev.reserve(n, size*valueBytes) {
		return table.List()
	}
	items := make([]table.Value, int(size))
	for i := range items {
		items[i] = table.Float(start + float64(float64(i)*step))
	}
	return table.List(items...)
}

func extent(n *node) table.Value {
	lo, hi, z := table.Undefined(), table.Undefined(), n.ev.env.Zone
	for _, v := range asList(n.arg(0)) {
		if !Valid(v) {
			continue
		}
		if lo.IsNull() || relate(v, lo, z) == -1 {
			lo = v
		}
		if hi.IsNull() || relate(v, hi, z) == 1 {
			hi = v
		}
	}
	return table.List(lo, hi)
}

func span(n *node) table.Value {
	if first, last := n.ends(); !math.IsNaN(last - first) {
		return table.Float(last - first)
	}
	return table.Float(0)
}

// bounds returns the ends of the range of inrange in order, and how a value must compare with each.
func (n *node) bounds() (lo, hi table.Value, above, below Op) {
	lo, hi = n.arg(1).Index(0), last(n.arg(1))
	if relate(lo, hi, n.ev.env.Zone) == 1 {
		lo, hi = hi, lo
	}
	above, below = OpGe, OpLe
	if closed := n.arg(2); !closed.IsUndefined() && !Truthy(closed) {
		above = OpGt
	}
	if closed := n.arg(3); !closed.IsUndefined() && !Truthy(closed) {
		below = OpLt
	}
	return lo, hi, above, below
}

func inRange(n *node) table.Value {
	if n.arg(1).Kind() != table.KindList {
		return n.ev.mistyped(n, "inrange needs an array as its range", n.arg(1))
	}
	lo, hi, above, below := n.bounds()
	return table.Bool(Compare(above, n.arg(0), lo, n.ev.env.Zone) && Compare(below, n.arg(0), hi, n.ev.env.Zone))
}

func clampRange(n *node) table.Value {
	a, b := n.ends()
	width, lo, hi := math.Abs(b-a), n.number(1), n.number(2)
	if width >= hi-lo {
		return pair(lo, hi)
	}
	start := min(max(min(a, b), lo), hi-width)
	return pair(start, start+width)
}

func lerp(n *node) table.Value {
	first, last := n.ends()
	switch t := n.number(1); {
	case t == 0 || math.IsNaN(t):
		return n.arg(0).Index(0)
	case t == 1:
		return n.arg(0).Index(n.arg(0).Len() - 1)
	default:
		return table.Float(between(first, last, t))
	}
}

// interpolateLinear treats the items as evenly spaced stops from 0 to 1.
func interpolateLinear(n *node) table.Value {
	stops, t := n.arg(0), n.number(1)
	switch {
	case stops.Len() < 2 || t <= 0 || math.IsNaN(t):
		return stops.Index(0)
	case t >= 1:
		return stops.Index(stops.Len() - 1)
	}
	whole, part := math.Modf(float64(t * float64(stops.Len()-1)))
	z := n.ev.env.Zone
	return table.Float(between(ToNumber(stops.Index(int(whole)), z), ToNumber(stops.Index(int(whole)+1), z), part))
}

// flush(range, value, threshold, left, right, center) picks by which end of the range the value is near.
func flush(n *node) table.Value {
	a, b := n.ends()
	left, right := math.Abs(n.number(1)-min(a, b)), math.Abs(max(a, b)-n.number(1))
	switch threshold := n.numberOr(2, math.NaN()); {
	case left < right && left <= threshold:
		return n.arg(3)
	case right <= threshold:
		return n.arg(4)
	}
	return n.arg(5)
}

func merge(n *node) table.Value {
	var keys []string
	var values []table.Value
	index := map[string]int{}
	for _, v := range n.values {
		for i, key := range v.Keys() {
			if at, ok := index[key]; ok {
				values[at] = v.Items()[i]
				continue
			}
			index[key] = len(keys)
			keys, values = append(keys, key), append(values, v.Items()[i])
		}
	}
	return table.Object(keys, values)
}
