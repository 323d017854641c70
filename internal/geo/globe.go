package geo

import (
	"cmp"
	"math"
	"slices"

	"github.com/prism/prism/internal/portable"
)

// SphericalArea returns the area of a geometry in degrees, in steradians.
func (g Geometry) SphericalArea() float64 {
	const whole = 2 * turn
	total := 0.0
	if g.Sphere {
		total = whole
	}
	var still rotation
	for _, polygon := range g.Polygons {
		if len(polygon) == 0 || len(polygon[0]) == 0 {
			continue
		}
		// From the far side of the globe, no edge of an ordinary polygon is near the viewpoint.
		polygon = still.polygon(polygon)
		area := areaSeenFrom(Point{polygon[0][0].X + math.Pi - 0.1, 0.1 - polygon[0][0].Y}, polygon)
		if area < -epsilon*epsilon {
			area += whole
		}
		total += max(0, area)
	}
	return total
}

// SphericalCentroid is [Geometry.Centroid] on the globe, in degrees.
func (g Geometry) SphericalCentroid() Point {
	var area, length, count vector
	g.visit(func(points []Point, closed bool) {
		for _, p := range points {
			count = count.plus(p.toRadians().vector())
		}
		edges(points, closed, func(a, b Point) {
			u, v := a.toRadians().vector(), b.toRadians().vector()
			if edge, ok := newArc(u, v); ok {
				length = length.plus(u.plus(v).times(edge.angle))
				if closed {
					// By Stokes's theorem, the moment of a region is a sum over its border.
					area = area.plus(edge.heading.cross(u).times(edge.angle))
				}
			}
		})
	})
	for _, sum := range []vector{area, length, count} {
		if sum.length() >= epsilon*epsilon {
			return sum.unit().place().toDegrees()
		}
	}
	return Point{math.NaN(), math.NaN()}
}

// SphericalBounds returns the west, south, east and north limits of a geometry,
// in degrees. West is greater than east if the box spans the antimeridian, and
// all are NaN if the geometry is empty.
func (g Geometry) SphericalBounds() Rect {
	if g.Sphere {
		return Rect{-180, -90, 180, 90}
	}
	box := g.Bounds()
	var spans [][2]float64
	longitude := func(p Point) float64 {
		if math.Abs(p.X) > 180 {
			return math.Remainder(p.X, 360)
		}
		return p.X
	}
	g.visit(func(points []Point, closed bool) {
		if len(points) == 1 {
			spans = append(spans, [2]float64{longitude(points[0]), longitude(points[0])})
		}
		edges(points, closed, func(a, b Point) {
			west, east := min(longitude(a), longitude(b)), max(longitude(a), longitude(b))
			if east-west > 180 {
				spans = append(spans, [2]float64{east, 180}, [2]float64{-180, west})
			} else {
				spans = append(spans, [2]float64{west, east})
			}
			box.includeBulge(a, b)
		})
	})
	var still rotation
	for _, polygon := range g.Polygons {
		polygon = still.polygon(polygon)
		for _, pole := range []float64{-90, 90} {
			if contains(polygon, Point{0, pole * radians}) {
				box.include([]Point{{0, pole}})
				spans = append(spans, [2]float64{-180, 180})
			}
		}
	}
	if len(spans) == 0 {
		return Rect{math.NaN(), math.NaN(), math.NaN(), math.NaN()}
	}
	box.X0, box.X1 = narrowestCover(spans)
	return box
}

// includeBulge extends r to the latitude that an edge reaches between its ends.
func (r *Rect) includeBulge(a, b Point) {
	edge, ok := newArc(a.toRadians().vector(), b.toRadians().vector())
	if !ok {
		return
	}
	// A great circle is furthest from the equator at this angle, and half a turn on.
	extreme := math.Mod(portable.Atan2(edge.heading.z, edge.start.z)+math.Pi, math.Pi)
	if extreme < edge.angle {
		latitude := asin(edge.at(extreme).z) / radians
		r.Y0, r.Y1 = min(r.Y0, latitude), max(r.Y1, latitude)
	}
}

// narrowestCover returns what is left of the circle of longitudes once the
// widest gap between the spans is taken out.
func narrowestCover(spans [][2]float64) (west, east float64) {
	slices.SortFunc(spans, func(a, b [2]float64) int { return cmp.Compare(a[0], b[0]) })
	reached, widest := spans[0][1], 0.0
	for _, span := range spans[1:] {
		if gap := span[0] - reached; gap > widest {
			west, east, widest = span[0], reached, gap
		}
		reached = max(reached, span[1])
	}
	if spans[0][0]+360-reached >= widest {
		return spans[0][0], reached
	}
	return west, east
}
