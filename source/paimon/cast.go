package paimon

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prism/prism/table"
)

// cast converts an exact value, not null, from the type that a file was written with.
type cast func(table.Value) (table.Value, error)

func total(f func(table.Value) table.Value) cast {
	return func(v table.Value) (table.Value, error) { return f(v), nil }
}

func (c cast) apply(v table.Value) (table.Value, error) {
	if v.IsNull() {
		return table.Null(), nil
	}
	return c(v)
}

// widens reports whether every value of t is already one of u, in both forms.
func (t *dataType) widens(u *dataType) bool {
	switch t.family {
	case intType, floatType, decimalType:
		return t.family == u.family && t.size <= u.size && t.scale == u.scale
	case stringType, bytesType:
		if t.family == u.family && !u.padded && (u.size == 0 || (t.size > 0 && t.size <= u.size)) {
			return true
		}
	default:
	}
	return t.same(u)
}

func (t *dataType) temporal() bool { return t.family >= dateType && t.family <= timestampType }
func (t *dataType) textual() bool  { return t.family == stringType || t.family == bytesType }

// castOf returns nil where there is no conversion.
func castOf(from, to *dataType) cast {
	switch {
	case from.widens(to):
		return total(func(v table.Value) table.Value { return v })
	case from.nested() && from.family == to.family:
		return castParts(from, to)
	case from.nested(), from.family == opaqueType:
		return nil
	case to.family == stringType, to.textual() && from.textual():
		return total(func(v table.Value) table.Value { return table.String(to.fit(from.text(v))) })
	case from.family == stringType && to.family != opaqueType && !to.nested():
		return func(v table.Value) (table.Value, error) {
			if out, ok := to.parseValue(strings.TrimSpace(v.Str())); ok {
				return out, nil
			}
			return v, fmt.Errorf("%q is not a value of the type %s", v.Str(), to.name)
		}
	case from.family == floatType && to.numeric():
		return total(func(v table.Value) table.Value { return to.fromFloat(v.Float()) })
	case (from.numeric() || from.family == boolType) && to.numeric():
		return total(func(v table.Value) table.Value { return to.fromRat(from.rat(v)) })
	case from.family == intType && to.family == boolType:
		return total(func(v table.Value) table.Value { return table.Bool(v.Int() != 0) })
	case from.temporal() && to.temporal() && (from.family == to.family || from.family == timestampType || to.family == timestampType):
		return total(func(v table.Value) table.Value { return to.fromTime(from.time(v)) })
	}
	return nil
}

// castParts matches the fields of rows by id.
func castParts(from, to *dataType) cast {
	if to.family == mapType && !from.parts[0].Type.widens(&to.parts[0].Type) {
		return nil
	}
	casts, at, names := make([]cast, len(to.parts)), make([]int, len(to.parts)), make([]string, len(to.parts))
	for i, part := range to.parts {
		if names[i], at[i] = part.Name, i; to.family == rowType {
			at[i] = slices.IndexFunc(from.parts, func(f field) bool { return f.ID == part.ID })
		}
		if at[i] >= 0 {
			if casts[i] = castOf(&from.parts[at[i]].Type, &to.parts[i].Type); casts[i] == nil {
				return nil
			}
		}
	}
	return func(v table.Value) (_ table.Value, err error) {
		if to.family == rowType {
			items := make([]table.Value, len(casts))
			for i := 0; i < len(items) && err == nil; i++ {
				if at[i] >= 0 {
					items[i], err = casts[i].apply(v.Items()[at[i]])
				}
			}
			return table.Object(names, items), err
		}
		items := slices.Clone(v.Items())
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = casts[len(casts)-1].apply(items[i])
		}
		if to.family == mapType {
			return table.Object(v.Keys(), items), err
		}
		return table.List(items...), err
	}
}

// fit cuts or pads text or bytes to the type's length.
func (t *dataType) fit(s string) string {
	if t.size == 0 {
		return s
	}
	length, pad := len(s), "\x00"
	if t.family == stringType {
		letters := []rune(s)
		if length, pad = len(letters), " "; length > t.size {
			s = string(letters[:t.size])
		}
	} else {
		s = s[:min(length, t.size)]
	}
	// Padding past this would take memory that a schema alone should not be able to ask for.
	const longestPadded = 1 << 16
	if t.padded && length < t.size && t.size <= longestPadded {
		s += strings.Repeat(pad, t.size-length)
	}
	return s
}

// text writes an exact value as a cast to STRING does. An instant is written in UTC.
func (t *dataType) text(v table.Value) string {
	fraction := ""
	if t.temporal() && t.size > 0 {
		fraction = "." + strings.Repeat("0", t.size)
	}
	switch t.family {
	case floatType:
		return floatText(v.Float(), t.size)
	case decimalType:
		return t.rat(v).FloatString(t.scale)
	case dateType:
		return t.time(v).Format(time.DateOnly)
	case timeType:
		return t.time(v).Format(time.TimeOnly + fraction)
	case timestampType:
		return t.time(v).Format(time.DateTime + fraction)
	default:
		return v.String()
	}
}

func (t *dataType) parseValue(s string) (table.Value, bool) {
	switch t.family {
	case boolType:
		s = strings.ToLower(s)
		yes := slices.Contains([]string{"t", "true", "y", "yes", "1"}, s)
		return table.Bool(yes), yes || slices.Contains([]string{"f", "false", "n", "no", "0"}, s)
	case intType:
		whole, fraction, _ := strings.Cut(s, ".")
		n, err := strconv.ParseInt(whole, 10, t.size)
		return table.Int(n), err == nil && strings.Trim(fraction, "0123456789") == ""
	case floatType:
		f, err := strconv.ParseFloat(s, t.size)
		return table.Float(f), err == nil
	case decimalType:
		// Reading it as a float first rules out fractions and huge exponents.
		f, err := strconv.ParseFloat(s, 64)
		if err != nil || f == 0 {
			return t.fromRat(new(big.Rat)), err == nil
		}
		if r, ok := new(big.Rat).SetString(s); ok {
			return t.fromRat(r), true
		}
		return table.Null(), false
	default:
		layouts := []string{"2006-1-2 15:4:5", "2006-1-2T15:4:5", "2006-1-2"}
		if t.family == timeType {
			layouts = []string{"15:4:5", "15:4"}
		}
		for _, layout := range layouts {
			if at, err := time.Parse(layout, s); err == nil {
				return t.fromTime(at), true
			}
		}
		return table.Null(), false
	}
}

const secondsPerDay = 86400

// time returns an exact date, time of day or timestamp as a time in UTC.
func (t *dataType) time(v table.Value) time.Time {
	switch {
	case t.family == dateType:
		return time.Unix(v.Int()*secondsPerDay, 0).UTC()
	case t.family == timeType, t.nanos():
		return time.Unix(0, v.Int()).UTC()
	}
	return time.UnixMicro(v.Int()).UTC()
}

func (t *dataType) fromTime(at time.Time) table.Value {
	midnight := at.Truncate(secondsPerDay * time.Second)
	switch t.family {
	case dateType:
		return table.Int(midnight.Unix() / secondsPerDay)
	case timeType:
		return table.Int(int64(at.Sub(midnight).Truncate(time.Millisecond)))
	default:
	}
	if at = at.Truncate(time.Duration(math.Pow10(9 - t.size))); t.nanos() {
		return table.Int(at.UnixNano())
	}
	return table.Int(at.UnixMicro())
}
