package source

import (
	"context"
	"errors"
	"io"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Table reads all the rows into one table, and returns it with what the read noticed.
func (r Read) Table(ctx context.Context) (*table.Table, diag.List, error) {
	reader, err := r.Batches(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer reader.Close() //nolint:errcheck // it cannot fail
	parts, rows, budget := make([][]table.Column, len(reader.Schema())), 0, budget.New(r.limits)
	for {
		batch, err := reader.Next()
		if errors.Is(err, io.EOF) {
			t, err := joined(reader.Schema(), parts, rows, r.limits)
			return t, reader.Warnings(), err
		} else if err != nil {
			return nil, nil, err
		}
		rows += batch.Len()
		if err := r.limits.Check(limits.Rows, float64(rows), "", "the data's rows"); err != nil {
			return nil, nil, err
		}
		for i, c := range batch.Columns()[:len(parts)] {
			if err := budget.Take(batchSize(c), "", "the data"); err != nil {
				return nil, nil, err
			}
			parts[i] = append(parts[i], c)
		}
	}
}

// batchSize estimates the memory of a batch's column, less a dictionary, which is shared between batches.
func batchSize(c table.Column) int64 {
	if s, ok := c.(*table.StringColumn); ok && s.Codes != nil {
		return 4 * int64(c.Len())
	}
	return table.ByteSize(c)
}

// joined makes a table of the parts of each column, and lets go of them.
func joined(schema table.Schema, parts [][]table.Column, rows int, lim limits.Limits) (*table.Table, error) {
	if len(parts) == 0 {
		return table.NoFields(rows), nil
	}
	cols := make([]table.Column, len(parts))
	for i, f := range schema {
		if cols[i] = table.AllNull(f.Kind, 0); rows > 0 {
			cols[i], parts[i] = table.Concat(parts[i]...), nil
		}
	}
	return table.FromColumns(schema.Names(), cols, lim)
}
