package columnar

import (
	"encoding/hex"
	"slices"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/table"
)

// IsBare reports whether a column holds values that a file does not say how to show, such as addresses.
func IsBare(c *stored.Column) bool {
	switch c.Type {
	case stored.IPv4, stored.IPv6, stored.MAC, stored.UUID, stored.Vector:
		return true
	default:
		return slices.ContainsFunc(c.Parts(), func(part stored.Column) bool { return IsBare(&part) })
	}
}

// CanPresent reports whether [Present] takes columns of a kind.
func CanPresent(c *stored.Column, kind table.Kind) bool {
	switch kind {
	case table.KindInt:
		return !IsBytes(c.Type) && !c.IsNested() && c.Type != stored.Bool
	case table.KindString:
		return IsBytes(c.Type)
	default:
		return kind == c.Kind() && c.Type != stored.Vector
	}
}

// Present gives a column that was read from a Parquet file the meaning that the catalog has for it.
func Present(c *stored.Column, col table.Column) table.Column {
	if times, ok := col.(*table.TimestampColumn); ok && times.Wall != c.Wall {
		return &table.TimestampColumn{Values: times.Values, Nulls: times.Nulls, Wall: c.Wall}
	}
	if col.Kind() == c.Kind() && !IsBare(c) {
		return col
	}
	b := table.NewBuilder(c.Kind(), col.Len())
	for i := range col.Len() {
		b.Append(present(c, col.ValueAt(i)))
	}
	return b.Column()
}

func present(c *stored.Column, v table.Value) table.Value {
	switch {
	case v.IsNull():
		return v
	case c.IsNested():
		items, parts := slices.Clone(v.Items()), c.Parts()
		for i := range items {
			part := len(parts) - 1 // an array's element, or a map's value
			if c.Type == stored.Row && v.Kind() == table.KindObject {
				part = slices.IndexFunc(parts, func(p stored.Column) bool { return p.Name == v.Keys()[i] })
			}
			if part >= 0 {
				items[i] = present(&parts[part], items[i])
			}
		}
		if v.Kind() == table.KindObject {
			return table.Object(v.Keys(), items)
		}
		return table.List(items...)
	case v.Kind() == table.KindInt && IsFloat(c.Type):
		return table.Float(v.Float())
	case v.Kind() == table.KindInt && !IsBytes(c.Type):
		return Value(c, Cell{Number: v.Int()})
	case v.Kind() == table.KindString && IsBare(c):
		// The Parquet source gives bytes as they are if they are UTF-8, and else as hex. With a fixed size, the length tells which.
		size, raw := 16, v.Str()
		if c.Type == stored.Vector {
			size = 4 * c.Dimension
		}
		if decoded, err := hex.DecodeString(raw); err == nil && len(decoded) == size {
			raw = string(decoded)
		}
		return Value(c, Cell{Bytes: raw})
	default:
		return v
	}
}
