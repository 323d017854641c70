package geo

import "math"

// Rect is a rectangle of pixels, or of degrees. As a window, its border starts
// at the top left corner and each side counts for a distance of 1.
type Rect struct{ X0, Y0, X1, Y1 float64 }

func (r Rect) shows(p Point) bool { return p.X >= r.X0 && p.X <= r.X1 && p.Y >= r.Y0 && p.Y <= r.Y1 }
func (Rect) perimeter() float64   { return 4 }

// nearby stands in for a point at infinity, such as a pole in Mercator's projection.
func nearby(p Point) Point {
	const far = 1e9
	if math.Abs(p.X) <= far && math.Abs(p.Y) <= far {
		return p
	}
	return Point{max(-far, min(far, p.X)), max(-far, min(far, p.Y))}
}

// cut follows Liang and Barsky: each pair of sides narrows the part of the edge that can show.
func (r Rect) cut(c *cutter, a, b Point) {
	showsA, showsB := r.shows(a), r.shows(b)
	if showsA && showsB {
		c.add(b)
		return
	}
	if a.X < r.X0 && b.X < r.X0 || a.X > r.X1 && b.X > r.X1 || a.Y < r.Y0 && b.Y < r.Y0 || a.Y > r.Y1 && b.Y > r.Y1 {
		return
	}
	p, q := nearby(a), nearby(b)
	in, out := 0.0, 1.0
	narrow := func(start, change, lo, hi float64) {
		if change != 0 {
			t0, t1 := (lo-start)/change, (hi-start)/change
			in, out = max(in, min(t0, t1)), min(out, max(t0, t1))
		}
	}
	narrow(p.X, q.X-p.X, r.X0, r.X1)
	narrow(p.Y, q.Y-p.Y, r.Y0, r.Y1)
	at := func(t float64) Point {
		return r.nearest(Point{p.X + float64(t*(q.X-p.X)), p.Y + float64(t*(q.Y-p.Y))})
	}
	switch {
	case showsA:
		c.leave(at(out))
	case showsB:
		c.enter(at(in))
		c.add(b)
	case in <= out:
		c.enter(at(in))
		c.leave(at(out))
	}
}

func (r Rect) distance(p Point) float64 {
	across, down := (p.X-r.X0)/(r.X1-r.X0), (p.Y-r.Y0)/(r.Y1-r.Y0)
	switch min(down, 1-across, 1-down, across) {
	case down:
		return across
	case 1 - across:
		return 1 + down
	case 1 - down:
		return 3 - across
	}
	return 4 - down
}

func (r Rect) outline() []Point {
	return []Point{{r.X0, r.Y0}, {r.X1, r.Y0}, {r.X1, r.Y1}, {r.X0, r.Y1}}
}

func (r Rect) follow(ring []Point, from, to float64) []Point {
	var corners [4]corner
	for i, p := range r.outline() {
		corners[i] = corner{p, float64(i)}
	}
	return followCorners(ring, corners[:], r.perimeter(), from, to)
}

func (r Rect) covers(polygon Polygon, distance float64) bool {
	if math.IsNaN(distance) {
		return false
	}
	side, along := math.Modf(distance)
	corners := r.outline()
	a, b := corners[int(side)%4], corners[int(side+1)%4]
	return winds(polygon, Point{a.X + float64(along*(b.X-a.X)), a.Y + float64(along*(b.Y-a.Y))})
}

// loosened returns r with a margin too small to see, so that an edge which runs
// along a side of r is inside it however it was rounded.
func (r Rect) loosened() Rect {
	const margin = 1e-7
	return Rect{r.X0 - margin, r.Y0 - margin, r.X1 + margin, r.Y1 + margin}
}

// confine moves the points that lie in that margin onto the sides of r. Layout
// rounds bounds outwards, and would turn the least excess into a whole pixel.
func (r Rect) confine(strands [][]Point) [][]Point {
	for _, points := range strands {
		for i, p := range points {
			if !r.shows(p) {
				points[i] = r.nearest(p)
			}
		}
	}
	return strands
}

func (r Rect) nearest(p Point) Point {
	return Point{max(r.X0, min(r.X1, p.X)), max(r.Y0, min(r.Y1, p.Y))}
}

func (r Rect) within(polygon Polygon) bool {
	for _, ring := range polygon {
		if len(ring) > 0 && !r.shows(ring[0]) {
			return r.covers(polygon, 0)
		}
	}
	return false
}

// winds reports whether a flat polygon holds p, by the non-zero rule.
func winds(polygon Polygon, p Point) bool {
	winding := 0
	for _, ring := range polygon {
		if len(ring) == 0 {
			continue
		}
		a := nearby(ring[len(ring)-1])
		for _, b := range ring {
			b = nearby(b)
			if (a.Y <= p.Y) != (b.Y <= p.Y) {
				side := det(b.X-a.X, b.Y-a.Y, p.X-a.X, p.Y-a.Y)
				if b.Y > p.Y && side > 0 {
					winding++
				} else if b.Y <= p.Y && side < 0 {
					winding--
				}
			}
			a = b
		}
	}
	return winding != 0
}
