package source

import (
	"context"
	"io"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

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
