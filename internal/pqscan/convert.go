package pqscan

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/internal/rawvalue"
	"github.com/prism/prism/table"
)

// order is how a logical type's statistics compare values.
type order uint8

const (
	unordered order = iota // or in an order that the converted values do not keep
	signed
	unsigned
)

// converter gives the physical values of a leaf their kind.
type converter struct {
	kind     table.Kind
	order    order
	floating bool // values may be NaN
	// convert returns a column with no nulls, which is valid until the next call
	// and may share or overwrite the vector's slices.
	convert func(*pqfile.Vector) table.Column
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// mapInto fills dst with f of each value.
func mapInto[From, To any](dst []To, src []From, f func(From) To) []To {
	dst = resize(dst, len(src))
	for i, v := range src {
		dst[i] = f(v)
	}
	return dst
}

// widen is mapInto for a plain conversion, without a call for each value.
func widen[From int32 | float32, To int64 | float64](dst []To, src []From) []To {
	dst = resize(dst, len(src))
	for i, v := range src {
		dst[i] = To(v)
	}
	return dst
}

// LogicalType returns a leaf's annotation in its modern form, or nil.
func LogicalType(leaf *pqfile.Node) format.LogicalTypeValue {
	if leaf.LogicalType.Value != nil || !leaf.ConvertedType.Valid {
		return leaf.LogicalType.Value
	}
	millis, micros := format.TimeUnit{Value: &format.MilliSeconds{}}, format.TimeUnit{Value: &format.MicroSeconds{}}
	switch leaf.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum:
		return &format.StringType{}
	case deprecated.Decimal:
		return &format.DecimalType{Scale: leaf.Scale.V}
	case deprecated.Date:
		return &format.DateType{}
	case deprecated.TimeMillis:
		return &format.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &format.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: millis}
	case deprecated.TimestampMicros:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: micros}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{}
	default:
		return nil
	}
}

// newConverter falls back on the physical type where an annotation is unknown or does not fit it.
func newConverter(leaf *pqfile.Node) *converter {
	typ := leaf.Type.V
	integer, bytes := typ == format.Int32 || typ == format.Int64, typ >= format.ByteArray
	switch t := LogicalType(leaf).(type) {
	case *format.StringType, *format.EnumType:
		if bytes {
			return textConverter(unsigned)
		}
	case *format.UUIDType:
		if bytes {
			return uuidConverter()
		}
	case *format.DecimalType:
		if integer || bytes {
			return decimalConverter(typ, int(t.Scale))
		}
	case *format.DateType:
		if typ == format.Int32 {
			return dateConverter()
		}
	case *format.TimeType:
		if integer && t.Unit.Value != nil {
			return clockConverter(typ, t.Unit.Value.Duration())
		}
	case *format.TimestampType:
		if typ == format.Int64 && t.Unit.Value != nil {
			return timestampConverter(t.Unit.Value.Duration(), !t.IsAdjustedToUTC)
		}
	case *format.IntType:
		if integer && !t.IsSigned {
			return unsignedConverter(typ)
		}
	case *format.Float16Type:
		if typ == format.FixedLenByteArray && leaf.TypeLength.V == 2 {
			return floatConverter(unordered, func(dst []float64, v *pqfile.Vector) []float64 { return mapInto(dst, v.Bytes, float16) })
		}
	}
	if leaf.ConvertedType.Valid && leaf.ConvertedType.V == deprecated.Interval && typ == format.FixedLenByteArray && leaf.TypeLength.V == 12 {
		return intervalConverter()
	}
	return physicalConverter(typ)
}

func exactConverter(leaf *pqfile.Node) *converter {
	if typ := leaf.Type.V; typ != format.Int96 && typ < format.ByteArray {
		return physicalConverter(typ)
	}
	out := &table.StringColumn{}
	return &converter{kind: table.KindString, convert: func(v *pqfile.Vector) table.Column {
		*out = table.StringColumn{Values: v.Bytes}
		return out
	}}
}

func physicalConverter(typ format.Type) *converter {
	switch typ {
	case format.Boolean:
		out := &table.BoolColumn{}
		return &converter{kind: table.KindBool, order: signed, convert: func(v *pqfile.Vector) table.Column {
			*out = table.BoolColumn{Values: v.Bools}
			return out
		}}
	case format.Int32, format.Int64:
		return intConverter(signed, func(dst []int64, v *pqfile.Vector) []int64 { return int64s(dst, typ, v) })
	case format.Int96:
		out := &table.TimestampColumn{}
		return &converter{kind: table.KindTimestamp, convert: func(v *pqfile.Vector) table.Column {
			*out = table.TimestampColumn{Values: mapInto(out.Values, v.Bytes, Int96)}
			return out
		}}
	case format.Float:
		return floatConverter(signed, func(dst []float64, v *pqfile.Vector) []float64 {
			return widen(dst, v.Float32s)
		})
	case format.Double:
		return floatConverter(signed, func(_ []float64, v *pqfile.Vector) []float64 { return v.Float64s })
	default:
		return textConverter(unordered)
	}
}

