package catalog

import (
	"slices"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// nullText is a partition's value for null, and for the same text.
const nullText = "<nil>"

// mayMatch reports false only if the manifest proves that no row of a file passes.
func (s *snapshot) mayMatch(where source.Predicate, p *stored.Partition, f *stored.File) bool {
	return where.MayMatch(func(name string) source.Bounds { return s.partitionBounds(p, name) }) &&
		where.MayMatch(func(name string) source.Bounds {
			c := s.column(name)
			if c == nil {
				return source.Bounds{}
			}
			b := columnar.Bounds(s.def.Schema.Columns, c, f)
			// Wadjet leaves the empty string out of a minimum.
			if b.Min.Kind() == table.KindString && passesEmpty(where, name) {
				b.Min = table.String("")
			}
			return b
		})
}

// passesEmpty reports whether the empty string passes any test of a column.
func passesEmpty(p source.Predicate, column string) bool {
	if p.Op <= source.Or {
		return slices.ContainsFunc(p.Args, func(arg source.Predicate) bool { return passesEmpty(arg, column) })
	}
	return p.Column == column && p.MayMatch(func(string) source.Bounds { return source.Exactly(table.String("")) })
}

func (s *snapshot) partitionBounds(p *stored.Partition, name string) source.Bounds {
	text, ok := p.Values[name]
	if !ok || !slices.Contains(s.def.PartitionKeys, name) {
		return source.Bounds{}
	}
	c := s.column(name)
	switch c.Type {
	case stored.String, stored.Bool, stored.Int32, stored.Int64, stored.Port, stored.Protocol, stored.Date:
	default:
		return source.Bounds{} // its text is whatever the loader gave
	}
	var b source.Bounds
	if cell, ok := columnar.ParseCell(c, text); ok {
		b = source.Exactly(columnar.Value(c, cell))
	} else if text == nullText {
		b = source.Exactly(table.Null())
	}
	b.NoNull = b.NoNull && text != nullText
	return b
}
