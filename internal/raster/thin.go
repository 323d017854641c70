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

// thin keeps, of the neighbouring points in each narrow column, the first, the
// highest, the lowest and the last (Jugel et al., "M4", 2014). That gives the
// body of the stroke but not its fringe, which is made by the corners of the
// true line; so those that reach furthest from each column are added as they are.
func (t *Tracer) thin(pen *Pen) {
	var points []point
	var subpaths []subpath
	var corners []int
	for _, sub := range t.subpaths {
		line := t.points[sub.first : sub.last+1]
		body := subpath{first: len(points), closed: sub.closed, bevelled: true}
		corners = corners[:0]
		for from := 0; from < len(line); {
			keep := column(line, from)
			for _, i := range keep {
				if len(points) == body.first || points[len(points)-1] != line[i] {
					points = append(points, line[i])
				}
			}
			if pen.Join != scene.RoundJoin {
				corners = appendFringe(corners, line, from, keep[3], pen)
			}
			if len(points)+3*len(corners) > len(t.points)/2 {
				return // the line is not dense, or does not run along x
			}
			from = keep[3] + 1
		}
		body.last = len(points) - 1
		subpaths = append(subpaths, body)
		for _, i := range corners {
			subpaths = append(subpaths, subpath{first: len(points), last: len(points) + 2, detail: true})
			points = append(points, line[i-1:i+2]...)
		}
	}
	t.points, t.subpaths = points, subpaths
}

// column returns, in order, the four points to keep of the column that starts at from.
func column(line []point, from int) [4]int {
	left := math.Floor(line[from].X*columnsPerPixel) / columnsPerPixel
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
	in := direction(line[first-1], line[first])
	for i := first; i <= last; i++ {
		out := direction(line[i], line[i+1])
		// A corner between segments that are all but vertical adds nothing to the body.
		if i == first || in.X > nearVertical || out.X > nearVertical || in.X < -nearVertical || out.X < -nearVertical {
			a, b := corner(in, out)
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

// nearVertical is the cosine below which a segment counts as upright.
const nearVertical = 0.02
