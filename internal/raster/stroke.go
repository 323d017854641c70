package raster

import (
	"math"

	"github.com/prism/prism/internal/scene"
)

// Pen is how a path is stroked. Its lengths are in pixels, and finite.
type Pen struct {
	Width      float64
	Cap        scene.Cap
	Join       scene.Join
	MiterLimit float64
	Dash       []float64 // none, or lengths that are not negative and not all zero
	DashOffset float64
}

// reach returns how far from its path a stroke may extend.
func (p *Pen) reach() float64 {
	if p.Join == scene.MiterJoin {
		return min(farthest, max(math.Sqrt2, p.MiterLimit)*p.Width/2)
	}
	return float64(math.Sqrt2 * p.Width / 2)
}

// Stroke returns the stroke of p, mapped by m. A line of very many points is
// thinned to those that show.
func (t *Tracer) Stroke(p *scene.Path, m scene.Matrix, pen Pen) *Shape {
	pen.Width = min(pen.Width, farthest)
	if len(pen.Dash) == 0 && len(p.Ops) > thinAbove && t.thin(p, m, &pen) {
		return t.shape(stroked, pen)
	}
	t.flatten(p, m, false, nil)
	switch {
	case len(pen.Dash) > 0:
		t.dash(pen.Dash, pen.DashOffset)
	case len(t.points) == 2 && len(t.subpaths) == 1 && pen.Cap == scene.ButtCap:
		// A plain rule is a rectangle, whose area is cheaper and exact.
		a, b := t.points[0], t.points[1]
		side := times(leftOf(direction(a, b)), pen.Width/2)
		t.points = append(t.points[:0], add(a, side), add(b, side), sub(b, side), sub(a, side), add(a, side))
		t.subpaths[0] = subpath{first: 0, last: 4, closed: true}
		return t.shape(filled, Pen{})
	}
	return t.shape(stroked, pen)
}

// stroke samples the segments of a run, each with the join or cap at its start.
func (s *sampler) stroke(points []point, r *run, pen *Pen) {
	half, reach := pen.Width/2, pen.reach()
	capped := !r.closed && !r.detail
	if r.first == r.last {
		s.cap(points[r.first], point{X: 1}, pen)
		s.cap(points[r.first], point{X: -1}, pen)
		return
	}
	for i := r.from; i < r.to; i++ {
		a, b := points[i], points[i+1]
		if min(a.Y, b.Y)-reach > s.bottom || max(a.Y, b.Y)+reach < s.top {
			continue
		}
		d := direction(a, b)
		side := times(leftOf(d), half)
		s.convex(add(a, side), add(b, side), sub(b, side), sub(a, side))
		switch {
		case a.Y-reach > s.bottom || a.Y+reach < s.top:
		case i > r.first:
			s.join(a, direction(points[i-1], a), d, pen, r.bevelled)
		case r.closed:
			s.join(a, direction(points[r.last-1], a), d, pen, r.bevelled)
		case capped:
			s.cap(a, times(d, -1), pen)
		}
		if i+1 == r.last && capped {
			s.cap(b, d, pen)
		}
	}
}

// corner returns the unit normals on the outer side of a turn between two directions.
func corner(in, out point) (point, point) {
	if cross(in, out) < 0 {
		return times(leftOf(in), -1), times(leftOf(out), -1)
	}
	return leftOf(in), leftOf(out)
}

// miter returns where the outer edges of a corner meet, in half widths, if that is within the limit.
func miter(a, b point, limit float64) (point, bool) {
	k := 1 + dot(a, b)
	if k*limit*limit < 2 {
		return point{}, false
	}
	return times(add(a, b), 1/k), true
}

func (s *sampler) join(at, in, out point, pen *Pen, bevelled bool) {
	half := pen.Width / 2
	a, b := corner(in, out)
	from, to := add(at, times(a, half)), add(at, times(b, half))
	if pen.Join == scene.RoundJoin && dot(in, out) < 0.9999 {
		s.fan(at, a, direction(out, in), b, half)
	} else if tip, ok := miter(a, b, pen.MiterLimit); ok && pen.Join == scene.MiterJoin && !bevelled {
		s.convex(at, from, add(at, times(tip, half)), to)
	} else {
		s.convex(at, from, to)
	}
}

// cap samples the end of a stroke that is heading in direction d.
func (s *sampler) cap(at, d point, pen *Pen) {
	half := pen.Width / 2
	switch pen.Cap {
	case scene.ButtCap:
	case scene.RoundCap:
		s.fan(at, leftOf(d), d, times(leftOf(d), -1), half)
	case scene.SquareCap:
		side, beyond := times(leftOf(d), half), add(at, times(d, half))
		s.convex(add(at, side), add(beyond, side), sub(beyond, side), sub(at, side))
	}
}

// fan samples the sector of up to half a circle through three unit vectors.
func (s *sampler) fan(centre, from, middle, to point, radius float64) {
	s.corners = append(s.corners[:0], centre, add(centre, times(from, radius)))
	s.bisect(centre, from, middle, radius, maxBisections)
	s.bisect(centre, middle, to, radius, maxBisections)
	s.convex(s.corners...)
}

const maxBisections = 8

func (s *sampler) bisect(centre, from, to point, radius float64, depth int) {
	sum := add(from, to)
	if l := length(sum); depth > 0 && radius*(1-float64(l/2)) > flatness {
		middle := times(sum, 1/l)
		s.bisect(centre, from, middle, radius, depth-1)
		s.bisect(centre, middle, to, radius, depth-1)
		return
	}
	s.corners = append(s.corners, add(centre, times(to, radius)))
}
