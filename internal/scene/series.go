package scene

import (
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/internal/huge"
)

// series adds the outline of a line or an area, a subpath for each run of points between gaps.
func (m *Mark) series(p *Path) {
	c := curve{path: p, tension: m.Tension, horizontal: m.Horizontal}
	c.kind, c.open = strings.CutSuffix(m.Interpolate, "-open")
	c.kind, c.closed = strings.CutSuffix(c.kind, "-closed")
	p.Ops, p.Points = slices.Grow(p.Ops, m.Len+1), huge.Resize(p.Points, len(p.Points)+m.Len)[:len(p.Points)]
	if m.Kind == Line && m.isLinear() {
		m.polyline(p)
		return
	}
	points := huge.Make[Point](m.Len)
	for from := 0; from < m.Len; from++ {
		points = points[:0]
		to := from
		for ; to < m.Len && !m.Hidden.At(to); to++ {
			points = append(points, Point{finite(m.X.At(to)), finite(m.Y.At(to))})
		}
		if to == from {
			continue
		}
		c.drawing, c.backwards = false, false
		before := len(p.Ops)
		c.trace(points)
		if m.Kind == Area {
			if c.closed {
				p.Close()
				c.drawing = false
			}
			c.backwards = true
			c.trace(m.baseline(points[:0], from, to))
		}
		// Closing a lone point lets a round or square cap show it.
		if c.drawing && (m.Kind == Area || c.closed || len(p.Ops) == before+1) {
			p.Close()
		}
		from = to
	}
}

func (m *Mark) isLinear() bool { return m.Interpolate == "" || m.Interpolate == "linear" }

// polyline is series for the commonest and longest kind, without a copy of its points.
func (m *Mark) polyline(p *Path) {
	if m.Len > 1 && !m.Hidden.Varies() && !m.Hidden.One {
		p.MoveTo(m.Position(0))
		ops, points := p.Ops, p.Points
		for i := 1; i < m.Len; i++ {
			ops, points = append(ops, LineTo), append(points, Point{finite(m.X.At(i)), finite(m.Y.At(i))})
		}
		p.Ops, p.Points = ops, points
		return
	}
	for i := range m.Len {
		switch {
		case m.Hidden.At(i):
		case i > 0 && !m.Hidden.At(i-1):
			p.LineTo(m.Position(i))
		default:
			if p.MoveTo(m.Position(i)); i+1 == m.Len || m.Hidden.At(i+1) {
				p.Close()
			}
		}
	}
}

// baseline appends the far side of an area, from item to-1 back to item from.
func (m *Mark) baseline(dst []Point, from, to int) []Point {
	for i := to - 1; i >= from; i-- {
		x, y := m.Position(i)
		if m.Horizontal {
			x = finite(m.X2.At(i))
		} else {
			y = finite(m.Y2.At(i))
		}
		dst = append(dst, Point{x, y})
	}
	return dst
}

// curve threads a path through points.
type curve struct {
	path         *Path
	kind         string
	open, closed bool // the ends only steer the curve; the curve is a loop
	tension      float64
	horizontal   bool
	backwards    bool // the points are an area's baseline, in reverse
	drawing      bool // a subpath has been started
}

// start goes to the first point of a curve, joining it to the curve before if there is one.
func (c *curve) start(at Point) {
	if c.drawing {
		c.path.lineTo(at)
	} else {
		c.path.moveTo(at)
	}
	c.drawing = true
}

func (c *curve) tensionOr(fallback float64) float64 {
	if math.IsNaN(c.tension) {
		return fallback
	}
	return finite(c.tension)
}

// trace adds a curve through at least one point. It may overwrite the points.
func (c *curve) trace(points []Point) {
	switch c.kind {
	case "step":
		c.step(points, 0.5)
	case "step-before":
		c.step(points, 0)
	case "step-after":
		c.step(points, 1)
	case "basis":
		c.basis(points)
	case "bundle":
		c.basis(straighten(points, c.tensionOr(0.85)))
	case "cardinal":
		c.spline(points, cardinal(c.tensionOr(0)))
	case "catmull-rom":
		if alpha := c.tensionOr(0.5); alpha != 0 {
			c.spline(points, catmullRom(alpha))
		} else {
			c.spline(points, cardinal(0))
		}
	case "monotone":
		c.monotone(points)
	case "natural":
		c.natural(points)
	default:
		c.linear(points)
	}
}

func (c *curve) linear(points []Point) {
	c.start(points[0])
	for _, pt := range points[1:] {
		c.path.lineTo(pt)
	}
}

// step changes level a fraction t of the way from each point to the next.
func (c *curve) step(points []Point, t float64) {
	if c.backwards {
		t = 1 - t
	}
	c.start(points[0])
	for i := 1; i < len(points); i++ {
		a, b := points[i-1], points[i]
		x := float64(a.X*(1-t)) + float64(b.X*t)
		if t > 0 {
			c.path.LineTo(x, a.Y)
		}
		c.path.LineTo(x, b.Y)
		if t == 0 || t < 1 && i == len(points)-1 {
			c.path.lineTo(b)
		}
	}
}
