// Package draft puts tables together a column at a time, for the steps of a plan.
package draft

import (
	"math"

	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Table is a table being put together. The zero Table has no columns.
type Table struct {
	Names []string
	Cols  []table.Column
	index listed.Index[string]
}

// Of starts from the columns of t, which it does not change.
func Of(t *table.Table) Table {
	const room = 2
	n := len(t.Schema()) + room
	d := Table{Names: make([]string, 0, n), Cols: make([]table.Column, 0, n)}
	for i, field := range t.Schema() {
		if field.Name != table.Hidden {
			d.Names, d.Cols = append(d.Names, field.Name), append(d.Cols, t.Columns()[i])
		}
	}
	return d
}

// Index returns the place of the named column, or -1.
func (d *Table) Index(name string) int { return d.index.Of(d.Names, name) }

// Set adds a column, or replaces the one of that name.
func (d *Table) Set(name string, c table.Column) {
	if i := d.Index(name); i >= 0 {
		d.Cols[i] = c
		return
	}
	if d.Names == nil {
		const room = 6
		d.Names, d.Cols = make([]string, 0, room), make([]table.Column, 0, room)
	}
	d.Names, d.Cols = append(d.Names, name), append(d.Cols, c)
}

// Finish returns a table of the columns, each of which must have that many rows.
// Limits are not its business: a step checks them before it makes the rows.
func (d *Table) Finish(rows int) *table.Table {
	if len(d.Cols) == 0 {
		return table.NoFields(rows)
	}
	t, err := table.FromColumns(d.Names, d.Cols, limits.Limits{Rows: math.MaxInt64})
	if err != nil {
		panic(err)
	}
	return t
}

// Extend returns t with the named columns added or replaced. One with no name is left out.
func Extend(t *table.Table, names []string, cols ...table.Column) *table.Table {
	d := Of(t)
	for i, name := range names {
		if name != "" {
			d.Set(name, cols[i])
		}
	}
	return d.Finish(t.Len())
}
