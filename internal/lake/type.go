// Package lake holds what the table formats share: their types, finding and
// naming a table's files, reading Parquet under a table's schema, and caches.
//
// A value has two forms. Its exact form keeps every detail, compares equal
// across files and type promotions, and sorts in the type's order; deletes and
// merges use it. Its chart form has one of table's kinds.
//
//	type                 exact                              chart
//	Bool, Int, Float     Bool, Int, Float                   the same
//	Decimal              String, from ExactDecimal          Float
//	Date                 Int, days                          Date
//	Time                 Int, nanoseconds of the day        String
//	Timestamp            Int, microseconds or, with Nanos,  Timestamp
//	                     nanoseconds
//	String, Binary, UUID String of the bytes                String: text, or hex
//	Struct, List, Map    objects and lists of exact values  of chart values
package lake

import (
	"math/big"
	"strconv"
	"time"

	"github.com/prism/prism/internal/pqscan"
	"github.com/prism/prism/internal/rawvalue"
	"github.com/prism/prism/table"
)

// Kind is a family of types.
type Kind uint8

// The kinds. A column of the kind Null is never stored.
const (
	Null Kind = iota
	Bool
	Int
	Float
	Decimal
	Date
	Time
	Timestamp
	String
	Binary
	UUID
	Struct
	List
	Map
)

// Type is the type of a field.
type Type struct {
	Kind  Kind
	Scale int  // of a Decimal
	Zoned bool // a Timestamp is an instant
	Nanos bool // a Timestamp counts nanoseconds
	// Fields are those of a Struct, the element of a List, or the key and value of a Map.
	Fields []Field
}

// Field is a column, or a part of one.
type Field struct {
	ID   int
	Name string
	Type Type
	// Stored are the names that the field may have in a file, where there is no field id to go by.
	Stored []string
	// Default is the exact value where a file lacks the field.
	Default table.Value
}

// TableKind returns the kind of a column in chart form.
func (t Type) TableKind() table.Kind {
	switch t.Kind {
	case Bool:
		return table.KindBool
	case Int:
		return table.KindInt
	case Float, Decimal:
		return table.KindFloat
	case Date:
		return table.KindDate
	case Timestamp:
		return table.KindTimestamp
	case Time, String, Binary, UUID:
		return table.KindString
	default:
		return table.KindAny
	}
}

// Schema returns the fields with their kinds in chart form.
func Schema(fields []Field) table.Schema {
	schema := make(table.Schema, len(fields))
	for i, f := range fields {
		schema[i] = table.Field{Name: f.Name, Kind: f.Type.TableKind()}
	}
	return schema
}

// Chart returns the chart form of an exact value.
func (t Type) Chart(v table.Value) table.Value {
	if v.IsNull() {
		return table.Null()
	}
	switch t.Kind {
	case Decimal:
		n := Unscaled(v)
		f, _ := strconv.ParseFloat(n.String()+"e"+strconv.Itoa(-t.Scale), 64) // out of range, infinity will do
		if t.Scale == 0 && n.CmpAbs(big.NewInt(1<<53)) > 0 {
			return table.Float(f).Spelled(n.String())
		}
		return table.Float(f)
	case Date:
		return table.Date(int32(v.Int()))
	case Time:
		return table.String(time.Unix(0, v.Int()).UTC().Format("15:04:05.999999999"))
	case Timestamp:
		if t.Nanos {
			return t.timestamp(pqscan.NanosToMicros(v.Int()))
		}
		return t.timestamp(v.Int())
	case String, Binary:
		return table.String(rawvalue.TextOrHex(v.Str()))
	case UUID:
		return table.String(rawvalue.UUID(v.Str()))
	case Struct, List, Map:
		items := make([]table.Value, v.Len())
		for i, item := range v.Items() {
			part := len(t.Fields) - 1
			if t.Kind == Struct {
				part = i
			}
			items[i] = t.Fields[part].Type.Chart(item)
		}
		if t.Kind == List {
			return table.List(items...)
		}
		return table.Object(v.Keys(), items)
	default:
		return v
	}
}

func (t Type) timestamp(micros int64) table.Value {
	if t.Zoned {
		return table.Timestamp(micros)
	}
	return table.WallTimestamp(micros)
}

// ChartColumn returns the chart form of a column of exact values. It may return c.
func (t Type) ChartColumn(c table.Column) table.Column {
	if t.Kind <= Float && c.Kind() == t.TableKind() {
		return c
	}
	return t.convert(c, false, t.Chart)
}

// convert returns a column of the type, in exact or chart form, that holds f of each value of c other than null.
func (t Type) convert(c table.Column, exact bool, f func(table.Value) table.Value) table.Column {
	kind := t.TableKind()
	switch {
	case exact && t.Kind == Decimal:
		kind = table.KindString
	case exact && t.Kind >= Date && t.Kind <= Timestamp:
		kind = table.KindInt
	}
	b := table.NewBuilder(kind, c.Len())
	for i := range c.Len() {
		if c.IsNull(i) {
			b.Append(table.Null())
		} else {
			b.Append(f(c.ValueAt(i)))
		}
	}
	out := b.Column()
	if times, ok := out.(*table.TimestampColumn); ok {
		times.Wall = !t.Zoned
	}
	return out
}

// decimalSize holds the 38 digits that the formats allow.
const decimalSize = 16

// ExactDecimal returns the exact form of an unscaled value in big-endian two's
// complement: 16 such bytes with the first bit flipped, so that they sort.
func ExactDecimal(raw string) table.Value {
	var b [decimalSize]byte
	if raw != "" && raw[0] >= 0x80 {
		for i := range b {
			b[i] = 0xff
		}
	}
	raw = raw[max(len(raw)-decimalSize, 0):]
	copy(b[decimalSize-len(raw):], raw)
	b[0] ^= 0x80
	return table.String(string(b[:]))
}

func decimalBias() *big.Int { return new(big.Int).Lsh(big.NewInt(1), 8*decimalSize-1) }

// DecimalOf returns the exact form of an unscaled value, which wraps around past 127 bits.
func DecimalOf(unscaled *big.Int) table.Value {
	n := new(big.Int).Add(unscaled, decimalBias())
	n.Mod(n, new(big.Int).Lsh(decimalBias(), 1))
	return table.String(string(n.FillBytes(make([]byte, decimalSize))))
}

// Unscaled returns the integer in an exact decimal.
func Unscaled(v table.Value) *big.Int {
	n := new(big.Int).SetBytes([]byte(v.Str()))
	return n.Sub(n, decimalBias())
}
