package prism

import (
	"context"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/explain"
	"github.com/prism/prism/internal/layout"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// Rows returns the chart's data after its top-level transforms. The spec needs no mark.
func (c *Chart) Rows(ctx context.Context, opts ...Option) (rows *table.Table, warnings diag.List, err error) {
	opts = append(slices.Clip(opts), option(func(s *settings) { s.rowsOnly = true }))
	warnings, err = c.run(ctx, opts, func(j *job) error {
		rows = j.root.Rows(view.Data{Node: j.chart.Rows})
		return nil
	})
	if err != nil {
		return nil, warnings, err
	}
	return rows, warnings, nil
}

// DrawnRows returns the rows behind each mark of the chart, in drawing order, with a column for each field that the mark reads.
func (c *Chart) DrawnRows(ctx context.Context, opts ...Option) (marks []*table.Table, warnings diag.List, err error) {
	warnings, err = c.run(ctx, opts, func(j *job) error {
		j.chart.Root.EachMark(func(m *view.Mark) { marks = append(marks, j.root.Rows(m.Data)) })
		return nil
	})
	if err != nil {
		return nil, warnings, err
	}
	return marks, warnings, nil
}

// Explain returns the steps that would give the chart its rows. It reads no data.
func (c *Chart) Explain(ctx context.Context, opts ...Option) (steps explain.Plan, warnings diag.List, err error) {
	warnings, err = c.run(ctx, opts, func(j *job) error {
		steps = j.root.Executor().Explain(ctx)
		return nil
	})
	return steps, warnings, err
}

// Analyze is Explain after running the steps, with the rows, time, pruning and cache hits of each.
func (c *Chart) Analyze(ctx context.Context, opts ...Option) (steps explain.Plan, warnings diag.List, err error) {
	opts = append(slices.Clip(opts), option(func(s *settings) { s.analyze = true }))
	warnings, err = c.run(ctx, opts, func(j *job) error {
		_, err := layout.Chart(j.chart, j.root, j.layoutEnv())
		steps = j.root.Executor().Explain(ctx)
		return err
	})
	return steps, warnings, err
}
