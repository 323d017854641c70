package expr

import (
	"math"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/table"
)

var mathFunctions = []function{
	{name: "abs", math: math.Abs},
	{name: "ceil", math: math.Ceil},
	{name: "floor", math: math.Floor},
	{name: "round", math: round},
	{name: "sqrt", math: math.Sqrt},
	{name: "exp", math: portable.Exp},
	{name: "log", math: portable.Log},
	{name: "sin", math: portable.Sin},
	{name: "cos", math: portable.Cos},
	{name: "tan", math: portable.Tan},
	{name: "asin", math: portable.Asin},
	{name: "acos", math: portable.Acos},
	{name: "atan", math: portable.Atan},
	{name: "atan2", call: func(n *node) table.Value { return table.Float(portable.Atan2(n.number(0), n.number(1))) }},
	{name: "pow", call: func(n *node) table.Value { return table.Float(pow(n.number(0), n.number(1))) }},
	{name: "min", call: func(n *node) table.Value { return n.reduce(math.Inf(1), least) }},
	{name: "max", call: func(n *node) table.Value { return n.reduce(math.Inf(-1), greatest) }},
	{name: "hypot", call: func(n *node) table.Value { return n.reduce(0, portable.Hypot) }},
	{name: "clamp", least: 3, call: func(n *node) table.Value {
		return table.Float(max(n.number(1), min(n.number(2), n.number(0))))
	}},
	{name: "random", traits: traitRandom, call: func(n *node) table.Value { return table.Float(n.random(0)) }},
}

func least(x, y float64) float64    { return min(x, y) }
func greatest(x, y float64) float64 { return max(x, y) }

func (n *node) reduce(result float64, f func(x, y float64) float64) table.Value {
	for i := range n.values {
		result = f(result, n.number(i))
	}
	return table.Float(result)
}

// round takes halves up, as JavaScript does; math.Round takes them away from zero.
func round(x float64) float64 {
	r := math.Floor(x)
	if x-r >= 0.5 {
		r++
	}
	return math.Copysign(r, x)
}

func pow(x, y float64) float64 {
	if math.IsNaN(y) || math.IsInf(y, 0) && math.Abs(x) == 1 {
		return math.NaN() // Go says 1
	}
	return portable.Pow(x, y)
}

// mix is the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
func mix(x uint64) uint64 {
	x += 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

// random returns the call's draw-th number in [0, 1) for the current row. It is a function of
// the seed, the call and the row's position, so the order of evaluation cannot change it.
func (n *node) random(draw uint64) float64 {
	stream := mix(mix(n.ev.env.Seed) ^ n.salt + draw)
	return float64(mix(stream^mix(n.ev.position+uint64(n.ev.row)))>>11) / (1 << 53)
}
