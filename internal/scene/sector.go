package scene

import (
	"math"

	"github.com/prism/prism/internal/portable"
)

// negligible is the length or angle below which part of a sector is left out.
const negligible = 1e-12

// sector is an arc item around the origin. It runs clockwise from 3 o'clock.
type sector struct {
	from, sweep, pad     float64
	inner, outer, corner float64
}

func (m *Mark) sectorAt(i int) sector {
	a, b := finite(m.StartAngle.At(i)), finite(m.EndAngle.At(i))
	r0, r1 := finite(m.InnerRadius.At(i)), finite(m.OuterRadius.At(i))
	return sector{
		from: min(a, b) - math.Pi/2, sweep: math.Abs(b - a), pad: finite(m.PadAngle.At(i)),
		inner: min(r0, r1), outer: max(r0, r1), corner: finite(m.CornerRadius.At(i)),
	}
}

// rim is the inner or the outer edge of a sector.
type rim struct{ r, from, sweep float64 }

func (r rim) start() Point { return Point{}.polar(r.r, r.from) }
func (r rim) end() Point   { return Point{}.polar(r.r, r.from+r.sweep) }

// padded returns the rim at radius r, shortened so that the gap to the next
// sector has parallel sides. A rim too short for that shrinks to its middle.
func (s sector) padded(r float64) rim {
	var inset float64
	if s.pad > 2*negligible {
		halfGap := Point{s.inner, s.outer}.length() * portable.Sin(s.pad/2)
		inset = portable.Asin(max(-1, min(1, halfGap/r)))
	}
	if sweep := s.sweep - float64(2*inset); sweep > negligible {
		return rim{r, s.from + inset, sweep}
	}
	return rim{r, s.from + float64(s.sweep/2), 0}
}

func (s sector) trace(p *Path) {
	var origin Point
	switch {
	case s.outer <= negligible:
		p.moveTo(origin)
	case s.sweep > 2*math.Pi-negligible:
		p.moveTo(origin.polar(s.outer, s.from))
		p.arc(origin, s.outer, s.from, 2*math.Pi)
		if s.inner > negligible {
			p.Close()
			p.moveTo(origin.polar(s.inner, s.from))
			p.arc(origin, s.inner, s.from, -2*math.Pi)
		}
	default:
		s.traceWedge(p)
	}
	p.Close()
}

func (s sector) traceWedge(p *Path) {
	var origin Point
	outer, inner := s.padded(s.outer), s.padded(s.inner)
	innerCorner, outerCorner := s.cornerRadii(inner, outer)
	switch {
	case outer.sweep == 0:
		p.moveTo(outer.start())
	case outerCorner > negligible:
		first := filletOf(inner.start(), outer.start(), s.outer-outerCorner, outerCorner, 1)
		last := filletOf(inner.end(), outer.end(), s.outer-outerCorner, outerCorner, -1)
		p.moveTo(first.centre.polar(outerCorner, first.side))
		p.turn(first.centre, outerCorner, first.side, first.centre.angle(), 1)
		p.turn(origin, s.outer, first.centre.angle(), last.centre.angle(), 1)
		p.turn(last.centre, outerCorner, last.centre.angle(), last.side, 1)
	default:
		p.moveTo(outer.start())
		p.arc(origin, s.outer, outer.from, outer.sweep)
	}
	switch {
	case s.inner <= negligible || inner.sweep == 0:
		p.lineTo(inner.start())
	case innerCorner > negligible:
		first := filletOf(inner.end(), outer.end(), s.inner+innerCorner, innerCorner, -1)
		last := filletOf(inner.start(), outer.start(), s.inner+innerCorner, innerCorner, 1)
		p.turn(first.centre, innerCorner, first.side, first.centre.angle()+math.Pi, 1)
		p.turn(origin, s.inner, first.centre.angle(), last.centre.angle(), -1)
		p.turn(last.centre, innerCorner, last.centre.angle()+math.Pi, last.side, 1)
	default:
		p.arc(origin, s.inner, inner.from+inner.sweep, -inner.sweep)
	}
}

// cornerRadii shrinks the corners of each rim until the two of them fit between the straight sides.
func (s sector) cornerRadii(inner, outer rim) (innerCorner, outerCorner float64) {
	r := min(s.corner, (s.outer-s.inner)/2)
	if r <= negligible || s.sweep >= math.Pi {
		return r, r
	}
	a, b := inner.start().sub(outer.start()), inner.end().sub(outer.end())
	det := a.cross(b)
	if det*det < negligible {
		return 0, 0
	}
	// A circle that touches both sides lies its radius times k from the apex where they meet.
	apex := outer.start().add(a.times(outer.end().sub(outer.start()).cross(b) / det))
	a, b = outer.start().sub(apex), outer.end().sub(apex)
	k := 1 / portable.Sin(portable.Acos(max(-1, min(1, a.dot(b)/(a.length()*b.length()))))/2)
	return min(r, (s.inner-apex.length())/(k-1)), min(r, (s.outer-apex.length())/(k+1))
}

// fillet is the circle that rounds a corner.
type fillet struct {
	centre Point
	side   float64 // the angle at which it touches the straight side
}

// filletOf finds the circle of radius r whose centre is a given distance from
// the origin and which touches the side from in to out: on its clockwise
// side if turn is 1, and on the other if -1.
func filletOf(in, out Point, distance, r, turn float64) fillet {
	along := out.sub(in)
	along = along.times(1 / along.length())
	normal := Point{-along.Y, along.X}.times(turn)
	across := out.dot(normal) + r
	ahead := math.Sqrt(max(0, float64(distance*distance)-float64(across*across)))
	return fillet{normal.times(across).add(along.times(ahead)), normal.times(-1).angle()}
}

// turn adds the arc between two angles, clockwise if direction is 1 and else the other way.
func (p *Path) turn(centre Point, r, from, to, direction float64) {
	sweep := math.Mod(math.Mod(float64((to-from)*direction), 2*math.Pi)+2*math.Pi, 2*math.Pi)
	if sweep > 2*math.Pi-1e-6 { // the angles are equal but for rounding
		sweep = 0
	}
	p.arc(centre, r, from, sweep*direction)
}
