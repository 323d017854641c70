package source

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/prism/prism/table"
)

// Op is what a [Predicate] tests.
type Op uint8

// The tests. There is no negation: [Predicate.Not] pushes it to the leaves.
const (
	And   Op = iota // every one of Args holds; with none, always true
	Or              // one of Args holds; with none, always false
	Lt              // the column is less than Values[0]
	Le              // the column is at most Values[0]
	Gt              // the column is more than Values[0]
	Ge              // the column is at least Values[0]
	In              // the column is one of Values; with none, only Null and NaN can pass
	NotIn           // the column is none of Values; with none, any value passes
)

// Predicate is a condition on the stored values of a row, which lets a source
// skip rows that cannot pass. The zero Predicate passes every row.
//
// Only like is compared with like: numbers, strings, booleans or times. Where
// a column and a constant are unlike, any row may pass.
type Predicate struct {
	Op     Op
	Args   []Predicate
	Column string
	Values []table.Value
	// Null and NaN are the answers for those values, which languages disagree
	// on: in JavaScript, null < 5 is true.
	Null, NaN bool
	// Drift is the most by which a stored time with no zone differs from the
	// instant that it will be read as. Zero stands for any zone.
	Drift time.Duration
}

// IsTrue reports whether p is the predicate that passes every row.
func (p Predicate) IsTrue() bool { return p.Op == And && len(p.Args) == 0 }

// Not returns the predicate that passes exactly the rows that p fails.
func (p Predicate) Not() Predicate {
	opposite := [...]Op{And: Or, Or: And, Lt: Ge, Le: Gt, Gt: Le, Ge: Lt, In: NotIn, NotIn: In}
	not := Predicate{Op: opposite[p.Op], Column: p.Column, Values: p.Values, Drift: p.Drift}
	if p.Op > Or {
		not.Null, not.NaN = !p.Null, !p.NaN
	}
	for _, arg := range p.Args {
		not.Args = append(not.Args, arg.Not())
	}
	return not
}

// String prints p for explaining a plan.
func (p Predicate) String() string {
	word := [...]string{And: " and ", Or: " or ", Lt: " < ", Le: " <= ", Gt: " > ", Ge: " >= ", In: " in ", NotIn: " not in "}[p.Op]
	if p.Op <= Or {
		parts := make([]string, len(p.Args))
		for i, arg := range p.Args {
			if parts[i] = arg.String(); len(p.Args) > 1 && (len(arg.Args) > 1 || arg.Null || arg.NaN) {
				parts[i] = "(" + parts[i] + ")"
			}
		}
		return cmp.Or(strings.Join(parts, word), table.Bool(p.Op == And).String())
	}
	operand := table.List(p.Values...)
	if p.Op < In {
		operand = operand.Index(0)
	}
	s := p.Column + word + string(operand.AppendJSON(nil))
	if p.Null {
		s += " or null"
	}
	if p.NaN {
		s += " or NaN"
	}
	return s
}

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
		return (p.Null && (!b.NoNull || isEndless(b.Min) || isEndless(b.Max))) || (p.NaN && !b.NoNaN) || (!b.NoValue && p.valueMayMatch(b))
	}
}

// isEndless reports whether v is a time beyond any scale, such as a database's infinity. A chart reads it as null.
func isEndless(v table.Value) bool {
	const lastDay = 100_000_000
	switch v.Kind() {
	case table.KindDate:
		return v.Days() > lastDay || v.Days() < -lastDay
	case table.KindTimestamp:
		return v.Micros() > lastDay*table.MicrosPerDay || v.Micros() < -lastDay*table.MicrosPerDay
	default:
		return false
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
