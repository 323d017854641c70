package arrow

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/prism/prism/internal/rawvalue"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func schemaOf(s *arrow.Schema) table.Schema {
	schema := make(table.Schema, s.NumFields())
	for i, name := range distinctNames(s.Fields()) {
		schema[i] = table.Field{Name: name, Kind: kindOf(s.Field(i).Type)}
	}
	return schema
}

func distinctNames(fields []arrow.Field) []string {
	names, taken, uses := make([]string, len(fields)), map[string]bool{}, map[string]int{}
	for i, f := range fields {
		for names[i] = f.Name; taken[names[i]]; {
			uses[f.Name]++
			names[i] = fmt.Sprintf("%s_%d", f.Name, uses[f.Name]+1)
		}
		taken[names[i]] = true
	}
	return names
}

func kindOf(t arrow.DataType) table.Kind {
	switch t := t.(type) {
	case arrow.ExtensionType:
		return kindOf(t.StorageType())
	case *arrow.DictionaryType:
		return kindOf(t.ValueType)
	case *arrow.RunEndEncodedType:
		return kindOf(t.Encoded())
	}
	switch id := t.ID(); {
	case id == arrow.BOOL:
		return table.KindBool
	case id == arrow.UINT64 || arrow.IsFloating(id) || id == arrow.FLOAT16 || arrow.IsDecimal(id):
		return table.KindFloat
	case arrow.IsInteger(id) || id == arrow.DURATION:
		return table.KindInt
	case id == arrow.DATE32 || id == arrow.DATE64:
		return table.KindDate
	case id == arrow.TIMESTAMP:
		return table.KindTimestamp
	}
	if _, nested := t.(arrow.NestedType); nested || t.ID() == arrow.NULL {
		return table.KindAny
	}
	return table.KindString
}

// converter copies arrays into columns. It panics with the error for a limit, or on a damaged array.
type converter struct {
	lim   limits.Limits
	bytes float64 // taken for the current record
	// These hold the dictionaries of the current record and the one before, which is likely to share them.
	dictionaries, earlier map[arrow.ArrayData]table.Column
}

