// Package output holds what passes between package render and its caller, besides the scene.
package output

import (
	"context"
	"io"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
	"github.com/prism/prism/limits"
)

// Options adjusts a render. The zero value is ready to use.
type Options struct {
	// Fonts must be the set that the scene was laid out with; nil means the embedded faces.
	Fonts *text.Fonts
	// Scale multiplies the size of the page; 0 means 1.
	Scale float64
	// PPI is the resolution that a PNG declares; 0 means 72. It multiplies the
	// pixels too, so that the printed size stays the same.
	PPI float64
	// Paper is the width and height in points of every page of a PDF. Each scene is scaled to fit at its top,
	// within margins of half an inch, whatever Scale says. If it is zero, a page is the size of its scene.
	Paper [2]float64
	// Limits caps the pixels and memory of a PNG, and of the pictures of image marks.
	Limits limits.Limits
	// LoadImage fetches the picture of an image mark for PNG and PDF. It is not
	// asked for data: URLs, and if it is nil only those are drawn.
	LoadImage func(ctx context.Context, url string) ([]byte, error)
	// Hover writes an SVG's tooltips as data attributes, and adds a target on each point of a series.
	Hover bool
	// DigestImages writes on each image of an SVG the SHA-256 of its file, if that is local and can be loaded.
	DigestImages bool
	// Workers caps the goroutines of one render; 0 means GOMAXPROCS.
	Workers int
}

// Book is a PDF that takes its pages one at a time, so that no scene need be kept. It is for one goroutine at a time.
type Book interface {
	// Add draws a page, and returns the warnings of that page alone.
	Add(p Page) (diag.List, error)
	// Len returns the number of pages.
	Len() int
	// Truncate leaves all but the first n pages out of the document. What they drew still takes room in the file.
	Truncate(n int)
	// Finish writes the document. No page may be added afterwards.
	Finish(w io.Writer) error
}

// Page is a scene, with the means to load its pictures in place of [Options.LoadImage].
type Page struct {
	Scene     *scene.Scene
	LoadImage func(ctx context.Context, url string) ([]byte, error)
	// Origin is equal for two pages only if a URL means the same picture to both.
	Origin string
}
