package table

import (
	"slices"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/limits"
)

// Table is an immutable list of rows, stored by column. It is safe for
// concurrent use.
type Table struct {
	schema Schema
	cols   []Column

	placesOnce sync.Once
	places     map[string]int // of a wide table's columns, by name

	hashOnce sync.Once
	hashFunc func() uint64 // nil to hash the content
	hash     uint64

	digestOnce sync.Once
	digest     [32]byte
}

// NewTable returns a table of the columns, which the caller must not change
// afterwards. It needs at least one field, distinct names, one column a field,
// equal lengths, matching kinds, and no more rows than lim allows.
func NewTable(schema Schema, cols []Column, lim limits.Limits) (*Table, error) {
	return newTable(slices.Clone(schema), cols, lim)
}

// newTable is [NewTable] for a schema that the table may keep.
func newTable(schema Schema, cols []Column, lim limits.Limits) (*Table, error) {
	if len(schema) == 0 {
		return nil, diag.Errorf(diag.ResolveInvalidTable, "", "a table needs at least one field")
	}
	if len(cols) != len(schema) {
		return nil, diag.Errorf(diag.ResolveInvalidTable, "", "the table has %d fields but %d columns", len(schema), len(cols))
	}
	t := &Table{schema: schema, cols: make([]Column, len(cols))}
	seen := make(map[string]bool, len(schema))
	for i, f := range schema {
		switch c := cols[i]; {
		case c == nil:
			return nil, diag.Errorf(diag.ResolveInvalidTable, "", "field %q has no column", f.Name)
		case seen[f.Name]:
			return nil, diag.Errorf(diag.ResolveInvalidTable, "", "the table has two fields named %q", f.Name)
		case c.Len() != cols[0].Len():
			return nil, diag.Errorf(diag.ResolveInvalidTable, "", "field %q has %d rows but field %q has %d", f.Name, c.Len(), schema[0].Name, cols[0].Len())
		}
		seen[f.Name] = true
	}
	if err := lim.Check(limits.Rows, float64(cols[0].Len()), "", "the table's rows"); err != nil {
		return nil, err
	}
	for i, f := range schema {
		t.cols[i] = Concrete(cols[i])
		if kind := t.cols[i].Kind(); kind != f.Kind {
			return nil, diag.Errorf(diag.ResolveInvalidTable, "", "field %q is declared %s but its column is %s", f.Name, f.Kind, kind)
		}
	}
	return t, nil
}

// FromColumns is [NewTable] with each field's kind taken from its column.
func FromColumns(names []string, cols []Column, lim limits.Limits) (*Table, error) {
	schema := make(Schema, len(names))
	for i, name := range names {
		schema[i].Name = name
		if i < len(cols) && cols[i] != nil {
			schema[i].Kind = cols[i].Kind()
		}
	}
	return newTable(schema, cols, lim)
}

// NoFields returns a table of that many rows with only the [Hidden] field.
func NoFields(rows int) *Table {
	c := &BoolColumn{Values: make([]bool, rows)}
	for i := range rows {
		c.Nulls.Set(i)
	}
	c.Missing = c.Nulls
	return &Table{schema: Schema{{Hidden, KindBool}}, cols: []Column{c}}
}

// Schema returns the table's fields, which the caller must not change.
func (t *Table) Schema() Schema { return t.schema }

// Len returns the number of rows.
func (t *Table) Len() int { return t.cols[0].Len() }

// Columns returns one column a field, which the caller must not change.
func (t *Table) Columns() []Column { return t.cols }

// Column returns the named column, or nil if there is none.
func (t *Table) Column(name string) Column {
	if len(t.schema) <= 4*listed.Short {
		if i := t.schema.Index(name); i >= 0 {
			return t.cols[i]
		}
		return nil
	}
	t.placesOnce.Do(func() {
		t.places = make(map[string]int, len(t.schema))
		for i, f := range t.schema {
			t.places[f.Name] = i
		}
	})
	if i, ok := t.places[name]; ok {
		return t.cols[i]
	}
	return nil
}

// Row returns row i as an object, without its undefined fields.
func (t *Table) Row(i int) Value {
	keys, values := make([]string, 0, len(t.cols)), make([]Value, 0, len(t.cols))
	for j, c := range t.cols {
		if v := c.ValueAt(i); !v.IsUndefined() && t.schema[j].Name != Hidden {
			keys, values = append(keys, t.schema[j].Name), append(values, v)
		}
	}
	return Object(keys, values)
}

// ByteSize estimates the memory that the table holds.
func (t *Table) ByteSize() int64 {
	var size int64
	for _, c := range t.cols {
		size += ByteSize(c)
	}
	return size
}

// Take returns the given rows, in that order. A negative row is all null.
func (t *Table) Take(rows []int32) *Table {
	return t.mapColumns(func(c Column) Column { return Take(c, rows) })
}

// Slice returns rows from to to-1, sharing the table's values.
func (t *Table) Slice(from, to int) *Table {
	return t.mapColumns(func(c Column) Column { return Slice(c, from, to) })
}

func (t *Table) mapColumns(f func(Column) Column) *Table {
	out := &Table{schema: t.schema, cols: make([]Column, len(t.cols))}
	for i, c := range t.cols {
		out.cols[i] = f(c)
	}
	return out
}

// Filter returns the rows of t for which keep is true; rows past the end of
// keep are dropped. The result has the schema of t, and a hash derived from
// the hash of t, keep and the tag.
func Filter(t *Table, keep []bool, tag string) *Table {
	var rows []int32
	for i, k := range keep[:min(len(keep), t.Len())] {
		if k {
			rows = append(rows, int32(i))
		}
	}
	out := t.Take(rows)
	out.hashFunc = func() uint64 { return filterHash(t.Hash(), rows, tag) }
	return out
}
