package ticks

import "math"

// Round rounds halves upwards, as JavaScript's Math.round does.
func Round(x float64) float64 {
	whole := math.Floor(x)
	if float64(x)-whole >= 0.5 { // a product passed in must be rounded first
		return whole + 1
	}
	return whole
}
