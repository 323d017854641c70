// Package prism draws Vega-Lite charts as SVG, PNG or PDF, in pure Go.
//
// [Render] draws a spec whose data is inline. For files, catalogs or a cache, make
// an [Engine] with [New], compile a spec once into a [Chart], and render that as
// often as needed, from any goroutine.
//
// Every error is a [diag.Diagnostic] or a [diag.List] of them, and works with [errors.As].
// A render that fails on its spec or its data writes nothing.
package prism

import (
	"bytes"
	"context"
	"io"
	"time"

	"github.com/prism/prism/compile"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/layout"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/render"
)

// Render draws a spec in JSON or YAML, as SVG unless an option says otherwise, and returns
// any warnings. The spec can read inline data and what [Data] supplies: no file, and no network.
func Render(ctx context.Context, w io.Writer, spec []byte, opts ...Option) (diag.List, error) {
	chart, err := New().Parse("", spec)
	if err != nil {
		return nil, err
	}
	return chart.Render(ctx, w, opts...)
}

// Render draws the chart, as SVG unless an option says otherwise, and returns any warnings.
func (c *Chart) Render(ctx context.Context, w io.Writer, opts ...Option) (diag.List, error) {
	return c.run(ctx, opts, func(j *job) error {
		page, err := layout.Chart(j.chart, j.root, j.layoutEnv())
		if err != nil {
			return err
		}
		err = j.draw(w, page)
		page.Recycle()
		return err
	})
}

// run takes the chart through the stages that every use of it shares, and lets finish ask for what it needs.
func (c *Chart) run(ctx context.Context, opts []Option, finish func(*job) error) (warnings diag.List, err error) {
	j := &job{Chart: c, ctx: ctx, notes: append(diag.List{}, c.warnings...)}
	defer func(start time.Time) {
		warnings, err = j.outcome(err, recover())
		j.logOutcome(start, warnings, err)
	}(time.Now())
	if err := j.configure(opts); err != nil {
		return nil, err
	}

	chart, problems := compile.Compile(c.doc, j.compileOptions())
	if j.notes = append(j.notes, problems...); chart == nil {
		return nil, nil
	}

	j.notes = append(j.notes, j.unusedData()...)

	j.chart = chart
	j.run = scope.Start(chart, j.planOptions())
	j.root = j.run.Root(ctx)
	if j.decide != nil && !j.decide(j.fingerprint()) {
		return nil, nil
	}
	return nil, finish(j)
}

// draw writes a page, unless something has gone wrong.
func (j *job) draw(w io.Writer, page *scene.Scene) error {
	if j.failed() {
		return nil
	}
	// A renderer's own warnings come too late to keep strict mode from writing, so it draws aside first.
	out, aside := w, new(bytes.Buffer)
	if j.strict {
		out = aside
	}
	opts := j.renderOptions()
	var warnings diag.List
	var err error
	switch j.format {
	case PNG:
		warnings, err = render.PNG(j.ctx, out, page, opts)
	case PDF:
		warnings, err = render.PDF(j.ctx, out, []*scene.Scene{page}, opts)
	default:
		warnings, err = render.SVG(j.ctx, out, page, opts)
	}
	if j.notes = append(j.notes, warnings...); err == nil && j.strict && !j.failed() {
		_, err = aside.WriteTo(w)
	}
	return diag.From(err, diag.RenderWrite, "").Err()
}
