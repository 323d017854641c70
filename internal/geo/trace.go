package geo

import "math"

// tracer carries shapes through the stages of one sheet.
type tracer struct {
	*sheet
	spare int64 // points that following curves may still add
}

func (t *tracer) geometry(out *Geometry, g Geometry) {
	for _, p := range g.Points {
		if p = t.rotate(p); t.horizon != nil && !t.horizon.shows(p) {
			continue
		}
		if p = t.place(p); t.frame == nil || t.frame.loosened().shows(p) {
			out.Points = append(out.Points, p)
		}
	}
	for _, line := range g.Lines {
		if t.horizon == nil {
			t.line(out, line)
			continue
		}
		for _, run := range clipLine(t.horizon, t.rotation.applyAll(line)) {
			t.line(out, run)
		}
	}
	for _, polygon := range g.Polygons {
		if t.horizon != nil {
			polygon = clipPolygon(t.horizon, t.rotation.polygon(polygon))
		}
		t.polygon(out, polygon)
	}
	if g.Sphere && t.horizon != nil {
		t.polygon(out, Polygon{t.horizon.outline()})
	}
}

func (r *rotation) polygon(polygon Polygon) Polygon {
	turned := make(Polygon, len(polygon))
	for i, ring := range polygon {
		turned[i] = r.applyAll(ring)
	}
	return turned
}

func (t *tracer) line(out *Geometry, line []Point) {
	if line = t.flatten(line, false); t.encloses(line) {
		out.Lines = append(out.Lines, line)
	} else {
		out.Lines = append(out.Lines, t.frame.confine(clipLine(t.frame.loosened(), line))...)
	}
}

func (t *tracer) polygon(out *Geometry, polygon Polygon) {
	flat := make(Polygon, len(polygon))
	for i, ring := range polygon {
		flat[i] = t.flatten(ring, true)
	}
	if !t.encloses(flat...) {
		flat = t.frame.confine(clipPolygon(t.frame.loosened(), flat))
	}
	if len(flat) > 0 {
		out.Polygons = append(out.Polygons, flat)
	}
}

// station is a place on the globe with its pixel.
type station struct{ place, pixel Point }

// maxHalvings bounds the points added to one edge, where a map has a singularity.
const maxHalvings = 16

// flatten projects a line, or a ring if closed, adding points where an edge curves.
func (t *tracer) flatten(points []Point, closed bool) []Point {
	if len(points) == 0 {
		return nil
	}
	flat := make([]Point, 0, len(points))
	first := station{points[0], t.place(points[0])}
	a := first
	flat = append(flat, a.pixel)
	for _, p := range points[1:] {
		b := station{p, t.place(p)}
		flat = append(t.refine(flat, a, b, maxHalvings), b.pixel)
		a = b
	}
	if closed {
		flat = t.refine(flat, a, first, maxHalvings)
	}
	return flat
}

// refine appends points between a and b, by halving the arc for as long as its
// chord is a poor likeness of it. The thresholds are Vega's, so that outlines
// have the same corners.
func (t *tracer) refine(flat []Point, a, b station, halvings int) []Point {
	dx, dy := b.pixel.X-a.pixel.X, b.pixel.Y-a.pixel.Y
	chord := det(dx, -dy, dy, dx) // squared
	if t.tolerance == 0 || !(chord > 4*t.tolerance) || halvings == 0 || t.spare < 0 {
		return flat
	}
	u, v := a.place.vector(), b.place.vector()
	middle := u.plus(v).unit()
	m := station{place: middle.place()}
	if math.Abs(middle.z) > 1-epsilon || math.Abs(a.place.X-b.place.X) < epsilon {
		// A vector cannot tell the longitudes at a pole apart, or the two sides of the antimeridian.
		m.place.X = (a.place.X + b.place.X) / 2
	}
	m.pixel = t.place(m.place)
	mx, my := m.pixel.X-a.pixel.X, m.pixel.Y-a.pixel.Y
	aside, along := det(dx, dy, mx, my), det(dx, -dy, my, mx)/chord

	const cos30 = 0.8660254037844387
	strays, uneven, long := aside*aside/chord > t.tolerance, math.Abs(along-0.5) > 0.3, u.dot(v) < cos30
	if !strays && !uneven && !long {
		return flat
	}
	t.spare--
	flat = append(t.refine(flat, a, m, halvings-1), m.pixel)
	return t.refine(flat, m, b, halvings-1)
}
