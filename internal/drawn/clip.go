package drawn

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/scene"
)

// clip is all that confines an item, in page coordinates.
type clip struct {
	window scene.Box     // what the boxes of the clip paths have in common
	shapes []*scene.Path // those that are not upright rectangles
}

var unclipped = clip{window: scene.Box{X1: math.Inf(-1), Y1: math.Inf(-1), X2: math.Inf(1), Y2: math.Inf(1)}}

func (c *clip) orNone() *clip {
	if c == nil {
		return &unclipped
	}
	return c
}

// clipped returns the state's clip, narrowed by the clip path that is referred to.
func (r *reader) clipped(reference string, s state) *clip {
	def := r.target(reference)
	if def == nil {
		return s.clip
	}
	if def.get("clipPathUnits") == "objectBoundingBox" || def.get("clip-path") != "" {
		r.fail("the clip path %.40q is of a kind that Prism does not write", def.get("id"))
	}
	outline, m := &scene.Path{}, r.transform(def.get("transform"), s.matrix)
	for _, child := range def.children {
		if p := r.shape(child); p != nil {
			p.Transform(r.transform(child.get("transform"), m), 0)
			outline.Append(p)
		}
	}
	var box scene.Box
	if len(outline.Ops) > 0 {
		box = outline.Bounds()
	}
	c := *s.clip.orNone()
	c.window = c.window.Intersect(box)
	if !sameOutline(outline, rectangle(box.X1, box.Y1, box.Width(), box.Height()), true, false) {
		c.shapes = append(slices.Clip(c.shapes), outline)
	}
	return &c
}

// sameClip reports whether two items of one shape are cut alike. A rectangle matters only where it cuts.
func sameClip(a, b *item) bool {
	if a.clip == nil && b.clip == nil {
		return true
	}
	ca, cb, reach := a.clip.orNone(), b.clip.orNone(), a.reach().Union(b.reach())
	return nearBox(reach.Intersect(ca.window), reach.Intersect(cb.window)) &&
		slices.EqualFunc(ca.shapes, cb.shapes, func(a, b *scene.Path) bool { return sameOutline(a, b, true, false) })
}

func (c *clip) moved(by scene.Point) *clip {
	if c == nil {
		return nil
	}
	moved := &clip{window: c.window.Translate(by.X, by.Y)}
	for _, shape := range c.shapes {
		moved.shapes = append(moved.shapes, movedPath(shape, by))
	}
	return moved
}
