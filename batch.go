package prism

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/internal/layout"
	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/render"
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

// Parse is [Engine.CompileNamed] without the checks, which any render makes again. It saves time where a chart is drawn only once.
func (e *Engine) Parse(name string, spec []byte) (*Chart, error) { return e.parse(name, spec) }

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

// RenderReports gives a PDF for each row, with a page for each chart. A row fails if any of its pages does.
func (b Batch) RenderReports(ctx context.Context, each func(Output) error, opts ...Option) (diag.List, error) {
	return b.run(ctx, append(slices.Clip(opts), PDF), func(r *batchRun) error {
		return inOrder(r.ctx, r.rows, r.workers, nil, func(row int) Output {
			book, err := render.NewBook(r.ctx, r.first.renderOptions())
			if err != nil {
				return Output{Row: row, Err: err}
			}
			binder := binder{book: book, out: Output{Row: row}}
			for chart := range r.charts {
				binder.add(r.layOut(row, chart))
			}
			out := binder.end()
			if out.Err == nil {
				var image bytes.Buffer
				if out.Err = guard.Call(func() error { return book.Finish(&image) }); out.Err == nil {
					out.Image = image.Bytes()
				}
			}
			return out
		}, each)
	})
}

// RenderDocument writes one PDF, with a page for each chart of each row, and calls each once a row. A row that
// fails on any page has none in the document. If every row fails, nothing is written, and that is an error.
func (b Batch) RenderDocument(ctx context.Context, w io.Writer, each func(Output) error, opts ...Option) (diag.List, error) {
	return b.run(ctx, append(slices.Clip(opts), PDF), func(r *batchRun) error {
		book, err := render.NewBook(r.ctx, r.first.renderOptions())
		if err != nil {
			return err
		}
		binder, n := binder{book: book}, len(r.charts)
		err = inOrder(r.ctx, r.rows*n, r.workers, nil, func(i int) sheet { return r.layOut(i/n, i%n) }, func(s sheet) error {
			if binder.add(s); s.chart < n-1 {
				return nil
			}
			return each(binder.end())
		})
		switch {
		case err != nil:
			return err
		case book.Len() > 0:
			return book.Finish(w)
		case b.Rows == nil:
			return diag.Errorf(diag.RenderPage, "", "the PDF is not written, because it would lack a page")
		}
		return diag.Errorf(diag.RenderPage, "", "the PDF is not written, because no row was drawn")
	})
}

// sheet is a chart that has been laid out for a page, or has failed.
type sheet struct {
	row, chart int
	job        *job
	scene      *scene.Scene
	warnings   diag.List
	err        error
}

func (r *batchRun) layOut(row, chart int) sheet {
	s := sheet{row: row, chart: chart, err: r.columns.checkRow(row, chart)}
	if s.err != nil {
		return s
	}
	s.warnings, s.err = r.charts[chart].run(r.ctx, r.options(row, chart), func(j *job) (err error) {
		// The page needs none of the job's tables.
		s.job = &job{Chart: j.Chart, settings: j.settings, config: j.config}
		s.scene, err = layout.Chart(j.chart, j.root, j.layoutEnv())
		return err
	})
	return s
}

// binder adds the pages of one row after another to a book.
type binder struct {
	book output.Book
	kept int    // the pages of the rows before
	out  Output // of the current row
}

func (b *binder) add(s sheet) {
	b.note(s.warnings, s.err)
	if b.out.Row = s.row; b.out.Err != nil {
		return
	}
	j := s.job
	err := guard.Call(func() (err error) {
		j.notes, err = b.book.Add(output.Page{Scene: s.scene, LoadImage: j.loadImage, Origin: j.folder})
		return err
	})
	b.note(j.outcome(err, nil))
}

func (b *binder) note(warnings diag.List, err error) {
	b.out.Warnings = append(b.out.Warnings, warnings...)
	if err != nil {
		b.out.Err = diag.From(errors.Join(b.out.Err, err), diag.InternalError, "").Err()
	}
}

// end returns the outcome of the current row, whose pages it keeps only if none failed.
func (b *binder) end() Output {
	out := b.out
	if out.Err != nil {
		b.book.Truncate(b.kept)
	}
	b.kept, b.out = b.book.Len(), Output{}
	return out
}
