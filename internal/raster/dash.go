package raster

import "math"

const (
	// maxDashes is the most that one path is cut into. More than that are far
	// off the page, finer than its pixels or piled up, and it is stroked solid.
	maxDashes = 1 << 19
	// shortestDash stands in for a length of zero, whose caps show and need a direction.
	shortestDash = 1.0 / 1024
)

// dash replaces the tracer's subpaths by their dashes. The dasher of canvas
// will not do: its paths lose a segment that doubles back upwards or leftwards.
func (t *Tracer) dash(lengths []float64, offset float64) {
	var period, gaps, total float64
	count := len(lengths) * (1 + len(lengths)%2) // an odd list is read twice
	for i := range count {
		period += lengths[i%len(lengths)]
		gaps += float64(lengths[i%len(lengths)] * float64(i%2))
	}
	for _, s := range t.subpaths {
		for i := s.first; i < s.last; i++ {
			total += length(sub(t.points[i+1], t.points[i]))
		}
	}
	if gaps == 0 || total/period*float64(count) > 2*maxDashes {
		return
	}
	start := dasher{Tracer: t, lengths: lengths, left: lengths[0]}
	for offset = math.Mod(math.Mod(offset, period)+period, period); offset > start.left; {
		offset -= start.left
		start.advance()
	}
	start.left -= offset
	points, subpaths := t.points, t.subpaths
	t.points, t.subpaths = nil, nil
	for _, s := range subpaths {
		d := start
		for i := s.first; i < s.last; i++ {
			d.segment(points[i], points[i+1])
		}
	}
}

// dasher walks a dash pattern along one subpath.
type dasher struct {
	*Tracer
	lengths []float64
	index   int     // even in a dash, odd in a gap
	left    float64 // of the current dash or gap
	drawing bool    // the current dash has its subpath
}

func (d *dasher) advance() {
	d.index++
	d.left, d.drawing = d.lengths[d.index%len(d.lengths)], false
}

func (d *dasher) segment(a, b point) {
	heading, end := direction(a, b), length(sub(b, a))
	for at := 0.0; ; d.advance() {
		step := min(d.left, end-at)
		if d.index%2 == 0 && (step > 0 || d.lengths[d.index%len(d.lengths)] == 0) {
			if !d.drawing {
				d.subpaths = append(d.subpaths, subpath{first: len(d.points)})
				d.points = append(d.points, add(a, times(heading, at)))
				d.lineTo(add(a, times(heading, at+max(step, shortestDash))))
				d.drawing = true
			} else {
				d.lineTo(add(a, times(heading, at+step)))
			}
			d.subpaths[len(d.subpaths)-1].last = len(d.points) - 1
		}
		if d.left > end-at {
			d.left -= step
			return
		}
		at += step
	}
}
