package expr

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/table"
)

// unordered is the answer of relate when neither value is less, greater or equal.
const unordered = 2

// Compare applies a comparison from OpEq to OpGe.
func Compare(op Op, a, b table.Value, z *calendar.Zone) bool {
	switch op {
	case OpEq, OpNe:
		return looseEqual(a, b, z) == (op == OpEq)
	case OpStrictEq, OpStrictNe:
		return StrictEqual(a, b, z) == (op == OpStrictEq)
	default:
	}
	switch relate(a, b, z) {
	case -1:
		return op == OpLt || op == OpLe
	case 0:
		return op == OpLe || op == OpGe
	case 1:
		return op == OpGt || op == OpGe
	}
	return false
}

// looseEqual is JavaScript's a == b. A number with a spelling is still text in Vega, and so equals no other numeral.
func looseEqual(a, b table.Value, z *calendar.Zone) bool {
	switch {
	case a.IsNull() && b.IsNull():
		return true
	case a.IsBlank():
		a = table.String("")
	case b.IsBlank():
		b = table.String("")
	case a.IsNull() || b.IsNull():
		return false
	case a.Kind() >= table.KindList && b.Kind() >= table.KindList:
		return a == b
	}
	if a.Spelling() != "" && isNumeral(b) || b.Spelling() != "" && isNumeral(a) {
		return a.String() == b.String()
	}
	return relate(a, b, z) == 0
}

func isNumeral(v table.Value) bool {
	return v.Kind() == table.KindString && !math.IsNaN(format.ToNumber(v.Str()))
}

// AsInteger returns text that spells an integer as that integer, which a float might round. Any other value is unchanged.
func AsInteger(v table.Value) table.Value {
	if v.Kind() == table.KindString {
		if n, err := strconv.ParseInt(strings.TrimSpace(v.Str()), 10, 64); err == nil {
			return table.Int(n)
		}
	}
	return v
}

// StrictEqual is JavaScript's a === b. A list or object equals only itself.
func StrictEqual(a, b table.Value, z *calendar.Zone) bool {
	if a.Kind() > b.Kind() {
		a, b = b, a
	}
	switch ka, kb := a.Kind(), b.Kind(); {
	case kb == table.KindString:
		return (ka == kb || a.IsBlank() || a.Spelling() != "") && a.String() == b.Str()
	case ka <= table.KindUndefined:
		return ka == kb
	case ka == table.KindBool || kb >= table.KindList:
		return a == b
	case ka == table.KindString:
		return isoMillis(a.Str(), z) == ToNumber(b, z)
	}
	return relate(a, b, z) == 0
}

// Ascending is the order in which Vega sorts: null first, then NaN, then by JavaScript's <.
// Values that < cannot order, such as a number and a word, tie.
func Ascending(a, b table.Value, z *calendar.Zone) int {
	rank := func(v table.Value) int {
		switch {
		case v.IsNull():
			return 0
		case !Valid(v):
			return 1
		}
		return 2
	}
	if ra, rb := rank(a), rank(b); ra < 2 || rb < 2 {
		return cmp.Compare(ra, rb)
	}
	if c := relate(a, b, z); c != unordered {
		return c
	}
	return 0
}

// relate returns -1, 0, 1 or unordered, by JavaScript's relational comparison.
func relate(a, b table.Value, z *calendar.Zone) int {
	a, b = primitive(a, z), primitive(b, z)
	ka, kb := a.Kind(), b.Kind()
	switch {
	case ka == table.KindString && kb == table.KindString:
		return order.CompareText(a.Str(), b.Str())
	case ka == table.KindInt && kb == table.KindInt:
		return cmp.Compare(a.Int(), b.Int())
	}
	switch x, y := Comparand(a, kb, z), Comparand(b, ka, z); {
	case x < y:
		return -1
	case x > y:
		return 1
	case x == y:
		if math.Abs(x) >= 1<<53 { // one float stands for several integers
			if a, b = AsInteger(a), AsInteger(b); a.Kind() == table.KindInt && b.Kind() == table.KindInt {
				return cmp.Compare(a.Int(), b.Int())
			}
		}
		return 0
	}
	return unordered
}

// primitive turns a list or object into its text.
func primitive(v table.Value, z *calendar.Zone) table.Value {
	if v.Kind() >= table.KindList {
		return table.String(ToString(v, z))
	}
	return v
}

// Comparand returns the number that v stands for when it is compared with a value of another kind.
// Against a time, "2020" is a year; against a number it is a number, but "2020-06" is a time.
func Comparand(v table.Value, other table.Kind, z *calendar.Zone) float64 {
	if v.Kind() != table.KindString {
		return ToNumber(v, z)
	}
	if other.IsTime() {
		if ms := isoMillis(v.Str(), z); !math.IsNaN(ms) {
			return ms
		}
	}
	f := format.ToNumber(v.Str())
	if math.IsNaN(f) && other.IsNumber() {
		return isoMillis(v.Str(), z)
	}
	return f
}

func isoMillis(s string, z *calendar.Zone) float64 {
	switch ms, form := calendar.ParseISO(s); form {
	case calendar.Invalid:
		return math.NaN()
	case calendar.Instant:
		return float64(ms)
	default:
		return float64(z.Instant(ms))
	}
}
