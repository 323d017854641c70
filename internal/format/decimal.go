package format

import (
	"bytes"
	"math"
	"strconv"
)

// decimal is a finite number that is not negative, as d.ddd × 10^exp.
// Zero has no digits, and digits past the n-th are zeros.
type decimal struct {
	digits [104]byte
	n, exp int
}

// shortest returns the fewest digits that identify v.
func shortest(v float64) (d decimal) {
	d.set(v, -1)
	return d
}

// set fills d with the given number of digits after the first, or with the fewest for -1.
func (d *decimal) set(v float64, more int) {
	if v == 0 {
		d.n, d.exp = 0, 0
		return
	}
	text := strconv.AppendFloat(d.digits[:0], v, 'e', more, 64)
	e := bytes.LastIndexByte(text, 'e')
	d.exp = 0
	for _, c := range text[e+2:] {
		d.exp = d.exp*10 + int(c-'0')
	}
	if text[e+1] == '-' {
		d.exp = -d.exp
	}
	d.n = 1
	if e > 1 {
		d.n += copy(text[1:], text[2:e])
	}
}

// setRounded fills d with v rounded to keep significant digits.
func (d *decimal) setRounded(v float64, keep int) {
	// The binary exponent gives the decimal one, or one less.
	exp := (int(math.Float64bits(v)>>52) - 1023) * 1233 >> 12
	if shift := keep - 1 - exp; keep <= quickDigits && shift > 0 && shift < len(tens) {
		if v*tens[shift] >= tens[keep] {
			shift--
		}
		if scaled := v * tens[shift]; scaled >= tens[keep-1] && scaled < tens[keep] && d.setScaled(v, shift) {
			return
		}
	}
	d.set(v, -1)
	d.round(v, keep)
}

// setPlaces fills d with v rounded to a number of decimal places.
func (d *decimal) setPlaces(v float64, places int) {
	if places >= len(tens) || !d.setScaled(v, places) {
		d.set(v, -1)
		d.roundPlaces(v, places)
	}
}

// tens are the powers of ten that a float holds exactly.
var tens = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

// quickDigits is the most digits for which one multiplication errs by under a thousandth of the last.
const quickDigits = 12

// setScaled rounds v to some places by multiplying. It reports false if the product is too long, or too near a tie, to be sure.
func (d *decimal) setScaled(v float64, places int) bool {
	scaled := float64(v*tens[places]) + 0.5
	if scaled >= tens[quickDigits] {
		return false
	}
	n := uint64(scaled)
	if rest := scaled - float64(n); rest < 1e-3 || rest > 1-1e-3 {
		return false
	}
	if d.n, d.exp = 0, 0; n == 0 {
		return true
	}
	for ; n%1000 == 0; n /= 1000 {
		places -= 3
	}
	for ; n%10 == 0; n /= 10 {
		places--
	}
	d.n = len(strconv.AppendUint(d.digits[:0], n, 10))
	d.exp = d.n - 1 - places
	return true
}

// round cuts d, the shortest form of v, to keep digits (at most 60). JavaScript rounds the
// exact binary value and sends ties up, where strconv sends them to even. The shortest
// form gives the same answer unless it looks like a tie or is short of true digits.
func (d *decimal) round(v float64, keep int) {
	if keep < 0 || d.n == 0 {
		d.n, d.exp = 0, 0
		return
	}
	if keep > 15 || v < 1e-307 || d.n == keep+1 && d.digits[keep] == '5' {
		d.set(v, keep+30)
	}
	if d.n <= keep {
		return
	}
	up := d.digits[keep] >= '5'
	d.n = keep
	if !up {
		return
	}
	for d.n > 0 && d.digits[d.n-1] == '9' {
		d.n--
	}
	if d.n == 0 {
		d.digits[0], d.n, d.exp = '1', 1, d.exp+1
		return
	}
	d.digits[d.n-1]++
}

// roundPlaces is round to a number of decimal places.
func (d *decimal) roundPlaces(v float64, places int) {
	if d.exp+1+places > 15 {
		d.set(v, 40) // the exact value may be just under a power of ten, with a lower exponent
	}
	d.round(v, d.exp+1+places)
}

func (d *decimal) digit(i int) byte {
	if i < 0 || i >= d.n {
		return '0'
	}
	return d.digits[i]
}

// appendPlain writes d with the given number of decimal places.
func (d *decimal) appendPlain(dst []byte, places int) []byte {
	for i := min(d.exp, 0); i <= d.exp; i++ {
		dst = append(dst, d.digit(i))
	}
	if places > 0 {
		dst = append(dst, '.')
	}
	for i := range places {
		dst = append(dst, d.digit(d.exp+1+i))
	}
	return dst
}

// appendExponent writes d as 1.23e+4, with count digits.
func (d *decimal) appendExponent(dst []byte, count int) []byte {
	dst = append(dst, d.digit(0))
	if count > 1 {
		dst = append(dst, '.')
	}
	for i := 1; i < count; i++ {
		dst = append(dst, d.digit(i))
	}
	dst = append(dst, 'e')
	if d.exp >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(d.exp), 10)
}

// exponent returns the power of ten of v's first digit. Zero and values that are not finite have none.
func exponent(v float64) (int, bool) {
	if v == 0 || math.IsNaN(v) || math.IsInf(v, 0) {
		return 0, false
	}
	return shortest(math.Abs(v)).exp, true
}
