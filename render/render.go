// Package render turns a positioned scene into the bytes of an SVG, PNG or PDF file.
//
// It knows nothing of specs or tables. The same scene and options give the same
// bytes on every machine and with any number of workers. Whatever can be wrong
// with a scene is found before the first byte is written; after that, only the
// writer or a cancelled context can make a render fail.
package render

import (
	"context"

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
