package render

import (
	"math"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
)

// surface is a page that has to be told what to paint, as PNG and PDF do.
// Every matrix maps to the page's pixels at scale 1. What a method is given is
// only valid during the call.
type surface interface {
	// clip confines what follows, up to the matching unclip.
	clip(outline *scene.Path, m scene.Matrix)
	unclip()
	// shape paints an outline. If it overlaps, it is a heap of convex pieces.
	shape(outline *scene.Path, m scene.Matrix, b *brush, overlaps bool)
	// symbol paints item i of a symbol mark more cheaply than shape would, or reports false.
	symbol(mark *scene.Mark, i int, m scene.Matrix, b *brush) bool
	// text paints a line, whose ems are scaled by size and then mapped by m.
	text(line *text.Line, size float64, m scene.Matrix, b *brush)
	// picture paints p over the unit square.
	picture(p *picture, m scene.Matrix, b *brush, pixelated bool)
	// link makes a box of the page lead to a URL.
	link(box func() scene.Box, url string)
}

// walker paints a scene on a surface, from the bottom up.
type walker struct {
	*job
	surface surface
	inks    inks
	brush   brush
	path    scene.Path
	lines   []string
	line    text.Line
	bitmaps map[glyphID]*picture // nil for a glyph that is an outline
}

func (w *walker) scene(s *scene.Scene) error {
	if s.Root == nil {
		return nil
	}
	return w.group(s.Root, scene.Translation(bounded(s.X), bounded(s.Y)))
}

func (w *walker) group(g *scene.Group, m scene.Matrix) error {
	m.E, m.F = m.E+bounded(g.X), m.F+bounded(g.Y)
	back, front := groupStyles(g)
	w.frame(g, m, &back)
	if g.Clip {
		w.surface.clip(groupClip(g, &w.path), m)
	}
	for _, child := range g.PaintOrder() {
		var err error
		switch child := child.(type) {
		case *scene.Group:
			err = w.group(child, m)
		case *scene.Mark:
			err = w.mark(child, m)
		}
		if err != nil {
			return err
		}
	}
	if g.Clip {
		w.surface.unclip()
	}
	w.frame(g, m, &front)
	return nil
}

func (w *walker) frame(g *scene.Group, m scene.Matrix, s *scene.Style) {
	if w.setBrush(s) {
		w.path.Reset()
		g.Outline(&w.path)
		w.surface.shape(&w.path, m, &w.brush, false)
	}
}

func (w *walker) mark(mark *scene.Mark, m scene.Matrix) error {
	w.checkShapes(mark)
	if mark.Clip != nil {
		w.surface.clip(markClip(mark, &w.path), m)
		defer w.surface.unclip()
	}
	for i := range shapeCount(mark) {
		if i%256 == 0 {
			if err := w.cancelled(); err != nil {
				return err
			}
		}
		if hidden(mark, i) {
			continue
		}
		if url := mark.Href.At(i); url != "" {
			w.surface.link(func() scene.Box { return mark.ItemBounds(i, w.Fonts).Transform(m) }, url)
		}
		if err := w.item(mark, i, m); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) item(mark *scene.Mark, i int, m scene.Matrix) error {
	style := mark.StyleAt(i)
	if mark.Kind == scene.Rule {
		style.Fill = scene.Paint{}
	}
	switch inked := w.setBrush(&style); {
	case mark.Kind == scene.Image:
		p, err := w.picture(mark.URL.At(i))
		if p != nil {
			w.surface.picture(p, unitSquareTo(pictureBox(mark, i, p)).Then(m), &w.brush, mark.Pixelated.At(i))
		}
		return err
	case !inked:
	case mark.Kind == scene.Text:
		return w.label(mark, i, m)
	case mark.Kind == scene.Symbol && w.surface.symbol(mark, i, m, &w.brush):
	default:
		w.path.Reset()
		mark.Outline(&w.path, i)
		w.surface.shape(&w.path, m, &w.brush, mark.Kind == scene.Trail)
	}
	return nil
}

// unitSquareTo returns the map that stretches the unit square over a box.
func unitSquareTo(b scene.Box) scene.Matrix {
	return scene.Matrix{A: b.Width(), D: b.Height(), E: b.X1, F: b.Y1}
}

// invert returns the map that undoes m, if there is one.
func invert(m scene.Matrix) (scene.Matrix, bool) {
	det := float64(m.A*m.D) - float64(m.B*m.C)
	inverse := scene.Matrix{A: m.D / det, B: -m.B / det, C: -m.C / det, D: m.A / det}
	inverse.E, inverse.F = inverse.Apply(-m.E, -m.F)
	return inverse, math.Abs(det) > 1e-18 && !math.IsInf(det, 0)
}

// groupStyles returns how a group's rectangle is painted under and over its children.
func groupStyles(g *scene.Group) (back, front scene.Style) {
	back = g.Style
	if g.StrokeForeground {
		front = g.Style
		back.Stroke, front.Fill = scene.Paint{}, scene.Paint{}
	}
	return back, front
}

// groupClip sets p to the outline that confines a group's children.
func groupClip(g *scene.Group, p *scene.Path) *scene.Path {
	p.Reset()
	if g.Corners != (scene.Corners{}) {
		g.Outline(p)
	} else {
		p.Rect(0, 0, bounded(g.Width), bounded(g.Height), scene.Corners{})
	}
	return p
}

// markClip sets p to the outline that confines a mark's items.
func markClip(m *scene.Mark, p *scene.Path) *scene.Path {
	p.Reset()
	p.Rect(bounded(m.Clip.X1), bounded(m.Clip.Y1), bounded(m.Clip.Width()), bounded(m.Clip.Height()), scene.Corners{})
	return p
}
