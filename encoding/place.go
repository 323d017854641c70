package encoding

import (
	"math"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// span holds whichever of an item's start, end, centre and length in one direction the mark gives.
type span struct{ start, end, centre, length *scene.Attr[float64] }

// position evaluates a property if it is one that places an item, and reports whether it was.
func (e encoder) position(spans *[2]span, p view.Prop) bool {
	var target **scene.Attr[float64]
	switch p.Name {
	case view.X:
		target = &spans[0].start
	case view.X2:
		target = &spans[0].end
	case view.XCenter:
		target = &spans[0].centre
	case view.Width:
		target = &spans[0].length
	case view.Y:
		target = &spans[1].start
	case view.Y2:
		target = &spans[1].end
	case view.YCenter:
		target = &spans[1].centre
	case view.Height:
		target = &spans[1].length
	default:
		return false
	}
	numbers := e.numbers(p.Rule)
	*target = &numbers
	return true
}

func (it items) place() {
	x, y := it.spans[0], it.spans[1]
	switch it.Kind {
	case scene.Rect, scene.Image:
		it.X, it.Width = x.box()
		it.Y, it.Height = y.box()
	case scene.Rule, scene.Area:
		it.X, it.X2 = x.ends(it.Kind)
		it.Y, it.Y2 = y.ends(it.Kind)
	default:
		it.X, it.Y = orZero(x.start), orZero(y.start)
	}
}

func orZero(a *scene.Attr[float64]) scene.Attr[float64] {
	if a == nil {
		return scene.Attr[float64]{}
	}
	return *a
}

// box returns where a rectangle starts, and its length.
func (s span) box() (start, length scene.Attr[float64]) {
	length = orZero(s.length)
	switch {
	case s.start != nil && s.end != nil:
		return zipped(*s.start, *s.end, lesser), zipped(*s.start, *s.end, func(a, b float64) float64 { return math.Abs(b - a) })
	case s.end != nil:
		return zipped(*s.end, orDefault(length, 0), func(end, length float64) float64 { return end - length }), length
	case s.centre != nil:
		return zipped(*s.centre, orDefault(length, 0), func(centre, length float64) float64 { return centre - float64(length/2) }), length
	}
	return orZero(s.start), length
}

// lesser is min, but keeps a if either is missing, so that a range with no end stays at its start.
func lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

// ends returns the two ends of a rule or an area. Without the second, both are the first; an area needs the first to have any breadth.
func (s span) ends(kind scene.Kind) (from, to scene.Attr[float64]) {
	if s.start == nil || s.end == nil && s.length != nil {
		start, length := s.box()
		return start, zipped(start, length, func(a, b float64) float64 { return a + b })
	}
	if s.end == nil {
		return *s.start, *s.start
	}
	return *s.start, zipped(*s.start, *s.end, func(a, b float64) float64 {
		if math.IsNaN(b) || kind == scene.Area && math.IsNaN(a) {
			return a
		}
		return b
	})
}
