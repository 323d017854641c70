package source

import (
	"context"
	"runtime"
	"slices"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Read builds a read of any source: a file, a catalog's table, or an Iceberg or Paimon table.
// Each method returns a changed copy, so a Read can be shared.
type Read struct {
	source  Source
	columns []string // nil for all
	where   Predicate
	limit   int64 // negative for none
	workers int
	limits  limits.Limits
}

// NewRead returns a read of every row and column. The caller still closes the source.
func NewRead(s Source) Read { return Read{source: s, limit: -1, workers: runtime.GOMAXPROCS(0)} }

// Select reads only these columns, in this order. With none, the read only counts rows.
func (r Read) Select(columns ...string) Read {
	r.columns = append([]string{}, columns...)
	return r
}

// Where reads only the rows that pass p, and any earlier Where. Unlike [Request.Where] it is exact.
// It may test columns that are not selected.
func (r Read) Where(p Predicate) Read {
	r.where.Args = append(slices.Clip(r.where.Args), p)
	return r
}

// Limit stops after so many rows. A negative limit is none.
func (r Read) Limit(rows int64) Read {
	r.limit = rows
	return r
}

// Workers reads at most so many splits at once. By default there is one a core. The rows do not depend on it.
func (r Read) Workers(n int) Read {
	r.workers = max(n, 1)
	return r
}

// Within caps the rows and memory of [Read.Table].
func (r Read) Within(lim limits.Limits) Read {
	r.limits = lim
	return r
}

// Scan plans the read, for a caller that runs the splits itself. They give the selected columns of
// exactly the rows that pass; the limit is left to the caller. An unknown column is an error.
func (r Read) Scan(ctx context.Context) (*Scan, error) {
	selected := r.columns
	if selected == nil {
		selected = r.source.Schema().Names()
	}
	scan, err := r.source.Scan(ctx, Request{Columns: r.where.columns(slices.Clone(selected)), Where: r.where, Exact: true})
	if err != nil || r.where.IsTrue() {
		return scan, err
	}
	passes, err := r.where.matcher(scan.Schema)
	if err != nil {
		return nil, err
	}
	// The source's splits go on counting in its own Stats, and may read its Schema.
	out := &Scan{Schema: scan.Schema[:len(selected)], Rows: scan.Rows, Warnings: scan.Warnings}
	out.Stats.Files, out.Stats.FilesPruned = scan.Stats.Files, scan.Stats.FilesPruned
	out.Stats.RowGroups, out.Stats.RowGroupsPruned = scan.Stats.RowGroups, scan.Stats.RowGroupsPruned
	for _, split := range scan.Splits {
		out.Splits = append(out.Splits, func(ctx context.Context, emit func(*Batch) error) error {
			defer func() { out.Stats.BytesRead.Add(scan.Stats.BytesRead.Swap(0)) }()
			kept := &Batch{Columns: make([]table.Column, len(selected)), Offset: -1}
			var rows []int32
			return split(ctx, func(b *Batch) error {
				rows = rows[:0]
				for row := range b.Rows {
					if passes(b, row) {
						rows = append(rows, int32(row))
					}
				}
				if kept.Rows, kept.File = len(rows), b.File; kept.Rows == 0 {
					return nil
				}
				for i := range kept.Columns {
					kept.Columns[i] = table.TakeInto(kept.Columns[i], b.Columns[i], rows)
				}
				return emit(kept)
			})
		})
	}
	return out, nil
}
