package drawn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/scene"
)

// shape returns an element's outline in its own coordinates, or nil if it is not a shape.
func (r *reader) shape(e *element) *scene.Path {
	p := &scene.Path{}
	at := func(name string) float64 { return r.length(e, name) }
	switch e.name {
	case "path":
		return r.path(e.get("d"))
	case "rect":
		x, y, w, h := at("x"), at("y"), at("width"), at("height")
		rx, ry := r.number(cmp.Or(e.get("rx"), e.get("ry")), 0), r.number(cmp.Or(e.get("ry"), e.get("rx")), 0)
		switch rx, ry = min(rx, w/2), min(ry, h/2); {
		case w <= 0 || h <= 0:
		case rx <= 0 || ry <= 0:
			return rectangle(x, y, w, h)
		default:
			corner := func(dx, dy float64) string { return fmt.Sprintf("a%g %g 0 0 1 %g %g", rx, ry, dx, dy) }
			return r.path(fmt.Sprintf("M%g %gH%g%sV%g%sH%g%sV%g%sZ",
				x+rx, y, x+w-rx, corner(rx, ry), y+h-ry, corner(-rx, ry), x+rx, corner(-rx, -ry), y+ry, corner(rx, -ry)))
		}
	case "circle", "ellipse":
		rx, ry := at("rx"), at("ry")
		if e.name == "circle" {
			rx, ry = at("r"), at("r")
		}
		if rx > 0 && ry > 0 {
			p.Circle(0, 0, 1)
			p.Transform(scene.Matrix{A: rx, D: ry, E: at("cx"), F: at("cy")}, 0)
		}
	case "line":
		p.MoveTo(at("x1"), at("y1"))
		p.LineTo(at("x2"), at("y2"))
	case "polyline":
		return r.path("M" + e.get("points"))
	case "polygon":
		return r.path("M" + e.get("points") + "Z")
	default:
		return nil
	}
	return p
}

func (r *reader) path(data string) *scene.Path {
	p, err := scene.ParsePath(data)
	if err != nil {
		r.fail("%w", err)
	}
	// A curve that runs smoothly back into its start, as a circle of two arcs does, looks closed.
	if n := len(p.Points); n >= 4 && p.Ops[len(p.Ops)-1] == scene.CubicTo && !slices.Contains(p.Ops[1:], scene.MoveTo) {
		heading := func(a, b scene.Point) float64 { return portable.Atan2(b.Y-a.Y, b.X-a.X) }
		turn := heading(p.Points[0], p.Points[1]) - heading(p.Points[n-2], p.Points[n-1])
		if distance(p.Points[0], p.Points[n-1]) < 0.002 && portable.Cos(turn) > 0.999 {
			p.Close()
		}
	}
	return p
}

func rectangle(x, y, width, height float64) *scene.Path {
	return &scene.Path{
		Ops:    []scene.Op{scene.MoveTo, scene.LineTo, scene.LineTo, scene.LineTo, scene.Close},
		Points: []scene.Point{{X: x, Y: y}, {X: x + width, Y: y}, {X: x + width, Y: y + height}, {X: x, Y: y + height}},
	}
}

func samePoints(a, b *scene.Path) bool {
	return slices.Equal(a.Ops, b.Ops) && slices.EqualFunc(a.Points, b.Points, nearPoint)
}

// sameOutline reports whether two paths trace the same curves, however those are cut into steps. A path that is only
// filled closes itself. Unless directed, a path may run backwards, and a closed one may start anywhere.
func sameOutline(a, b *scene.Path, onlyFilled, directed bool) bool {
	if samePoints(a, b) {
		return true
	}
	as, bs := flatten(a, onlyFilled), flatten(b, onlyFilled)
	sameRun := func(a, b run) bool { return a.same(b, directed) }
	if forwards := slices.EqualFunc(as, bs, sameRun); forwards || directed {
		return forwards
	}
	// All turn round together, or a hole would fill.
	for _, r := range bs {
		slices.Reverse(r.points)
	}
	return slices.EqualFunc(as, bs, sameRun)
}

