package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/explain"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/internal/lazy"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// feed is the state of a Source in one render.
type feed struct {
	node    *dag.Source
	opened  lazy.Cell[source.Source]
	planned lazy.Cell[*scan] // the scan that serves all its consumers at once
	skipped atomic.Bool      // a scan was given a predicate, so it may have left rows out

	hands lazy.Cell[map[*vertex]hand] // by leaf, in a cohort

	mu      sync.Mutex
	spent   bool // the planned scan has been read
	closed  bool
	columns []string // that have been read
	run     explain.Run
}

// scan is a planned read, with what was asked of it.
type scan struct {
	*source.Scan
	request source.Request
}

// heldRows is the most rows of a file that are read into memory once, to save scanning them for each consumer.
const heldRows = 1 << 18

// open returns the source of v, pinned for the whole render.
func (x *Executor) open(ctx context.Context, v *vertex) (source.Source, error) {
	if s, ok := v.feed.opened.Peek(); ok {
		return s, nil
	}
	return v.feed.opened.Get(ctx, func(ctx context.Context) (s source.Source, err error) {
		defer x.since(v, x.now())
		switch n := v.feed.node; {
		case n.Table != nil:
			return source.FromTable("table", n.Table), nil
		case n.Inline != nil:
			t, err := table.FromInline(n.Inline, n.Fields, x.opts.Limits)
			if err != nil {
				return nil, placed(ctx, err, v)
			}
			return source.Loaded(source.Info{Name: "inline", Schemaless: n.Fields == nil}, t), nil
		case x.opts.Open == nil:
			return nil, diag.Errorf(diag.SourceDenied, v.At, "only inline data can be read here").WithHint("give the rows as data.values")
		default:
			s, err = x.opts.Open(ctx, n)
			return x.asRemote(s, v), placed(ctx, err, v)
		}
	})
}

// placed points the errors of a source, which know nothing of the spec, at its node.
func placed(ctx context.Context, err error, v *vertex) error {
	if err == nil || ctx.Err() != nil && errors.Is(err, ctx.Err()) || errors.Is(err, source.ErrRestart) {
		return err
	}
	return placedAll(diag.From(err, diag.SourceUnreadable, v.At), v)
}

func placedAll(list diag.List, v *vertex) diag.List {
	list = slices.Clone(list)
	for i := range list {
		list[i].Pointer = cmp.Or(list[i].Pointer, v.At)
	}
	return list
}

func (f *feed) close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	s, ok := f.opened.Peek()
	if !ok || f.closed {
		return nil
	}
	f.closed = true
	return s.Close()
}

// fields names every field of the source, read or not.
func (f *feed) fields() []string {
	if s, ok := f.opened.Peek(); ok {
		return s.Schema().Names()
	}
	return nil
}

// isBlank reports whether the source takes its fields from its rows, and has none.
func (f *feed) isBlank() bool {
	s, ok := f.opened.Peek()
	if !ok {
		return false
	}
	t := extra.TableOf(s)
	return (t != nil && t.Len() == 0 || len(s.Schema()) == 0) && s.Info().Schemaless
}

// requestFor asks a source for the columns of a set.
func requestFor(s source.Source, need columnSet, where source.Predicate) source.Request {
	req, schema := source.Request{Where: where}, s.Schema()
	for i, u := range need.uses(schema) {
		if u != unread && schema[i].Name != table.Hidden {
			req.Columns = append(req.Columns, schema[i].Name)
		}
		if u == asNumbers {
			req.ValuesOnly = append(req.ValuesOnly, schema[i].Name)
		}
	}
	return req
}

func sameRequest(a, b source.Request) bool {
	return slices.Equal(a.Columns, b.Columns) && slices.Equal(a.ValuesOnly, b.ValuesOnly) && bytes.Equal(appendPredicate(nil, a.Where), appendPredicate(nil, b.Where))
}

// wholeRequest asks for all that any consumer of a source reads.
func (x *Executor) wholeRequest(ctx context.Context, v *vertex, s source.Source) source.Request {
	return requestFor(s, v.need, x.pushdown(ctx, v, s.Schema(), nil))
}

