package table

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// reading says what a Go value stands for, where its type cannot: a decimal
// arrives as text, and a calendar day as a time.Time. It comes from a struct's tag or a database's column type.
type reading uint8

const (
	asIs reading = iota
	asText
	asBool
	asInt
	asNumber
	asSingle // a number that has only the precision of a float32
	asMoney  // a number, unless it is written with a currency
	asDate
	asWall
	asInstant
	asClock
	asZonedClock
	asJSON
	asUUID
)

// kind is that of a column with no value to say otherwise, or KindNull.
func (r reading) kind() Kind {
	switch r {
	case asText, asClock, asZonedClock, asUUID:
		return KindString
	case asBool:
		return KindBool
	case asInt:
		return KindInt
	case asNumber, asSingle:
		return KindFloat
	case asDate:
		return KindDate
	case asWall, asInstant:
		return KindTimestamp
	default:
		return KindNull
	}
}

func (r reading) time(t time.Time) Value {
	_, offset := t.Zone()
	switch {
	case r == asClock:
		return String(t.Format("15:04:05.999999"))
	case r == asZonedClock:
		return String(t.Format("15:04:05.999999Z07:00"))
	case t.IsZero(): // a time that was never set would stretch an axis back to the year 1
		return Null()
	case r == asDate:
		year, month, day := t.Date()
		return Date(int32(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / 86400))
	case r == asWall:
		return WallTimestamp(t.UnixMicro() + int64(offset)*1e6)
	}
	return Timestamp(t.UnixMicro())
}

func (r reading) int(n int64) (Value, error) {
	switch r {
	case asBool:
		return Bool(n != 0), nil
	case asDate, asWall, asInstant:
		return Null(), fmt.Errorf("the number %d is not a %s, since its unit is unknown", n, r.kind())
	default:
		return Int(n), nil
	}
}

func (r reading) float(f float64) (Value, error) {
	switch r {
	case asSingle:
		// The float32 nearest 0.1 is to be labelled 0.1, and not 0.10000000149.
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'g', -1, 32), 64)
	case asDate, asWall, asInstant:
		return Null(), fmt.Errorf("the number %v is not a %s, since its unit is unknown", f, r.kind())
	default:
	}
	return Float(f), nil
}

func (r reading) bytes(b []byte) (Value, error) {
	switch {
	case r == asUUID && len(b) == 16:
		return String(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])), nil
	case !utf8.Valid(b):
		return r.text(hex.EncodeToString(b))
	}
	return r.text(string(b))
}

func (r reading) text(s string) (Value, error) {
	v, ok := String(s), true
	switch r {
	case asBool:
		b, err := strconv.ParseBool(s)
		v, ok = Bool(b), err == nil
	case asInt, asNumber, asSingle:
		if v, ok = parseDecimal(s); !ok {
			return Null(), fmt.Errorf("%.60q is not a number", s)
		}
	case asMoney:
		if n, isNumber := parseDecimal(s); isNumber {
			v = n
		}
	case asDate, asWall, asInstant:
		v, ok = r.parseTime(s)
	case asJSON:
		return ParseJSON([]byte(s))
	default:
	}
	if !ok {
		return Null(), fmt.Errorf("%.60q is not a %s", s, r.kind())
	}
	return v, nil
}

// parseDecimal reads a number. A whole one keeps all its digits, so that it stays exact as a key or label.
func parseDecimal(s string) (Value, bool) {
	whole := s
	if before, fraction, ok := strings.Cut(s, "."); ok && strings.Trim(fraction, "0") == "" {
		whole = before
	}
	n, err := strconv.ParseInt(whole, 10, 64)
	if err == nil {
		return Int(n), true
	}
	tooLong := errors.Is(err, strconv.ErrRange) && strings.Trim(whole, "-0123456789") == ""
	f, err := strconv.ParseFloat(s, 64)
	if tooLong {
		return Float(f).Spelled(whole), true
	}
	return Float(f), err == nil || math.IsInf(f, 0)
}

// parseTime reads a date or time as SQL databases write them.
func (r reading) parseTime(s string) (Value, bool) {
	if s == "infinity" || s == "-infinity" || strings.HasPrefix(s, "0000-00-00") {
		return Null(), true // PostgreSQL's and MySQL's ways of having no day
	}
	if len(s) > len(time.DateOnly) && s[len(time.DateOnly)] == 'T' {
		s = strings.Replace(s, "T", " ", 1)
	}
	for _, layout := range [...]string{time.DateOnly, time.DateTime, "2006-01-02 15:04"} {
		if t, err := time.Parse(layout, s); err == nil {
			return r.time(t), true
		}
	}
	if r == asWall {
		r = asInstant // SQLite keeps whatever text it is given, and this has a zone
	}
	for _, zone := range [...]string{"Z07", "Z07:00", "Z0700", "Z07:00:00", " Z07:00"} {
		if t, err := time.Parse(time.DateTime+zone, s); err == nil {
			return r.time(t), true
		}
	}
	return Null(), false
}
