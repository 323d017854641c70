package table

import (
	"math"
	"sync/atomic"
	"time"
)

// Value is one cell: null, a scalar, a list or an object. The zero Value is
// null. A Value is immutable and four words long, and making a scalar does not
// allocate. Compare values with [Value.Equal] or by [Value.Key].
//
// The accessors do not convert as JavaScript does. Each says what it returns
// for other kinds.
type Value struct {
	text  string // a string, or a number's spelling
	bits  uint64
	shape *shape // nil for null
}

// shape holds a value's kind, and the contents of a list or object.
// Scalars share the shapes below.
type shape struct {
	kind  Kind
	keys  []string
	items []Value
	size  atomic.Int64 // in bytes, once that has been asked
}

var (
	blankShape     = shape{kind: KindNull}
	undefinedShape = shape{kind: KindUndefined}
	boolShape      = shape{kind: KindBool}
	intShape       = shape{kind: KindInt}
	floatShape     = shape{kind: KindFloat}
	stringShape    = shape{kind: KindString}
	dateShape      = shape{kind: KindDate}
	instantShape   = shape{kind: KindTimestamp}
	wallShape      = shape{kind: KindTimestamp}
)

// MicrosPerDay converts a Date to the Timestamp of its midnight.
const MicrosPerDay = 86_400_000_000

// Null returns null, which is also the zero Value.
func Null() Value { return Value{} }

// Undefined returns the value of a key that is not there.
func Undefined() Value { return Value{shape: &undefinedShape} }

// Blank returns the null that stands for an empty cell in a column of numbers
// read from text. Its [Value.String] is empty, as the cell was.
func Blank() Value { return Value{shape: &blankShape} }

// Bool returns b as a value.
func Bool(b bool) Value {
	if b {
		return Value{bits: 1, shape: &boolShape}
	}
	return Value{shape: &boolShape}
}

// Int returns n as a value.
func Int(n int64) Value { return Value{bits: uint64(n), shape: &intShape} }

// Float returns f as a value. NaN is a number, not a null.
func Float(f float64) Value { return Value{bits: math.Float64bits(f), shape: &floatShape} }

// String returns s as a value.
func String(s string) Value { return Value{text: s, shape: &stringShape} }

// Date returns the calendar day that many days after 1970-01-01.
func Date(days int32) Value { return Value{bits: uint64(days), shape: &dateShape} }

// Timestamp returns the instant that many microseconds after 1970 began in UTC.
func Timestamp(micros int64) Value { return Value{bits: uint64(micros), shape: &instantShape} }

// WallTimestamp returns a time with no zone: what a clock in UTC shows that
// many microseconds after 1970 began.
func WallTimestamp(micros int64) Value { return Value{bits: uint64(micros), shape: &wallShape} }

// List returns a list that takes over the slice of items.
func List(items ...Value) Value { return Value{shape: &shape{kind: KindList, items: items}} }

// Object returns an object that takes over both slices, which must be of one
// length. The keys must be distinct, and may be shared between objects.
func Object(keys []string, values []Value) Value {
	return Value{shape: &shape{kind: KindObject, keys: keys, items: values}}
}

// Spelled returns the number v with the text that it was read from, such as
// "007". An empty spelling means the usual one. Other kinds are unchanged.
func (v Value) Spelled(spelling string) Value {
	if v.IsNumber() {
		v.text = spelling
	}
	return v
}

// Spelling returns the text that a number was read from, or "" if there is
// none or the number prints the same.
func (v Value) Spelling() string {
	if v.IsNumber() {
		return v.text
	}
	return ""
}

// Kind returns the kind of v, which is never KindAny.
func (v Value) Kind() Kind {
	if v.shape == nil {
		return KindNull
	}
	return v.shape.kind
}

// IsNull reports whether v is null, blank or undefined.
func (v Value) IsNull() bool { return v.Kind() <= KindUndefined }

// IsUndefined reports whether v is undefined.
func (v Value) IsUndefined() bool { return v.shape == &undefinedShape }

// IsBlank reports whether v is the null returned by [Blank].
func (v Value) IsBlank() bool { return v.shape == &blankShape }

// IsNumber reports whether v is an Int or a Float.
func (v Value) IsNumber() bool { return v.shape == &floatShape || v.shape == &intShape }

// IsWall reports whether v is a Timestamp in wall-clock time.
func (v Value) IsWall() bool { return v.shape == &wallShape }

// Bool reports whether v is the Bool true.
func (v Value) Bool() bool { return v.shape == &boolShape && v.bits != 0 }

// Int returns an Int, or a Float rounded towards zero and clamped.
// It returns 0 for NaN and for other kinds.
func (v Value) Int() int64 {
	if v.shape == &intShape {
		return int64(v.bits)
	}
	switch f := v.Float(); {
	case math.IsNaN(f):
		return 0
	case f >= 1<<63:
		return math.MaxInt64
	case f <= -1<<63:
		return math.MinInt64
	default:
		return int64(f)
	}
}

// Float returns a Float or an Int, and NaN for other kinds.
func (v Value) Float() float64 {
	switch v.shape {
	case &floatShape:
		return math.Float64frombits(v.bits)
	case &intShape:
		return float64(int64(v.bits))
	}
	return math.NaN()
}

// Str returns the text of a String, and "" for other kinds.
func (v Value) Str() string {
	if v.shape == &stringShape {
		return v.text
	}
	return ""
}

// Days returns a Date as days since 1970-01-01, and 0 for other kinds.
func (v Value) Days() int32 {
	if v.shape == &dateShape {
		return int32(v.bits)
	}
	return 0
}

// Micros returns a Timestamp, or a Date's midnight in UTC, as microseconds
// since 1970. It returns 0 for other kinds.
func (v Value) Micros() int64 {
	if v.Kind() == KindTimestamp {
		return int64(v.bits)
	}
	return int64(v.Days()) * MicrosPerDay
}

// Time returns [Value.Micros] as a time in UTC.
func (v Value) Time() time.Time {
	if v.shape == &dateShape {
		return time.Unix(int64(v.Days())*86400, 0).UTC()
	}
	return time.UnixMicro(v.Micros()).UTC()
}

// Len returns the length of a list or object, and 0 for other kinds.
func (v Value) Len() int { return len(v.Items()) }

// Items returns the items of a list or the values of an object, which the
// caller must not change. It returns nil for other kinds.
func (v Value) Items() []Value {
	if v.shape == nil {
		return nil
	}
	return v.shape.items
}

// Keys returns the keys of an object in order, which the caller must not
// change. It returns nil for other kinds.
func (v Value) Keys() []string {
	if v.shape == nil {
		return nil
	}
	return v.shape.keys
}

// Index returns an item of a list, or undefined if there is none.
func (v Value) Index(i int) Value {
	if v.Kind() != KindList || i < 0 || i >= len(v.shape.items) {
		return Undefined()
	}
	return v.shape.items[i]
}

// Get returns the value of an object's key, or undefined if there is none.
func (v Value) Get(key string) Value {
	for i, k := range v.Keys() {
		if k == key {
			return v.shape.items[i]
		}
	}
	return Undefined()
}