func (x *Executor) planScan(ctx context.Context, v *vertex, s source.Source, req source.Request) (*scan, error) {
	defer x.since(v, x.now())
	planned, err := s.Scan(ctx, req)
	if err != nil {
		return nil, placed(ctx, err, v)
	}
	return &scan{planned, req}, nil
}

// wholeScan plans, once, the scan of all that any consumer reads.
func (x *Executor) wholeScan(ctx context.Context, v *vertex, s source.Source) (*scan, error) {
	return v.feed.planned.Get(ctx, func(ctx context.Context) (*scan, error) {
		return x.planScan(ctx, v, s, x.wholeRequest(ctx, v, s))
	})
}

// scanFor returns a scan that nothing has read yet, and plans one unless the whole scan will do.
func (x *Executor) scanFor(ctx context.Context, v *vertex, s source.Source, req source.Request) (*scan, error) {
	f := v.feed
	whole, ok := f.planned.Peek()
	f.mu.Lock()
	if ok = ok && !f.spent && sameRequest(whole.request, req); ok {
		f.spent = true
	}
	f.mu.Unlock()
	if ok {
		return whole, nil
	}
	return x.planScan(ctx, v, s, req)
}

// streams reports whether the consumers of a source read it for themselves, in batches.
func (x *Executor) streams(ctx context.Context, v *vertex) (bool, error) {
	if n := v.feed.node; v.held || n.Table != nil || n.Inline != nil {
		return false, nil
	}
	s, err := x.open(ctx, v)
	if err == nil && len(x.handsOf(ctx, v, s)) > 0 {
		return true, nil
	}
	if err != nil || extra.TableOf(s) != nil {
		return false, err
	}
	whole, err := x.wholeScan(ctx, v, s)
	if err != nil {
		return false, err
	}
	// Holding is a shortcut, so it keeps well clear of the limits that a stream would not meet.
	lim := x.opts.Limits
	most := min(heldRows, lim.Get(limits.Rows)/4, lim.Get(limits.Memory)/int64(256*(1+len(whole.Schema))))
	return whole.Rows < 0 || whole.Rows > most || whole.Rows > smallRows && x.feedsOneReducer(v), nil
}

// feedsOneReducer reports whether the rows of v all go one way, to be reduced, so that holding them would save no scan.
func (x *Executor) feedsOneReducer(v *vertex) bool {
	for len(v.out) == 1 && x.flows(v.out[0]) {
		v = v.out[0]
	}
	return len(v.out) == 1 && v.out[0].reduces()
}

// load returns all the rows of a source.
func (x *Executor) load(ctx context.Context, v *vertex) (*result, error) {
	s, err := x.open(ctx, v)
	if err != nil {
		return nil, err
	}
	t := extra.TableOf(s)
	if t == nil {
		root := &stage{v: v, last: true}
		if err := x.run(ctx, root); err != nil {
			return nil, err
		}
		return root.result, nil
	}
	t = v.need.narrow(t)
	v.rows.Store(int64(t.Len()))
	if x.opts.Analyze {
		v.feed.record(s, t.Schema().Names(), nil)
	}
	if v.feed.node.Table != nil { // the caller's memory, not the render's
		return &result{table: t}, x.checkRows(float64(t.Len()), v.At, "the table's rows")
	}
	return &result{table: t}, x.hold(v, t, nil)
}

// countBytes adds a partial read to the figures that Explain shows.
func (f *feed) countBytes(n int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.run.BytesRead += n
}

// record adds a finished read to the figures that Explain shows.
func (f *feed) record(s source.Source, columns []string, read *scan) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var known listed.Index[string]
	for _, name := range columns {
		f.columns = known.Add(f.columns, name)
	}
	r := &f.run
	r.Fields = len(s.Schema().Names())
	r.Scans++
	if read == nil {
		return
	}
	if where := read.request.Where; !where.IsTrue() {
		r.Where = where.String()
	}
	stats := &read.Stats
	r.Files, r.FilesPruned, r.RowGroups, r.RowGroupsPruned = stats.Files, stats.FilesPruned, stats.RowGroups, stats.RowGroupsPruned
	r.BytesRead += stats.BytesRead.Load()
}
