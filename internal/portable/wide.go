// Package portable has elementary functions that give the same bits on every machine.
//
// Those of package math do not: some are assembly on one processor and Go on another, and the
// compiler fuses the multiplications and additions of the rest where it can. These use only
// what IEEE 754 defines to the last bit: +, -, ×, /, the square root and an explicit [math.FMA].
//
// Each works in more than a float64's precision and rounds once. So it is within one unit of the
// last place, and exact if the true result is a float64. [Erfc] and [Erfinv] are within two.
// Zeros, infinities and NaN are treated as package math treats them.
package portable

import "math"

// wide is the number hi + lo, where lo is far the smaller. It holds about 106 bits.
type wide struct{ hi, lo float64 }

// sum returns a + b exactly.
func sum(a, b float64) wide {
	s := a + b
	fromB := s - a
	return wide{s, (a - (s - fromB)) + (b - fromB)}
}

// orderedSum is sum for an a that is zero, or at least as large as b.
func orderedSum(a, b float64) wide {
	s := a + b
	return wide{s, b - (s - a)}
}

// product returns a × b exactly, unless that overflows or underflows.
func product(a, b float64) wide {
	p := float64(a * b)
	return wide{p, math.FMA(a, b, -p)}
}

func exactly(x float64) wide { return wide{x, 0} }

func (a wide) rounded() float64 { return a.hi + a.lo }

func (a wide) negated() wide { return wide{-a.hi, -a.lo} }

func (a wide) plus(b wide) wide {
	s := sum(a.hi, b.hi)
	return orderedSum(s.hi, s.lo+(a.lo+b.lo))
}

func (a wide) times(b wide) wide {
	p := product(a.hi, b.hi)
	return orderedSum(p.hi, math.FMA(a.hi, b.lo, math.FMA(a.lo, b.hi, p.lo)))
}

func (a wide) over(b wide) wide {
	q := float64(a.hi / b.hi)
	return wide{q, float64(math.FMA(-q, b.lo, math.FMA(-q, b.hi, a.hi)+a.lo) / b.hi)}
}

func (a wide) sqrt() wide {
	root := math.Sqrt(a.hi)
	if root == 0 {
		return wide{}
	}
	return wide{root, (math.FMA(-root, root, a.hi) + a.lo) / (2 * root)}
}

// nearest returns the whole number nearest a × b, which must be under 2^51 in size.
func nearest(a, b float64) float64 {
	const noFraction = 3 << 51
	return math.FMA(a, b, noFraction) - noFraction
}

// cubic returns a + bx + cx² + dx³.
func cubic(x, a, b, c, d float64) float64 {
	return math.FMA(math.FMA(math.FMA(d, x, c), x, b), x, a)
}

// polynomial takes the coefficients from the constant one up.
func polynomial(x float64, coefficients []float64) (y float64) {
	for i := len(coefficients) - 1; i >= 0; i-- {
		y = math.FMA(y, x, coefficients[i])
	}
	return y
}

// oddSeries returns t + tu/3 + tu²/5 + …, which is atanh t if u is t², and atan t if u is -t².
func oddSeries(t, u wide) wide {
	total := t
	for n := 3.0; math.Abs(t.hi) > 0x1p-90; n += 2 {
		t = t.times(u)
		total = total.plus(t.over(exactly(n)))
	}
	return total
}

// taylor returns the sums of xⁿ/n! over the n that leave 0, 1, 2 and 3 when divided by 4. x must be small.
func taylor(x wide) (sums [4]wide) {
	for n, term := 0, exactly(1); math.Abs(term.hi) > 0x1p-100; n++ {
		sums[n%4] = sums[n%4].plus(term)
		term = term.times(x).over(exactly(float64(n + 1)))
	}
	return sums
}
