package portable

import (
	"math"
	"strconv"
)

// Pow returns x^y. A whole power of ten is the number that its literal reads as.
func Pow(x, y float64) float64 {
	size := math.Abs(x)
	switch {
	case y == 1:
		return x
	case y == 2:
		return float64(x * x)
	case !positiveAndFinite(size) || !positiveAndFinite(math.Abs(y)) || x == 1:
		return math.Pow(x, y) //nolint:forbidigo // These results are 0, 1, an infinity or NaN.
	case y == 0.5:
		return math.Sqrt(x)
	case y == -1:
		return 1 / x
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	case x < 0 && math.Mod(y, 2) != 0:
		return -Pow(size, y)
	case size == 10 && y == math.Trunc(y) && math.Abs(y) < 400:
		return powerOfTen(int(y))
	}
	l := log(size)
	p := product(l.hi, y)
	return exp(wide{p.hi, math.FMA(l.lo, y, p.lo)})
}

func powerOfTen(n int) float64 {
	if -22 <= n && n <= 22 {
		return math.Pow10(n)
	}
	// Past 22 a power is not exact, and math.Pow10 multiplies two rounded ones.
	p, _ := strconv.ParseFloat("1e"+strconv.Itoa(n), 64) // out of range gives the infinity we want
	return p
}

// Cbrt returns the cube root.
func Cbrt(x float64) float64 {
	size := math.Abs(x)
	if !positiveAndFinite(size) {
		return x
	}
	return math.Copysign(exp(log(size).over(exactly(3))), x)
}

// Hypot returns the square root of x² + y², without needless overflow or underflow.
func Hypot(x, y float64) float64 {
	if math.IsInf(x, 0) || math.IsInf(y, 0) {
		return math.Inf(1)
	}
	unit := 1.0
	switch size := max(math.Abs(x), math.Abs(y)); {
	case size > 0x1p400:
		x, y, unit = x*0x1p-600, y*0x1p-600, 0x1p600
	case size < 0x1p-400:
		x, y, unit = x*0x1p600, y*0x1p600, 0x1p-600
	}
	return float64(product(x, x).plus(product(y, y)).sqrt().rounded() * unit)
}
