package plan

import (
	"slices"

	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/table"
)

// rowWords returns how many words of eight bytes one row of the columns takes, less what its values point to.
func rowWords(cols ...table.Column) (n int) {
	for _, col := range cols {
		n++
		if s, ok := col.(*table.StringColumn); ok && s.Codes == nil {
			n++
		} else if col.Kind() == table.KindAny {
			n += 3
		}
	}
	return n
}

// gatherer takes rows of one batch after another into buffers that it reuses.
type gatherer struct{ spare []table.Column }

// take returns the rows of the i-th column that it is asked for in each batch.
func (g *gatherer) take(i int, c table.Column, rows []int32) table.Column {
	for len(g.spare) <= i {
		g.spare = append(g.spare, nil)
	}
	g.spare[i] = table.TakeInto(g.spare[i], c, rows)
	return g.spare[i]
}

// rows returns the given rows of the columns of t that are needed.
func (g *gatherer) rows(t *table.Table, need columnSet, rows []int32) draft.Table {
	var f draft.Table
	for i, u := range need.uses(t.Schema()) {
		if name := t.Schema()[i].Name; u != unread && name != table.Hidden {
			f.Set(name, g.take(i, t.Columns()[i], rows))
		}
	}
	return f
}

// resize returns a slice of length n, with any content.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// identity returns the rows 0 to n-1.
func identity(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// takeOrUndefined is [table.Take], except that a negative row gives undefined, as a key that a row lacks does.
func takeOrUndefined(col table.Column, rows []int32) table.Column {
	var missing *table.NullBitmap
	out := table.Take(col, rows)
	switch c := out.(type) {
	case *table.IntColumn:
		missing = &c.Missing
	case *table.FloatColumn:
		missing = &c.Missing
	case *table.StringColumn:
		missing = &c.Missing
	case *table.BoolColumn:
		missing = &c.Missing
	case *table.DateColumn:
		missing = &c.Missing
	case *table.TimestampColumn:
		missing = &c.Missing
	}
	for i, row := range rows {
		switch {
		case row >= 0:
		case missing != nil:
			missing.Set(i)
		default:
			out.(*table.AnyColumn).Values[i] = table.Undefined()
		}
	}
	return out
}
