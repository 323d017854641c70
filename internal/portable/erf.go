package portable

import (
	"math"
	"sync"
)

// The error function's tail is e^(-x²) × s(x). The factor s is smooth, and s' = 2xs - 2/√π.

const rootPiHigh = 0x1.c5bf891b4ef6bp0

var rootPi = wide{rootPiHigh, math.SqrtPi - rootPiHigh}

// smoothFar returns s(x) by Laplace's continued fraction, which converges quickly from 8 up.
func smoothFar(x float64, terms int) wide {
	tail := x
	for n := terms; n > 2; n-- {
		tail = x + float64(n)/2/tail
	}
	whole := exactly(x).plus(exactly(0.5).over(sum(x, 1/tail)))
	return exactly(1).over(whole.times(rootPi))
}

// expansion is a Taylor series, whose constant term is kept wide.
type expansion struct {
	value wide
	rest  [12]float64
}

// smoothNear holds the series of s about each eighth from 0 to 8. The differential equation gives the
// coefficients from the value, and they give the next value down. Errors shrink in that direction.
var smoothNear = sync.OnceValue(func() *[65]expansion {
	var table [65]expansion
	value := smoothFar(8, 30)
	for i := len(table) - 1; i >= 0; i-- {
		table[i].value = value
		x, power := exactly(float64(i)/8), exactly(1)
		previous, coefficient := exactly(-1).over(rootPi), value
		for n := range 30 {
			previous, coefficient = coefficient, x.times(coefficient).plus(previous).over(exactly(float64(n+1)/2))
			if n < len(table[i].rest) {
				table[i].rest[n] = coefficient.rounded()
			}
			power = power.times(exactly(-1.0 / 8))
			value = value.plus(coefficient.times(power))
		}
	}
	return &table
})

// Erfc returns the complementary error function.
func Erfc(x float64) float64 {
	var smooth wide
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return x
	case x < -6:
		return 2
	case x > 27.3:
		return 0
	case x > 8:
		smooth = smoothFar(x, 14)
	default:
		i := nearest(size, 8)
		near, gap := &smoothNear()[int(i)], size-float64(i/8)
		smooth = orderedSum(near.value.hi, math.FMA(gap, polynomial(gap, near.rest[:]), near.value.lo))
	}
	m, exponent := expParts(product(x, -x))
	tail := scaled(orderedSum(m.hi, m.lo).times(smooth).hi, exponent)
	if x < 0 {
		return 2 - tail
	}
	return tail
}

// erfSeries holds (-1)ⁿ / (n! (2n+1)) from n = 1: the Maclaurin series of erf(x) × √π / 2x, in x².
var erfSeries = []float64{
	-1.0 / 3, 1.0 / (2 * 5), -1.0 / (6 * 7), 1.0 / (24 * 9), -1.0 / (120 * 11), 1.0 / (720 * 13), -1.0 / (5040 * 15),
	1.0 / (40320 * 17), -1.0 / (362880 * 19), 1.0 / (3628800 * 21), -1.0 / (39916800 * 23), 1.0 / (479001600 * 25),
}

// Erfinv returns the inverse of the error function.
func Erfinv(y float64) float64 {
	size := math.Abs(y)
	switch {
	case size == 1:
		return math.Copysign(math.Inf(1), y)
	case !(size < 1):
		return math.NaN()
	}
	// excess is (erf(x) - size) × √π/2, in whichever form does not cancel.
	target := rootPi.times(exactly(size / 2))
	x, excess := target.hi, func(x float64) float64 {
		return math.FMA(x*x*x, polynomial(x*x, erfSeries), x-target.hi-target.lo)
	}
	if size > 0.5 {
		// erfc(x) is about e^(-x²) / √(1 + πx²).
		l := -Log(1 - size)
		x = math.Sqrt(l - float64(Log(math.FMA(math.Pi, l, 1))/2.5))
		excess = func(x float64) float64 { return (1 - size - Erfc(x)) * (math.SqrtPi / 2) }
	}
	// Halley's method triples the digits each time.
	for range 4 {
		newton := excess(x) / Exp(-x*x)
		x -= newton / math.FMA(x, newton, 1)
	}
	return math.Copysign(x, y)
}
