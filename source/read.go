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
			size := 4 * int64(b.Rows) // a dictionary is shared between batches
			if s, ok := c.(*table.StringColumn); !ok || s.Codes == nil {
				size = table.ByteSize(c)
			}
			if err := budget.Take(size, "", "the data"); err != nil {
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
	if len(parts) == 0 {
		return table.NoFields(rows), warnings, nil
	}
	cols := make([]table.Column, len(parts))
	for i, f := range scan.Schema {
		if cols[i] = table.AllNull(f.Kind, 0); rows > 0 {
			cols[i], parts[i] = table.Concat(parts[i]...), nil
		}
	}
	t, err := table.FromColumns(scan.Schema.Names(), cols, lim)
	return t, warnings, err
}
