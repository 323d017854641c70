package expr

import (
	"fmt"
	"math"
	"strings"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/table"
)

// Truthy is JavaScript's Boolean(v).
func Truthy(v table.Value) bool {
	switch v.Kind() {
	case table.KindNull, table.KindUndefined:
		return false
	case table.KindBool:
		return v.Bool()
	case table.KindInt, table.KindFloat:
		f := v.Float()
		return f < 0 || f > 0
	case table.KindString:
		return v.Str() != ""
	default:
		return true
	}
}

// Valid is Vega's isValid: v is not null, undefined or NaN.
func Valid(v table.Value) bool {
	return !v.IsNull() && (v.Kind() != table.KindFloat || !math.IsNaN(v.Float()))
}

// ToNumber is JavaScript's Number(v): null is 0, undefined is NaN, and a time is its milliseconds.
// The zone places dates and wall-clock times.
func ToNumber(v table.Value, z *calendar.Zone) float64 {
	switch v.Kind() {
	case table.KindFloat, table.KindInt, table.KindUndefined:
		return v.Float()
	case table.KindNull:
		return 0
	case table.KindBool:
		if v.Bool() {
			return 1
		}
		return 0
	case table.KindString:
		return format.ToNumber(v.Str())
	case table.KindDate:
		return dayMillis(v.Days(), z)
	case table.KindTimestamp:
		return microsMillis(v.Micros(), v.IsWall(), z)
	default:
		return format.ToNumber(ToString(v, z))
	}
}

func dayMillis(days int32, z *calendar.Zone) float64 {
	ms := int64(days) * calendar.MsPerDay
	if z != nil {
		ms = z.Instant(ms)
	}
	return float64(ms)
}

// microsMillis divides in two parts, so that whole milliseconds stay exact however far from 1970.
func microsMillis(micros int64, wall bool, z *calendar.Zone) float64 {
	ms, rest := micros/1000, micros%1000
	if wall && z != nil {
		ms = z.Instant(ms)
	}
	if rest == 0 {
		return float64(ms)
	}
	return float64(ms) + float64(rest)/1000
}

// ToMillis is JavaScript's +new Date(v): text is parsed, null is 0, and what is not a time is NaN.
// A number spelled with four digits, as in a CSV, is a year.
func ToMillis(v table.Value, z *calendar.Zone) float64 { return toMillis(v, z, z) }

// toMillis places a date with no time in the zone day, and any other time with no zone in z.
func toMillis(v table.Value, z, day *calendar.Zone) float64 {
	switch kind := v.Kind(); {
	case kind == table.KindDate:
		return dayMillis(v.Days(), day)
	case kind == table.KindString || kind >= table.KindList || v.IsBlank() || isYear(v.Spelling()):
		switch ms, form := calendar.Parse(ToString(v, z)); form {
		case calendar.Invalid:
			return math.NaN()
		case calendar.DateOnly:
			return float64(day.Instant(ms))
		case calendar.WallClock:
			return float64(z.Instant(ms))
		default:
			return float64(ms)
		}
	}
	return ToNumber(v, z)
}

func isYear(s string) bool {
	return len(s) == 4 && isDigit(s[0]) && isDigit(s[1]) && isDigit(s[2]) && isDigit(s[3])
}

// Time returns the time that many milliseconds after 1970, or NaN if there is none.
func Time(ms float64) table.Value {
	if t, ok := calendar.Millis(ms); ok {
		return table.Timestamp(t * 1000)
	}
	return table.Float(math.NaN())
}

// ToString is JavaScript's String(v). A number keeps its spelling, and a date with no time is ISO 8601.
func ToString(v table.Value, z *calendar.Zone) string {
	switch v.Kind() {
	case table.KindTimestamp:
		return timeText(ToNumber(v, z), z)
	case table.KindList:
		return join(v.Items(), ",", z)
	case table.KindObject:
		if c, ok := asColor(v); ok {
			return c.String()
		}
		if source, flags, ok := asRegexp(v); ok {
			return "/" + source + "/" + flags
		}
		return "[object Object]"
	default:
		return v.String()
	}
}

func join(items []table.Value, separator string, z *calendar.Zone) string {
	var b strings.Builder
	for i, item := range items {
		if i > 0 {
			b.WriteString(separator)
		}
		if !item.IsNull() {
			b.WriteString(ToString(item, z))
		}
	}
	return b.String()
}

// timeText prints a time as ECMAScript does. The standard leaves the zone's name optional,
// and only UTC's is known here.
func timeText(ms float64, z *calendar.Zone) string {
	t, ok := calendar.Millis(math.Floor(ms))
	if !ok {
		return "Invalid Date"
	}
	f, offset, sign := z.Fields(t), z.Offset(t)/calendar.MsPerMinute, '+'
	if offset < 0 {
		offset, sign = -offset, '-'
	}
	text := fmt.Sprintf("%.3s %.3s %02d %04d %02d:%02d:%02d GMT%c%02d%02d",
		"SunMonTueWedThuFriSat"[3*f.Weekday:], "JanFebMarAprMayJunJulAugSepOctNovDec"[3*f.Month:],
		f.Day, f.Year, f.Hour, f.Minute, f.Second, sign, offset/60, offset%60)
	if z == nil {
		text += " (Coordinated Universal Time)"
	}
	return text
}

// toInt32 is ECMAScript's ToInt32, which the bitwise operators apply.
func toInt32(f float64) int32 {
	if !isFinite(f) {
		return 0
	}
	return int32(int64(math.Mod(f, 1<<32)))
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }
