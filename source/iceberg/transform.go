package iceberg

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/table"
)

// transform makes a partition's value from a column's. One that is not known prunes nothing.
type transform struct {
	name string
	n    int64 // buckets, or the width to truncate to
}

func (t *transform) UnmarshalText(text []byte) error {
	name, n, _ := strings.Cut(strings.ToLower(string(text)), "[")
	t.name = name
	t.n, _ = strconv.ParseInt(strings.TrimSuffix(n, "]"), 10, 32) // 0 if it has none
	return nil
}

func (t transform) String() string {
	if t.n == 0 {
		return t.name
	}
	return t.name + "[" + strconv.FormatInt(t.n, 10) + "]"
}

// result returns the type of the partition's values.
func (t transform) result(of lake.Type) lake.Type {
	if t.name == "identity" || t.name == "truncate" {
		return of
	}
	return lake.Type{Kind: lake.Int}
}

// keepsNull reports whether the partition is null exactly where the column is.
func (t transform) keepsNull() bool {
	switch t.name {
	case "identity", "truncate", "bucket", "year", "month", "day", "hour":
		return true
	}
	return false
}

// span returns bounds, in chart form, on the values of a column whose partitions are from low to high. Either may be null.
func (t transform) span(of lake.Type, low, high table.Value) (least, most table.Value) {
	switch {
	case low.IsNull() || high.IsNull():
	case t.name == "identity":
		return chartBounds(of, low, high)
	case t.name == "truncate" && t.n > 0:
		return t.truncatedSpan(of, low, high)
	case of.Kind == lake.Date && t.name != "hour", of.Kind == lake.Timestamp:
		first := low.Int()
		if first <= 0 { // Iceberg before 0.11 rounded times before 1970 up
			first--
		}
		from, ok := t.start(first)
		to, alsoOK := t.start(high.Int() + 1)
		if !ok || !alsoOK {
			break
		}
		if of.Kind == lake.Date {
			return table.Date(int32(from / table.MicrosPerDay)), table.Date(int32(to/table.MicrosPerDay - 1))
		}
		of.Nanos = false
		return of.Chart(table.Int(from)), of.Chart(table.Int(to - 1))
	}
	return table.Null(), table.Null()
}

// start returns when the nth unit since 1970 starts, in microseconds.
func (t transform) start(n int64) (int64, bool) {
	const mostYears = 100_000
	within := func(perYear int64) bool { return -mostYears*perYear < n && n < mostYears*perYear }
	switch t.name {
	case "year":
		return time.Date(1970+int(n), 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro(), within(1)
	case "month":
		return time.Date(1970, time.Month(1+n), 1, 0, 0, 0, 0, time.UTC).UnixMicro(), within(12)
	case "day":
		return n * table.MicrosPerDay, within(365)
	case "hour":
		return n * (table.MicrosPerDay / 24), within(365 * 24)
	}
	return 0, false
}

func (t transform) truncatedSpan(of lake.Type, low, high table.Value) (least, most table.Value) {
	switch of.Kind {
	case lake.Int:
		// Truncating the lowest integers of either width wraps around to the highest.
		if h := high.Int(); h <= math.MaxInt64-t.n && (h > math.MaxInt32 || h <= math.MaxInt32-t.n) {
			return low, table.Int(h + t.n - 1)
		}
	case lake.Decimal:
		return chartBounds(of, low, lake.DecimalOf(new(big.Int).Add(lake.Unscaled(high), big.NewInt(t.n-1))))
	case lake.String:
		least, most = chartBounds(of, low, high)
		text := most.Str()
		if most.IsNull() || int64(len(text)) < t.n { // counted in bytes, as some writers do
			return least, most
		}
		last, size := utf8.DecodeLastRuneInString(text)
		if last != utf8.RuneError && utf8.ValidRune(last+1) {
			return least, table.String(text[:len(text)-size] + string(last+1))
		}
		return least, table.Null()
	default:
	}
	return table.Null(), table.Null()
}

// bucket returns the bucket of an exact value, if its type has one that is in use here.
func (t transform) bucket(of lake.Type, v table.Value) (int64, bool) {
	var data []byte
	switch of.Kind {
	case lake.Int, lake.Date:
		data = binary.LittleEndian.AppendUint64(nil, uint64(v.Int()))
	case lake.String, lake.UUID:
		data = []byte(v.Str())
	case lake.Decimal: // in the fewest bytes of two's complement
		data = []byte(v.Str())
		data[0] ^= 0x80
		for len(data) > 1 && data[0] == byte(int8(data[1])>>7) {
			data = data[1:]
		}
	default:
		return 0, false
	}
	return int64(murmur3(data)&math.MaxInt32) % t.n, true
}

// murmur3 is the 32-bit MurmurHash3 for x86, with the seed 0.
func murmur3(data []byte) (h uint32) {
	mix := func(k uint32) uint32 { return bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593 }
	length := uint32(len(data))
	for ; len(data) >= 4; data = data[4:] {
		h = bits.RotateLeft32(h^mix(binary.LittleEndian.Uint32(data)), 13)*5 + 0xe6546b64
	}
	var tail [4]byte
	copy(tail[:], data)
	h ^= mix(binary.LittleEndian.Uint32(tail[:])) ^ length
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}
