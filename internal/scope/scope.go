// Package scope joins a view tree to its data.
//
// A compiled chart and the means to run its plan go in. Out comes a [Panel] for the
// whole chart, and from it one for each cell of a facet, which answers for sizes,
// scales, rows and expressions. Each of those is computed on demand and once, in the
// outermost panel that shares it.
package scope

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lazy"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/plan"
)

// Run is one evaluation of a chart. It is safe for concurrent use.
type Run struct {
	chart *view.Chart
	opts  plan.Options

	mu        sync.Mutex
	problems  diag.List
	failed    atomic.Bool
	executors []*plan.Executor
}

// Start prepares to evaluate a chart, and reads nothing yet.
func Start(chart *view.Chart, opts plan.Options) *Run {
	opts.Zone, opts.Locale = chart.Zone, chart.Locale
	if opts.Budget == nil {
		opts.Budget = budget.New(opts.Limits)
	}
	return &Run{chart: chart, opts: opts}
}

// pass is what all the panels of one attempt at layout share.
type pass struct {
	*Run
	executor *plan.Executor
	resized  map[*view.Size]float64
	// planReadsLayout is set once a node has asked for a value or a scale, either of which may depend on a size.
	planReadsLayout *atomic.Bool
	marks, views    atomic.Int64
	held            atomic.Int64 // bytes of the budget that the marks have taken
}

// Root returns the panel of the whole chart.
func (r *Run) Root(ctx context.Context) *Panel { return r.newPass(ctx, nil, nil) }

func (r *Run) newPass(ctx context.Context, resized map[*view.Size]float64, previous *pass) *Panel {
	root := &cell{pass: &pass{Run: r, resized: resized}}
	if previous != nil {
		r.opts.Budget.Release(previous.held.Swap(0))
	}
	if previous != nil && !previous.planReadsLayout.Load() {
		root.executor, root.planReadsLayout = previous.executor, previous.planReadsLayout
		return &Panel{cell: root, ctx: ctx, view: r.chart.Root}
	}
	root.planReadsLayout = new(atomic.Bool)
	opts := r.opts
	opts.Scope = func(ctx context.Context) expr.Scope {
		return names{&Panel{cell: root, ctx: ctx, view: r.chart.Root}, root.planReadsLayout}
	}
	root.executor = plan.NewExecutor(r.chart.Roots, opts)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.executors = append(r.executors, root.executor)
	return &Panel{cell: root, ctx: ctx, view: r.chart.Root}
}

// Report keeps diagnostics for the end of the render. An error among them fails it.
func (r *Run) Report(problems ...diag.Diagnostic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, d := range problems {
		r.problems = append(r.problems, d)
		if d.Severity == diag.Error {
			r.failed.Store(true)
		}
	}
}

// Fail reports an error, if there is one, and says whether there was. The pointer is for one that is not a diagnostic.
func (r *Run) Fail(err error, at diag.Pointer) bool {
	switch {
	case err == nil:
		return false
	case errors.Is(err, lazy.ErrCycle) && !errors.As(err, new(diag.Diagnostic)):
		r.Report(diag.Errorf(diag.PlanCycle, at, "this depends on itself, through an expression that reads a scale or a size").
			WithHint("a transform cannot read a scale whose domain comes from its own result; give the scale a domain"))
	default:
		r.Report(diag.From(err, diag.InternalError, at)...)
	}
	return true
}

// Err returns the errors so far, or nil.
func (r *Run) Err() error {
	if !r.failed.Load() {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.problems.Sorted().Err()
}

// Diagnostics returns every error and warning so far.
func (r *Run) Diagnostics() diag.List {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := append(diag.List{}, r.problems...)
	if n := len(r.executors); n > 0 {
		all = append(all, r.executors[n-1].Warnings()...)
	}
	return all
}

// Close closes the sources.
func (r *Run) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	var err error
	for _, x := range r.executors {
		err = errors.Join(err, x.Close())
	}
	return err
}
