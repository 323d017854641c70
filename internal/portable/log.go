package portable

import "math"

// logarithms holds ln(i/64), for i from 48 to 96.
var logarithms = func() (table [97]wide) {
	// ln((i+1)/i) is 2 atanh(1/(2i+1)).
	step := func(i int) wide {
		t := exactly(1).over(exactly(float64(2*i + 1)))
		return oddSeries(t, t.times(t)).times(exactly(2))
	}
	for i := 64; i < 96; i++ {
		table[i+1] = table[i].plus(step(i))
	}
	for i := 63; i >= 48; i-- {
		table[i] = table[i+1].plus(step(i).negated())
	}
	return table
}()

// log returns the logarithm of a positive, finite number to about 66 bits, which is what Pow needs.
func log(x float64) wide {
	exponent := 0
	if x < 0x1p-1022 {
		x, exponent = x*0x1p54, -54
	}
	// x is m × 2^exponent with m in [0.75, 1.5), so that nothing cancels near 1.
	const threeQuarters = 0x3FE8 << 48
	bits := int64(math.Float64bits(x))
	shift := (bits - threeQuarters) >> 52
	m, e := math.Float64frombits(uint64(bits-shift<<52)), float64(exponent+int(shift))

	// m is node × (1 + r), and the series of ln(1 + r) is short.
	i := nearest(m, 64)
	node, known := float64(i/64), logarithms[int(i)]
	gap, inverse := m-node, 1/node
	r := float64(gap * inverse)
	rLow := math.FMA(-r, node, gap) * inverse
	square := product(r, r)
	rest := math.FMA(square.hi*square.hi, cubic(r, 1.0/7, -1.0/8, 1.0/9, -1.0/10), cubic(r, 1.0/3, -1.0/4, 1.0/5, -1.0/6))

	a := orderedSum(float64(e*ln2High), known.hi)
	b := orderedSum(a.hi, r)
	c := orderedSum(b.hi, float64(square.hi/-2))
	low := math.FMA(e, ln2Low, known.lo) + math.FMA(rLow, 1-r, square.lo/-2) + (a.lo + b.lo + c.lo)
	return orderedSum(c.hi, math.FMA(square.hi*r, rest, low))
}

func positiveAndFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// logOfOther returns the logarithm, in any base, of what is not positive and finite.
func logOfOther(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x > 0:
		return x
	}
	return math.NaN()
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if !positiveAndFinite(x) {
		return logOfOther(x)
	}
	return log(x).hi
}

// Log2 returns the binary logarithm.
func Log2(x float64) float64 {
	if !positiveAndFinite(x) {
		return logOfOther(x)
	}
	const high = 0x1.71547652b82fep0
	return log(x).times(wide{high, math.Log2E - high}).hi
}

// Log10 returns the decimal logarithm. It is whole for every power of ten from 1e-307 up, as its literal reads.
func Log10(x float64) float64 {
	if !positiveAndFinite(x) {
		return logOfOther(x)
	}
	const high = 0x1.bcb7b1526e50ep-2
	return log(x).times(wide{high, math.Log10E - high}).hi
}

// Log1p returns the logarithm of 1 + x, which it keeps accurate near zero.
func Log1p(x float64) float64 {
	whole := sum(1, x)
	switch size := math.Abs(x); {
	case size < 0x1p-54:
		return x
	case size < 0x1p-20:
		return math.FMA(x*x, cubic(x, -1.0/2, 1.0/3, -1.0/4, 1.0/5), x)
	case !positiveAndFinite(whole.hi):
		return logOfOther(whole.hi)
	}
	l := log(whole.hi)
	return l.hi + (l.lo + whole.lo/whole.hi)
}
