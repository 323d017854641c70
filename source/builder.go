package source

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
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

// Batches gives rows a table at a time. [*Reader] and [*Stream] are both Batches.
type Batches interface {
	Schema() table.Schema
	// Next returns some more rows, which the caller may keep, or io.EOF after the last.
	Next() (*table.Table, error)
	Close() error
}

// Reader gives the rows of a [Read] in order, while it decodes the splits ahead in parallel.
// It is for one goroutine, and must be closed.
type Reader struct {
	scan    *Scan
	ctx     context.Context
	cancel  context.CancelFunc
	running guard.Group
	splits  chan chan piece // in order
	current chan piece
	left    int64
	err     error
}

type piece struct {
	rows *table.Table
	err  error
}

// Batches starts the read, which lasts until ctx ends.
func (r Read) Batches(ctx context.Context) (*Reader, error) {
	scan, err := r.Scan(ctx)
	if err != nil {
		return nil, err
	}
	reader := &Reader{scan: scan, splits: make(chan chan piece, r.workers-1), left: r.limit}
	reader.ctx, reader.cancel = context.WithCancel(ctx)
	reader.running.Go(func() {
		defer close(reader.splits)
		for _, split := range scan.Splits {
			const batchesAhead = 16
			pieces := make(chan piece, batchesAhead)
			if send(reader.ctx, reader.splits, pieces) != nil {
				return
			}
			reader.running.Go(func() { reader.read(split, pieces) })
		}
	})
	return reader, nil
}

func send[T any](ctx context.Context, to chan<- T, v T) error {
	select {
	case to <- v:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *Reader) read(split Split, pieces chan<- piece) {
	defer close(pieces)
	emit := func(b *Batch) (err error) {
		rows := table.NoFields(b.Rows)
		if len(b.Columns) > 0 {
			columns := make([]table.Column, len(b.Columns))
			for i, c := range b.Columns {
				columns[i] = table.Clone(c)
			}
			if rows, err = table.NewTable(r.scan.Schema, columns, limits.Limits{}); err != nil {
				return err
			}
		}
		return send(r.ctx, pieces, piece{rows: rows})
	}
	if err := guard.Call(func() error { return split(r.ctx, emit) }); err != nil {
		_ = send(r.ctx, pieces, piece{err: err}) // if the context has ended, Next says that instead
	}
}

// Schema returns the selected fields.
func (r *Reader) Schema() table.Schema { return r.scan.Schema }

// Stats says what the read has skipped and fetched.
func (r *Reader) Stats() *Stats { return &r.scan.Stats }

// Warnings returns what the read noticed. Call it after the last batch.
func (r *Reader) Warnings() diag.List {
	if r.scan.Warnings == nil {
		return nil
	}
	return r.scan.Warnings()
}

// Next returns some more rows, never none, or io.EOF after the last.
func (r *Reader) Next() (*table.Table, error) {
	for r.err == nil && r.left != 0 {
		if r.current == nil {
			if r.current = <-r.splits; r.current == nil {
				r.err = r.ctx.Err()
				break
			}
		}
		p, ok := <-r.current
		switch {
		case !ok:
			r.current, r.err = nil, r.ctx.Err()
		case p.err != nil:
			r.err = p.err
		case r.left > 0:
			n := min(r.left, int64(p.rows.Len()))
			r.left -= n
			return p.rows.Slice(0, int(n)), nil
		default:
			return p.rows, nil
		}
	}
	if r.err == nil {
		r.err = io.EOF
	}
	r.cancel()
	r.running.Wait()
	return nil, r.err
}

// Close stops the read and waits for its workers.
func (r *Reader) Close() error {
	r.cancel()
	r.running.Wait()
	return nil
}

// Table reads all the rows into one table.
func (r Read) Table(ctx context.Context) (*table.Table, error) {
	reader, err := r.Batches(ctx)
	if err != nil {
		return nil, err
	}
	defer reader.Close() //nolint:errcheck // it cannot fail
	parts, rows, budget := make([][]table.Column, len(reader.Schema())), 0, limits.NewBudget(r.limits)
	for {
		batch, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return joined(reader.Schema(), parts, rows, r.limits)
		} else if err != nil {
			return nil, err
		}
		rows += batch.Len()
		if err := r.limits.Check(limits.Rows, float64(rows), "", "the data's rows"); err != nil {
			return nil, err
		}
		for i, c := range batch.Columns()[:len(parts)] {
			if err := budget.Take(batchSize(c), "", "the data"); err != nil {
				return nil, err
			}
			parts[i] = append(parts[i], c)
		}
	}
}
