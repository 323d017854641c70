package ticks

import (
	"math"
	"strconv"
)

// Round rounds halves upwards, as JavaScript's Math.round does.
func Round(x float64) float64 {
	whole := math.Floor(x)
	if x-whole >= 0.5 {
		return whole + 1
	}
	return whole
}

// Log10 is [math.Log10], but exact at powers of ten, where an error in the
// last bit would move the floor of the result by a whole decade.
func Log10(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 0) {
		return math.Log10(x)
	}
	// log10(2) in two parts, so that the first times any exponent is exact.
	const log2High, log2Low = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	fraction, exponent := math.Frexp(x)
	if exponent > 0 {
		fraction, exponent = 2*fraction, exponent-1
	}
	e := float64(exponent)
	l := float64(e*log2Low) + float64(math.Log10E*math.Log(fraction)) + float64(e*log2High)
	if whole := math.Round(l); math.Abs(l-whole) < 1e-9 && Pow(10, whole) == x {
		return whole
	}
	return l
}

// Pow is [math.Pow], but gives whole powers of ten as their literals read.
func Pow(base, exponent float64) float64 {
	if base != 10 || exponent != math.Trunc(exponent) || math.Abs(exponent) > 400 {
		return math.Pow(base, exponent)
	}
	if math.Abs(exponent) <= 22 {
		return math.Pow10(int(exponent))
	}
	// Past 22 a power is not exact, and math.Pow10 multiplies two rounded ones.
	p, _ := strconv.ParseFloat("1e"+strconv.Itoa(int(exponent)), 64) // out of range gives the infinity we want
	return p
}
