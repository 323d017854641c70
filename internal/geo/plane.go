package geo

import (
	"math"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/scene"
)

// DefaultPointRadius is the radius in pixels of the circle that stands for a point.
const DefaultPointRadius = 4.5

// Path returns the outline of a projected geometry, or nil if nothing of it shows.
func (g Geometry) Path(pointRadius float64) *scene.Path {
	n := g.Size()
	path := &scene.Path{Ops: make([]scene.Op, 0, n+len(g.Polygons)), Points: make([]scene.Point, 0, n)}
	trace := func(points []Point) (started bool) {
		for _, p := range points {
			switch {
			case !p.finite():
			case started:
				path.LineTo(p.X, p.Y)
			default:
				path.MoveTo(p.X, p.Y)
				started = true
			}
		}
		return started
	}
	for _, polygon := range g.Polygons {
		for _, ring := range polygon {
			if trace(ring) {
				path.Close()
			}
		}
	}
	for _, line := range g.Lines {
		trace(line)
	}
	for _, p := range g.Points {
		if p.finite() {
			path.Circle(p.X, p.Y, pointRadius)
		}
	}
	if len(path.Ops) == 0 {
		return nil
	}
	return path
}

func emptyRect() Rect { return Rect{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)} }

// Bounds returns the box round a projected geometry. If that is empty, the box
// runs from +Inf to -Inf.
func (g Geometry) Bounds() Rect {
	box := emptyRect()
	g.extend(&box)
	return box
}

func (g Geometry) extend(box *Rect) {
	box.include(g.Points)
	for points := range g.strands {
		box.include(points)
	}
}

// include passes over NaN, which min and max would not.
func (r *Rect) include(points []Point) {
	for _, p := range points {
		if p.X < r.X0 {
			r.X0 = p.X
		}
		if p.X > r.X1 {
			r.X1 = p.X
		}
		if p.Y < r.Y0 {
			r.Y0 = p.Y
		}
		if p.Y > r.Y1 {
			r.Y1 = p.Y
		}
	}
}

// edges calls f for each edge of a line, or of a ring if closed.
func edges(points []Point, closed bool, f func(a, b Point)) {
	for i := 1; i < len(points); i++ {
		f(points[i-1], points[i])
	}
	if closed && len(points) > 0 {
		f(points[len(points)-1], points[0])
	}
}

// Area returns the area of a projected geometry, in square pixels.
func (g Geometry) Area() float64 {
	total := 0.0
	for _, polygon := range g.Polygons {
		twice := 0.0
		for _, ring := range polygon {
			edges(ring, true, func(a, b Point) { twice += det(a.X, a.Y, b.X, b.Y) })
		}
		total += float64(math.Abs(twice) / 2)
	}
	return total
}

// Centroid returns the centre of a projected geometry's area; failing that, of
// its edges; failing that, of its points. It is NaN if there are none.
func (g Geometry) Centroid() Point {
	// Each sum holds a weighted position in x and y, and the weight in z.
	var area, length, count vector
	visit := func(points []Point, closed bool) {
		for _, p := range points {
			count = count.plus(vector{p.X, p.Y, 1})
		}
		edges(points, closed, func(a, b Point) {
			length = length.plus(vector{a.X + b.X, a.Y + b.Y, 2}.times(portable.Hypot(b.X-a.X, b.Y-a.Y)))
			if closed {
				area = area.plus(vector{a.X + b.X, a.Y + b.Y, 3}.times(det(a.X, a.Y, b.X, b.Y)))
			}
		})
	}
	g.visit(visit)
	sum := count
	if area.z != 0 {
		sum = area
	} else if length.z != 0 {
		sum = length
	}
	return Point{sum.x / sum.z, sum.y / sum.z}
}

// visit calls f for each ring, each line, and each point as a line with no edge.
func (g Geometry) visit(f func(points []Point, closed bool)) {
	for i := range g.Points {
		f(g.Points[i:i+1], false)
	}
	for _, line := range g.Lines {
		f(line, false)
	}
	for _, polygon := range g.Polygons {
		for _, ring := range polygon {
			f(ring, true)
		}
	}
}
