package prism

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/plan"
)

// batchRun is one use of a batch: what its jobs share.
type batchRun struct {
	ctx     context.Context
	charts  []*Chart // on an engine of the run's own
	rows    int      // 1 for a batch without any
	workers int
	opts    []Option
	first   *job // of the first chart, with the options that every row starts from
	columns *rowColumns

	sources  sourcePool
	cohort   *plan.Cohort // nil unless there are rows
	function func(name string) ([]string, string, error)
}

// What the jobs of a batch have in common, such as a parsed file or a total over all rows, is kept in a cache of one of
// these sizes. With rows most results are of use to one job only, and so would fill the larger for nothing.
const (
	chartsCache = 256 << 20
	rowsCache   = 32 << 20
)

// run prepares what the jobs share, and frees it once draw has returned.
func (b Batch) run(ctx context.Context, opts []Option, draw func(*batchRun) error) (diag.List, error) {
	if len(b.Charts) == 0 || slices.ContainsFunc(b.Charts, func(c *Chart) bool { return c == nil || c.engine != b.Charts[0].engine }) {
		return nil, diag.Errorf(diag.RenderBadOption, "", "a batch needs at least one chart, and all from one engine")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := b.start(ctx, opts)
	var notes diag.List
	err := guard.Call(func() error {
		if err := r.first.configure(r.opts); err != nil {
			return err
		}
		if r.columns, notes = bindColumns(b, r.first); notes.HasErrors() {
			return nil
		}
		if err := r.enlist(); err != nil {
			return err
		}
		return draw(r)
	})
	cancel()
	if r.cohort != nil {
		notes, err = append(notes, r.cohort.Warnings()...), errors.Join(err, r.cohort.Close())
	}
	notes = append(notes, diag.From(errors.Join(err, r.sources.close()), diag.RenderWrite, "")...)
	return notes.Warnings(), notes.Err()
}

func (b Batch) start(ctx context.Context, opts []Option) *batchRun {
	engine := *b.Charts[0].engine
	r := &batchRun{ctx: ctx, rows: 1, workers: cmp.Or(engine.workers, runtime.GOMAXPROCS(0)), function: engine.functions(ctx)}
	r.opts = append([]Option{Now(time.Now())}, opts...)
	switch {
	case b.Rows != nil:
		r.rows, r.cohort, engine.cache = b.Rows.Len(), plan.NewCohort(), plan.NewCache(rowsCache)
	case !engine.cache.Keeps() && len(b.Charts) > 1:
		engine.cache = plan.NewCache(chartsCache)
	}
	// The jobs run side by side, so each gets a share of the cores. It gets a few at least, since others may be waiting for its scan.
	const few = 4
	engine.workers = max(min(few, r.workers), r.workers/max(1, r.rows*len(b.Charts)))
	for _, c := range b.Charts {
		own := *c
		own.engine = &engine
		r.charts = append(r.charts, &own)
	}
	r.first = &job{Chart: r.charts[0], ctx: ctx}
	return r
}

// options returns those of one chart of one row.
func (r *batchRun) options(row, chart int) []Option {
	return append(slices.Clip(r.opts), option(func(s *settings) {
		s.batch, s.decide = r, nil
		r.columns.set(s, row, chart)
	}))
}

// enlist has the cohort look at every plan before any is run. That opens, and so pins, every source.
func (r *batchRun) enlist() error {
	if r.cohort == nil {
		return nil
	}
	// Whatever is wrong is found again, and reported and logged, when the chart is drawn.
	quiet := *r.first.engine
	quiet.logger = nil
	return inOrder(r.ctx, r.rows, r.workers, nil, func(row int) struct{} {
		for i := range r.charts {
			chart := *r.charts[i]
			chart.engine = &quiet
			_, _ = chart.run(r.ctx, r.options(row, i), func(j *job) error {
				opts := j.planOptions()
				opts.Zone, opts.Locale, opts.Workers = j.chart.Zone, j.chart.Locale, r.workers
				r.cohort.Enlist(r.ctx, row, j.chart.Roots, opts)
				return nil
			})
		}
		return struct{}{}
	}, func(struct{}) error { return nil })
}
