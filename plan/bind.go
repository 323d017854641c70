package plan

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/alike"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/fieldpath"
	"github.com/prism/prism/table"
)

// Column binds a field of the node's first input.
func (c *call) Column(in *table.Table, f dag.Field) (table.Column, error) {
	return c.columnOf(c.v.parent(), in, f)
}

// columnOf binds a field in t, which holds rows of the vertex from.
func (c *call) columnOf(from *vertex, t *table.Table, f dag.Field) (table.Column, error) {
	col, nested := c.find(from, t, f)
	if nested && t.Len() > 0 {
		c.notePath(from, f, isPresent(col))
	}
	if col != nil {
		if f.Number {
			c.noteWords(f, col)
		}
		return col, nil
	}
	if err := c.unknown(from, f); err != nil {
		return nil, err
	}
	return table.AllNull(table.KindAny, t.Len()), nil
}

// find returns the column that a field binds to, or nil, and whether it came from inside nested values.
func (c *call) find(from *vertex, t *table.Table, f dag.Field) (col table.Column, nested bool) {
	name := f.Column()
	literal := t.Column(name)
	if literal == nil && name != f.Name {
		literal = t.Column(f.Name)
	}
	if strings.ContainsAny(f.Name, ".[") && (literal == nil || !from.made(name)) {
		if col := dig(t, fieldpath.Split(f.Name)); col != nil && (literal == nil || isPresent(col)) {
			return col, true
		}
	}
	if literal != nil {
		return literal, false
	}
	return c.findAlike(t, f, name), false
}

// findAlike returns, with a warning, the one column whose name looks like the given one, or nil.
func (c *call) findAlike(t *table.Table, f dag.Field, name string) (col table.Column) {
	var found string
	for i, field := range t.Schema() {
		if alike.Names(field.Name, name) {
			if col != nil {
				return nil // there is no telling which was meant
			}
			col, found = t.Columns()[i], field.Name
		}
	}
	if col != nil {
		c.Warn(diag.Warnf(diag.ResolveInexactField, c.place(f), "the data has no field %q, so %q is used", name, found).
			WithHint("spell it %+q, as the data does", found))
	}
	return col
}

// place returns where a field was written, or else where its node was.
func (c *call) place(f dag.Field) diag.Pointer { return cmp.Or(f.At, c.v.At) }

// made reports whether a step has written the column, which then outranks a path of the same spelling.
func (v *vertex) made(column string) bool {
	for u := range v.lineage {
		if u.makes(column) {
			return true
		}
	}
	return false
}

// dig follows a path into a column of nested values. It returns nil if there is no such column.
func dig(t *table.Table, path []string) table.Column {
	if len(path) == 0 {
		return nil
	}
	root := t.Column(path[0])
	if root == nil || len(path) == 1 {
		return root
	}
	nested, ok := root.(*table.AnyColumn)
	if !ok {
		return nil
	}
	b := table.NewBuilder(table.KindNull, t.Len())
	for _, v := range nested.Values {
		for _, key := range path[1:] {
			v = member(v, key)
		}
		b.Append(v)
	}
	return b.Column()
}

func member(v table.Value, key string) table.Value {
	if v.Kind() != table.KindList {
		return v.Get(key)
	}
	if key == "length" {
		return table.Int(int64(v.Len()))
	}
	if i, err := strconv.Atoi(key); err == nil {
		return v.Index(i)
	}
	return table.Undefined()
}

// isPresent reports whether any row has the key that a column was dug for.
func isPresent(c table.Column) bool {
	for i := range c.Len() {
		if !c.ValueAt(i).IsUndefined() {
			return true
		}
	}
	return false
}
