package pqscan

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"unicode/utf8"

	"github.com/prism/prism/table"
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
func Float16(raw string) float64 {
	bits := int(raw[0]) | int(raw[1])<<8
	exponent, fraction := bits>>10&31, bits&1023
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

// Int96 reads the timestamp of Hive and Spark: nanoseconds of the day, then a Julian day.
func Int96(raw string) int64 {
	const epochDay = 2440588
	b := []byte(raw[:12])
	day := int64(int32(binary.LittleEndian.Uint32(b[8:]))) - epochDay
	return day*table.MicrosPerDay + NanosToMicros(int64(binary.LittleEndian.Uint64(b)))
}

// NanosToMicros rounds down, so that a time stays in its own second.
func NanosToMicros(n int64) int64 {
	if n%1000 < 0 {
		return n/1000 - 1
	}
	return n / 1000
}
