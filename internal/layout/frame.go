package layout

import (
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// frame is a group that is being filled. Its boxes are in the group's own coordinates.
type frame struct {
	group *scene.Group
	// drawn is the box around the children.
	drawn scene.Box
	// taken is the room that the title and the edge of the page keep clear of.
	taken scene.Box
	// sides is the room that legends keep clear of: those above and below, then those to the left
	// and right. It holds the rectangle, the axes along those sides and any groups, but no plain marks.
	sides [2]scene.Box
	// items counts the marks' items, as a measure of work.
	items int
}

func newFrame(width, height float64) *frame {
	g := scene.NewGroup("scope")
	g.Width, g.Height = width, height
	rectangle := scene.BoxOf(0, 0, width, height)
	return &frame{group: g, drawn: scene.EmptyBox(), taken: rectangle, sides: [2]scene.Box{rectangle, rectangle}}
}

// add appends a child that has the given bounds.
func (f *frame) add(node scene.Node, bounds scene.Box) {
	f.group.Add(node)
	f.drawn, f.taken = f.drawn.Union(bounds), f.taken.Union(bounds)
}

// addGroup is add for a child that legends keep clear of.
func (f *frame) addGroup(node scene.Node, bounds scene.Box) {
	f.add(node, bounds)
	f.sides[horizontal], f.sides[vertical] = f.sides[horizontal].Union(bounds), f.sides[vertical].Union(bounds)
}

// addBlock appends an inner view or a header that is in its place.
func (f *frame) addBlock(child block) {
	f.addGroup(child.group, child.placed(false))
	f.items += child.items
}

func (f *frame) close() block {
	g := f.group
	rectangle := scene.BoxOf(0, 0, g.Width, g.Height)
	bounds, taken := f.drawn, f.taken
	if g.Clip {
		bounds, taken = rectangle, rectangle
	} else if g.Width != 0 || g.Height != 0 {
		bounds = bounds.Union(rectangle)
	}
	if g.Stroke.IsSet() && g.Opacity != 0 && g.StrokeOpacity != 0 {
		// Vega makes room for the rectangle's stroke around the children too.
		bounds = bounds.Expand(float64(g.StrokeWidth / 2))
	}
	return block{group: g, bounds: bounds, taken: taken, items: f.items}
}

// block is a finished group, with its boxes in its own coordinates. The scene cannot
// measure it again, since an axis or a legend takes other room than its items do.
type block struct {
	group *scene.Group
	// bounds is what the neighbours in a grid keep clear of. It is empty if nothing is drawn.
	bounds scene.Box
	taken  scene.Box // as in frame
	items  int
}

// box returns the room that the block takes in a grid: its rectangle alone, if flush.
func (b block) box(flush bool) scene.Box {
	switch {
	case flush:
		return scene.Box{X2: b.group.Width, Y2: b.group.Height}
	case b.bounds.IsEmpty():
		return scene.Box{}
	}
	return b.bounds
}

// placed is box in the coordinates of the block's parent.
func (b block) placed(flush bool) scene.Box { return b.box(flush).Translate(b.group.X, b.group.Y) }

// direction is x or y, so that a rule for columns serves for rows too.
type direction int

const (
	horizontal direction = iota
	vertical
)

// along returns the direction that a side runs in.
func along(side view.Orient) direction {
	if side.Horizontal() {
		return horizontal
	}
	return vertical
}

func (d direction) other() direction { return 1 - d }

// edges returns where a box starts and ends.
func (d direction) edges(b scene.Box) (lo, hi float64) {
	if d == horizontal {
		return b.X1, b.X2
	}
	return b.Y1, b.Y2
}

// position returns the address of a group's coordinate.
func (d direction) position(g *scene.Group) *float64 {
	if d == horizontal {
		return &g.X
	}
	return &g.Y
}

// length returns a group's width or height.
func (d direction) length(g *scene.Group) float64 {
	if d == horizontal {
		return g.Width
	}
	return g.Height
}

// size returns a view's width or height, which may be nil.
func (d direction) size(v *view.View) *view.Size {
	if d == horizontal {
		return v.Width
	}
	return v.Height
}

// isEnd reports whether a side is at the greater coordinate.
func isEnd(side view.Orient) bool { return side == view.Right || side == view.Bottom }

// fraction returns how far along its side an anchor is.
func fraction(a view.Anchor) float64 {
	switch a {
	case view.Start:
		return 0
	case view.End:
		return 1
	default:
		return 0.5
	}
}
