package prism

import (
	"bytes"
	"context"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Batch is charts that are drawn together on every core: once each, or once for each row of a table.
//
// Each picture is the one that [Chart.Render] would give with the row's values as options. All rows see one version
// of each source, and one time as now(). Where the rows' parameters only select data by equality, a source is
// scanned once for them all; what that scan sets aside may go to a temporary file. Limits apply to each picture.
//
// The methods call each for one output after another, in order, on the caller's goroutine. An output that fails
// has an Err, and the rest go on. The methods return the warnings and errors of the batch as a whole, and stop at
// the first error that each returns.
type Batch struct {
	// Charts must all come from one engine.
	Charts []*Chart
	// Rows may be nil. A column sets the parameter of its name, in each chart that has one, as [Param] would with
	// the cell's text. The columns "timezone" and "locale" set those, where they are not empty. A chart that
	// has parameters needs a column for one of them, unless options set them all. An empty cell for a selection fails its row.
	Rows *table.Table
	// Labels names the columns that are not meant to set anything. Any other such column gets a warning.
	Labels []string
}

// Output is one result of a [Batch].
type Output struct {
	// Row and Chart are places in the batch, from 0. Chart is 0 for a PDF that has every chart.
	Row, Chart int
	// Image is nil if Err is not, and in [Batch.RenderDocument].
	Image    []byte
	Warnings diag.List
	Err      error
}

// Render gives a picture for each chart of each row, as SVG unless an option says otherwise.
func (b Batch) Render(ctx context.Context, each func(Output) error, opts ...Option) (diag.List, error) {
	return b.run(ctx, opts, func(r *batchRun) error {
		var weigh func(Output) int
		if b.Rows == nil { // the charts may have nothing in common
			r.sources.loose, weigh = true, func(out Output) int { return cap(out.Image) }
		}
		return inOrder(r.ctx, r.rows*len(r.charts), r.workers, weigh, func(i int) Output {
			out := Output{Row: i / len(r.charts), Chart: i % len(r.charts)}
			if out.Err = r.columns.checkRow(out.Row, out.Chart); out.Err != nil {
				return out
			}
			var image bytes.Buffer
			if out.Warnings, out.Err = r.charts[out.Chart].Render(r.ctx, &image, r.options(out.Row, out.Chart)...); out.Err == nil {
				out.Image = image.Bytes()
			}
			return out
		}, each)
	})
}
