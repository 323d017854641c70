package geo

import (
	"cmp"
	"slices"
)

// window is a region that shapes are cut to. Its border is a closed curve, and
// a place on it is told by its distance clockwise from some origin.
type window interface {
	shows(p Point) bool
	// cut passes the visible parts of the edge from a to b to the cutter, which
	// has seen a already.
	cut(c *cutter, a, b Point)
	perimeter() float64
	// distance returns how far round the border p is.
	distance(p Point) float64
	// follow appends the points that trace the border between two distances,
	// without its ends. It goes anticlockwise if to is less than from. Either
	// may be up to one perimeter out of range.
	follow(ring []Point, from, to float64) []Point
	// outline returns the whole border as a clockwise ring.
	outline() []Point
	// covers reports whether the polygon holds the border's point at a distance.
	covers(polygon Polygon, distance float64) bool
	// within reports whether a polygon that does not cross the border holds it.
	within(polygon Polygon) bool
}

// cutter collects the visible runs of a line.
type cutter struct {
	runs   [][]Point
	broken bool // the line has met the border
}

// add continues the current run.
func (c *cutter) add(p Point) {
	last := &c.runs[len(c.runs)-1]
	*last = append(*last, p)
}

// enter starts a run on the border.
func (c *cutter) enter(p Point) {
	c.runs, c.broken = append(c.runs, []Point{p}), true
}

// leave ends the current run on the border.
func (c *cutter) leave(p Point) {
	c.add(p)
	c.broken = true
}

// cutStrand cuts a line, or a ring if closed.
func cutStrand(w window, points []Point, closed bool) cutter {
	var c cutter
	if len(points) == 0 {
		return c
	}
	startsInside := w.shows(points[0])
	if startsInside {
		c.runs = [][]Point{append(make([]Point, 0, len(points)+1), points[0])}
	}
	for i := 1; i < len(points); i++ {
		w.cut(&c, points[i-1], points[i])
	}
	if !closed {
		return c
	}
	w.cut(&c, points[len(points)-1], points[0])
	if last := len(c.runs) - 1; startsInside && last > 0 {
		// The ring's first point is not on the border, so its two runs are one.
		c.runs[last] = append(c.runs[last], c.runs[0][1:]...)
		c.runs = c.runs[1:]
	}
	return c
}

// clipLine returns the visible runs of a line.
func clipLine(w window, line []Point) [][]Point { return cutStrand(w, line, false).runs }

// clipPolygon returns the visible part of a polygon, closed along the border.
func clipPolygon(w window, polygon Polygon) Polygon {
	var rings Polygon
	var open [][]Point
	for _, ring := range polygon {
		c := cutStrand(w, ring, true)
		for _, run := range c.runs {
			last := len(run) - 1
			switch {
			case last == 0:
			case !c.broken || run[0].near(run[last]):
				rings = append(rings, run[:last])
			default:
				open = append(open, run)
			}
		}
	}
	if len(open) > 0 {
		return append(rings, stitch(w, polygon, open)...)
	}
	if w.within(polygon) {
		return append(rings, w.outline())
	}
	return rings
}

// crossing is an end of a run, on the border.
type crossing struct {
	run      int
	isEnd    bool // the run's last point rather than its first
	distance float64
}

// stitch joins runs into rings along the border, after Greiner and Hormann. The
// crossings divide the border into stretches that are in turn inside and outside
// the polygon, and each one inside leads from one run to another.
func stitch(w window, polygon Polygon, runs [][]Point) Polygon {
	crossings := make([]crossing, 0, 2*len(runs))
	for i, run := range runs {
		crossings = append(crossings, crossing{i, false, w.distance(run[0])}, crossing{i, true, w.distance(run[len(run)-1])})
	}
	slices.SortStableFunc(crossings, func(a, b crossing) int { return cmp.Compare(a.distance, b.distance) })
	n := len(crossings)
	// reach is the distance of crossing i, where -1 and n are those a lap away.
	reach := func(i int) float64 {
		return crossings[(i+n)%n].distance + float64(float64((i+n)/n-1)*w.perimeter())
	}
	ends := make([][2]int, len(runs))
	longest := 0
	for i, c := range crossings {
		if c.isEnd {
			ends[c.run][1] = i
		} else {
			ends[c.run][0] = i
		}
		if reach(i+1)-reach(i) > reach(longest+1)-reach(longest) {
			longest = i
		}
	}
	// The middle of the longest stretch is the least likely to lie on the polygon's own edge.
	inside := longest % 2
	if !w.covers(polygon, (reach(longest)+reach(longest+1))/2) {
		inside = 1 - inside
	}

	var rings Polygon
	used := make([]bool, len(runs))
	for first := range runs {
		var ring []Point
		for c := crossings[ends[first][0]]; !used[c.run]; {
			used[c.run] = true
			start, out := len(ring), ends[c.run][1]
			ring = append(ring, runs[c.run]...)
			if c.isEnd {
				slices.Reverse(ring[start:])
				out = ends[c.run][0]
			}
			next := out - 1
			if out%2 == inside {
				next = out + 1
			}
			ring = w.follow(ring, reach(out), reach(next))
			c = crossings[(next+n)%n]
		}
		if ring != nil {
			rings = append(rings, ring)
		}
	}
	return rings
}

// corner is a point that every walk along a border must keep.
type corner struct {
	Point
	distance float64
}

// followCorners is window.follow for a border that is straight between corners.
func followCorners(ring []Point, corners []corner, perimeter, from, to float64) []Point {
	start := len(ring)
	for lap := -1.0; lap <= 1; lap++ {
		for _, c := range corners {
			if d := c.distance + float64(lap*perimeter); d > min(from, to) && d < max(from, to) {
				ring = append(ring, c.Point)
			}
		}
	}
	if to < from {
		slices.Reverse(ring[start:])
	}
	return ring
}
