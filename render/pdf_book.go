package render

import (
	"context"
	"fmt"
	"io"
	"maps"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/scene"
)

// book implements [output.Book].
type book struct {
	doc      *pdfDocument
	walk     walker
	tree     ref
	pages    []ref
	title    string
	pictures map[string]map[string]*picture // by origin, and then by URL
}

// NewBook starts a PDF with no pages.
func NewBook(ctx context.Context, o output.Options) (output.Book, error) {
	b, err := newBook(ctx, o)
	if err != nil {
		return nil, err
	}
	return b, nil
}

func newBook(ctx context.Context, o output.Options) (*book, error) {
	j, err := newJob(ctx, o)
	if err != nil {
		return nil, err
	}
	if w, h := o.Paper[0], o.Paper[1]; o.Paper != [2]float64{} && !(min(w, h) > 2*paperMargin && max(w, h) <= maxPageSide) {
		return nil, diag.Errorf(diag.RenderPage, "", "cannot draw on paper of %v by %v points", w, h).
			WithHint("each side must be over %d and at most %d", 2*paperMargin, maxPageSide)
	}
	d := &pdfDocument{job: j, names: map[string]string{}, images: map[pdfImageKey]string{}}
	d.out = append(d.out, "%PDF-1.7\n%\xe2\xe3\xcf\xd3\n"...)
	b := &book{doc: d, walk: walker{job: j}, tree: d.reserve(), pictures: map[string]map[string]*picture{}}
	d.resourcesRef = d.reserve()
	return b, nil
}

func (b *book) Add(p output.Page) (diag.List, error) {
	j := b.doc.job
	j.warnings, j.warned, j.missing = nil, nil, nil
	j.LoadImage, j.pictures = p.LoadImage, b.pictures[p.Origin]
	b.walk = walker{job: j}
	err := b.add(p.Scene)
	// A picture that failed is tried, and warned of, again.
	maps.DeleteFunc(j.pictures, func(_ string, p *picture) bool { return p == nil })
	b.pictures[p.Origin] = j.pictures
	return j.report(), err
}

func (b *book) add(s *scene.Scene) error {
	page, err := b.doc.page(&b.walk, s, b.tree)
	if err != nil {
		return err
	}
	if b.pages = append(b.pages, page); len(b.pages) == 1 {
		b.title = s.Description
	}
	return nil
}

func (b *book) Len() int { return len(b.pages) }

func (b *book) Truncate(n int) { b.pages = b.pages[:n] }

func (b *book) Finish(w io.Writer) error {
	if len(b.pages) == 0 {
		return diag.Errorf(diag.RenderPage, "", "a PDF needs at least one page")
	}
	d := b.doc
	var kids []byte
	for _, page := range b.pages {
		kids = fmt.Appendf(kids, "%v ", page)
	}
	d.define(b.tree, "<</Type/Pages/Count %d/Kids[%s]>>", len(b.pages), kids)
	if err := d.writeFonts(); err != nil {
		return err
	}
	d.define(d.resourcesRef, "<</ExtGState<<%s>>/Pattern<<%s>>/Shading<<%s>>/XObject<<%s>>/Font<<%s>>>>",
		d.resources[graphicsStates], d.resources[patterns], d.resources[shadings], d.resources[xObjects], d.resources[fonts])
	d.finish(b.tree, b.title)
	_, err := w.Write(d.out)
	return writeFailed(err)
}
