package pqscan

import (
	"math"
	"math/big"
	"strconv"

	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/table"
)

// decimalConverter gives each decimal the nearest float, which is the one that
// its digits would be read as in a spec.
func decimalConverter(typ format.Type, scale int) *converter {
	const largestExactPower = 22
	out, divisor := &table.FloatColumn{}, math.Pow10(scale)
	setDigits := func(row int, digits string) {
		// Out of range, the result is infinite or zero, which will do.
		out.Values[row], _ = strconv.ParseFloat(digits+"e"+strconv.Itoa(-scale), 64)
		if scale == 0 {
			spell(out, row, digits)
		}
	}
	set := func(row int, n int64) {
		if -1<<53 <= n && n <= 1<<53 && scale >= 0 && scale <= largestExactPower {
			out.Values[row] = float64(n) / divisor
		} else {
			setDigits(row, strconv.FormatInt(n, 10))
		}
	}
	var ints []int64
	return &converter{kind: table.KindFloat, order: signed, convert: func(v *pqfile.Vector) table.Column {
		if typ < format.ByteArray {
			ints = int64s(ints, typ, v)
			*out = table.FloatColumn{Values: resize(out.Values, len(ints))}
			for row, n := range ints {
				set(row, n)
			}
			return out
		}
		*out = table.FloatColumn{Values: resize(out.Values, len(v.Bytes))}
		for row, raw := range v.Bytes {
			if n, ok := smallInteger(raw); ok {
				set(row, n)
			} else {
				setDigits(row, bigInteger(raw).String())
			}
		}
		return out
	}}
}

// smallInteger reads big-endian two's complement, if it fits in 64 bits.
func smallInteger(raw string) (int64, bool) {
	if raw == "" {
		return 0, true
	}
	n := int64(int8(raw[0]))
	for i := 1; i < len(raw); i++ {
		if n != n<<8>>8 {
			return 0, false
		}
		n = n<<8 | int64(raw[i])
	}
	return n, true
}

func bigInteger(raw string) *big.Int {
	n := new(big.Int).SetBytes([]byte(raw))
	if raw[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
	}
	return n
}
