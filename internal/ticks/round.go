package ticks

import "math"

// Round rounds halves upwards, as JavaScript's Math.round does.
func Round(x float64) float64 {
	whole := math.Floor(x)
	if x-whole >= 0.5 {
		return whole + 1
	}
	return whole
}
