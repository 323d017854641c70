package plan

import (
	"unicode/utf8"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Flatten repeats each row once for each item of its lists, which it walks together.
type Flatten struct {
	In     Node
	At     diag.Pointer
	Fields []Field
	As     []string // one a field
}

func (n *Flatten) describe(d *description) {
	d.step("Flatten", n.At, n.In)
	d.fields("", n.Fields)
	d.as(n.As...)
	d.selective = true
}

func (n *Flatten) transform(c *call, in *table.Table) (*table.Table, error) {
	cols, err := c.columns(in, n.Fields)
	if err != nil {
		return nil, err
	}
	lengths, size := make([]int, in.Len()), 0
	for _, col := range cols {
		for row := range lengths {
			if more := itemCount(col.ValueAt(row)) - lengths[row]; more > 0 {
				lengths[row] += more
				size += more
			}
		}
	}
	kept := c.need.narrow(in)
	const valueWords = 4
	if err := c.reserve(float64(size), len(kept.Schema())+valueWords*len(cols)); err != nil {
		return nil, err
	}
	rows := make([]int32, 0, size)
	for row, length := range lengths {
		for range length {
			rows = append(rows, int32(row))
		}
	}
	for i, col := range cols {
		b := table.NewBuilder(table.KindNull, size)
		for row, length := range lengths {
			end := b.Len() + length
			appendItems(b, col.ValueAt(row))
			for b.Len() < end {
				b.Append(table.Null())
			}
		}
		cols[i] = b.Column()
	}
	return extend(kept.Take(rows), n.As, cols...), c.ctx.Err()
}

// itemCount returns the length of a list. As in Vega, text is a list of its characters, and anything else is empty.
func itemCount(v table.Value) int {
	if v.Kind() == table.KindList {
		return v.Len()
	}
	return utf8.RuneCountInString(v.Str())
}

func appendItems(b *table.Builder, v table.Value) {
	if v.Kind() != table.KindList {
		for _, r := range v.Str() {
			b.Append(table.String(string(r)))
		}
		return
	}
	for _, item := range v.Items() {
		b.Append(item)
	}
}
