package plan

import (
	"context"

	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// split gives some consecutive rows, in batches that are valid until emit returns.
type split func(ctx context.Context, emit func(*table.Table) error) error

func splitsOf(t *table.Table, cuts []int) []split {
	if cuts == nil {
		for end := 0; end < t.Len(); {
			end = min(end+cutRows, t.Len())
			cuts = append(cuts, end)
		}
	}
	splits := make([]split, len(cuts))
	for i, end := range cuts {
		start := 0
		if i > 0 {
			start = cuts[i-1]
		}
		splits[i] = func(_ context.Context, emit func(*table.Table) error) error {
			for from := start; from < end; from += source.DefaultBatchRows {
				if err := emit(t.Slice(from, min(from+source.DefaultBatchRows, end))); err != nil {
					return err
				}
			}
			return nil
		}
	}
	return splits
}

// empty returns a batch with the scan's columns and no rows.
func (s *scan) empty() *table.Table {
	var f draft.Table
	for _, field := range s.Schema {
		f.Set(field.Name, table.AllNull(field.Kind, 0))
	}
	return f.Finish(0)
}

func (s *scan) splits(v *vertex) []split {
	names := s.Schema.Names()
	splits := make([]split, len(s.Splits))
	for i, read := range s.Splits {
		splits[i] = func(ctx context.Context, emit func(*table.Table) error) error {
			var downstream error
			err := read(ctx, func(b *source.Batch) error {
				f := draft.Table{Names: names, Cols: b.Columns}
				downstream = emit(f.Finish(b.Rows))
				return downstream
			})
			if downstream != nil {
				return downstream
			}
			return placed(ctx, err, v)
		}
	}
	return splits
}
