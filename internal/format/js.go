// Package format turns numbers and times into text, and back, as JavaScript, d3 and Vega do.
//
// A specifier is compiled once, by a method of [Locale], and then appends to a buffer.
// Compiled formats are immutable and safe for concurrent use. Errors name the fault in the
// specifier; the caller knows where in the spec it stands.
package format

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
)

// ToNumber is JavaScript's Number(s): blank text is 0, and other text that is no number is NaN.
func ToNumber(s string) float64 {
	s = strings.TrimFunc(s, isSpace)
	if s == "" {
		return 0
	}
	if len(s) > 2 && s[0] == '0' {
		if i := strings.IndexByte("box", s[1]|0x20); i >= 0 {
			if v, n := integerPrefix(s[2:], [...]int{2, 8, 16}[i]); n == len(s)-2 {
				return v
			}
			return math.NaN()
		}
	}
	if v, n := decimalPrefix(s); n == len(s) {
		return v
	}
	return math.NaN()
}

// ParseFloat is JavaScript's parseFloat(s), which ignores what follows the number.
func ParseFloat(s string) float64 {
	v, _ := decimalPrefix(strings.TrimLeftFunc(s, isSpace))
	return v
}

// ParseInt is JavaScript's parseInt(s, radix); 0 means no radix.
func ParseInt(s string, radix int) float64 {
	s = strings.TrimLeftFunc(s, isSpace)
	sign := 1.0
	if strings.HasPrefix(s, "-") {
		sign = -1
	}
	s = s[skipSign(s, 0):]
	if (radix == 0 || radix == 16) && len(s) > 1 && s[0] == '0' && s[1]|0x20 == 'x' {
		s, radix = s[2:], 16
	}
	if radix == 0 {
		radix = 10
	}
	if radix < 2 || radix > 36 {
		return math.NaN()
	}
	v, _ := integerPrefix(s, radix)
	return sign * v
}

// decimalPrefix reads the longest decimal literal that starts s, and returns its length.
func decimalPrefix(s string) (float64, int) {
	start := skipSign(s, 0)
	end := skipDigits(s, start)
	digits := end - start
	if end < len(s) && s[end] == '.' {
		end = skipDigits(s, end+1)
		digits = end - start - 1
	}
	switch {
	case strings.HasPrefix(s[start:], "Infinity"):
		end = start + len("Infinity")
	case digits == 0:
		return math.NaN(), 0
	case end < len(s) && s[end]|0x20 == 'e':
		if i := skipSign(s, end+1); skipDigits(s, i) > i {
			end = skipDigits(s, i)
		}
	}
	v, _ := strconv.ParseFloat(s[:end], 64) // the only error left is overflow, which gives an infinity
	return v, end
}

// integerPrefix reads the digits that start s, and returns how many there are.
func integerPrefix(s string, radix int) (float64, int) {
	v, n := 0.0, 0
	for ; n < len(s); n++ {
		digit := radix
		if c := s[n]; isDigit(c) {
			digit = int(c - '0')
		} else if c |= 0x20; c >= 'a' && c <= 'z' {
			digit = int(c-'a') + 10
		}
		if digit >= radix {
			break
		}
		v = float64(v*float64(radix)) + float64(digit)
	}
	if n == 0 {
		return math.NaN(), 0
	}
	if v >= 1<<53 && !math.IsInf(v, 0) { // round once, not at each digit
		exact, _ := new(big.Int).SetString(strings.TrimLeft(s[:n], "0"), radix)
		v, _ = exact.Float64()
	}
	return v, n
}

func skipSign(s string, i int) int {
	if i < len(s) && (s[i] == '+' || s[i] == '-') {
		return i + 1
	}
	return i
}

func skipDigits(s string, i int) int {
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return c-'0' < 10 }

// isSpace is JavaScript's white space.
func isSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }
