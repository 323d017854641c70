package geo

import (
	"math"

	"github.com/prism/prism/internal/portable"
)

// circle is the part of the globe within an angle of longitude 0, latitude 0. A
// distance round its border is an angle, clockwise from due west.
type circle struct{ radius, sin, cos float64 }

// circleStep is the angle between the points that trace a circle's border.
const circleStep = 2 * radians

func newCircle(degrees float64) circle {
	w := circle{radius: degrees * radians}
	w.sin, w.cos = portable.Sincos(w.radius)
	return w
}

func (w circle) shows(p Point) bool { return portable.Cos(p.X)*portable.Cos(p.Y) > w.cos }
func (circle) perimeter() float64   { return turn }

func (w circle) cut(c *cutter, a, b Point) {
	showsA, showsB := w.shows(a), w.shows(b)
	// A cap no larger than a hemisphere holds every arc between two of its points.
	if showsA != showsB || showsA == (w.cos < 0) {
		w.cross(c, a, b, showsA, showsB)
	}
	if showsB {
		c.add(b)
	}
}

// cross tells the cutter where the edge from a to b meets the border.
func (w circle) cross(c *cutter, a, b Point, showsA, showsB bool) {
	edge, ok := newArc(a.vector(), b.vector())
	if !ok {
		if showsA && !showsB {
			c.leave(a)
		} else if showsB && !showsA {
			c.enter(b)
		}
		return
	}
	// Round the edge's great circle, x is peak·cos(angle - nearest), and what
	// shows is the stretch within half of nearest.
	peak, nearest := portable.Hypot(edge.start.x, edge.heading.x), portable.Atan2(edge.heading.x, edge.start.x)
	half := acos(w.cos / peak)
	centred := func(angle float64) float64 {
		return float64(edge.angle/2) + math.Remainder(angle-float64(edge.angle/2), turn)
	}
	in, out := centred(nearest-half), centred(nearest+half)
	at := func(angle float64) Point { return edge.at(max(0, min(edge.angle, angle))).place() }
	switch {
	case showsA && !showsB:
		c.leave(at(out))
	case showsB && !showsA:
		c.enter(at(in))
	case !(peak > math.Abs(w.cos)) || min(in, out) < 0 || max(in, out) > edge.angle:
	case showsA:
		c.leave(at(out))
		c.enter(at(in))
	default:
		c.enter(at(in))
		c.leave(at(out))
	}
}

func (circle) distance(p Point) float64 {
	v := p.vector()
	return positiveAngle(portable.Atan2(v.z, -v.y))
}

func (w circle) at(distance float64) Point {
	sin, cos := portable.Sincos(distance)
	return vector{w.cos, -w.sin * cos, w.sin * sin}.place()
}

func (w circle) follow(ring []Point, from, to float64) []Point {
	step := math.Copysign(circleStep, to-from)
	for i := 1.0; i*circleStep < math.Abs(to-from)-epsilon; i++ {
		ring = append(ring, w.at(from+float64(i*step)))
	}
	return ring
}

func (w circle) outline() []Point {
	// Any start would do. This one puts the points where Vega's are, which shows
	// in the bounds that a map is fitted to.
	return w.follow([]Point{w.at(-w.radius)}, -w.radius, turn-w.radius)
}

func (w circle) covers(polygon Polygon, distance float64) bool {
	return contains(polygon, w.at(distance))
}

// within asks of a point that is off the equator and the poles, which rings often touch.
func (w circle) within(polygon Polygon) bool { return w.covers(polygon, 4) }
