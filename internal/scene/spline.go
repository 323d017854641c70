package scene

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/portable"
)

// basis draws a uniform cubic B-spline. Unless it is open or closed, the end
// points are repeated so that it reaches them.
func (c *curve) basis(points []Point) {
	n := len(points)
	first, last := 0, n-1
	at := func(i int) Point { return points[max(0, min(i, n-1))] }
	switch {
	case c.closed && n == 2:
		c.linear([]Point{points[0].towards(points[1], 2./3), points[0].towards(points[1], 1./3)})
		return
	case c.closed && n > 2:
		first, last = 1, n+1
		at = func(i int) Point { return points[i%n] }
	case c.open && n < 3:
		return
	case c.open:
		first, last = 1, n-2
	case n < 3:
		c.linear(points)
		return
	default:
		c.start(points[0])
	}
	knot := func(i int) Point {
		sum := at(i - 1).add(at(i).times(4)).add(at(i + 1))
		return Point{sum.X / 6, sum.Y / 6}
	}
	c.start(knot(first))
	for i := first; i < last; i++ {
		c.path.cubicTo(at(i).towards(at(i+1), 1./3), at(i).towards(at(i+1), 2./3), knot(i+1))
	}
	if !c.open && !c.closed {
		c.path.lineTo(points[n-1])
	}
}

// straighten pulls points towards the line between the ends, keeping a share
// beta of their distance (Holten, "Hierarchical Edge Bundles", 2006).
func straighten(points []Point, beta float64) []Point {
	last := len(points) - 1
	for i := 1; i < last; i++ {
		points[i] = points[0].towards(points[last], float64(i)/float64(last)).towards(points[i], beta)
	}
	return points
}

// handleFunc returns the Bézier control point next to at, on the way from before to after.
type handleFunc func(before, at, after Point) Point

func cardinal(tension float64) handleFunc {
	return func(before, at, after Point) Point { return at.add(after.sub(before).times((1 - tension) / 6)) }
}

// catmullRom spaces the knots by distance to the power alpha (Yuksel, Schaefer
// and Keyser, "On the Parameterization of Catmull-Rom Curves", 2009).
func catmullRom(alpha float64) handleFunc {
	return func(before, at, after Point) Point {
		d1, d2 := portable.Pow(at.sub(before).length(), alpha), portable.Pow(after.sub(at).length(), alpha)
		if !(d1 > negligible) {
			return at
		}
		pull := after.sub(at).times(d1 * d1).add(at.sub(before).times(d2 * d2))
		return at.add(pull.times(1 / (3 * d1 * (d1 + d2))))
	}
}

// spline draws a curve through the points, steered at each by its two neighbours.
func (c *curve) spline(points []Point, handle handleFunc) {
	n := len(points)
	first, last := 0, n-1
	switch {
	case c.open && n < 3:
		return
	case n < 3:
		c.linear(points)
		return
	case c.open:
		first, last = 1, n-2
	case c.closed:
		first, last = 1, n+1
	}
	c.start(points[first])
	for i := first; i < last; i++ {
		from, to := points[i%n], points[(i+1)%n]
		c1, c2 := from, to
		if i > 0 {
			c1 = handle(points[(i-1)%n], from, to)
		}
		if c.closed || i+2 < n {
			c2 = handle(points[(i+2)%n], to, from)
		}
		c.path.cubicTo(c1, c2, to)
	}
}

// monotone draws a curve that has no turning point between two points
// (Steffen, "A simple method for monotonic interpolation in one dimension", 1990).
func (c *curve) monotone(points []Point) {
	points = slices.Compact(points)
	n := len(points)
	if n < 3 {
		c.linear(points)
		return
	}
	c.start(points[0])
	upright := func(p Point) Point {
		if c.horizontal {
			return Point{p.Y, p.X}
		}
		return p
	}
	chord := func(i int) Point { return upright(points[i+1].sub(points[i])) }
	slope := endSlope(chord(0), steffenSlope(chord(0), chord(1)))
	for i := range n - 1 {
		var next float64
		if i+2 < n {
			next = steffenSlope(chord(i), chord(i+1))
		} else {
			next = endSlope(chord(i), float64(slope))
		}
		third := chord(i).X / 3
		c1 := points[i].add(upright(Point{1, slope}.times(third)))
		c2 := points[i+1].sub(upright(Point{1, next}.times(third)))
		c.path.cubicTo(c1, c2, points[i+1])
		slope = next
	}
}

// steffenSlope returns the slope at the point between two chords. It is level
// where they disagree in sign or one is vertical.
func steffenSlope(a, b Point) float64 {
	s0, s1 := a.Y/a.X, b.Y/b.X
	if a.X == 0 && b.X < 0 {
		s0 = -s0
	} else if b.X == 0 && a.X < 0 {
		s1 = -s1
	}
	if (s0 < 0) != (s1 < 0) {
		return 0
	}
	parabola := (float64(s0*b.X) + float64(s1*a.X)) / (a.X + b.X)
	return finite(math.Copysign(min(2*math.Abs(s0), 2*math.Abs(s1), math.Abs(parabola)), s0))
}

// endSlope returns the slope at the free end of a chord that gives no curvature there.
func endSlope(chord Point, other float64) float64 {
	if chord.X == 0 {
		return other
	}
	return (3*chord.Y/chord.X - other) / 2
}

// natural draws the cubic spline that has no curvature at its ends, by solving
// the tridiagonal system for the tangent at each point.
func (c *curve) natural(points []Point) {
	n := len(points)
	if n < 3 {
		c.linear(points)
		return
	}
	// Row i reads tangent[i-1] + 4·tangent[i] + tangent[i+1] = 3·(points[i+1] - points[i-1]), with 2 for 4 at the ends.
	tangent, upper := make([]Point, n), make([]float64, n)
	upper[0], tangent[0] = 0.5, points[1].sub(points[0]).times(1.5)
	for i := 1; i < n; i++ {
		diagonal := 4.0
		if i == n-1 {
			diagonal = 2
		}
		upper[i] = 1 / (diagonal - upper[i-1])
		tangent[i] = points[min(i+1, n-1)].sub(points[i-1]).times(3).sub(tangent[i-1]).times(upper[i])
	}
	for i := n - 2; i >= 0; i-- {
		tangent[i] = tangent[i].sub(tangent[i+1].times(upper[i]))
	}
	c.start(points[0])
	for i := range n - 1 {
		c.path.cubicTo(points[i].add(tangent[i].times(1./3)), points[i+1].sub(tangent[i+1].times(1./3)), points[i+1])
	}
}
