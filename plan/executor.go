package plan

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/internal/lazy"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Executor evaluates the nodes of one render, on demand and once each. It is safe for concurrent use.
//
// Errors are diagnostics, except that of a context that has ended.
type Executor struct {
	opts     Options
	vertices []*vertex
	vertexOf map[dag.Node]*vertex
	// enlisting is set if it only tells a cohort what the plan will read.
	enlisting bool

	delegation delegation

	mu sync.Mutex // guards the warnings and claims of the vertices
}

// NewExecutor plans the evaluation of the roots, and reads nothing. Only a
// root can be asked for afterwards. A [dag.Bin] among them serves [Executor.Bins] and not [Executor.Table].
func NewExecutor(roots []dag.Node, opts Options) *Executor {
	if opts.Workers <= 0 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	if opts.Unoptimised {
		opts.without = allRules
	}
	if opts.Budget == nil {
		opts.Budget = budget.New(opts.Limits)
	}
	x := &Executor{opts: opts, vertices: make([]*vertex, 0, 8+2*len(roots)), vertexOf: map[dag.Node]*vertex{}}
	b := builder{x: x, equal: map[uint64][]*vertex{}}
	for _, n := range roots {
		if bin, ok := n.(*dag.Bin); ok {
			n = bin.Boundaries()
		}
		v := b.add(n)
		v.root, v.held, v.need.all = true, true, true
	}
	x.limitRanks()
	x.trace()
	x.project()
	if !x.isWorthKeying() {
		x.opts.Cache = nil
	}
	return x
}

// Table returns the rows of a root.
func (x *Executor) Table(ctx context.Context, n dag.Node) (*table.Table, error) {
	v := x.vertexOf[n]
	if v == nil || !v.held || !v.need.all {
		return nil, diag.Errorf(diag.InternalError, "", "a %T that is not a root of the plan was asked for", n)
	}
	r, err := x.evaluate(ctx, v)
	if err != nil {
		return nil, err
	}
	return r.table, nil
}

// Bins returns the boundaries of a Bin, which is a root or leads to one.
func (x *Executor) Bins(ctx context.Context, n *dag.Bin) (ticks.Bins, error) {
	t, err := x.Table(ctx, n.Boundaries())
	if err != nil {
		return ticks.Bins{}, err
	}
	return binsIn(t), nil
}

// Warnings returns what the nodes evaluated so far have noticed.
func (x *Executor) Warnings() diag.List {
	x.mu.Lock()
	defer x.mu.Unlock()
	var all diag.List
	for _, v := range x.vertices {
		for _, d := range v.warnings {
			all = addWarning(all, d)
		}
	}
	return append(all, x.emptiness()...)
}

