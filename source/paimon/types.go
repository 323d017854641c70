package paimon

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/table"
)

// family is a type without its parameters.
type family uint8

const (
	opaqueType family = iota // such as VARIANT and BLOB, which cannot be read
	boolType
	intType
	floatType
	decimalType
	stringType
	bytesType
	dateType
	timeType
	timestampType
	arrayType
	mapType // a multiset is a map to counts
	rowType
)

// dataType is the type of a column, or of a part of one.
type dataType struct {
	family family
	// size is the bits of an integer or a float, the digits of a decimal or of a
	// time's fraction, or the greatest length of text or bytes, 0 for any.
	size   int
	scale  int
	padded bool // CHAR and BINARY
	zoned  bool // WITH LOCAL TIME ZONE: an instant
	// parts are a row's fields, an array's element, or a map's key and value.
	parts []field
	name  string
}

// field is a column of a table or a field of a row. Its ID outlives its name.
type field struct {
	ID   int      `json:"id"`
	Name string   `json:"name"`
	Type dataType `json:"type"`
}

// UnmarshalJSON reads a type as SQL text, or as an object if it is nested.
func (t *dataType) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		return t.parse(text)
	}
	var nested struct {
		Type                string
		Element, Key, Value *dataType
		Fields              []field
	}
	if err := json.Unmarshal(data, &nested); err != nil {
		return err
	}
	name, _, _ := strings.Cut(strings.ToUpper(nested.Type), " ")
	name, _, _ = strings.Cut(name, "<")
	switch {
	case (name == "ARRAY" || name == "VECTOR") && nested.Element != nil:
		*t = dataType{family: arrayType, parts: []field{{Type: *nested.Element}}}
	case name == "MULTISET" && nested.Element != nil:
		*t = dataType{family: mapType, parts: []field{{Type: *nested.Element}, {Type: dataType{family: intType, size: 32, name: "INT"}}}}
	case name == "MAP" && nested.Key != nil && nested.Value != nil:
		*t = dataType{family: mapType, parts: []field{{Type: *nested.Key}, {Type: *nested.Value}}}
	case name == "ROW":
		*t = dataType{family: rowType, parts: nested.Fields}
	default:
		return t.parse(nested.Type)
	}
	parts := make([]string, len(t.parts))
	for i, p := range t.parts {
		parts[i] = strings.TrimSpace(p.Name + " " + p.Type.name)
	}
	t.name = name + "<" + strings.Join(parts, ", ") + ">"
	return nil
}

func (t *dataType) parse(text string) error {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), " NOT NULL"), " NULL")
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" (),", r) })
	if len(words) == 0 {
		return fmt.Errorf("%q is not a type", text)
	}
	number := func(i, otherwise int) int {
		if i < len(words) {
			if n, err := strconv.Atoi(words[i]); err == nil {
				return n
			}
		}
		return otherwise
	}
	switch word := words[0]; word {
	case "BOOLEAN":
		*t = dataType{family: boolType}
	case "TINYINT":
		*t = dataType{family: intType, size: 8}
	case "SMALLINT":
		*t = dataType{family: intType, size: 16}
	case "INT", "INTEGER":
		*t = dataType{family: intType, size: 32}
	case "BIGINT":
		*t = dataType{family: intType, size: 64}
	case "FLOAT":
		*t = dataType{family: floatType, size: 32}
	case "DOUBLE":
		*t = dataType{family: floatType, size: 64}
	case "DECIMAL", "DEC", "NUMERIC":
		*t = dataType{family: decimalType, size: number(1, 10), scale: number(2, 0)}
		if t.size < 1 || t.size > 38 || t.scale < 0 || t.scale > t.size {
			return fmt.Errorf("%q is not a type", text)
		}
	case "STRING", "VARCHAR", "CHAR":
		*t = dataType{family: stringType, size: max(number(1, 0), 0), padded: word == "CHAR"}
	case "BYTES", "VARBINARY", "BINARY":
		*t = dataType{family: bytesType, size: max(number(1, 0), 0), padded: word == "BINARY"}
	case "DATE":
		*t = dataType{family: dateType}
	case "TIME":
		*t = dataType{family: timeType, size: min(max(number(1, 0), 0), 9)}
	case "TIMESTAMP", "TIMESTAMP_LTZ":
		*t = dataType{family: timestampType, size: min(max(number(1, 6), 0), 9), zoned: word != "TIMESTAMP" || slices.Contains(words, "LOCAL")}
	default:
		*t = dataType{}
	}
	t.name = text
	return nil
}

