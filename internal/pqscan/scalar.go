package pqscan

import (
	"encoding/binary"

	"github.com/prism/prism/internal/rawvalue"
	"github.com/prism/prism/table"
)

func float16(raw string) float64 { return rawvalue.Float16(uint16(raw[0]) | uint16(raw[1])<<8) }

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
