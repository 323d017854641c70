package geo

import (
	"math"

	"github.com/prism/prism/internal/portable"
)

const (
	radians = math.Pi / 180 // in a degree
	halfPi  = math.Pi / 2
	turn    = 2 * math.Pi
	// epsilon is the distance, in radians or pixels, within which two places are one.
	epsilon = 1e-6
)

func (p Point) toRadians() Point { return Point{p.X * radians, p.Y * radians} }
func (p Point) toDegrees() Point { return Point{p.X / radians, p.Y / radians} }

// vector is a direction from the centre of the globe: x to where the equator
// meets the prime meridian, y to 90° east, and z to the north pole.
type vector struct{ x, y, z float64 }

// vector returns the unit vector of a place given in radians.
func (p Point) vector() vector {
	sinLon, cosLon := portable.Sincos(p.X)
	sinLat, cosLat := portable.Sincos(p.Y)
	return vector{cosLat * cosLon, cosLat * sinLon, sinLat}
}

// place is the inverse of [Point.vector].
func (a vector) place() Point { return Point{portable.Atan2(a.y, a.x), asin(a.z)} }

func (a vector) plus(b vector) vector { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }

func (a vector) times(k float64) vector {
	return vector{float64(a.x * k), float64(a.y * k), float64(a.z * k)}
}

func (a vector) dot(b vector) float64 {
	return float64(a.x*b.x) + float64(a.y*b.y) + float64(a.z*b.z)
}

func (a vector) cross(b vector) vector {
	return vector{det(a.y, a.z, b.y, b.z), det(a.z, a.x, b.z, b.x), det(a.x, a.y, b.x, b.y)}
}

func (a vector) length() float64 { return math.Sqrt(a.dot(a)) }
func (a vector) unit() vector    { return a.times(1 / a.length()) }

// det returns ad - bc without a fused multiply-add.
func det(a, b, c, d float64) float64 { return float64(a*d) - float64(b*c) }

// asin and acos forgive an argument that rounding has pushed past 1.
func asin(x float64) float64 { return portable.Asin(max(-1, min(1, x))) }
func acos(x float64) float64 { return portable.Acos(max(-1, min(1, x))) }

// arc is the shorter way along the great circle between two places.
type arc struct {
	start, heading vector // perpendicular unit vectors
	angle          float64
}

// newArc reports false if a and b are the same or opposite, and so name no one circle.
func newArc(a, b vector) (arc, bool) {
	normal := a.cross(b)
	sin := normal.length()
	if !(sin > 0) {
		return arc{}, false
	}
	return arc{a, normal.cross(a).unit(), portable.Atan2(sin, a.dot(b))}, true
}

func (c arc) at(angle float64) vector {
	sin, cos := portable.Sincos(angle)
	return c.start.times(cos).plus(c.heading.times(sin))
}

// areaSeenFrom returns the area of a polygon, given in radians, less that of the
// whole sphere if the polygon contains the viewpoint.
//
// It sums the signed triangles from the viewpoint's antipode to each edge, by
// the formula of Van Oosterom and Strackee. No such triangle covers the viewpoint.
func areaSeenFrom(viewpoint Point, polygon Polygon) float64 {
	apex := viewpoint.vector().times(-1)
	sum := 0.0
	for _, ring := range polygon {
		if len(ring) == 0 {
			continue
		}
		a := ring[len(ring)-1].vector()
		for _, p := range ring {
			b := p.vector()
			// These equal apex·(b×a) and 1 + apex·a + a·b + b·apex, and keep
			// their precision when the edge is near the viewpoint.
			u, v := a.plus(apex), b.plus(apex)
			sum += 2 * portable.Atan2(apex.dot(v.cross(u)), u.dot(v))
			a = b
		}
	}
	return sum
}

// contains reports whether a place is inside a polygon. Both are in radians. A
// ring with no area to speak of encloses nothing, whichever way it runs.
func contains(polygon Polygon, p Point) bool {
	return !plainlyExcludes(polygon, p) && areaSeenFrom(p, polygon) < -epsilon*epsilon
}

// plainlyExcludes is a shortcut without trigonometry, for the usual polygon: one
// small clockwise ring, well away from the poles and from p.
func plainlyExcludes(polygon Polygon, p Point) bool {
	if len(polygon) != 1 || len(polygon[0]) == 0 {
		return false
	}
	ring := polygon[0]
	origin, a := ring[0], ring[len(ring)-1]
	var area, bulge, reach float64
	for _, b := range ring {
		area += float64(det(b.X-origin.X, b.Y-origin.Y, a.X-origin.X, a.Y-origin.Y) / 2)
		// Below 80° of latitude, this exceeds the area between an arc and its chord on a flat map.
		length := math.Abs(b.X-a.X) + math.Abs(b.Y-a.Y)
		bulge += float64(2 * length * length * length)
		if d := math.Abs(b.X-origin.X) + math.Abs(b.Y-origin.Y); d > reach {
			reach = d
		}
		a = b
	}
	return area > bulge && math.Abs(origin.Y)+reach < 80*radians && math.Abs(p.Y-origin.Y) > 2*reach
}

// rotation turns the globe about its axis, then tilts it north, then rolls it
// about the line of sight.
type rotation struct {
	spin                               float64
	tilted                             bool
	sinTilt, cosTilt, sinRoll, cosRoll float64
}

func newRotation(degrees [3]float64) rotation {
	angle := func(i int) float64 { return math.Mod(degrees[i], 360) * radians }
	r := rotation{spin: angle(0), tilted: angle(1) != 0 || angle(2) != 0}
	r.sinTilt, r.cosTilt = portable.Sincos(angle(1))
	r.sinRoll, r.cosRoll = portable.Sincos(angle(2))
	return r
}

// apply takes degrees and returns radians.
func (r *rotation) apply(p Point) Point {
	p = Point{wrapLongitude(float64(p.X*radians) + r.spin), p.Y * radians}
	if !r.tilted {
		return p
	}
	v := p.vector()
	v.x, v.z = rotate2(v.x, v.z, r.sinTilt, r.cosTilt)
	v.y, v.z = rotate2(v.y, v.z, r.sinRoll, r.cosRoll)
	return v.place()
}

func (r *rotation) applyAll(points []Point) []Point {
	turned := make([]Point, len(points))
	for i, p := range points {
		turned[i] = r.apply(p)
	}
	return turned
}

// undo is the inverse of apply.
func (r *rotation) undo(p Point) Point {
	if r.tilted {
		v := p.vector()
		v.y, v.z = rotate2(v.y, v.z, -r.sinRoll, r.cosRoll)
		v.x, v.z = rotate2(v.x, v.z, -r.sinTilt, r.cosTilt)
		p = v.place()
	}
	return Point{wrapLongitude(p.X - r.spin), p.Y}.toDegrees()
}

func rotate2(a, b, sin, cos float64) (float64, float64) {
	return det(a, b, sin, cos), det(a, b, -cos, sin)
}

// wrapLongitude brings an angle into [-π, π], keeping both ends as they are.
func wrapLongitude(angle float64) float64 {
	if math.Abs(angle) > math.Pi {
		return angle - float64(math.Round(angle/turn)*turn)
	}
	return angle
}

// positiveAngle brings an angle into [0, 2π).
func positiveAngle(angle float64) float64 {
	return angle - float64(math.Floor(angle/turn)*turn)
}
