// Package profile describes the columns of a source: what each one means to a chart, its range and its common values.
//
// Every row is read, a batch at a time. Memory follows [Options.Values], not the rows, and the result does not depend on the workers.
package profile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Table describes some rows.
type Table struct {
	Rows int64
	// Columns are in the order asked for. The keys of a column of objects follow it, as columns of their own.
	Columns  []*Column
	Warnings diag.List
}

// Column returns the column of that name, or nil. A name in the source wins over a nested key that is spelt alike.
func (t *Table) Column(name string) (found *Column) {
	for _, c := range t.Columns {
		if c.Name == name && (found == nil || len(c.Path) < len(found.Path)) {
			found = c
		}
	}
	return found
}

// Options say what to read.
type Options struct {
	Columns []string
	// Keep, unless nil, returns the rows of a batch that count. Position is that of its first row.
	Keep func(batch *table.Table, position uint64) ([]int32, error)
	// Values caps the different values that are counted in each column.
	Values  int
	Workers int
	// Order, unless empty, is that of dates such as 1/2/2025.
	Order Order
	// All, unless nil, describes the rows before Keep. The kept dates are read in its order.
	All *Table
}

// Read describes the columns.
func Read(ctx context.Context, src source.Source, opts Options) (*Table, error) {
	t, tallies := &Table{}, make([]*tally, len(opts.Columns))
	for i, name := range opts.Columns {
		tallies[i] = newTally([]string{name}, opts.Values, opts.Order)
	}
	var err error
	t.Warnings, err = each(ctx, src, opts, func(columns []table.Column, rows int) bool {
		t.Rows += int64(rows)
		for i, c := range columns {
			tallies[i].add(c)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	for _, tally := range tallies {
		t.Columns = tally.describe(t.Columns, t.Rows, opts.All)
	}
	return t, nil
}

// Groups counts rows, and their different values of the key columns, until enough returns true, and reports whether it did.
// The keys must be among the options' columns. Only the first [Options.Values] groups are remembered; any other is new each time.
func Groups(ctx context.Context, src source.Source, opts Options, keys []*Column, enough func(rows, groups int) bool) (stopped bool, err error) {
	roots := make([]int, len(keys))
	for k, c := range keys {
		roots[k] = slices.Index(opts.Columns, c.Path[0])
	}
	seen := map[string]bool{}
	var key []byte
	var counted, groups int
	_, err = each(ctx, src, opts, func(columns []table.Column, rows int) bool {
		for i := 0; i < rows && !stopped; i++ {
			key = key[:0]
			for k, c := range keys {
				v := columns[roots[k]].ValueAt(i)
				for _, step := range c.Path[1:] {
					v = v.Get(step)
				}
				key = append(v.AppendString(key), 0)
			}
			if counted++; !seen[string(key)] {
				if groups++; groups <= opts.Values {
					seen[string(key)] = true
				}
			}
			stopped = enough(counted, groups)
		}
		return !stopped
	})
	return stopped, err
}

// each passes the kept rows to use, in order, for as long as it returns true.
func each(ctx context.Context, src source.Source, opts Options, use func(columns []table.Column, rows int) bool) (_ diag.List, err error) {
	read := source.NewRead(src).Select(opts.Columns...)
	if opts.Workers > 0 {
		read = read.Workers(opts.Workers)
	}
	reader, err := read.Batches(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, reader.Close()) }()
	for position := uint64(0); ; {
		batch, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return reader.Warnings(), nil
		} else if err != nil {
			return nil, err
		}
		columns, rows := slices.Clone(batch.Columns()[:len(opts.Columns)]), batch.Len()
		if opts.Keep != nil {
			kept, err := opts.Keep(batch, position)
			if err != nil {
				return nil, err
			}
			position, rows = position+uint64(rows), len(kept)
			for i, c := range columns {
				columns[i] = table.Take(c, kept)
			}
		}
		if !use(columns, rows) {
			return nil, nil
		}
	}
}
