package source

import (
	"cmp"
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/prism/prism/table"
)

// Bounds is what is known of a column in some rows. The zero Bounds knows nothing.
type Bounds struct {
	// Min and Max enclose the values other than null and NaN, not always
	// tightly. Either is null when it is not known.
	Min, Max table.Value
	// NoNull, NoNaN and NoValue are set where it is certain that no row is
	// null, that none is NaN, and that none is anything else.
	NoNull, NoNaN, NoValue bool
}

// Exactly returns the bounds of rows that all hold v.
func Exactly(v table.Value) Bounds {
	nan := v.IsNumber() && math.IsNaN(v.Float())
	return Bounds{Min: v, Max: v, NoNull: !v.IsNull(), NoNaN: !nan, NoValue: nan || v.IsNull()}
}

// MayMatch reports false only if no row within the bounds can pass p.
func (p Predicate) MayMatch(bounds func(column string) Bounds) bool {
	switch p.Op {
	case And:
		// A null that fails one test cannot be the row that passes another.
		narrowed := func(column string) Bounds {
			b := bounds(column)
			for _, arg := range p.Args {
				if arg.Op > Or && arg.Column == column {
					b.NoNull, b.NoNaN = b.NoNull || !arg.Null, b.NoNaN || !arg.NaN
				}
			}
			return b
		}
		return !slices.ContainsFunc(p.Args, func(arg Predicate) bool { return !arg.MayMatch(narrowed) })
	case Or:
		return slices.ContainsFunc(p.Args, func(arg Predicate) bool { return arg.MayMatch(bounds) })
	default:
		b := bounds(p.Column)
		return p.Null && (!b.NoNull || b.mayBeEndless()) || p.NaN && !b.NoNaN || !b.NoValue && (p.valueMayMatch(b) || p.hexMayMatch(b))
	}
}

// mayBeEndless reports whether a row may hold a time beyond any scale, such as a database's infinity,
// which a chart reads as null. Writers often leave out just such a bound.
func (b Bounds) mayBeEndless() bool {
	other := func(v table.Value) bool { return !v.IsNull() && !v.Kind().IsTime() }
	return !b.NoValue && !other(b.Min) && !other(b.Max) && (isEndless(b.Min) || isEndless(b.Max))
}

// isEndless is true of a bound that is not known, too.
func isEndless(v table.Value) bool {
	const lastDay = 100_000_000
	switch v.Kind() {
	case table.KindDate:
		return v.Days() > lastDay || v.Days() < -lastDay
	case table.KindTimestamp:
		return v.Micros() > lastDay*table.MicrosPerDay || v.Micros() < -lastDay*table.MicrosPerDay
	default:
		return v.IsNull()
	}
}

func (p Predicate) valueMayMatch(b Bounds) bool {
	if p.Op < In && len(p.Values) == 0 {
		return true
	}
	switch p.Op {
	case Lt:
		return !p.surely(p.Values[0], b.Min, true)
	case Le:
		return !p.surely(p.Values[0], b.Min, false)
	case Gt:
		return !p.surely(b.Max, p.Values[0], true)
	case Ge:
		return !p.surely(b.Max, p.Values[0], false)
	case In:
		return slices.ContainsFunc(p.Values, func(v table.Value) bool { return !p.surely(v, b.Min, false) && !p.surely(b.Max, v, false) })
	default:
		// As keys, equal numbers differ if their spellings do.
		return !slices.ContainsFunc(p.Values, func(v table.Value) bool {
			return p.surely(v, b.Min, true) && p.surely(b.Max, v, true) && v.Spelling() == b.Min.Spelling()
		})
	}
}

// hexMayMatch reports whether text between the bounds may pass because it is not UTF-8. It is bounded by its bytes, but read as hex.
func (p Predicate) hexMayMatch(b Bounds) bool {
	if b.Min.Kind() != table.KindString && b.Max.Kind() != table.KindString || b.Min.Equal(b.Max) {
		return false
	}
	low, high := b.Min.Str(), b.Max.Str()
	if p.Op == In {
		return slices.ContainsFunc(p.Values, func(v table.Value) bool {
			raw, err := hex.DecodeString(v.Str())
			return err == nil && !utf8.Valid(raw) && string(raw) >= low && (string(raw) <= high || b.Max.IsNull())
		})
	}
	// Ranges of dates and numbers that are kept as text would otherwise never be skipped, and no legacy encoding changes those.
	if strings.Trim(low+high, "0123456789-+:./ TZ") == "" {
		return false
	}
	for _, bound := range [...]*table.Value{&b.Min, &b.Max} {
		if !bound.IsNull() {
			*bound = table.String(hex.EncodeToString([]byte(bound.Str())))
		}
	}
	return p.valueMayMatch(b)
}

// surely reports whether a is below b, or equal to it if that is allowed,
// however the comparison is made in the end.
func (p Predicate) surely(a, b table.Value, orEqual bool) bool {
	switch ka, kb := a.Kind(), b.Kind(); {
	case ka.IsNumber() && kb.IsNumber():
		// Integers past 2^53 that round to one float may still differ.
		x, y := a.Float(), b.Float()
		return x < y || (orEqual && x == y && math.Abs(x) < 1<<53)
	case ka == table.KindString && kb == table.KindString:
		x, y := a.Str(), b.Str()
		return (x < y || orEqual && x == y) && sameOrderInUTF16(x, y)
	case ka == table.KindBool && kb == table.KindBool:
		return (!a.Bool() && b.Bool()) || (orEqual && a.Bool() == b.Bool())
	case ka == table.KindDate && kb == table.KindDate:
		return a.Days() < b.Days() || (orEqual && a.Days() == b.Days())
	case ka.IsTime() && kb.IsTime():
		slack := 1000.0 // expressions see whole milliseconds
		for _, v := range [...]table.Value{a, b} {
			if v.Kind() == table.KindDate || v.IsWall() {
				slack += float64(cmp.Or(p.Drift, 24*time.Hour).Microseconds())
			}
		}
		return float64(a.Micros())+slack <= float64(b.Micros())
	}
	return false
}

// sameOrderInUTF16 reports whether neither string has a character from U+E000
// up, the only ones that JavaScript and statistics put in different orders.
func sameOrderInUTF16(x, y string) bool {
	high := func(r rune) bool { return r >= 0xE000 }
	return !strings.ContainsFunc(x, high) && !strings.ContainsFunc(y, high)
}
