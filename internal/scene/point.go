package scene

import (
	"math"

	"github.com/prism/prism/internal/portable"
)

// Every product here is rounded before it is added to, so that no machine fuses the two.

func (a Point) add(b Point) Point     { return Point{a.X + b.X, a.Y + b.Y} }
func (a Point) sub(b Point) Point     { return Point{a.X - b.X, a.Y - b.Y} }
func (a Point) times(k float64) Point { return Point{float64(a.X * k), float64(a.Y * k)} }
func (a Point) dot(b Point) float64   { return float64(a.X*b.X) + float64(a.Y*b.Y) }
func (a Point) cross(b Point) float64 { return float64(a.X*b.Y) - float64(a.Y*b.X) }
func (a Point) length() float64       { return math.Sqrt(a.dot(a)) }
func (a Point) angle() float64        { return portable.Atan2(a.Y, a.X) }

// towards returns the point a fraction t of the way from a to b.
func (a Point) towards(b Point, t float64) Point { return a.add(b.sub(a).times(t)) }

// polar returns the point at a distance from a, at an angle clockwise from 3 o'clock.
func (a Point) polar(r, radians float64) Point {
	sin, cos := portable.Sincos(radians)
	return a.add(Point{cos, sin}.times(r))
}

func (p *Path) moveTo(a Point)        { p.MoveTo(a.X, a.Y) }
func (p *Path) lineTo(a Point)        { p.LineTo(a.X, a.Y) }
func (p *Path) cubicTo(a, b, c Point) { p.CubicTo(a.X, a.Y, b.X, b.Y, c.X, c.Y) }

// arc adds a line to the start of a circular arc, and the arc, which sweeps
// clockwise if positive. It is cut at the compass points, so that its bounds
// are those of the true circle.
func (p *Path) arc(centre Point, r, from, sweep float64) {
	const quarter, tiny = math.Pi / 2, 1e-9
	at := centre.polar(r, from)
	if n := len(p.Points); n == 0 || p.Points[n-1].sub(at).length() > 1e-6 {
		p.lineTo(at)
	}
	if r == 0 || !(math.Abs(sweep) <= 2*math.Pi+tiny) {
		return
	}
	from = math.Mod(from, 2*math.Pi)
	for end := from + sweep; math.Abs(end-from) > tiny; {
		to := min(end, float64((math.Floor(from/quarter+tiny)+1)*quarter))
		if sweep < 0 {
			to = max(end, float64((math.Ceil(from/quarter-tiny)-1)*quarter))
		}
		handle := r * 4 / 3 * portable.Tan((to-from)/4)
		next := centre.polar(r, to)
		p.cubicTo(at.polar(handle, from+quarter), next.polar(handle, to-quarter), next)
		from, at = to, next
	}
}
