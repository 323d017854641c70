package table

import (
	"math"
	"strings"
	"time"

	"github.com/prism/prism/diag"
)

// coerce returns v as a declared kind, or false if it is not one. Dates and
// times are ISO 8601 text; a time may also be milliseconds since 1970.
func coerce(v Value, kind Kind) (Value, bool) {
	const maxMillis = 8.64e15 // the range of a JavaScript Date
	switch {
	case v.IsNull() || v.Kind() == kind || kind >= KindAny || kind == KindNull:
		return v, true
	case kind == KindFloat:
		return v, v.IsNumber()
	case kind == KindInt:
		f := v.Float()
		return Int(v.Int()), f == math.Trunc(f) && math.Abs(f) < 1<<63
	case kind == KindDate:
		t, err := time.Parse(time.DateOnly, v.Str())
		return Date(int32(t.Unix() / 86400)), err == nil
	case kind == KindTimestamp && v.IsNumber():
		return Timestamp(int64(math.Round(v.Float() * 1000))), math.Abs(v.Float()) <= maxMillis
	case kind == KindTimestamp:
		return parseTimestamp(strings.Replace(v.Str(), " ", "T", 1))
	}
	return v, false
}

func parseTimestamp(s string) (Value, bool) {
	for _, layout := range [...]string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, s); err == nil {
			return WallTimestamp(t.UnixMicro()), true
		}
		if t, err := time.Parse(layout+"Z07:00", s); err == nil {
			return Timestamp(t.UnixMicro()), true
		}
	}
	return Null(), false
}

func mismatch(row int, f Field, v Value) diag.Diagnostic {
	d := diag.Errorf(diag.ResolveInlineTypeMismatch, diag.Pointer("").Index(row).Key(f.Name),
		"row %d: field %q is declared %s but holds %.60s", row, f.Name, f.Kind, v.AppendJSON(nil))
	switch f.Kind {
	case KindDate:
		return d.WithHint("write a date as \"2026-03-31\", or change the field's type")
	case KindTimestamp:
		return d.WithHint("write a time as \"2026-03-31T09:30:00Z\", or change the field's type")
	default:
		return d.WithHint("correct the value, or change the field's type")
	}
}
