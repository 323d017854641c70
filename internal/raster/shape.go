// Package raster turns outlines into anti-aliased coverage.
//
// A [Tracer] flattens a path into a [Shape], which is immutable, and a
// [Rasterizer] computes how much of each pixel in a window the shape covers.
// Fills are measured by exact area. Strokes are sampled, 16 by 16 a pixel, as
// the union of their segments, joins and caps: no outline is ever built, so a
// line may cross itself any number of times at a cost in step with its length.
package raster

import (
	"image"
	"math"

	"github.com/tdewolff/canvas"

	"github.com/prism/prism/internal/scene"
)

type point = scene.Point

// Shape is a flattened fill or stroke, in pixels.
type Shape struct {
	points []point
	runs   []run
	mode   mode
	pen    Pen
	box    scene.Box
	travel float64 // the vertical length of all the segments
}

type mode uint8

const (
	filled      mode = iota // contours under the non-zero rule
	overlapping             // convex contours, united
	stroked
)

// subpath is the points from first to last, inclusive. If it is closed, they are the same place.
type subpath struct {
	first, last int
	closed      bool
	detail      bool // it only adds a join to a thinned line, and has no caps
	bevelled    bool // it is a thinned line, whose corners are not real ones
}

// run is some neighbouring segments of a subpath, which a window above or below them can skip at once.
type run struct {
	subpath
	from, to    int
	top, bottom float64
}

const segmentsPerRun = 32

// Bounds returns the pixels that s may touch.
func (s *Shape) Bounds() image.Rectangle {
	if s.box.IsEmpty() {
		return image.Rectangle{}
	}
	b := s.box.Round()
	return image.Rect(int(b.X1), int(b.Y1), int(b.X2), int(b.Y2))
}

// Size returns roughly how many bytes s holds.
func (s *Shape) Size() int { return 200 + 16*len(s.points) + 56*len(s.runs) }

// Tracer makes shapes, and keeps working space between them. The zero value is ready to use.
type Tracer struct {
	points   []point
	subpaths []subpath
	curve    canvas.Path
}

// Fill returns the inside of p, mapped by m, under the non-zero rule.
func (t *Tracer) Fill(p *scene.Path, m scene.Matrix) *Shape {
	t.flatten(p, m, true, nil)
	return t.shape(filled, Pen{})
}

// Union returns the inside of p, mapped by m, whose subpaths are convex and may overlap heavily.
func (t *Tracer) Union(p *scene.Path, m scene.Matrix) *Shape {
	t.flatten(p, m, true, nil)
	return t.shape(overlapping, Pen{})
}

func (t *Tracer) shape(mode mode, pen Pen) *Shape {
	s := &Shape{mode: mode, pen: pen, box: scene.EmptyBox()}
	if len(t.points) > thinAbove {
		s.points, t.points = t.points, nil // too large to copy
	} else {
		s.points = append(s.points, t.points...)
	}
	s.runs = make([]run, 0, len(t.subpaths)+len(s.points)/segmentsPerRun)
	reach := pen.reach()
	for _, sub := range t.subpaths {
		for from := sub.first; from == sub.first || from < sub.last; {
			to := min(from+segmentsPerRun, sub.last)
			if mode == overlapping {
				to = sub.last
			}
			box, y := scene.EmptyBox(), s.points[from].Y
			for _, p := range s.points[from : to+1] {
				box = box.Add(p.X, p.Y)
				s.travel += math.Abs(p.Y - y)
				y = p.Y
			}
			box = box.Expand(reach)
			s.box = s.box.Union(box)
			s.runs = append(s.runs, run{sub, from, to, box.Y1, box.Y2})
			from = max(to, from+1)
		}
	}
	return s
}

// farthest bounds coordinates, in pixels, so that their fixed-point forms cannot overflow.
const farthest = 1 << 28

func clampCoordinate(v float64) float64 {
	if math.Abs(v) <= farthest {
		return v
	}
	if math.IsNaN(v) {
		return 0
	}
	return math.Copysign(farthest, v)
}

// flatten replaces the tracer's subpaths by those of p, with no curves and no repeated points.
// If there is a thinning, they go to that instead.
func (t *Tracer) flatten(p *scene.Path, m scene.Matrix, closeAll bool, th *thinning) {
	t.subpaths = t.subpaths[:0]
	if t.points = t.points[:0]; th == nil && cap(t.points) < len(p.Points) {
		t.points = make([]point, 0, len(p.Points)+len(p.Points)/8)
	}
	var start point
	first, drawn, next := 0, false, 0
	take := func() point {
		x, y := m.Apply(p.Points[next].X, p.Points[next].Y)
		next++
		return point{X: clampCoordinate(x), Y: clampCoordinate(y)}
	}
	finish := func(closed bool) {
		if !drawn {
			t.points = t.points[:first]
			return
		}
		if closed {
			t.lineTo(start)
		}
		if th != nil {
			th.finish(t.points, closed)
			t.points, drawn = t.points[:0], false
			return
		}
		t.subpaths = append(t.subpaths, subpath{first: first, last: len(t.points) - 1, closed: closed})
		first, drawn = len(t.points), false
	}
	for _, op := range p.Ops {
		switch op {
		case scene.MoveTo:
			finish(closeAll)
			start = take()
			t.points = append(t.points, start)
		case scene.LineTo:
			x, y := m.Apply(p.Points[next].X, p.Points[next].Y) // take, which is too long to be inlined
			t.lineTo(point{X: clampCoordinate(x), Y: clampCoordinate(y)})
			next, drawn = next+1, true
		case scene.CubicTo:
			t.cubicTo(take(), take(), take())
			drawn = true
		case scene.Close:
			drawn = true
			finish(true)
			t.points = append(t.points, start)
		}
		if th != nil && len(t.points) >= pointsPerFeed {
			t.points = th.feed(t.points, len(t.points)-1)
		}
	}
	finish(closeAll)
}

// lineTo adds a point, unless it is so near the last that the direction between them is rounding noise.
func (t *Tracer) lineTo(p point) {
	const same = 1e-7
	if last := t.points[len(t.points)-1]; math.Abs(p.X-last.X) > same || math.Abs(p.Y-last.Y) > same {
		t.points = append(t.points, p)
	}
}

func add(a, b point) point           { return point{X: a.X + b.X, Y: a.Y + b.Y} }
func sub(a, b point) point           { return point{X: a.X - b.X, Y: a.Y - b.Y} }
func times(a point, k float64) point { return point{X: float64(a.X * k), Y: float64(a.Y * k)} }
func dot(a, b point) float64         { return float64(a.X*b.X) + float64(a.Y*b.Y) }
func cross(a, b point) float64       { return float64(a.X*b.Y) - float64(a.Y*b.X) }
func length(a point) float64         { return math.Sqrt(dot(a, a)) }

// direction returns the unit vector from a to b, which must differ.
func direction(a, b point) point {
	d := sub(b, a)
	return times(d, 1/length(d))
}

// leftOf returns d turned a quarter anticlockwise on the page.
func leftOf(d point) point { return point{X: d.Y, Y: -d.X} }
