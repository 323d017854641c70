package expr

import (
	"math"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/table"
)

var statFunctions = []function{
	{name: "sampleNormal", traits: traitRandom, call: func(n *node) table.Value { return table.Float(n.unstandard(0, n.gaussian())) }},
	{name: "cumulativeNormal", call: func(n *node) table.Value { return table.Float(normalCDF(n.standard(n.number(0)))) }},
	{name: "densityNormal", call: func(n *node) table.Value {
		return table.Float(normalPDF(n.standard(n.number(0))) / n.numberOr(2, 1))
	}},
	{name: "quantileNormal", call: func(n *node) table.Value { return table.Float(n.unstandard(1, normalQuantile(n.number(0)))) }},

	{name: "sampleLogNormal", traits: traitRandom, call: func(n *node) table.Value {
		return table.Float(portable.Exp(n.unstandard(0, n.gaussian())))
	}},
	{name: "cumulativeLogNormal", call: func(n *node) table.Value { return table.Float(normalCDF(n.standard(portable.Log(n.number(0))))) }},
	{name: "densityLogNormal", call: func(n *node) table.Value {
		x := n.number(0)
		if x <= 0 {
			return table.Float(0)
		}
		return table.Float(normalPDF(n.standard(portable.Log(x))) / (x * n.numberOr(2, 1)))
	}},
	{name: "quantileLogNormal", call: func(n *node) table.Value {
		return table.Float(portable.Exp(n.unstandard(1, normalQuantile(n.number(0)))))
	}},

	{name: "sampleUniform", traits: traitRandom, call: func(n *node) table.Value {
		lo, hi := n.interval(0)
		return table.Float(between(lo, hi, n.random(0)))
	}},
	{name: "cumulativeUniform", call: func(n *node) table.Value {
		lo, hi := n.interval(1)
		return table.Float(max(0, min(1, (n.number(0)-lo)/(hi-lo))))
	}},
	{name: "densityUniform", call: func(n *node) table.Value {
		lo, hi := n.interval(1)
		if x := n.number(0); lo <= x && x <= hi {
			return table.Float(1 / (hi - lo))
		}
		return table.Float(0)
	}},
	{name: "quantileUniform", call: func(n *node) table.Value {
		lo, hi := n.interval(1)
		if p := n.number(0); 0 <= p && p <= 1 {
			return table.Float(between(lo, hi, p))
		}
		return table.Float(math.NaN())
	}},
}

func between(lo, hi, t float64) float64 { return lo + float64(t*(hi-lo)) }

// standard returns x in standard deviations from the mean, which are the second and third arguments.
func (n *node) standard(x float64) float64 { return (x - n.numberOr(1, 0)) / n.numberOr(2, 1) }

// unstandard is the inverse of standard, with the mean as argument i.
func (n *node) unstandard(i int, z float64) float64 {
	return n.numberOr(i, 0) + float64(z*n.numberOr(i+1, 1))
}

// interval reads the bounds of a uniform distribution from argument i on. One alone is the upper.
func (n *node) interval(i int) (lo, hi float64) {
	if n.arg(i + 1).IsNull() {
		return 0, n.numberOr(i, 1)
	}
	return n.number(i), n.number(i + 1)
}

// gaussian draws by the Box-Muller transform.
func (n *node) gaussian() float64 {
	return math.Sqrt(-2*portable.Log(1-float64(n.random(0)))) * portable.Cos(2*math.Pi*n.random(1))
}

func normalPDF(z float64) float64 { return portable.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi) }

func normalCDF(z float64) float64 { return portable.Erfc(-z/math.Sqrt2) / 2 }

func normalQuantile(p float64) float64 { return math.Sqrt2 * portable.Erfinv(float64(2*p)-1) }
