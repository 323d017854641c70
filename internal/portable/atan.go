package portable

import "math"

// arctangents holds atan(i/16).
var arctangents = func() (table [17]wide) {
	for i := 1; i < len(table); i++ {
		// The tangent of the angle between two neighbours.
		t := exactly(16).over(exactly(float64(256 + i*(i-1))))
		table[i] = table[i-1].plus(oddSeries(t, t.times(t).negated()))
	}
	return table
}()

// direction returns the angle, from 0 to π, of a finite point that is not the origin and not below the x axis.
func direction(y, x wide) float64 {
	from, sign := wide{}, 1.0
	if x.hi < 0 {
		x, from, sign = x.negated(), wide{piHigh, piMiddle}, -1
	}
	if y.hi > x.hi {
		x, y, from, sign = y, x, wide{piHigh / 2, piMiddle / 2}, -sign
	}
	t := y.over(x)
	i := nearest(t.hi, 16)
	if i > 0 {
		// What is left after turning back by atan(i/16) has a short series.
		node := float64(i / 16)
		p := product(t.hi, node)
		below := orderedSum(1, p.hi)
		t = wide{t.hi - node, t.lo}.over(wide{below.hi, math.FMA(t.lo, node, below.lo+p.lo)})
	}
	square := t.hi * t.hi
	rest := math.FMA(square, cubic(square, 1.0/5, -1.0/7, 1.0/9, -1.0/11), -1.0/3)
	known := arctangents[int(i)]
	a := orderedSum(known.hi, t.hi)
	low := math.FMA(square*t.hi, rest, a.lo+known.lo+t.lo)
	b := orderedSum(from.hi, float64(sign*a.hi))
	return b.hi + math.FMA(sign, low, b.lo+from.lo)
}

// Atan2 returns the angle of the point (x, y), from -π to π.
func Atan2(y, x float64) float64 {
	if !positiveAndFinite(math.Abs(x)) || !positiveAndFinite(math.Abs(y)) {
		return math.Atan2(y, x) //nolint:forbidigo // These results are constant multiples of π/4, or NaN.
	}
	if max(math.Abs(x), math.Abs(y)) < 0x1p-400 {
		x, y = x*0x1p600, y*0x1p600 // or the remainder of their quotient would underflow
	}
	return math.Copysign(direction(exactly(math.Abs(y)), exactly(x)), y)
}

// Atan returns the arctangent in radians.
func Atan(x float64) float64 { return Atan2(x, 1) }

// otherLeg returns the square root of 1 - x².
func otherLeg(x float64) wide { return exactly(1).plus(product(x, -x)).sqrt() }

// Asin returns the arcsine in radians.
func Asin(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return math.NaN()
	}
	return math.Copysign(direction(exactly(math.Abs(x)), otherLeg(x)), x)
}

// Acos returns the arccosine in radians.
func Acos(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return math.NaN()
	}
	return direction(otherLeg(x), exactly(x))
}
