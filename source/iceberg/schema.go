package iceberg

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prism/prism/internal/lake"
)

type schema struct {
	ID          int         `json:"schema-id"`
	Fields      []fieldJSON `json:"fields"`
	Identifiers []int       `json:"identifier-field-ids"`

	columns []lake.Field
	// refused gives, by the id of a column, a type in it that cannot be read.
	refused map[int]string
}

type fieldJSON struct {
	ID      int             `json:"id"`
	Name    string          `json:"name"`
	Type    typeJSON        `json:"type"`
	Default json.RawMessage `json:"initial-default"`
}

// typeJSON is a primitive's name, or a struct, list or map with its parts as fields.
type typeJSON struct {
	name  string
	parts []fieldJSON
}

func (t *typeJSON) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, &t.name)
	}
	var nested struct {
		Type                string
		Fields              []fieldJSON
		Element, Key, Value typeJSON
		ElementID           int `json:"element-id"`
		KeyID               int `json:"key-id"`
		ValueID             int `json:"value-id"`
	}
	err := json.Unmarshal(data, &nested)
	switch t.name, t.parts = nested.Type, nested.Fields; t.name {
	case "list":
		t.parts = []fieldJSON{{ID: nested.ElementID, Name: "element", Type: nested.Element}}
	case "map":
		t.parts = []fieldJSON{{ID: nested.KeyID, Name: "key", Type: nested.Key}, {ID: nested.ValueID, Name: "value", Type: nested.Value}}
	}
	return err
}

func (t typeJSON) String() string {
	if t.parts == nil {
		return t.name
	}
	parts := make([]string, len(t.parts))
	for i, p := range t.parts {
		if parts[i] = p.Type.String(); t.name == "struct" {
			parts[i] = p.Name + ": " + parts[i]
		}
	}
	return t.name + "<" + strings.Join(parts, ", ") + ">"
}

// typ returns the type without its fields, and whether it can be read.
func (t typeJSON) typ() (lake.Type, bool) {
	name := strings.ToLower(strings.ReplaceAll(t.name, " ", ""))
	kind := lake.Null
	switch family := name[:strings.IndexAny(name+"(", "([")]; family {
	case "unknown":
	case "boolean":
		kind = lake.Bool
	case "int", "long":
		kind = lake.Int
	case "float", "double":
		kind = lake.Float
	case "decimal":
		var precision, scale int
		_, err := fmt.Sscanf(name, "decimal(%d,%d)", &precision, &scale)
		return lake.Type{Kind: lake.Decimal, Scale: scale}, err == nil && scale >= 0 && scale <= 38
	case "date":
		kind = lake.Date
	case "time":
		kind = lake.Time
	case "timestamp", "timestamptz", "timestamp_ns", "timestamptz_ns":
		return lake.Type{Kind: lake.Timestamp, Zoned: strings.Contains(name, "tz"), Nanos: strings.HasSuffix(name, "_ns")}, true
	case "string":
		kind = lake.String
	case "uuid":
		kind = lake.UUID
	case "binary", "fixed", "geometry", "geography":
		kind = lake.Binary
	case "struct":
		kind = lake.Struct
	case "list":
		return lake.Type{Kind: lake.List}, len(t.parts) == 1
	case "map":
		return lake.Type{Kind: lake.Map}, len(t.parts) == 2
	default:
		return lake.Type{}, false
	}
	return lake.Type{Kind: kind}, true
}

// column is a field that is at the top of a schema, or within structs only.
type column struct {
	lake.Field
	// within are the structs around it, the outermost first.
	within []lake.Field
}

// alone returns the top-level field that holds c, with nothing else in it.
func (c column) alone() lake.Field {
	f := c.Field
	for _, outer := range slices.Backward(c.within) {
		f = lake.Field{ID: outer.ID, Name: outer.Name, Stored: outer.Stored, Type: lake.Type{Kind: lake.Struct, Fields: []lake.Field{f}}}
	}
	return f
}

type nameMapping struct {
	ID     int           `json:"field-id"`
	Names  []string      `json:"names"`
	Fields []nameMapping `json:"fields"`
}

// storedNames returns the table's name mapping by field id, or nil if it has none.
func (m *metadata) storedNames() (map[int][]string, error) {
	text := m.Properties["schema.name-mapping.default"]
	if text == "" {
		return nil, nil
	}
	var pending []nameMapping
	if err := json.Unmarshal([]byte(text), &pending); err != nil {
		return nil, fmt.Errorf("its name mapping: %w", err)
	}
	names := map[int][]string{}
	for i := 0; i < len(pending); i++ {
		names[pending[i].ID] = pending[i].Names
		pending = append(pending, pending[i].Fields...)
	}
	return names, nil
}

func (m *metadata) buildSchemas() error {
	names, err := m.storedNames()
	if err != nil {
		return err
	}
	m.fields = map[int]column{}
	slices.SortStableFunc(m.Schemas, func(a, b *schema) int { return cmp.Compare(a.ID, b.ID) })
	for _, s := range m.Schemas {
		s.refused = map[int]string{}
		taken := map[string]bool{}
		for _, f := range s.Fields {
			built, err := buildField(f, names, func(typ string) { s.refused[f.ID] = typ })
			if err != nil {
				return err
			} else if taken[f.Name] {
				return errors.New("a schema has two columns named " + f.Name)
			}
			s.columns, taken[f.Name] = append(s.columns, built), true
		}
		m.index(s.columns, nil)
	}
	return nil
}

func (m *metadata) index(fields, within []lake.Field) {
	for _, f := range fields {
		if m.fields[f.ID] = (column{f, within}); f.Type.Kind == lake.Struct {
			m.index(f.Type.Fields, append(slices.Clip(within), f))
		}
	}
}

func buildField(f fieldJSON, names map[int][]string, refuse func(typ string)) (out lake.Field, err error) {
	// A file with no field ids, in a table with no mapping, is better read by name than as all nulls.
	out = lake.Field{ID: f.ID, Name: f.Name, Stored: []string{f.Name}}
	if names != nil {
		out.Stored = names[f.ID]
	}
	typ, ok := f.Type.typ()
	if !ok {
		refuse(f.Type.name)
		return out, nil
	}
	for _, part := range f.Type.parts {
		built, err := buildField(part, names, refuse)
		if err != nil {
			return out, err
		}
		typ.Fields = append(typ.Fields, built)
	}
	out.Type = typ
	if out.Default, err = fromJSON(typ, f.Default); err != nil {
		return out, fmt.Errorf("the default of %q: %w", f.Name, err)
	}
	if f.Type.name == "float" && !out.Default.IsNull() {
		out.Default = asFloat32(out.Default)
	}
	return out, nil
}
