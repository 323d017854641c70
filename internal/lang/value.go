package lang

import (
	"math"
	"strconv"
	"unicode/utf8"
)

// Kind is the kind of a JSON value.
type Kind uint8

// The kinds of JSON value.
const (
	KindNull Kind = iota
	KindBool
	KindNumber
	KindString
	KindArray
	KindObject
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// Raw is valid JSON text that has not been decoded.
type Raw []byte

// Value is any JSON value. The zero Value is null.
type Value struct {
	Kind Kind
	Bool bool
	Num  float64
	// Str is a string's text. For an integer past 2^53 it holds the digits, which Num loses.
	Str     string
	Items   []Value
	Members Dict[Value]
}

// Bool returns b as a Value.
func Bool(b bool) Value { return Value{Kind: KindBool, Bool: b} }

// Number returns n as a Value.
func Number(n float64) Value { return Value{Kind: KindNumber, Num: n} }

// String returns s as a Value.
func String(s string) Value { return Value{Kind: KindString, Str: s} }

// Array returns a Value that lists the items.
func Array(items ...Value) Value { return Value{Kind: KindArray, Items: items} }

// Object returns a Value with the given properties.
func Object(members Dict[Value]) Value { return Value{Kind: KindObject, Members: members} }

// Get returns a property of an object, or null.
func (v Value) Get(key string) Value { return v.Members.Get(key) }

// With returns a copy of an object in which a property has that value.
func (v Value) With(key string, member Value) Value { return Object(v.Members.With(key, member)) }

// Numbers returns the items of an array of numbers, such as a dash pattern.
func (v Value) Numbers() ([]float64, bool) {
	out := make([]float64, len(v.Items))
	for i, item := range v.Items {
		if item.Kind != KindNumber {
			return nil, false
		}
		out[i] = item.Num
	}
	return out, v.Kind == KindArray
}

// Text returns a string, number or boolean as one line, and an array of them as several.
func (v Value) Text() (Text, bool) {
	switch v.Kind {
	case KindNull, KindObject:
		return nil, false
	case KindString:
		return Text{v.Str}, true
	case KindArray:
		lines := make(Text, 0, len(v.Items))
		for _, item := range v.Items {
			line, ok := item.Text()
			if !ok {
				line = Text{""}
			}
			lines = append(lines, line...)
		}
		return lines, true
	default:
		return Text{string(v.AppendJSON(nil))}, true
	}
}

// MarshalJSON returns v as compact JSON. NaN and the infinities become null.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// AppendJSON appends what [Value.MarshalJSON] returns.
func (v Value) AppendJSON(b []byte) []byte {
	switch v.Kind {
	case KindBool:
		return strconv.AppendBool(b, v.Bool)
	case KindNumber:
		if v.Str != "" {
			return append(b, v.Str...)
		}
		return appendNumber(b, v.Num)
	case KindString:
		return appendString(b, v.Str)
	case KindArray:
		b = append(b, '[')
		for i, item := range v.Items {
			if i > 0 {
				b = append(b, ',')
			}
			b = item.AppendJSON(b)
		}
		return append(b, ']')
	case KindObject:
		b = append(b, '{')
		for i, m := range v.Members {
			if i > 0 {
				b = append(b, ',')
			}
			b = m.Value.AppendJSON(append(appendString(b, m.Key), ':'))
		}
		return append(b, '}')
	default:
		return append(b, "null"...)
	}
}

func appendNumber(b []byte, n float64) []byte {
	switch size := math.Abs(n); {
	case math.IsNaN(n) || math.IsInf(n, 0):
		return append(b, "null"...)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(b, n, 'e', -1, 64)
	default:
		return strconv.AppendFloat(b, n, 'f', -1, 64)
	}
}

func appendString(b []byte, s string) []byte {
	const hex = "0123456789abcdef"
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r == '\n':
			b = append(b, '\\', 'n')
		case r < ' ':
			b = append(b, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}
