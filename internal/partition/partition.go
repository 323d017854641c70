// Package partition deals the rows of one scan into buckets by their keys.
//
// A scan goes in, with the keys that are wanted. Out come the splits of each bucket: the scan's own, in order, less
// the rows of other keys. So whatever is folded from a bucket rounds as it would from the whole scan behind a filter.
// The rows are kept in memory up to a bound, and beyond that in a temporary file.
package partition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Route is one way to deal the rows.
type Route struct {
	// Schema lists the columns to keep, whose kinds must be [Storable].
	Schema table.Schema
	// Buckets numbers the keys that are wanted, from 0. A key is one [AppendClass] for each key column.
	Buckets map[string]int
	// Keys returns the function with which one goroutine finds keys.
	Keys func() KeyFunc
}

// KeyFunc returns the key columns of a batch, and which of its rows each of theirs stands for, in ascending order.
// A row may have several keys or none. If rows is nil, each has one.
type KeyFunc func(b *source.Batch) (keys []table.Column, rows []int32, err error)

// Options bounds the work of [Deal].
type Options struct {
	Workers   int
	InMemory  int // bytes of rows
	BatchRows int // shorter batches are joined, up to this
	Limits    limits.Limits
}

// Table is the rows of a scan, dealt. It is safe for concurrent use.
type Table struct {
	store  store
	routes []*dealt
	chunks atomic.Int64
}

// dealt is a route, with what came of it.
type dealt struct {
	Route
	positions []int // of its columns in the scan
	readers   sync.Pool

	mu     sync.Mutex
	chunks [][]chunk // by bucket
	sorts  []Sorts   // by key column
}

// chunk is the rows that one batch gave one bucket.
type chunk struct {
	split, block int32
	from, to     int32 // bytes of the block
}

// Deal reads a scan once, for any number of routes. The caller closes the table.
func Deal(ctx context.Context, scan *source.Scan, routes []Route, opts Options) (*Table, error) {
	t := &Table{store: store{room: opts.InMemory}}
	for _, r := range routes {
		_, positions, err := source.Request{Columns: r.Schema.Names()}.Bind(scan.Schema)
		if err != nil {
			return nil, err
		}
		t.routes = append(t.routes, &dealt{Route: r, positions: positions, chunks: make([][]chunk, len(r.Buckets))})
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var next atomic.Int64
	var wg guard.Group
	for range min(opts.Workers, len(scan.Splits)) {
		wg.Go(func() {
			if err := guard.Call(func() error { return t.work(ctx, scan.Splits, &next, opts) }); err != nil {
				stop(err)
			}
		})
	}
	wg.Wait()
	if err := context.Cause(ctx); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	for _, r := range t.routes {
		for _, chunks := range r.chunks {
			slices.SortStableFunc(chunks, func(a, b chunk) int { return cmp.Compare(a.split, b.split) })
		}
	}
	return t, nil
}

func (t *Table) work(ctx context.Context, splits []source.Split, next *atomic.Int64, opts Options) (err error) {
	dealers := make([]dealer, len(t.routes))
	for i, r := range t.routes {
		dealers[i] = dealer{dealt: r, keys: r.Keys(), taken: make([]table.Column, len(r.Schema))}
	}
	var split int64
	g := gatherer{most: opts.BatchRows, emit: func(b *source.Batch) error {
		for k := range dealers {
			if err := t.deal(&dealers[k], int32(split), b); err != nil {
				return err
			}
		}
		const chunkBytes = 32 // with the spare capacity of its list
		return cmp.Or(ctx.Err(), opts.Limits.Check(limits.Memory, float64(chunkBytes*t.chunks.Load()), "", "the index of the rows set aside"))
	}}
	for split = next.Add(1) - 1; split < int64(len(splits)) && err == nil; split = next.Add(1) - 1 {
		if err = splits[split](ctx, g.add); err == nil {
			err = g.flush()
		}
	}
	return err
}

// deal stores a batch as one block, with a chunk for each bucket that has rows in it.
func (t *Table) deal(d *dealer, split int32, b *source.Batch) error {
	if err := d.sort(b); err != nil || len(d.filled) == 0 {
		return err
	}
	d.out, d.ends = d.out[:0], d.ends[:0]
	for _, bucket := range d.filled {
		rows := d.rows[bucket]
		d.count(len(rows))
		for i, at := range d.positions {
			d.taken[i] = table.TakeInto(d.taken[i], b.Columns[at], rows)
			d.column(d.taken[i])
		}
		d.rows[bucket], d.ends = nil, append(d.ends, int32(len(d.out)))
	}
	if len(d.out) > math.MaxInt32 {
		return fmt.Errorf("%w: a batch takes over 2 GiB", ErrNoRoom)
	}
	block, err := t.store.put(d.out)
	if err != nil {
		return err
	}
	t.chunks.Add(int64(len(d.filled)))
	d.mu.Lock()
	defer d.mu.Unlock()
	var from int32
	for i, bucket := range d.filled {
		d.chunks[bucket], from = append(d.chunks[bucket], chunk{split, block, from, d.ends[i]}), d.ends[i]
	}
	return nil
}

// Sorts returns the sorts of value that a key column of a route had, in any row.
func (t *Table) Sorts(route, key int) Sorts {
	if sorts := t.routes[route].sorts; key < len(sorts) {
		return sorts[key]
	}
	return 0
}

// reader is the buffers with which a split is read.
type reader struct {
	buffer  []byte
	columns []table.Column
}

// Scan returns the requested columns of a bucket. Splits that have none of its rows are left out.
func (t *Table) Scan(route, bucket int, req source.Request) (*source.Scan, error) {
	r := t.routes[route]
	schema, positions, err := req.Bind(r.Schema)
	if err != nil {
		return nil, err
	}
	scan := &source.Scan{Schema: schema, Rows: -1}
	for rest := r.chunks[bucket]; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].split == rest[0].split {
			n++
		}
		chunks := rest[:n]
		scan.Splits = append(scan.Splits, func(_ context.Context, emit func(*source.Batch) error) error {
			return t.read(r, chunks, positions, emit)
		})
		rest = rest[n:]
	}
	return scan, nil
}

func (t *Table) read(r *dealt, chunks []chunk, positions []int, emit func(*source.Batch) error) error {
	in, ok := r.readers.Get().(*reader)
	if !ok {
		in = &reader{columns: make([]table.Column, len(r.Schema))}
	}
	defer r.readers.Put(in)
	batch := &source.Batch{Columns: make([]table.Column, len(positions)), Offset: -1}
	for _, c := range chunks {
		data, err := t.store.get(c, &in.buffer)
		if err != nil {
			return err
		}
		d := decoder{data}
		batch.Rows = d.count()
		for i, f := range r.Schema {
			in.columns[i] = d.column(f.Kind, batch.Rows, in.columns[i])
		}
		for i, at := range positions {
			batch.Columns[i] = in.columns[at]
		}
		if err := emit(batch); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the temporary file.
func (t *Table) Close() error { return t.store.close() }