func (c *converter) record(r arrow.RecordBatch, positions []int) (columns []table.Column, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = panicError(r)
		}
	}()
	c.bytes, c.earlier, c.dictionaries = 0, c.dictionaries, map[arrow.ArrayData]table.Column{}
	for _, at := range positions {
		column := c.column(r.Column(at), r.Schema().Field(at))
		if int64(column.Len()) != r.NumRows() {
			return nil, fmt.Errorf("the column %q is not as long as its record batch", r.ColumnName(at))
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func (c *converter) take(items, each int) {
	c.bytes += float64(float64(items) * float64(each))
	if err := c.lim.Check(limits.Memory, c.bytes, "", "an Arrow record batch"); err != nil {
		panic(err)
	}
}

func (c *converter) column(a arrow.Array, field arrow.Field) table.Column {
	c.take(a.Len(), 8)
	switch a := a.(type) {
	case array.ExtensionArray:
		field.Metadata = arrow.NewMetadata([]string{extensionKey}, []string{a.ExtensionType().ExtensionName()})
		return c.column(a.Storage(), field)
	case *array.Dictionary:
		return c.dictionary(a, field)
	case *array.RunEndEncoded:
		return table.Take(c.column(a.Values(), field), each(a, nil, func(i int) int32 { return int32(a.GetPhysicalIndex(i)) }))
	case *array.Null:
		c.take(a.Len(), valueSize)
		return table.AllNull(table.KindAny, a.Len())
	}
	kind := kindOf(a.DataType())
	// Only leaves are validated, since the library finds fault with the null arrays that it reads itself.
	if kind != table.KindAny {
		if err := array.Validate(a); err != nil {
			panic(fmt.Errorf("the column %q is not valid: %w", field.Name, err))
		}
	}
	nulls := nullsOf(a)
	switch kind {
	case table.KindBool:
		return &table.BoolColumn{Values: each(a, nulls, a.(*array.Boolean).Value), Nulls: nulls}
	case table.KindInt:
		return &table.IntColumn{Values: integers(a), Nulls: nulls}
	case table.KindFloat:
		return floats(a, nulls)
	case table.KindDate:
		if a, ok := a.(*array.Date64); ok {
			return &table.DateColumn{Values: each(a, nulls, func(i int) int32 { return int32(floorDivide(int64(a.Value(i)), 86_400_000)) }), Nulls: nulls}
		}
		return &table.DateColumn{Values: cast[int32](a.(*array.Date32).Date32Values()), Nulls: nulls}
	case table.KindTimestamp:
		return timestamps(a.(*array.Timestamp), nulls)
	case table.KindString:
		return &table.StringColumn{Values: c.texts(a, field, nulls), Nulls: nulls}
	}
	c.take(a.Len(), valueSize)
	return &table.AnyColumn{Values: each(a, nulls, c.nested(a))}
}

func nullsOf(a arrow.Array) (nulls table.NullBitmap) {
	if a.NullN() != 0 {
		for i := range a.Len() {
			if a.IsNull(i) {
				nulls.Set(i)
			}
		}
	}
	return nulls
}

// each returns a value for every row, and the zero value for a null, whose place in the array may hold anything.
func each[T any](a arrow.Array, nulls table.NullBitmap, value func(int) T) []T {
	values := make([]T, a.Len())
	for i := range values {
		if !nulls.Get(i) {
			values[i] = value(i)
		}
	}
	return values
}

type number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

func cast[To, From number](from []From) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}

func floorDivide(n, by int64) int64 {
	if n%by < 0 {
		return n/by - 1
	}
	return n / by
}

func integers(a arrow.Array) []int64 {
	switch a := a.(type) {
	case *array.Int8:
		return cast[int64](a.Int8Values())
	case *array.Int16:
		return cast[int64](a.Int16Values())
	case *array.Int32:
		return cast[int64](a.Int32Values())
	case *array.Uint8:
		return cast[int64](a.Uint8Values())
	case *array.Uint16:
		return cast[int64](a.Uint16Values())
	case *array.Uint32:
		return cast[int64](a.Uint32Values())
	case *array.Duration:
		return cast[int64](a.DurationValues())
	}
	return slices.Clone(a.(*array.Int64).Int64Values())
}

func floats(a arrow.Array, nulls table.NullBitmap) table.Column {
	out := &table.FloatColumn{Nulls: nulls}
	// A decimal is the float that its digits would be read as in a spec, and a whole one keeps those digits.
	exact := func(row int, digits string, scale int32) float64 {
		f, _ := strconv.ParseFloat(digits+"e"+strconv.Itoa(-int(scale)), 64) // out of range, it is infinite or zero
		if scale == 0 && math.Abs(f) >= 1<<53 {
			out.Spellings = append(out.Spellings, table.Spelling{Row: int32(row), Text: digits})
		}
		return f
	}
	var scale int32
	if t, ok := a.DataType().(arrow.DecimalType); ok {
		scale = t.GetScale()
	}
	small := func(row int, n int64) float64 {
		if -1<<53 < n && n < 1<<53 && scale >= 0 && scale <= 22 { // both are exact as floats
			return float64(n) / math.Pow10(int(scale))
		}
		return exact(row, strconv.FormatInt(n, 10), scale)
	}
	large := func(row int, n *big.Int) float64 { return exact(row, n.String(), scale) }
	switch a := a.(type) {
	case *array.Float64:
		out.Values = slices.Clone(a.Float64Values())
	case *array.Float32:
		out.Values = cast[float64](a.Float32Values())
	case *array.Float16:
		out.Values = each(a, nulls, func(i int) float64 { return rawvalue.Float16(a.Value(i).Uint16()) })
	case *array.Uint64:
		out.Values = each(a, nulls, func(i int) float64 {
			if n := a.Value(i); n >= 1<<53 {
				return exact(i, strconv.FormatUint(n, 10), 0)
			}
			return float64(a.Value(i))
		})
	case *array.Decimal32:
		out.Values = each(a, nulls, func(i int) float64 { return small(i, int64(a.Value(i))) })
	case *array.Decimal64:
		out.Values = each(a, nulls, func(i int) float64 { return small(i, int64(a.Value(i))) })
	case *array.Decimal128:
		out.Values = each(a, nulls, func(i int) float64 {
			if n := a.Value(i); n.HighBits() == int64(n.LowBits())>>63 {
				return small(i, int64(n.LowBits()))
			}
			return large(i, a.Value(i).BigInt())
		})
	case *array.Decimal256:
		out.Values = each(a, nulls, func(i int) float64 { return large(i, a.Value(i).BigInt()) })
	}
	return out
}

func timestamps(a *array.Timestamp, nulls table.NullBitmap) table.Column {
	t := a.DataType().(*arrow.TimestampType)
	values, micros := cast[int64](a.TimestampValues()), int64(t.Unit.Multiplier()/time.Microsecond)
	for i, n := range values {
		if micros == 0 {
			values[i] = floorDivide(n, 1000)
		} else {
			values[i] = min(max(n, math.MinInt64/micros), math.MaxInt64/micros) * micros
		}
	}
	return &table.TimestampColumn{Values: values, Nulls: nulls, Wall: t.TimeZone == ""}
}

const extensionKey = "ARROW:extension:name"

func (c *converter) texts(a arrow.Array, field arrow.Field, nulls table.NullBitmap) []string {
	c.take(a.Len(), 8)
	clock := func(n int64, unit arrow.TimeUnit) string {
		return time.Unix(0, n*int64(unit.Multiplier())).UTC().Format("15:04:05.999999999")
	}
	switch v := a.(type) {
	case *array.Time32:
		return each(a, nulls, func(i int) string { return clock(int64(v.Value(i)), a.DataType().(*arrow.Time32Type).Unit) })
	case *array.Time64:
		return each(a, nulls, func(i int) string { return clock(int64(v.Value(i)), a.DataType().(*arrow.Time64Type).Unit) })
	case interface{ Value(int) string }:
		return c.detach(each(a, nulls, v.Value))
	case interface{ Value(int) []byte }:
		extension, _ := field.Metadata.GetValue(extensionKey)
		return each(a, nulls, func(i int) string {
			raw := v.Value(i)
			if c.take(len(raw), 1); extension == "arrow.uuid" && len(raw) == 16 {
				return fmt.Sprintf("%x-%x-%x-%x-%x", raw[:4], raw[4:6], raw[6:8], raw[8:10], raw[10:])
			}
			return rawvalue.TextOrHex(string(raw))
		})
	}
	return each(a, nulls, a.ValueStr)
}

// detach copies strings out of an array's memory, which may be freed, into one allocation.
func (c *converter) detach(values []string) []string {
	size := 0
	for _, v := range values {
		size += len(v)
	}
	c.take(size, 1)
	var all strings.Builder
	all.Grow(size)
	for i, v := range values {
		all.WriteString(v)
		values[i] = rawvalue.TextOrHex(all.String()[all.Len()-len(v):])
	}
	return values
}

func (c *converter) dictionary(a *array.Dictionary, field arrow.Field) table.Column {
	data := a.Data().Dictionary()
	values := c.earlier[data]
	if values == nil {
		values = c.column(a.Dictionary(), field)
	}
	c.dictionaries[data] = values
	codes, nulls := make([]int32, a.Len()), nullsOf(a.Indices())
	for i := range codes {
		if codes[i] = -1; !nulls.Get(i) {
			code := a.GetValueIndex(i)
			if code < 0 || code >= values.Len() {
				panic(fmt.Errorf("the column %q has a code that is not in its dictionary", field.Name))
			}
			codes[i] = int32(code)
		}
	}
	texts, ok := values.(*table.StringColumn)
	if !ok || texts.Codes != nil || texts.Len() == 0 {
		c.take(a.Len(), valueSize)
		return table.Take(values, codes)
	}
	for i, code := range codes {
		if code < 0 || texts.IsNull(int(code)) {
			codes[i] = 0
			nulls.Set(i)
		}
	}
	return &table.StringColumn{Values: texts.Values, Codes: codes, Nulls: nulls}
}
