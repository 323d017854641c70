package geo

import (
	"math"

	"github.com/prism/prism/internal/portable"
)

// antimeridian is the whole globe, slit from pole to pole at longitude ±π. Its
// border runs up the west side of the slit (distances 0 to π), round the north
// pole, down the east side (2π to 3π) and round the south pole.
type antimeridian struct{}

func (antimeridian) shows(Point) bool   { return true }
func (antimeridian) perimeter() float64 { return 2 * turn }

func (antimeridian) cut(c *cutter, a, b Point) {
	span := math.Abs(b.X - a.X)
	switch {
	case math.Abs(span-math.Pi) < epsilon:
		pole := -halfPi
		if a.Y+b.Y > 0 {
			pole = halfPi
		}
		c.add(Point{a.X, pole})
		c.leave(Point{sideOf(a), pole})
		c.enter(Point{sideOf(b), pole})
		c.add(Point{b.X, pole})
	case span > math.Pi && sideOf(a) != sideOf(b):
		latitude := latitudeAtSlit(a, b)
		c.leave(Point{sideOf(a), latitude})
		c.enter(Point{sideOf(b), latitude})
	}
	c.add(b)
}

// sideOf returns the longitude of the side of the slit that p is nearer to.
func sideOf(p Point) float64 {
	if p.X > 0 {
		return math.Pi
	}
	return -math.Pi
}

// latitudeAtSlit returns where the great circle through a and b meets the antimeridian.
func latitudeAtSlit(a, b Point) float64 {
	// Along a great circle, the tangent of the latitude is a sinusoid of the
	// longitude. A point on the slit is taken to be just beside it, so that an
	// edge from one side to the other still has a direction.
	gapA, gapB := max(math.Pi-math.Abs(a.X), epsilon*math.Pi), max(math.Pi-math.Abs(b.X), epsilon*math.Pi)
	return portable.Atan(det(portable.Tan(a.Y), -portable.Tan(b.Y), portable.Sin(gapA), portable.Sin(gapB)) / portable.Sin(gapA+gapB))
}

func (antimeridian) distance(p Point) float64 {
	if p.X < 0 {
		return halfPi + p.Y
	}
	return turn + halfPi - p.Y
}

func (w antimeridian) follow(ring []Point, from, to float64) []Point {
	return followCorners(ring, []corner{
		{Point{-math.Pi, halfPi}, 1.25 * math.Pi}, {Point{0, halfPi}, 1.5 * math.Pi}, {Point{math.Pi, halfPi}, 1.75 * math.Pi},
		{Point{math.Pi, -halfPi}, 3.25 * math.Pi}, {Point{0, -halfPi}, 3.5 * math.Pi}, {Point{-math.Pi, -halfPi}, 3.75 * math.Pi},
	}, w.perimeter(), from, to)
}

func (antimeridian) outline() []Point {
	return []Point{
		{-math.Pi, halfPi}, {0, halfPi}, {math.Pi, halfPi}, {math.Pi, 0},
		{math.Pi, -halfPi}, {0, -halfPi}, {-math.Pi, -halfPi}, {-math.Pi, 0},
	}
}

func (antimeridian) covers(polygon Polygon, distance float64) bool {
	// Both sides of the slit are one meridian, and each way round a pole is one point.
	fromNorth := math.Abs(math.Remainder(distance-1.5*math.Pi, 2*turn))
	return contains(polygon, Point{math.Pi, max(-halfPi, min(halfPi, math.Pi-fromNorth))})
}

func (antimeridian) within(polygon Polygon) bool {
	// Ask of a pole that the polygon does not touch.
	south, north := false, false
	for _, ring := range polygon {
		for _, p := range ring {
			south = south || p.Y < epsilon-halfPi
			north = north || p.Y > halfPi-epsilon
		}
	}
	switch {
	case !south:
		return contains(polygon, Point{0, -halfPi})
	case !north:
		return contains(polygon, Point{0, halfPi})
	}
	return false
}
