package plan

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// frame is a table being put together. The zero frame has no columns.
type frame struct {
	names []string
	cols  []table.Column
	index listed.Index[string]
}

// frameOf starts from the columns of t, which it does not change.
func frameOf(t *table.Table) frame {
	const room = 2
	n := len(t.Schema()) + room
	f := frame{names: make([]string, 0, n), cols: make([]table.Column, 0, n)}
	for i, field := range t.Schema() {
		if field.Name != table.Hidden {
			f.names, f.cols = append(f.names, field.Name), append(f.cols, t.Columns()[i])
		}
	}
	return f
}

// set adds a column, or replaces the one of that name.
func (f *frame) set(name string, c table.Column) {
	if i := f.index.Of(f.names, name); i >= 0 {
		f.cols[i] = c
		return
	}
	if f.names == nil {
		const room = 6
		f.names, f.cols = make([]string, 0, room), make([]table.Column, 0, room)
	}
	f.names, f.cols = append(f.names, name), append(f.cols, c)
}

// table returns the columns, each of which must have that many rows. Limits
// are not its business: a step checks them before it makes the rows.
func (f *frame) table(rows int) *table.Table {
	if len(f.cols) == 0 {
		return table.NoFields(rows)
	}
	t, err := table.FromColumns(f.names, f.cols, limits.Limits{Rows: math.MaxInt64})
	if err != nil {
		panic(err)
	}
	return t
}

// extend returns t with the named columns added or replaced. One with no name is left out.
func extend(t *table.Table, names []string, cols ...table.Column) *table.Table {
	f := frameOf(t)
	for i, name := range names {
		if name != "" {
			f.set(name, cols[i])
		}
	}
	return f.table(t.Len())
}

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
func (g *gatherer) rows(t *table.Table, need columnSet, rows []int32) frame {
	var f frame
	for i, u := range need.uses(t.Schema()) {
		if name := t.Schema()[i].Name; u != unread && name != table.Hidden {
			f.set(name, g.take(i, t.Columns()[i], rows))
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
