package columnar

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/internal/pqscan"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// surelyHeld is how many decimal digits any float64 keeps.
const surelyHeld = 15

// decimalLimit returns the size from which the values of a field have more digits than a float is sure to keep,
// if the source stores it as a decimal. For any other field it returns infinity.
func decimalLimit(src source.Source, name string) float64 {
	limit, at := math.Inf(1), src.Schema().Index(name)
	if at < 0 {
		return limit
	}
	switch s := src.(type) {
	case interface{ DecimalScale(column int) (int, bool) }:
		if scale, ok := s.DecimalScale(at); ok {
			return math.Pow10(surelyHeld - scale)
		}
	case interface{ File() source.Source }:
		return decimalLimit(s.File(), name)
	case folder:
		members, _ := s.Members()
		for _, m := range members {
			limit = min(limit, decimalLimit(m, name))
		}
	default:
		if n := nodeAt(src, at); n != nil && n.IsLeaf() {
			if t, ok := pqscan.LogicalType(n).(*format.DecimalType); ok {
				return math.Pow10(surelyHeld - int(t.Scale))
			}
		}
	}
	return limit
}

// noteDigits records whether a column that goes into floats has lost, or may have lost, digits in being read.
func (e *encoder) noteDigits(col table.Column) {
	floats, ok := col.(*table.FloatColumn)
	if !ok || e.root.IsNested() || !IsFloat(e.root.Type) {
		return
	}
	if !math.IsInf(e.decimalLimit, 1) {
		for row, f := range floats.Values {
			e.losses[doubted] = e.losses[doubted] || math.Abs(f) >= e.decimalLimit && !floats.IsNull(row)
		}
	}
	e.losses[rounded] = e.losses[rounded] ||
		slices.ContainsFunc(floats.Spellings, func(s table.Spelling) bool { return !hasDigitsOf(floats.Values[s.Row], s.Text) })
}

// hasDigitsOf reports whether a float, printed to as many digits as its spelling has, gives those.
func hasDigitsOf(f float64, spelling string) bool {
	if len(spelling) <= surelyHeld {
		return true
	}
	digitsOf := func(number string) string {
		mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
		return strings.Trim(strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, mantissa), "0")
	}
	digits := digitsOf(spelling)
	return len(digits) <= surelyHeld || digits == digitsOf(strconv.FormatFloat(f, 'e', len(digits)-1, 64)) ||
		digits == digitsOf(strconv.FormatFloat(f, 'e', -1, 64))
}
