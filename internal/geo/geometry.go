// Package geo projects geography onto the page.
//
// GeoJSON goes in, through [Parse], as a [Geometry] in degrees. A [Projection]
// turns it into a Geometry in pixels, which can be drawn or measured. On the way
// each shape is rotated, cut where the map's edge crosses it, given enough
// points to follow the curves that its edges become, and cut to a rectangle.
//
// As in Vega, an edge is the shorter arc of a great circle, and a polygon is the
// region to the right of its rings: a ring that runs anticlockwise round an
// island encloses the rest of the world.
package geo

import (
	"math"
	"strconv"
	"strings"

	"github.com/prism/prism/table"
)

// Point is a longitude and a latitude, or a position in pixels.
type Point struct{ X, Y float64 }

// Polygon is a list of rings. A ring does not repeat its first point.
type Polygon [][]Point

// Geometry is any number of points, lines and polygons.
type Geometry struct {
	Points   []Point
	Lines    [][]Point
	Polygons []Polygon
	Sphere   bool // the whole globe; never set once projected
}

// Parse reads a GeoJSON geometry, feature or collection, {"type": "Sphere"}, or
// a list of any of them. It reports false if v is none of these.
func Parse(v table.Value) (Geometry, bool) {
	var g Geometry
	ok := g.add(v)
	return g, ok
}

func (g *Geometry) add(v table.Value) bool {
	if v.Kind() == table.KindList {
		ok := false
		for _, item := range v.Items() {
			ok = g.add(item) || ok
		}
		return ok
	}
	coordinates := v.Get("coordinates")
	switch v.Get("type").Str() {
	case "FeatureCollection":
		g.add(v.Get("features"))
	case "Feature":
		g.add(v.Get("geometry"))
	case "GeometryCollection":
		g.add(v.Get("geometries"))
	case "Sphere":
		g.Sphere = true
	case "Point":
		g.Points = append(g.Points, parsePoint(coordinates))
	case "MultiPoint":
		g.Points = append(g.Points, parsePoints(coordinates)...)
	case "LineString":
		g.Lines = append(g.Lines, parsePoints(coordinates))
	case "MultiLineString":
		for _, line := range coordinates.Items() {
			g.Lines = append(g.Lines, parsePoints(line))
		}
	case "Polygon":
		g.Polygons = append(g.Polygons, parsePolygon(coordinates))
	case "MultiPolygon":
		for _, polygon := range coordinates.Items() {
			g.Polygons = append(g.Polygons, parsePolygon(polygon))
		}
	default:
		return false
	}
	return true
}

func parsePolygon(rings table.Value) Polygon {
	polygon := make(Polygon, 0, rings.Len())
	for _, ring := range rings.Items() {
		if points := parsePoints(ring); len(points) > 1 {
			polygon = append(polygon, points[:len(points)-1])
		}
	}
	return polygon
}

func parsePoints(list table.Value) []Point {
	points := make([]Point, list.Len())
	for i, position := range list.Items() {
		points[i] = parsePoint(position)
	}
	return points
}

func parsePoint(position table.Value) Point {
	return Point{parseCoordinate(position.Index(0)), parseCoordinate(position.Index(1))}
}

func parseCoordinate(v table.Value) float64 {
	if v.Kind() == table.KindString {
		if x, err := strconv.ParseFloat(strings.TrimSpace(v.Str()), 64); err == nil {
			return x
		}
	}
	return v.Float()
}

// Size returns the number of positions in g.
func (g Geometry) Size() int {
	n := len(g.Points)
	for line := range g.strands {
		n += len(line)
	}
	return n
}

// strands yields every line and ring.
func (g Geometry) strands(yield func([]Point) bool) {
	for _, line := range g.Lines {
		if !yield(line) {
			return
		}
	}
	for _, polygon := range g.Polygons {
		for _, ring := range polygon {
			if !yield(ring) {
				return
			}
		}
	}
}

func (p Point) finite() bool { return math.Abs(p.X)+math.Abs(p.Y) <= math.MaxFloat64 }

func (p Point) near(q Point) bool {
	return math.Abs(p.X-q.X) < epsilon && math.Abs(p.Y-q.Y) < epsilon
}

// Value returns p as a list of two numbers.
func (p Point) Value() table.Value { return table.List(table.Float(p.X), table.Float(p.Y)) }