func (t *dataType) nested() bool { return t.family >= arrayType }

// same reports whether values of the two types are stored and shown alike.
func (t *dataType) same(u *dataType) bool {
	return t.family == u.family && t.size == u.size && t.scale == u.scale && t.padded == u.padded && t.zoned == u.zoned &&
		slices.EqualFunc(t.parts, u.parts, func(a, b field) bool { return a.ID == b.ID && a.Name == b.Name && a.Type.same(&b.Type) })
}

// unreadable returns the name of the first type in t that cannot be read, or "".
func (t *dataType) unreadable() string {
	if t.family == opaqueType {
		return cmp.Or(t.name, "unknown")
	}
	for i := range t.parts {
		if name := t.parts[i].Type.unreadable(); name != "" {
			return name
		}
	}
	return ""
}

// lake returns the type as the shared reader knows it, whose exact and chart forms this package uses.
func (t *dataType) lake() lake.Type {
	kinds := [...]lake.Kind{
		boolType: lake.Bool, intType: lake.Int, floatType: lake.Float, decimalType: lake.Decimal, stringType: lake.String, bytesType: lake.Binary,
		dateType: lake.Date, timeType: lake.Time, timestampType: lake.Timestamp, arrayType: lake.List, mapType: lake.Map, rowType: lake.Struct,
	}
	out := lake.Type{Kind: kinds[t.family], Scale: t.scale, Zoned: t.zoned, Nanos: t.nanos()}
	for i := range t.parts {
		out.Fields = append(out.Fields, t.parts[i].lake())
	}
	return out
}

func (f *field) lake() lake.Field {
	return lake.Field{ID: f.ID, Name: f.Name, Type: f.Type.lake(), Stored: []string{f.Name}}
}

// nanos reports whether the exact form is a timestamp in nanoseconds.
func (t *dataType) nanos() bool { return t.family == timestampType && t.size > 6 }

// coarse returns the type without digits past microseconds, which a chart does not show, and which limit the exact form to the years 1678 to 2261.
func (t *dataType) coarse() *dataType {
	if !t.nanos() {
		return t
	}
	return &dataType{family: t.family, size: 6, zoned: t.zoned, name: t.name}
}

// oneForm reports whether the exact and chart forms are the same.
func (t *dataType) oneForm() bool { return t.family >= boolType && t.family <= floatType }

// kindOf returns the kind of a column of the type, in exact or chart form.
func (t *dataType) kindOf(exact bool) table.Kind {
	switch {
	case exact && t.family == decimalType:
		return table.KindString
	case exact && t.family >= dateType && t.family <= timestampType:
		return table.KindInt
	}
	return t.lake().TableKind()
}

// finish returns the column that was built. With only nulls, a builder cannot tell whether times have a zone.
func (t *dataType) finish(b *table.Builder) table.Column {
	c := b.Column()
	if times, ok := c.(*table.TimestampColumn); ok {
		times.Wall = !t.zoned
	}
	return c
}

// compare orders two exact values of one type, or two timestamps, null first and NaN last.
func compare(a, b table.Value) int {
	switch kind := a.Kind(); {
	case kind == table.KindInt && b.Kind() == kind:
		return cmp.Compare(a.Int(), b.Int())
	case a.IsNull() || b.IsNull():
		return rank(b.IsNull()) - rank(a.IsNull())
	case kind == table.KindString:
		return strings.Compare(a.Str(), b.Str())
	case kind == table.KindTimestamp:
		return cmp.Compare(a.Micros(), b.Micros())
	case kind == table.KindBool:
		return rank(a.Bool()) - rank(b.Bool())
	}
	return cmp.Compare(-b.Float(), -a.Float())
}

func compareRows(a, b []table.Value) int {
	for i := range a {
		if c := compare(a[i], b[i]); c != 0 {
			return c
		}
	}
	return 0
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}