// run is a subpath as straight steps. A closed one ends with its first point.
type run struct {
	points []scene.Point
	closed bool
}

func flatten(p *scene.Path, closeAll bool) (runs []run) {
	rest := p.Points
	for _, op := range p.Ops {
		if op == scene.MoveTo {
			runs = append(runs, run{closed: closeAll})
		}
		switch r := &runs[len(runs)-1]; op {
		case scene.Close:
			r.closed, r.points = true, append(r.points, r.points[0])
		case scene.CubicTo:
			r.points = appendCurve(r.points, r.points[len(r.points)-1], rest[0], rest[1], rest[2])
		default:
			r.points = append(r.points, rest[0])
		}
		rest = rest[op.Points():]
	}
	runs = slices.DeleteFunc(runs, func(r run) bool { return len(r.points) < 2 })
	for i, r := range runs {
		if r.closed && r.points[0] != r.points[len(r.points)-1] {
			runs[i].points = append(runs[i].points, r.points[0])
		}
	}
	return runs
}

// appendCurve appends steps that stay within a hundredth of a pixel of a cubic curve.
func appendCurve(points []scene.Point, a, b, c, d scene.Point) []scene.Point {
	bend := max(portable.Hypot(a.X-2*b.X+c.X, a.Y-2*b.Y+c.Y), portable.Hypot(b.X-2*c.X+d.X, b.Y-2*c.Y+d.Y))
	steps := min(1000, math.Ceil(math.Sqrt(0.75*bend/0.01)))
	for i := 1.0; i < steps; i++ {
		t, u := i/steps, 1-i/steps
		at := func(a, b, c, d float64) float64 {
			return float64(u*u*u*a) + float64(3*u*u*t*b) + float64(3*u*t*t*c) + float64(t*t*t*d)
		}
		points = append(points, scene.Point{X: at(a.X, b.X, c.X, d.X), Y: at(a.Y, b.Y, c.Y, d.Y)})
	}
	return append(points, d)
}

// maxStarts is how many places a closed run is tried from. Only a run that keeps coming back to one point has more.
const maxStarts = 16

func (a run) same(b run, directed bool) bool {
	if a.closed != b.closed {
		return false
	}
	if inStep := follows(a.points, b.points) && follows(b.points, a.points); inStep || directed || !a.closed {
		return inStep
	}
	for i, tried := 1, 0; i < len(b.points) && tried < maxStarts; i++ {
		if start := nearestOn(b.points[i-1], b.points[i], a.points[0]); nearPoint(start, a.points[0]) {
			turned := slices.Concat([]scene.Point{start}, b.points[i:], b.points[1:i], []scene.Point{start})
			if tried++; follows(a.points, turned) && follows(turned, a.points) {
				return true
			}
		}
	}
	return false
}

// follows reports whether the points lie along a line, in order and from end to end.
func follows(points, line []scene.Point) bool {
	if !nearPoint(points[0], line[0]) || !nearPoint(points[len(points)-1], line[len(line)-1]) {
		return false
	}
	from, next, last := line[0], 1, points[0]
	for _, p := range points {
		for !nearPoint(p, nearestOn(from, line[next], p)) {
			// A corner of the line that is passed on the way must be on the way. Either end of the step may be out by the tolerance.
			if from, next = line[next], next+1; next == len(line) || distance(from, nearestOn(last, p, from)) > 2*tolerance {
				return false
			}
		}
		last = p
	}
	return true
}

// nearestOn returns the point between a and b that is nearest to p.
func nearestOn(a, b, p scene.Point) scene.Point {
	dx, dy := b.X-a.X, b.Y-a.Y
	if dx == 0 && dy == 0 {
		return a
	}
	t := min(1, max(0, (float64((p.X-a.X)*dx)+float64((p.Y-a.Y)*dy))/(float64(dx*dx)+float64(dy*dy))))
	return scene.Point{X: a.X + float64(t*dx), Y: a.Y + float64(t*dy)}
}
