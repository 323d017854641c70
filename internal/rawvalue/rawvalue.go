// Package rawvalue gives stored bytes the value that a chart sees, which is the same whatever the format.
package rawvalue

import (
	"encoding/hex"
	"math"
	"unicode/utf8"
)

// TextOrHex returns bytes as they are if they are UTF-8, and otherwise in hex.
func TextOrHex(raw string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	return hex.EncodeToString([]byte(raw))
}

// UUID returns the usual text of 16 bytes.
func UUID(raw string) string {
	h := hex.EncodeToString([]byte(raw))
	if len(raw) != 16 {
		return h
	}
	return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
}

// Float16 reads a half-precision number: a sign, 5 bits of exponent and 10 of fraction.
func Float16(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), int(bits&1023)
	f := math.Ldexp(float64(1024+fraction), exponent-25)
	switch {
	case exponent == 0:
		f = math.Ldexp(float64(fraction), -24)
	case exponent == 31 && fraction != 0:
		return math.NaN()
	case exponent == 31:
		f = math.Inf(1)
	}
	if bits>>15 != 0 {
		return -f
	}
	return f
}
