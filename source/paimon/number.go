package paimon

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/table"
)

// Numbers change type as they do in Java, which Paimon's own readers and compactions follow.

func (t *dataType) numeric() bool { return t.family >= intType && t.family <= decimalType }

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// fromInt wraps around to the size of an integer type.
func (t *dataType) fromInt(n int64) table.Value {
	return table.Int(n << (64 - t.size) >> (64 - t.size))
}

// fromFloat converts to any numeric type. An integer drops the fraction, and stops at the limits of 32 or 64 bits.
func (t *dataType) fromFloat(f float64) table.Value {
	switch {
	case t.family == floatType && t.size == 32:
		return table.Float(float64(float32(f)))
	case t.family == floatType:
		return table.Float(f)
	case t.family == intType && t.size == 64:
		return table.Int(table.Float(f).Int())
	case t.family == intType:
		return t.fromInt(min(max(table.Float(f).Int(), math.MinInt32), math.MaxInt32))
	}
	if r, ok := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', -1, 64)); ok {
		return t.fromRat(r)
	}
	return table.Null()
}

// fromRat converts to any numeric type. A decimal rounds halves away from zero, and is null if it has too many digits.
func (t *dataType) fromRat(r *big.Rat) table.Value {
	switch t.family {
	case intType:
		whole := new(big.Int).Quo(r.Num(), r.Denom())
		return t.fromInt(int64(whole.And(whole, new(big.Int).SetUint64(math.MaxUint64)).Uint64()))
	case floatType:
		f, _ := r.Float64()
		return t.fromFloat(f)
	default:
		n, _ := new(big.Int).SetString(strings.Replace(r.FloatString(t.scale), ".", "", 1), 10)
		return decimalBelow(n, powerOfTen(t.size))
	}
}

func decimalBelow(unscaled, limit *big.Int) table.Value {
	if unscaled.CmpAbs(limit) >= 0 {
		return table.Null()
	}
	return lake.DecimalOf(unscaled)
}

// rat returns an exact integer, decimal or boolean as a fraction.
func (t *dataType) rat(v table.Value) *big.Rat {
	if t.family == decimalType {
		return new(big.Rat).SetFrac(lake.Unscaled(v), powerOfTen(t.scale))
	}
	return big.NewRat(v.Int()+int64(rank(v.Bool())), 1)
}

// floatText writes a float with a fraction always, and with an exponent outside 0.001 to 10,000,000.
func floatText(f float64, bits int) string {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return table.Float(f).String()
	}
	form := byte('E')
	if size := math.Abs(f); size == 0 || (size >= 1e-3 && size < 1e7) {
		form = 'f'
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, form, -1, bits), "E")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if n, err := strconv.Atoi(exponent); err == nil {
		digits += "E" + strconv.Itoa(n)
	}
	return digits
}
