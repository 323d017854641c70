package paimon

import (
	"encoding/binary"
	"math"
	"math/big"
	"time"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/table"
)

// binaryRow is how a manifest stores a partition, a key or a set of bounds: a big-endian
// count of fields, and then null bits, a slot of 8 bytes a field, and whatever fits in no slot.
type binaryRow string

// littleEndian reads up to 8 bytes.
func littleEndian(s string) (n uint64) {
	for i := len(s) - 1; i >= 0; i-- {
		n = n<<8 | uint64(s[i])
	}
	return n
}

// value returns field i of n in exact form. It reports false if the row is not of
// that shape or the value has no exact form, which leaves the value unknown.
func (r binaryRow) value(i, n int, t *dataType) (table.Value, bool) {
	header := (n + 71) / 64 * 8
	if len(r) < 4+header+8*n || int(binary.BigEndian.Uint32([]byte(r[:4]))) != n {
		return table.Null(), false
	}
	row := string(r[4:])
	if bit := i + 8; row[bit/8]>>(bit%8)&1 != 0 {
		return table.Null(), true
	}
	slot := row[header+8*i:][:8]
	bits := littleEndian(slot)
	low, offset := bits&math.MaxUint32, bits>>32
	spilled := func(length uint64) (string, bool) {
		if length > 0 && (offset < uint64(header+8*n) || offset+length > uint64(len(row))) {
			return "", false
		}
		return row[min(offset, uint64(len(row))):][:length], true
	}
	switch t.family {
	case boolType:
		return table.Bool(slot[0] != 0), true
	case intType:
		return t.fromInt(int64(bits)), true
	case floatType:
		if t.size == 32 {
			return table.Float(float64(math.Float32frombits(uint32(low)))), true
		}
		return table.Float(math.Float64frombits(bits)), true
	case dateType:
		return table.Int(int64(int32(low))), true
	case timeType:
		return table.Int(int64(int32(low)) * int64(time.Millisecond)), true
	case stringType, bytesType:
		if length := slot[7] & 0x7f; slot[7] >= 0x80 {
			return table.String(slot[:min(length, 7)]), length <= 7
		}
		s, ok := spilled(low)
		return table.String(s), ok
	case decimalType:
		if t.size <= 18 {
			return lake.DecimalOf(big.NewInt(int64(bits))), true
		}
		s, ok := spilled(low)
		return lake.ExactDecimal(s), ok && low > 0 && low <= 16
	case timestampType:
		at, ok := time.UnixMilli(int64(bits)), true
		if t.size > 3 {
			millis, found := spilled(8)
			at, ok = time.UnixMilli(int64(littleEndian(millis))).Add(time.Duration(low)), found && low < 1e6
		}
		v := table.Int(at.UnixMicro())
		if t.nanos() {
			v = table.Int(at.UnixNano())
		}
		return v, ok && t.time(v).Unix() == at.Unix()
	default:
		return table.Null(), false
	}
}

// values returns every field, or nil if one is unknown.
func (r binaryRow) values(fields []*field) []table.Value {
	values := make([]table.Value, len(fields))
	for i, f := range fields {
		var ok bool
		if values[i], ok = r.value(i, len(fields), &f.Type); !ok {
			return nil
		}
	}
	return values
}