func (x *Executor) warn(v *vertex, warnings ...diag.Diagnostic) {
	if len(warnings) == 0 {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, d := range warnings {
		v.warnings = addWarning(v.warnings, d)
	}
}

// Close closes the sources. The tables stay valid. Nothing may be running or be asked for afterwards.
func (x *Executor) Close() error {
	var errs []error
	for _, v := range x.vertices {
		if v.feed != nil && !x.opts.Borrowed {
			errs = append(errs, v.feed.close())
		}
	}
	return errors.Join(errs...)
}

// result is the table of a vertex.
type result struct {
	table *table.Table
	// cuts are where its splits end, or nil for every cutRows rows. A reduction
	// folds each split apart, so keeping the cuts of a scan makes a sum round
	// the same way whether its rows were streamed or held.
	cuts []int
}

const (
	cutRows = 1 << 17
	// smallRows is the most rows that a step takes in one piece on its caller's goroutine.
	smallRows = 1 << 15
)

func (r *result) isSmall() bool { return r.table.Len() <= smallRows && len(r.cuts) <= 1 }

// evaluate returns the result of v, which it computes or fetches the first time.
func (x *Executor) evaluate(ctx context.Context, v *vertex) (*result, error) {
	if r, ok := v.result.Peek(); ok {
		return r, nil
	}
	r, err := v.result.Get(ctx, func(ctx context.Context) (r *result, err error) {
		defer survive(v, &err)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return x.throughCache(ctx, v)
	})
	return r, explainCycle(err, v)
}

func explainCycle(err error, v *vertex) error {
	if err == nil || !errors.Is(err, lazy.ErrCycle) || errors.As(err, new(diag.Diagnostic)) {
		return err
	}
	return diag.Errorf(diag.PlanCycle, v.At, "this %s step depends on its own result", strings.ToLower(v.Kind)).WithCause(err).
		WithHint("an expression reads a scale, size or parameter that is worked out from the rows it computes; give that one a fixed value")
}

// survive turns a panic into an error, so that a fault in one chart cannot end a server.
func survive(v *vertex, err *error) {
	if p := recover(); p != nil {
		d := guard.Error(p)
		d.Pointer, d.Message = v.At, fmt.Sprintf("the %s step failed: %v", strings.ToLower(v.Kind), p)
		*err = d
	}
}

// compute runs v: in the engine that holds its rows, as part of a scan if they are many, and otherwise in one piece.
func (x *Executor) compute(ctx context.Context, v *vertex) (*result, error) {
	if r, err := x.delegate(ctx, v); r != nil || err != nil {
		return r, err
	}
	if v.feed != nil {
		return x.load(ctx, v)
	}
	var in *result
	if parent := v.parent(); parent != nil {
		origin, err := x.originFor(ctx, v)
		if err != nil {
			return nil, err
		}
		if origin != nil {
			if r := x.boundedExtent(ctx, origin, v); r != nil {
				return r, nil
			}
			return x.stream(ctx, origin, v)
		}
		if in, err = x.evaluate(ctx, parent); err != nil {
			return nil, err
		}
	}
	c := &call{ctx: ctx, x: x, v: v, need: v.need}
	r, err := x.runWhole(c, in)
	if err == nil {
		err = c.end()
	}
	if err != nil {
		return nil, err
	}
	v.rows.Store(int64(r.table.Len()))
	return r, x.hold(v, r.table, in)
}

func (x *Executor) runWhole(c *call, in *result) (*result, error) {
	v := c.v
	var rows *table.Table
	if in != nil {
		rows, c.whole = in.table, in.table
	}
	var run kernel
	switch {
	case v.reducer != nil:
		p, err := v.reducer.partial(c)
		if err != nil {
			return nil, err
		}
		defer x.since(v, x.now())
		if err := p.add(rows); err != nil {
			return nil, err
		}
		return p.finish()
	case v.mapper != nil:
		kernels, err := v.mapper.start(c)
		if err != nil {
			return nil, err
		}
		run = kernels()
	default:
		run = func(in *table.Table) (*table.Table, error) { return v.transformer.transform(c, in) }
	}
	defer x.since(v, x.now())
	out, err := run(rows)
	if err != nil {
		return nil, err
	}
	// The cuts must be those that a pass would have left.
	switch {
	case v.mapper != nil && !v.Selective:
		return &result{out, in.cuts}, nil
	case v.isRowwise() && out.Len() > cutRows:
		return &result{out, []int{out.Len()}}, nil
	}
	return &result{table: out}, nil
}

// hold counts a table against the limits, less the columns that it shares with its input.
func (x *Executor) hold(v *vertex, t *table.Table, in *result) error {
	const what = "the rows held in memory"
	if err := x.checkRows(float64(t.Len()), v.At, what); err != nil {
		return err
	}
	var bytes int64
	var shared listed.Index[table.Column]
	for i, col := range t.Columns() {
		if in == nil || in.table.Column(t.Schema()[i].Name) != col && shared.Of(in.table.Columns(), col) < 0 {
			bytes += table.ByteSize(col)
		}
	}
	return x.opts.Budget.Take(bytes, v.At, what)
}

// checkRows applies the row limit, which cannot usefully pass what a row number holds.
func (x *Executor) checkRows(rows float64, at diag.Pointer, what string) error {
	return limits.Limits{Rows: min(x.opts.Limits.Get(limits.Rows), math.MaxInt32)}.Check(limits.Rows, rows, at, what)
}

// now reads the clock, but only for an analysis.
func (x *Executor) now() time.Time {
	if x.opts.Analyze {
		return time.Now()
	}
	return time.Time{}
}

func (x *Executor) since(v *vertex, start time.Time) {
	if x.opts.Analyze {
		v.spent.Add(int64(time.Since(start)))
	}
}
