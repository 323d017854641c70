package table

import (
	"math"
	"strconv"
	"unicode/utf8"
)

// String returns v as text: a string as it is, a number by its spelling or as
// JavaScript prints it, a time in ISO 8601, and a list or object as JSON.
func (v Value) String() string {
	if v.text != "" {
		return v.text
	}
	var buf [32]byte
	return string(v.appendScalarOrJSON(buf[:0]))
}

// AppendString appends [Value.String] to dst.
func (v Value) AppendString(dst []byte) []byte {
	if v.text != "" {
		return append(dst, v.text...)
	}
	return v.appendScalarOrJSON(dst)
}

func (v Value) appendScalarOrJSON(dst []byte) []byte {
	switch v.Kind() {
	case KindNull, KindUndefined:
		if v.IsBlank() {
			return dst
		}
		return append(dst, v.Kind().String()...)
	case KindBool:
		return strconv.AppendBool(dst, v.Bool())
	case KindInt:
		return strconv.AppendInt(dst, v.Int(), 10)
	case KindFloat:
		return appendFloat(dst, v.Float())
	case KindDate, KindTimestamp:
		return v.appendTime(dst)
	case KindList, KindObject:
		return append(dst, v.AppendJSON(nil)...)
	default:
		return dst
	}
}

// appendTime writes ISO 8601, with six digits and a sign for a year outside
// 0 to 9999, as JavaScript does.
func (v Value) appendTime(dst []byte) []byte {
	t := v.Time()
	year, width := t.Year(), 4
	if year < 0 {
		dst, year, width = append(dst, '-'), -year, 6
	} else if year > 9999 {
		dst, width = append(dst, '+'), 6
	}
	for limit := 10; width > 1; width, limit = width-1, limit*10 {
		if year < limit {
			dst = append(dst, '0')
		}
	}
	dst = strconv.AppendInt(dst, int64(year), 10)
	switch {
	case v.Kind() == KindDate:
		return t.AppendFormat(dst, "-01-02")
	case v.IsWall():
		return t.AppendFormat(dst, "-01-02T15:04:05.999999")
	}
	return t.AppendFormat(dst, "-01-02T15:04:05.999999Z")
}

// appendFloat appends f as JavaScript prints it: the fewest digits that read
// back as f, with an exponent from 1e21 up and below 1e-6.
func appendFloat(dst []byte, f float64) []byte {
	switch abs := math.Abs(f); {
	case abs < 1<<53 && f == math.Trunc(f):
		return strconv.AppendInt(dst, int64(f), 10)
	case abs >= 1e-6 && abs < 1e21:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	}
	dst = strconv.AppendFloat(dst, f, 'e', -1, 64)
	if n := len(dst); dst[n-4] == 'e' && dst[n-2] == '0' { // Go pads the exponent to two digits
		dst = append(dst[:n-2], dst[n-1])
	}
	return dst
}

// AppendJSON appends v as JSON. Times are ISO 8601 text, integers are exact,
// and NaN, infinities and undefined are null. An object leaves out its
// undefined values.
func (v Value) AppendJSON(dst []byte) []byte {
	switch v.Kind() {
	case KindBool:
		return strconv.AppendBool(dst, v.Bool())
	case KindInt:
		return strconv.AppendInt(dst, v.Int(), 10)
	case KindFloat:
		if isLongInteger(v.text) {
			return append(dst, v.text...)
		}
		if f := v.Float(); !math.IsNaN(f) && !math.IsInf(f, 0) {
			return appendFloat(dst, f)
		}
	case KindString:
		return appendQuoted(dst, v.text)
	case KindDate, KindTimestamp:
		return append(v.appendTime(append(dst, '"')), '"')
	case KindList:
		dst = append(dst, '[')
		for i, item := range v.Items() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = item.AppendJSON(dst)
		}
		return append(dst, ']')
	case KindObject:
		return v.appendObject(dst)
	default:
	}
	return append(dst, "null"...)
}

func (v Value) appendObject(dst []byte) []byte {
	dst = append(dst, '{')
	start := len(dst)
	for i, item := range v.Items() {
		if item.IsUndefined() {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		dst = append(appendQuoted(dst, v.Keys()[i]), ':')
		dst = item.AppendJSON(dst)
	}
	return append(dst, '}')
}

// MarshalJSON implements json.Marshaler with [Value.AppendJSON].
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// isLongInteger reports whether s is a JSON integer that a float64 may round.
func isLongInteger(s string) bool {
	if s != "" && s[0] == '-' {
		s = s[1:]
	}
	if len(s) < 16 || s[0] == '0' {
		return false
	}
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}

func appendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\r':
			dst = append(dst, `\r`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		case r < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}
