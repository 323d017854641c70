// Package drawn compares two SVG charts by what they draw, and says what changed in a chart's terms.
//
// [Read] reduces a document to a list of painted items in page coordinates, which no longer shows how the markup
// spelt them. [Compare] pairs the items of two pictures. Its verdict rests on geometry, paint and order alone;
// classes and ARIA labels only supply the words.
//
// Golden files outlive the Prism that wrote them, so whatever any version has written must stay readable here.
// Markup that this package does not know is compared as text: it may fail a test for nothing, but cannot hide a change.
package drawn

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/scene"
)

// tolerance is how far, in pixels, anything may move unnoticed. The excess absorbs the error of adding decimals.
const tolerance = 0.1 + 1e-6

// Picture is what an SVG document draws.
type Picture struct {
	Width, Height float64

	items  []*item // from the bottom up
	panels []*panel
	guides []*guide
}

// item is one shape, image or line of text.
type item struct {
	// outline is in page coordinates. That of a text is its box.
	outline *scene.Path
	box     scene.Box // of the outline
	content string    // a text's characters, an image's address and digest, or unknown markup
	font    string    // empty for all but text
	look
	clip *clip
	// blank is set if nothing of it shows, as for a bar of no height. It is kept so that it can be said to have grown.
	blank bool

	part  *part
	label string // from ARIA
	noun  string // such as "bar"
}

// reach returns a box around all that the item may paint.
func (it *item) reach() scene.Box {
	if it.pen.width == 0 {
		return it.box
	}
	return it.box.Expand(float64(it.pen.width / 2 * max(math.Sqrt2, it.pen.miter)))
}

// same reports whether two items paint the same.
func same(a, b *item) bool {
	return a.content == b.content && a.font == b.font && nearBox(a.box, b.box) && a.same(&b.look) && sameShape(a, b) && sameClip(a, b)
}

func sameShape(a, b *item) bool {
	// Where a text's box starts says which way up the text is, and where a stroke starts places its dashes.
	if a.content != "" || b.content != "" {
		return samePoints(a.outline, b.outline)
	}
	return sameOutline(a.outline, b.outline, a.pen.width == 0, len(a.pen.dashes) > 0)
}

// moved returns a copy of the item, elsewhere on the page.
func (it *item) moved(by scene.Point) *item {
	if by == (scene.Point{}) {
		return it
	}
	c := *it
	c.outline, c.box, c.clip = movedPath(it.outline, by), it.box.Translate(by.X, by.Y), it.clip.moved(by)
	return &c
}

func movedPath(p *scene.Path, by scene.Point) *scene.Path {
	moved := &scene.Path{Ops: p.Ops, Points: slices.Clone(p.Points)}
	moved.Transform(scene.Translation(by.X, by.Y), 0)
	return moved
}

func near(a, b float64) bool { return math.Abs(a-b) <= tolerance }

func distance(a, b scene.Point) float64 { return portable.Hypot(a.X-b.X, a.Y-b.Y) }

func nearPoint(a, b scene.Point) bool { return a == b || distance(a, b) <= tolerance }

// boxDistance returns how far the edge that differs most has moved.
func boxDistance(a, b scene.Box) float64 {
	return max(math.Abs(a.X1-b.X1), math.Abs(a.Y1-b.Y1), math.Abs(a.X2-b.X2), math.Abs(a.Y2-b.Y2))
}

func nearBox(a, b scene.Box) bool { return boxDistance(a, b) <= tolerance }
