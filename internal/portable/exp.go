package portable

import "math"

// ln 2 in two parts. The first has 40 bits, so that its product with any exponent is exact.
const (
	ln2High = 0x1.62e42fefa4p-1
	ln2Low  = math.Ln2 - ln2High
)

// powersOfTwo holds 2^(i/32).
var powersOfTwo = func() (table [32]wide) {
	s := taylor(sum(ln2High/32, ln2Low/32))
	step := s[0].plus(s[1]).plus(s[2]).plus(s[3])
	table[0] = exactly(1)
	for i := 1; i < len(table); i++ {
		table[i] = table[i-1].times(step)
	}
	return table
}()

// expLimit is past where e^x overflows, and e^-x is zero.
const expLimit = 750

// expParts returns e^x as m × 2^exponent. x must be within expLimit, and m.lo can be a hundredth of m.hi.
func expParts(x wide) (m wide, exponent int) {
	k := nearest(x.hi, 32/math.Ln2)
	r := math.FMA(k, -ln2High/32, x.hi) + math.FMA(k, -ln2Low/32, x.lo)
	square := r * r
	rest := math.FMA(square, cubic(r, 1.0/24, 1.0/120, 1.0/720, 1.0/5040), math.FMA(r, 1.0/6, 0.5))
	steps := int(k)
	base := powersOfTwo[steps&31]
	return wide{base.hi, math.FMA(base.hi, math.FMA(square, rest, r), base.lo)}, steps >> 5
}

// scaled returns x × 2^exponent.
func scaled(x float64, exponent int) float64 {
	if exponent < -1022 || exponent > 1023 {
		return math.Ldexp(x, exponent)
	}
	return float64(x * math.Float64frombits(uint64(exponent+1023)<<52))
}

func exp(x wide) float64 {
	switch {
	case math.Abs(x.hi) <= expLimit:
		m, exponent := expParts(x)
		return scaled(m.rounded(), exponent)
	case x.hi < 0:
		return 0
	}
	return x.hi + math.Inf(1)
}

// Exp returns e^x.
func Exp(x float64) float64 { return exp(exactly(x)) }

// expm1Series holds 1/n! from n = 3.
var expm1Series = []float64{
	1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880,
	1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800,
}

// Expm1 returns e^x - 1, which it keeps accurate near zero.
func Expm1(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-54:
		return x
	case size < 0.25:
		half := product(x, x/2)
		head := orderedSum(x, half.hi)
		return head.hi + math.FMA(x*x*x, polynomial(x, expm1Series), head.lo+half.lo)
	case size < 50:
		m, exponent := expParts(exactly(x))
		head := sum(scaled(m.hi, exponent), -1)
		return head.hi + (head.lo + scaled(m.lo, exponent))
	}
	return Exp(x) - 1
}
