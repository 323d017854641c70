package pqscan

import (
	"math"
	"unicode/utf8"

	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Bounds returns what a row group's statistics prove about a child of the root.
func (f *File) Bounds(group *pqfile.RowGroup, leaf *pqfile.Node) source.Bounds {
	if !isFlat(leaf) {
		return source.Bounds{}
	}
	chunk, conv := &group.Chunks[leaf.First], newConverter(leaf)
	nulls := chunk.Meta.Statistics.Nulls
	b := source.Bounds{
		NoNull: leaf.Def == 0 || (nulls.Valid && nulls.V == 0),
		NoNaN:  !conv.floating, // statistics leave NaN out
	}
	ends := f.physical.Range(chunk, leaf, conv.order == signed)
	b.NoValue = leaf.Def > 0 && nulls.Valid && nulls.V == group.Rows && ends == nil
	if ends == nil || conv.order == unordered {
		return b
	}
	// Text that was cut in the middle of a character would turn into hex.
	if conv.kind == table.KindString && (!utf8.ValidString(ends.Bytes[0]) || !utf8.ValidString(ends.Bytes[1])) {
		return b
	}
	c := conv.convert(ends)
	if low, high := c.ValueAt(0), c.ValueAt(1); inOrder(low, high) {
		b.Min, b.Max = low, high
	}
	return b
}

// inOrder is false for the bounds of a writer that met a NaN or used the wrong order.
func inOrder(low, high table.Value) bool {
	switch low.Kind() {
	case table.KindString:
		return low.Str() <= high.Str()
	case table.KindBool:
		return high.Bool() || !low.Bool()
	case table.KindDate:
		return low.Days() <= high.Days()
	case table.KindTimestamp:
		return low.Micros() <= high.Micros()
	default:
		return !math.IsNaN(low.Float()) && low.Float() <= high.Float()
	}
}
