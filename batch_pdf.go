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
)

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
