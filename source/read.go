package source

import (
	"context"
	"errors"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// ReadAll reads every row and column of a source into a table, one split at a
// time, and returns it with the scan's warnings.
func ReadAll(ctx context.Context, s Source, lim limits.Limits) (*table.Table, diag.List, error) {
	if t := TableOf(s); t != nil {
		return t, nil, nil
	}
	t, warnings, err := readAll(ctx, s, lim)
	if errors.Is(err, ErrRestart) {
		return readAll(ctx, s, lim)
	}
	return t, warnings, err
}

func readAll(ctx context.Context, s Source, lim limits.Limits) (*table.Table, diag.List, error) {
	scan, err := s.Scan(ctx, Request{Columns: s.Schema().Names()})
	if err != nil {
		return nil, nil, err
	}
	parts := make([][]table.Column, len(scan.Schema))
	rows, budget := 0, limits.NewBudget(lim)
	keep := func(b *Batch) error {
		rows += b.Rows
		if err := lim.Check(limits.Rows, float64(rows), "", "the data's rows"); err != nil {
			return err
		}
		for i, c := range b.Columns {
			if err := budget.Take(batchSize(c), "", "the data"); err != nil {
				return err
			}
			parts[i] = append(parts[i], table.Clone(c))
		}
		return nil
	}
	for _, split := range scan.Splits {
		if err := split(ctx, keep); err != nil {
			return nil, nil, err
		}
	}
	var warnings diag.List
	if scan.Warnings != nil {
		warnings = scan.Warnings()
	}
	t, err := joined(scan.Schema, parts, rows, lim)
	return t, warnings, err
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
