package guide

import (
	"math"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/internal/view"
)

// Legend is a drawn legend.
type Legend struct {
	// Group is at the origin, or at the legend's own X and Y if its orient is "none".
	// Its Width and Height are the legend's size. Large symbols may stick out of
	// that, and layout leaves them no room: use [Legend.Bounds], not the group's.
	Group *scene.Group
	// Def is the definition with every expression settled, which layout places the group by.
	Def *view.Legend
}

// Bounds returns the room that the legend takes where its group now is: its rectangle and the stroke of that.
func (l Legend) Bounds() scene.Box {
	frame := *l.Group
	frame.Children = nil
	g := l.Group
	return frame.Bounds(nil).Union(scene.BoxOf(g.X, g.Y, g.X+g.Width, g.Y+g.Height))
}

// body is the part of a legend that is not its title.
type body struct {
	group *scene.Group
	// bounds is the box around the entries, and bar that around a gradient without
	// its labels, or else the same. Both are in the coordinates of the group.
	bounds, bar scene.Box
	aria        scene.Aria
}

// DrawLegend draws a legend.
func DrawLegend(env Env, def *view.Legend) (Legend, error) {
	if def.Resettle != nil {
		def = def.Resettle(env.Panel)
	}
	draw := drawSymbols
	if def.Gradient != nil {
		draw = drawGradient
	}
	b, err := draw(env, def)
	if err != nil {
		return Legend{}, err
	}

	g := scene.NewGroup("legend")
	g.Style, g.Corners, g.ZIndex, g.Aria = def.Frame, scene.Round(def.CornerRadius), def.ZIndex, b.aria
	if def.Orient == "none" {
		g.X, g.Y = orZero(def.X), orZero(def.Y)
	}
	b.group.X, b.group.Y = def.Padding, def.Padding
	g.Add(b.group)
	content := scene.EmptyBox()
	if def.Title != nil {
		title := legendTitle(env, def)
		content = placeTitle(env, def, title, b)
		g.Add(title)
	}
	content = content.Union(b.bounds.Translate(b.group.X, b.group.Y))
	if content.IsEmpty() {
		content = scene.BoxOf(0, 0, def.Padding, def.Padding)
	}
	// Only the right and bottom edges count: what sticks out of the others takes no room.
	g.Width = math.Ceil(content.X2 - def.Padding + 2*def.Padding)
	g.Height = math.Ceil(content.Y2 - def.Padding + 2*def.Padding)
	return Legend{Group: g, Def: def}, nil
}

func titleAnchor(t *view.LegendTitle) view.Anchor {
	switch {
	case t.Anchor != "":
		return t.Anchor
	case t.Orient.Horizontal():
		return view.Start
	}
	return view.Middle
}

// titleIsTurned reports whether the title runs along the side of an upright gradient.
func titleIsTurned(def *view.Legend) bool {
	return def.Gradient != nil && !def.Horizontal && !def.Title.Orient.Horizontal()
}

// legendTitle returns the title, in the top left corner of the content.
func legendTitle(env Env, def *view.Legend) *scene.Mark {
	t := def.Title
	anchor := titleAnchor(t)
	align, baseline, angle := alignAt(anchor), scene.Top, 0.0
	switch {
	case t.Orient.Horizontal():
	case titleIsTurned(def) && t.Orient == view.Left:
		angle = -90
	case titleIsTurned(def):
		angle, baseline = 90, scene.Bottom
	case anchor == view.Start:
		align = scene.Left
	case anchor == view.End:
		align, baseline = scene.Left, scene.Bottom
	default:
		align, baseline = scene.Left, scene.Middle
	}
	m := newTitle(env, "legend-title", &t.Lettering, t.Lines, align, baseline)
	m.X, m.Y, m.Angle = scene.One(def.Padding), scene.One(def.Padding), scene.One(angle)
	return m
}

// placeTitle moves the title and the body apart, and returns the title's bounds.
func placeTitle(env Env, def *view.Legend, title *scene.Mark, b body) scene.Box {
	t, pad := def.Title, def.Padding
	box := title.Bounds(env.Fonts)
	whole := b.bounds.Translate(pad, pad)
	if whole.IsEmpty() {
		whole = scene.BoxOf(pad, pad, pad, pad)
	}
	// A title is anchored on a gradient's bar rather than its labels, unless it is above or below an upright one.
	span := whole
	if def.Gradient != nil && (def.Horizontal || !t.Orient.Horizontal()) {
		span = b.bar
	}

	var dx, dy float64
	switch anchor := titleAnchor(t); {
	case t.Orient.Horizontal():
		dx = anchored(anchor, 0, span.X2-pad, 0)
	case titleIsTurned(def):
		dy = anchored(anchor, span.Y2-pad, 0, laterLines(title, 0))
	default:
		dy = anchored(anchor, 0, span.Y2-pad, laterLines(title, 0))
	}
	switch t.Orient {
	case view.Left:
		b.group.X += math.Ceil(box.Width()) + t.Padding
	case view.Right:
		dx = ticks.Round(whole.X2-pad) + t.Padding
	case view.Bottom:
		dy = ticks.Round(whole.Y2-pad) + t.Padding
	default:
		b.group.Y += box.Height() + t.Padding
	}
	if b.bounds.IsEmpty() && t.Orient.Horizontal() && titleAnchor(t) != view.Start {
		// With no entries to line up with, Vega anchors it on the legend's left edge, and gives it no width.
		dx, box.X1, box.X2 = -pad, pad, pad
	} else if overhang := ticks.Round(box.X1 + dx - pad); overhang < 0 {
		dx -= overhang
		b.group.X -= overhang
	}
	title.X.One += dx
	title.Y.One += dy
	return box.Translate(dx, dy)
}

// anchored returns the place of an anchor between start and end, less room for a title's later lines.
func anchored(anchor view.Anchor, start, end, laterLines float64) float64 {
	switch anchor {
	case view.Start:
		return ticks.Round(start)
	case view.End:
		return ticks.Round(end - laterLines)
	default:
		return ticks.Round((start + end - laterLines) / 2)
	}
}
