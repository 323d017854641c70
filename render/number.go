package render

import (
	"math"
	"strconv"
)

// maxCoordinate bounds what is written or rasterised. It is far off any page,
// and within what every viewer's arithmetic can hold.
const maxCoordinate = 1e9

// bounded returns v within ±maxCoordinate, and 0 for NaN.
func bounded(v float64) float64 {
	if math.Abs(v) <= maxCoordinate {
		return v
	}
	if math.IsNaN(v) {
		return 0
	}
	return math.Copysign(maxCoordinate, v)
}

// unit returns v within 0 to 1, and 1 for NaN, which is how SVG reads an opacity.
func unit(v float64) float64 {
	if v < 1 {
		return max(v, 0)
	}
	return 1
}

// appendNumber appends v to three decimals, with no exponent and no trailing zeros.
func appendNumber(dst []byte, v float64) []byte {
	v = bounded(v)
	n := uint64(float64(math.Abs(v)*1000) + 0.5)
	if v < 0 && n != 0 {
		dst = append(dst, '-')
	}
	switch whole := n / 1000; {
	case whole < 10:
		dst = append(dst, byte('0'+whole))
	case whole < 100:
		dst = append(dst, byte('0'+whole/10), byte('0'+whole%10))
	case whole < 1000:
		dst = append(dst, byte('0'+whole/100), byte('0'+whole/10%10), byte('0'+whole%10))
	default:
		dst = strconv.AppendUint(dst, whole, 10)
	}
	if part := n % 1000; part != 0 {
		dst = append(dst, '.', byte('0'+part/100), byte('0'+part/10%10), byte('0'+part%10))
		for dst[len(dst)-1] == '0' {
			dst = dst[:len(dst)-1]
		}
	}
	return dst
}

// appendNumbers appends values with a separator between them.
func appendNumbers(dst []byte, separator byte, values ...float64) []byte {
	for i, v := range values {
		if i > 0 {
			dst = append(dst, separator)
		}
		dst = appendNumber(dst, v)
	}
	return dst
}
