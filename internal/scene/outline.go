package scene

import (
	"math"

	"github.com/prism/prism/internal/portable"
)

// Position returns the X and Y of item i, with 0 for what is not finite.
func (m *Mark) Position(i int) (x, y float64) { return finite(m.X.At(i)), finite(m.Y.At(i)) }

// Outline appends the outline of item i to p, in the coordinates of the mark's
// group. For a series it appends the whole; for text and images, nothing.
func (m *Mark) Outline(p *Path, i int) {
	x, y := m.Position(i)
	start := len(p.Points)
	switch m.Kind {
	case Text, Image:
		return
	case Rect:
		p.Rect(x, y, finite(m.Width.At(i)), finite(m.Height.At(i)), m.Corners.At(i))
		return
	case Rule:
		p.MoveTo(x, y)
		p.LineTo(finite(m.X2.At(i)), finite(m.Y2.At(i)))
		return
	case Line, Area:
		m.series(p)
		return
	case Trail:
		m.trail(p)
		return
	case Symbol:
		p.Symbol(m.Shape.At(i), m.SymbolRadius(i))
	case Arc:
		m.sectorAt(i).trace(p)
	case Shape:
		if shape := m.Path.At(i); shape != nil {
			p.Append(shape)
		}
	}
	place := Translation(x, y)
	if angle := finite(m.Angle.At(i)); angle != 0 {
		place = Rotation(radians(angle)).Then(place)
	}
	p.Transform(place, start)
}

// Outline appends g's rectangle to p, in g's own coordinates, as it is painted.
func (g *Group) Outline(p *Path) {
	offset := g.StrokeOffset
	if math.IsNaN(offset) {
		offset = 0
		if g.Stroke.IsSet() && g.StrokeWidth > 0.5 && g.StrokeWidth < 1.5 {
			offset = 0.5 - math.Abs(g.StrokeWidth-1)
		}
	}
	p.Rect(finite(offset), finite(offset), finite(g.Width), finite(g.Height), g.Corners)
}

// Rect adds a closed rectangle. No corner is rounded by more than half the
// shorter side, and as in Vega none at all if a side is negative.
func (p *Path) Rect(x, y, w, h float64, c Corners) {
	x2, y2 := x+w, y+h
	fit := func(r float64) float64 { return max(0, min(finite(r), w/2, h/2)) }
	if c != (Corners{}) {
		c = Corners{fit(c.TopLeft), fit(c.TopRight), fit(c.BottomRight), fit(c.BottomLeft)}
	}
	// corner runs to r before the corner at cx, cy, heading along dx, dy, and turns right.
	corner := func(cx, cy, dx, dy, r float64) {
		p.LineTo(cx-float64(dx*r), cy-float64(dy*r))
		if r > 0 {
			k := float64(r * 0.448084975506) // Mortensen's closest cubic to a quarter circle
			p.CubicTo(cx-float64(dx*k), cy-float64(dy*k), cx-float64(dy*k), cy+float64(dx*k), cx-float64(dy*r), cy+float64(dx*r))
		}
	}
	p.MoveTo(x+c.TopLeft, y)
	corner(x2, y, 1, 0, c.TopRight)
	corner(x2, y2, 0, 1, c.BottomRight)
	corner(x, y2, -1, 0, c.BottomLeft)
	if c.TopLeft > 0 {
		corner(x, y, 0, -1, c.TopLeft)
	}
	p.Close()
}

// trail adds a capsule for each pair of neighbouring points.
func (m *Mark) trail(p *Path) {
	radius := func(i int) float64 {
		if size := finite(m.Size.At(i)); size != 0 {
			return math.Abs(size) / 2
		}
		return 0.5
	}
	var start Point // of the last capsule
	started := false
	for i := 1; i < m.Len; i++ {
		if m.Hidden.At(i-1) || m.Hidden.At(i) {
			continue
		}
		var from, to Point
		from.X, from.Y = m.Position(i - 1)
		to.X, to.Y = m.Position(i)
		if from == to {
			// Vega does not lift the pen on its way to the circle, which shows if the trail is stroked.
			if started {
				p.moveTo(start)
				p.LineTo(to.X+float64(radius(i)), to.Y)
				p.Close()
			}
			p.Circle(to.X, to.Y, radius(i))
			continue
		}
		left := portable.Atan2(to.Y-from.Y, to.X-from.X) - math.Pi/2
		start, started = from.polar(radius(i-1), left), true
		p.moveTo(start)
		p.arc(to, radius(i), left, math.Pi)
		p.arc(from, radius(i-1), left+math.Pi, math.Pi)
		p.Close()
	}
}
