package raster

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/scene"
)

const (
	// thinAbove is the number of points up to which a line is drawn exactly.
	thinAbove = 20_000
	// columnsPerPixel is how finely a thinned line keeps its shape.
	columnsPerPixel = 4
)

// thinning keeps, of the neighbouring points in each narrow column, the first, the
// highest, the lowest and the last (Jugel et al., "M4", 2014). That gives the
// body of the stroke but not its fringe, which is made by the corners of the
// true line; so those that reach furthest from each column are added as they are.
//
// It is fed a line a few thousand points at a time, and the whole is never held.
type thinning struct {
	pen      *Pen
	budget   int // the points past which thinning is not worth it, and stops
	points   []point
	subpaths []subpath

	first   int     // where the current subpath starts in points
	resumed bool    // the next points start with one that has been taken
	fringe  []point // of the current subpath: three points a corner
	corners []int
}

// pointsPerFeed is how many points are gathered for a thinning at a time.
const pointsPerFeed = 4096

// thin sets the tracer's subpaths to those of p, thinned. It reports false
// instead if the line is not dense, or does not run along x.
func (t *Tracer) thin(p *scene.Path, m scene.Matrix, pen *Pen) bool {
	th := thinning{pen: pen, budget: len(p.Points) / 2}
	t.flatten(p, m, false, &th)
	t.points, t.subpaths = th.points, th.subpaths
	return th.worthwhile()
}

func (th *thinning) worthwhile() bool { return len(th.points)+len(th.fringe) <= th.budget }

// feed takes the next points of a subpath, up to end, and returns those that it must be fed again.
func (th *thinning) feed(line []point, end int) []point {
	from := 0
	if th.resumed {
		from = 1
	}
	for from < end && th.worthwhile() {
		keep := column(line[:end], from)
		for _, i := range keep {
			if n := len(th.points); n == th.first || th.points[n-1] != line[i] {
				th.points = append(th.points, line[i])
			}
		}
		if th.pen.Join != scene.RoundJoin {
			th.corners = appendFringe(th.corners[:0], line, from, keep[3], th.pen)
			for _, i := range th.corners {
				if len(th.fringe)+3 > cap(th.fringe) {
					th.fringe = slices.Grow(th.fringe, len(th.fringe)) // append grows large slices too slowly
				}
				th.fringe = append(th.fringe, line[i-1:i+2]...)
			}
		}
		from = keep[3] + 1
	}
	th.resumed = true
	return append(line[:0], line[end-1:]...)
}

// finish takes the last points of a subpath.
func (th *thinning) finish(line []point, closed bool) {
	th.feed(line, len(line))
	th.subpaths = append(th.subpaths, subpath{first: th.first, last: len(th.points) - 1, closed: closed, bevelled: true})
	th.points, th.subpaths = slices.Grow(th.points, len(th.fringe)), slices.Grow(th.subpaths, len(th.fringe)/3)
	for corner := range slices.Chunk(th.fringe, 3) {
		th.subpaths = append(th.subpaths, subpath{first: len(th.points), last: len(th.points) + 2, detail: true})
		th.points = append(th.points, corner...)
	}
	th.first, th.resumed, th.fringe = len(th.points), false, th.fringe[:0]
}

// column returns, in order, the four points to keep of the column that starts at from.
func column(line []point, from int) [4]int {
	left := float64(math.Floor(line[from].X*columnsPerPixel) / columnsPerPixel)
	top, bottom, i := from, from, from+1
	for ; i < len(line) && line[i].X >= left && line[i].X < left+1.0/columnsPerPixel; i++ {
		if line[i].Y < line[top].Y {
			top = i
		} else if line[i].Y > line[bottom].Y {
			bottom = i
		}
	}
	return [4]int{from, min(top, bottom), max(top, bottom), i - 1}
}

// appendFringe appends the points from first to last whose corners reach
// furthest in each of eight directions.
func appendFringe(dst []int, line []point, first, last int, pen *Pen) []int {
	first, last = max(first, 1), min(last, len(line)-2)
	if first > last {
		return dst
	}
	var best [8]int
	var reach [8]float64
	for k := range reach {
		reach[k] = math.Inf(-1)
	}
	note := func(i int, offset point) {
		p := add(line[i], times(offset, pen.Width/2))
		for k, v := range [4]float64{p.X, p.Y, p.X + p.Y, p.X - p.Y} {
			if v > reach[k] {
				reach[k], best[k] = v, i
			}
			if -v > reach[k+4] {
				reach[k+4], best[k+4] = -v, i
			}
		}
	}
	in := upright(line[first-1], line[first])
	for i := first; i <= last; i++ {
		out := upright(line[i], line[i+1])
		// A corner between segments that are all but vertical adds nothing to the body.
		if i == first || !in || !out {
			a, b := corner(direction(line[i-1], line[i]), direction(line[i], line[i+1]))
			if tip, ok := miter(a, b, pen.MiterLimit); ok && pen.Join == scene.MiterJoin {
				note(i, tip)
			} else {
				note(i, a)
			}
			note(i, b)
			note(i, times(b, -1))
		}
		in = out
	}
	slices.Sort(best[:])
	return append(dst, slices.Compact(best[:])...)
}

// upright reports whether a segment is all but vertical.
func upright(a, b point) bool {
	const slant = 0.02
	return math.Abs(b.X-a.X) <= slant*math.Abs(b.Y-a.Y)
}
