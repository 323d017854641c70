package partition

import (
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// gatherer joins the batches of one split into longer ones. A source may end a batch at every page,
// which leaves each bucket so few rows that the cost of a chunk would outweigh theirs.
type gatherer struct {
	most int // rows
	emit func(*source.Batch) error
	held source.Batch // its buffers are used again
}

func (g *gatherer) add(b *source.Batch) error {
	if b.Rows == 0 {
		return nil
	}
	fits, plain := g.held.Rows+b.Rows <= g.most, true
	for i, col := range b.Columns {
		plain = plain && Storable(col.Kind())
		fits = fits && (g.held.Rows == 0 || continues(g.held.Columns[i], table.Concrete(col)))
	}
	if !fits || !plain {
		if err := g.flush(); err != nil {
			return err
		}
	}
	if !plain || g.held.Rows == 0 && 2*b.Rows > g.most {
		return g.emit(b)
	}
	g.held.Columns = resize(g.held.Columns, len(b.Columns))
	for i, col := range b.Columns {
		g.held.Columns[i] = appendColumn(g.held.Columns[i], g.held.Rows, table.Concrete(col))
	}
	g.held.Rows += b.Rows
	return nil
}

func (g *gatherer) flush() error {
	if g.held.Rows == 0 {
		return nil
	}
	defer func() { g.held.Rows = 0 }()
	return g.emit(&g.held)
}

// continues reports whether the values of next mean in held what they mean in next.
func continues(held, next table.Column) bool {
	if held.Kind() != next.Kind() {
		return false
	}
	switch a := held.(type) {
	case *table.IntColumn:
		return a.Blanks == next.(*table.IntColumn).Blanks
	case *table.FloatColumn:
		return a.Blanks == next.(*table.FloatColumn).Blanks
	case *table.TimestampColumn:
		return a.Wall == next.(*table.TimestampColumn).Wall
	case *table.StringColumn:
		b := next.(*table.StringColumn)
		if a.Codes == nil || b.Codes == nil {
			return a.Codes == nil && b.Codes == nil
		}
		// Batches may share a dictionary, to which entries are only ever added.
		return len(a.Values) > 0 && len(b.Values) >= len(a.Values) && &a.Values[0] == &b.Values[0]
	}
	return true
}

// appendColumn copies col after the first rows of held, which it must continue unless there are none.
func appendColumn(held table.Column, rows int, col table.Column) table.Column {
	switch c := col.(type) {
	case *table.IntColumn:
		o := reuse[*table.IntColumn](held)
		o.Values, o.Spellings, o.Blanks = append(o.Values[:rows], c.Values...), appendSpellings(o.Spellings, rows, c.Spellings), c.Blanks
		o.Nulls, o.Missing, o.Plain = appendBits(o.Nulls, rows, c.Nulls), appendBits(o.Missing, rows, c.Missing), appendBits(o.Plain, rows, c.Plain)
		return o
	case *table.FloatColumn:
		o := reuse[*table.FloatColumn](held)
		o.Values, o.Spellings, o.Blanks = append(o.Values[:rows], c.Values...), appendSpellings(o.Spellings, rows, c.Spellings), c.Blanks
		o.Nulls, o.Missing, o.Plain = appendBits(o.Nulls, rows, c.Nulls), appendBits(o.Missing, rows, c.Missing), appendBits(o.Plain, rows, c.Plain)
		return o
	case *table.StringColumn:
		o := reuse[*table.StringColumn](held)
		switch {
		case c.Codes != nil:
			o.Values, o.Codes = c.Values, append(o.Codes[:rows], c.Codes...)
		case o.Codes != nil: // its values are a dictionary, which is the source's
			o.Values, o.Codes = append([]string(nil), c.Values...), nil
		default:
			o.Values = append(o.Values[:rows], c.Values...)
		}
		o.Nulls, o.Missing = appendBits(o.Nulls, rows, c.Nulls), appendBits(o.Missing, rows, c.Missing)
		return o
	case *table.BoolColumn:
		o := reuse[*table.BoolColumn](held)
		o.Values = append(o.Values[:rows], c.Values...)
		o.Nulls, o.Missing = appendBits(o.Nulls, rows, c.Nulls), appendBits(o.Missing, rows, c.Missing)
		return o
	case *table.DateColumn:
		o := reuse[*table.DateColumn](held)
		o.Values = append(o.Values[:rows], c.Values...)
		o.Nulls, o.Missing = appendBits(o.Nulls, rows, c.Nulls), appendBits(o.Missing, rows, c.Missing)
		return o
	default:
		o, t := reuse[*table.TimestampColumn](held), col.(*table.TimestampColumn)
		o.Values, o.Wall = append(o.Values[:rows], t.Values...), t.Wall
		o.Nulls, o.Missing = appendBits(o.Nulls, rows, t.Nulls), appendBits(o.Missing, rows, t.Missing)
		return o
	}
}

func appendBits(held table.NullBitmap, rows int, next table.NullBitmap) table.NullBitmap {
	if rows == 0 {
		held = nil
	}
	for row := range next.All {
		held.Set(rows + row)
	}
	return held
}

func appendSpellings(held table.Spellings, rows int, next table.Spellings) table.Spellings {
	if rows == 0 {
		held = nil
	}
	for _, s := range next {
		held = append(held, table.Spelling{Row: s.Row + int32(rows), Text: s.Text})
	}
	return held
}