// int64s returns the values of either integer type, using dst if they need widening.
func int64s(dst []int64, typ format.Type, v *pqfile.Vector) []int64 {
	if typ == format.Int64 {
		return v.Int64s
	}
	return widen(dst, v.Int32s)
}

func intConverter(o order, values func(dst []int64, v *pqfile.Vector) []int64) *converter {
	out := &table.IntColumn{}
	return &converter{kind: table.KindInt, order: o, convert: func(v *pqfile.Vector) table.Column {
		*out = table.IntColumn{Values: values(out.Values, v)}
		return out
	}}
}

func floatConverter(o order, values func(dst []float64, v *pqfile.Vector) []float64) *converter {
	out := &table.FloatColumn{}
	return &converter{kind: table.KindFloat, order: o, floating: true, convert: func(v *pqfile.Vector) table.Column {
		*out = table.FloatColumn{Values: values(out.Values, v)}
		return out
	}}
}

func textConverter(o order) *converter {
	out := &table.StringColumn{}
	return &converter{kind: table.KindString, order: o, convert: func(v *pqfile.Vector) table.Column {
		if !v.ASCII {
			mapInto(v.Bytes, v.Bytes, rawvalue.TextOrHex)
		}
		*out = table.StringColumn{Values: v.Bytes}
		return out
	}}
}

func uuidConverter() *converter {
	out := &table.StringColumn{}
	return &converter{kind: table.KindString, convert: func(v *pqfile.Vector) table.Column {
		*out = table.StringColumn{Values: mapInto(v.Bytes, v.Bytes, rawvalue.UUID)}
		return out
	}}
}

func dateConverter() *converter {
	out := &table.DateColumn{}
	return &converter{kind: table.KindDate, order: signed, convert: func(v *pqfile.Vector) table.Column {
		*out = table.DateColumn{Values: v.Int32s}
		return out
	}}
}

func clockConverter(typ format.Type, unit time.Duration) *converter {
	out := &table.StringColumn{}
	var ticks []int64
	return &converter{kind: table.KindString, convert: func(v *pqfile.Vector) table.Column {
		ticks = int64s(ticks, typ, v)
		*out = table.StringColumn{Values: mapInto(out.Values, ticks, func(n int64) string {
			return time.Unix(0, n*int64(unit)).UTC().Format("15:04:05.999999999")
		})}
		return out
	}}
}

func timestampConverter(unit time.Duration, wall bool) *converter {
	out := &table.TimestampColumn{}
	return &converter{kind: table.KindTimestamp, order: signed, convert: func(v *pqfile.Vector) table.Column {
		switch values := v.Int64s; unit {
		case time.Millisecond:
			const most = math.MaxInt64 / 1000 // some writers put the largest integer for "infinity"
			for i, n := range values {
				values[i] = min(max(n, -most), most) * 1000
			}
		case time.Nanosecond:
			for i, n := range values {
				values[i] = NanosToMicros(n)
			}
		default:
		}
		*out = table.TimestampColumn{Values: v.Int64s, Wall: wall}
		return out
	}}
}

func unsignedConverter(typ format.Type) *converter {
	if typ == format.Int32 {
		return intConverter(unsigned, func(dst []int64, v *pqfile.Vector) []int64 {
			return mapInto(dst, v.Int32s, func(n int32) int64 { return int64(uint32(n)) })
		})
	}
	out := &table.FloatColumn{}
	return &converter{kind: table.KindFloat, order: unsigned, convert: func(v *pqfile.Vector) table.Column {
		*out = table.FloatColumn{Values: resize(out.Values, len(v.Int64s))}
		for i, n := range v.Int64s {
			if out.Values[i] = float64(uint64(n)); uint64(n) > 1<<53 {
				spell(out, i, strconv.FormatUint(uint64(n), 10))
			}
		}
		return out
	}}
}

// spell keeps the digits of an integer that a float rounds.
func spell(c *table.FloatColumn, row int, digits string) {
	c.Spellings = append(c.Spellings, table.Spelling{Row: int32(row), Text: digits})
}
