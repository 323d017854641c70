package portable

import "math"

// Int truncates x to within ±[math.MaxInt32], and returns 0 for NaN.
// Go's own conversion leaves NaN, and what does not fit, to the processor.
func Int(x float64) int {
	if math.IsNaN(x) {
		return 0
	}
	return int(max(-math.MaxInt32, min(math.MaxInt32, x)))
}
