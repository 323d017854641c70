package table

import (
	"cmp"
	"database/sql/driver"
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

// FromStructs copies structs, or pointers to them, into a table with a column for each exported field.
// The fields of an embedded struct count as the struct's own. With no rows, the table still has its columns.
//
// A column is named by the field's prism tag, or else its json tag, its db tag or its name. "-" leaves a field out.
// After a comma, a prism tag can say what the value stands for:
//
//	Day   time.Time `prism:"day,date"`     // a calendar day, the same in every zone
//	Opens time.Time `prism:"opens,wall"`   // what its clock shows, the same in every zone
//	Price string    `prism:"price,number"` // a decimal held as text
//
// Otherwise a time.Time is an instant. A nil, a zero time.Time and an invalid sql.Null are null. A type with a method of
// driver.Valuer, encoding.TextMarshaler or json.Marshaler, in that order, is what the method returns. Slices, maps and structs
// become lists and objects. Integers are exact as keys and labels, however large.
func FromStructs[T any](rows []T) (*Table, error) {
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil, diag.Errorf(diag.ResolveInvalidTable, "", "the rows are of type %s, which is not a struct", reflect.TypeFor[T]()).
			WithHint("for maps, use FromMaps")
	}
	fields, err := converters{}.fieldsOf(t)
	if err != nil {
		return nil, diag.Errorf(diag.ResolveInvalidTable, "", "%v", err)
	}
	builders := make([]*Builder, len(fields))
	for i, f := range fields {
		builders[i] = NewBuilder(f.converter.kind, len(rows))
	}
	all := reflect.ValueOf(rows)
	for n := range rows {
		row := reflect.Indirect(all.Index(n))
		if !row.IsValid() {
			return nil, diag.Errorf(diag.ResolveInvalidTable, "", "row %d is nil", n)
		}
		for i, f := range fields {
			v, err := f.valueIn(row, 0)
			if err != nil {
				return nil, badCell(n, f.name, err).WithHint(`the tag prism:"-" leaves a field out`)
			}
			builders[i].Append(v)
		}
	}
	return FromColumns(namesOf(fields), columnsOf(builders), limits.Limits{})
}

// FromMaps copies maps into a table with a column for each key, which is undefined in the rows that lack it.
// Values are read as in [FromStructs].
func FromMaps[M ~map[string]V, V any](rows []M) (*Table, error) {
	b, cs := newRowBuilder(nil, limits.Limits{}), converters{}
	var keys []string
	for n, row := range rows {
		keys = slices.AppendSeq(keys[:0], maps.Keys(row))
		slices.Sort(keys)
		for _, key := range keys {
			v, err := cs.dynamic(row[key], asIs, 0)
			if err != nil {
				return nil, badCell(n, key, err)
			}
			b.set(key, v)
		}
		if err := b.endRow(); err != nil {
			return nil, err
		}
	}
	t := b.table()
	t.hashFunc = nil // as JSON, a time and its text would hash alike
	return t, nil
}

func badCell(row int, field string, err error) diag.Diagnostic {
	return diag.Errorf(diag.ResolveInvalidTable, "", "row %d, field %q: %v", row, field, err).WithCause(err)
}

func columnsOf(builders []*Builder) []Column {
	columns := make([]Column, len(builders))
	for i, b := range builders {
		columns[i] = b.Column()
	}
	return columns
}

// structField is a field of a struct, or of one that it embeds.
type structField struct {
	name      string
	index     []int
	converter *converter
}

func (f structField) valueIn(row reflect.Value, depth int) (Value, error) {
	for _, i := range f.index {
		if row = reflect.Indirect(row); !row.IsValid() {
			return Null(), nil // an embedded pointer is nil
		}
		row = row.Field(i)
	}
	return f.converter.convert(row, depth)
}

func namesOf(fields []structField) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return names
}

// fieldsOf lists a struct's fields. As in Go, one hides those of its name that are embedded more deeply.
func (cs converters) fieldsOf(t reflect.Type) ([]structField, error) {
	all, err := cs.appendFields(nil, nil, []reflect.Type{t})
	if err != nil {
		return nil, err
	}
	var fields []structField
	for _, f := range all {
		if slices.ContainsFunc(all, func(g structField) bool { return g.name == f.name && len(g.index) < len(f.index) }) {
			continue
		}
		if slices.ContainsFunc(fields, func(g structField) bool { return g.name == f.name }) {
			return nil, fmt.Errorf("%s has two fields named %q", t, f.name)
		}
		fields = append(fields, f)
	}
	if len(fields) == 0 && t.NumField() > 0 {
		return nil, fmt.Errorf("%s has no exported field to read", t)
	}
	return fields, nil
}

// appendFields adds the fields of the last of some structs, each of which embeds the next.
func (cs converters) appendFields(fields []structField, index []int, within []reflect.Type) ([]structField, error) {
	for f := range within[len(within)-1].Fields() {
		name, r, err := parseTags(f)
		if err != nil {
			return nil, err
		}
		at, inner := slices.Concat(index, f.Index), f.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case name == "-":
		case f.Anonymous && name == "" && inner.Kind() == reflect.Struct && (!f.IsExported() || !isOneValue(inner)):
			if !slices.Contains(within, inner) {
				if fields, err = cs.appendFields(fields, at, append(slices.Clip(within), inner)); err != nil {
					return nil, err
				}
			}
		case f.IsExported():
			fields = append(fields, structField{cmp.Or(name, f.Name), at, cs.of(f.Type, r)})
		}
	}
	return fields, nil
}

// isOneValue reports whether an embedded struct stands for a single value, as a time.Time does.
func isOneValue(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[driver.Valuer]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

func parseTags(f reflect.StructField) (name string, r reading, err error) {
	name, option, _ := strings.Cut(f.Tag.Get("prism"), ",")
	switch option {
	case "":
	case "date":
		r = asDate
	case "wall":
		r = asWall
	case "number":
		r = asNumber
	default:
		return "", asIs, fmt.Errorf("the tag of the field %s has the option %q; the options are date, wall and number", f.Name, option)
	}
	for _, key := range [...]string{"json", "db"} {
		other, _, _ := strings.Cut(f.Tag.Get(key), ",")
		name = cmp.Or(name, other)
	}
	return name, r, nil
}
