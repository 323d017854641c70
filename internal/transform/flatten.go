package transform

import (
	"unicode/utf8"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/table"
)

// flattenTransform is a [Flatten] as a spec writes it.
type flattenTransform struct {
	Fields []*lang.Field `spec:"flatten,required"`
	As     []string
}

func (*flattenTransform) Keyword() string { return "flatten" }

func (t *flattenTransform) Node(s Settler) dag.Transformer {
	fields := s.Fields(t.Fields)
	as := make([]string, len(fields))
	for i, f := range fields {
		as[i] = f.Column()
	}
	copy(as, t.As)
	return &Flatten{At: s.At(), Fields: fields, As: as}
}

// Flatten repeats each row once for each item of its lists, which it walks together.
type Flatten struct {
	In     dag.Node
	At     diag.Pointer
	Fields []dag.Field
	As     []string // one a field
}

// Describe implements [dag.Node].
func (n *Flatten) Describe(d *dag.Description) {
	d.Step("Flatten", n.At, n.In)
	d.Fields("", n.Fields)
	d.As(n.As...)
	d.Selective = true
}

// Transform implements [dag.Transformer].
func (n *Flatten) Transform(c dag.Call, in *table.Table) (*table.Table, error) {
	cols, err := c.Columns(in, n.Fields)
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
	kept := c.Needed(in)
	const valueWords = 4
	if err := c.Reserve(float64(size), len(kept.Schema())+valueWords*len(cols)); err != nil {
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
	return draft.Extend(kept.Take(rows), n.As, cols...), c.Context().Err()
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
