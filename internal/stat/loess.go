package stat

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/prism/prism/internal/reduce"
)

const (
	robustPasses = 2
	// negligible is a miss that counts as none, and the weight of an outlier.
	negligible = 1e-12
	// exactWork is the most pairs of a point and a neighbour for which every point gets a fit of its own.
	exactWork = 50e6
	// anchorsPerWindow is how many fits there are across one window, beyond exactWork.
	anchorsPerWindow = 64
)

// Loess is Cleveland's robust locally weighted regression, with lines. Each fit
// reads that share of the points. It sorts them, and returns one for each
// distinct x. It fails only when ctx ends.
//
// The work grows with the square of the points. So, like Cleveland's LOWESS,
// past some ten thousand it fits at close anchors and joins those by lines.
func Loess(ctx context.Context, points []Point, share float64) ([]Point, error) {
	slices.SortStableFunc(points, func(a, b Point) int { return cmp.Compare(a.X, b.X) })
	n := len(points)
	switch n {
	case 0:
		return nil, nil
	case 1:
		return []Point{{points[0].X, math.NaN()}}, nil
	}
	s := smoother{points: points, fitted: make([]float64, n), trust: slices.Repeat([]float64{1}, n)}
	s.size = int(min(max(2, share*float64(n)), float64(n)))
	s.thinned = float64(s.size)*float64(n) > exactWork
	for pass := 0; ; pass++ {
		if err := s.fit(ctx); err != nil {
			return nil, err
		}
		if pass == robustPasses || !s.reweigh() {
			break
		}
	}
	// Points that share an x differ in their fit when they overflow a window. Vega takes the mean of all but the first.
	var curve []Point
	ties := 0.0
	for i, p := range points {
		if i == 0 || p.X != points[i-1].X {
			curve, ties = append(curve, Point{p.X, s.fitted[i]}), 0
			continue
		}
		ties++
		last := &curve[len(curve)-1]
		last.Y += (s.fitted[i] - last.Y) / ties
	}
	return curve, nil
}

type smoother struct {
	points  []Point // sorted
	size    int     // of a window
	thinned bool
	trust   []float64 // the weight of each point, from how well the last pass fitted it
	fitted  []float64
}

// fit slides a window of nearest neighbours over the points.
func (s *smoother) fit(ctx context.Context) error {
	points, weights := s.points, make([]float64, s.size)
	lo, anchor, anchorLo := 0, -1, 0
	for i, p := range points {
		for lo < i && lo+s.size < len(points) && points[lo+s.size].X-p.X <= p.X-points[lo].X {
			lo++
		}
		window := points[lo : lo+s.size]
		radius := max(p.X-window[0].X, window[s.size-1].X-p.X)
		switch {
		case anchor < 0:
		case p.X == points[anchor].X && (lo == anchorLo || s.thinned):
			s.fitted[i], anchor = s.fitted[anchor], i
			continue
		case s.thinned && i+1 < len(points) && points[i+1].X-points[anchor].X < 2*radius/anchorsPerWindow:
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		scale := 1 / cmp.Or(radius, 1)
		for j, q := range window {
			d := math.Abs(q.X-p.X) * scale
			w := 1 - float64(d*d*d)
			weights[j] = w * w * w * s.trust[lo+j]
		}
		s.fitted[i] = fitLine(window, weights).at(p.X)
		for j := anchor + 1; j < i; j++ {
			part := (points[j].X - points[anchor].X) / (p.X - points[anchor].X)
			s.fitted[j] = s.fitted[anchor] + float64(part*(s.fitted[i]-s.fitted[anchor]))
		}
		anchor, anchorLo = i, lo
	}
	return nil
}

// reweigh trusts each point by the bisquare of its miss. It reports false if most points are fitted exactly.
func (s *smoother) reweigh() bool {
	misses := make([]float64, 0, len(s.points))
	for i, p := range s.points {
		if miss := math.Abs(p.Y - s.fitted[i]); miss == miss {
			misses = append(misses, miss)
		}
	}
	var ranks reduce.Selector
	ranks.Load(misses)
	typical := ranks.Quantile(0.5)
	if !(typical >= negligible) {
		return false
	}
	for i, p := range s.points {
		s.trust[i] = negligible
		if d := math.Abs(p.Y-s.fitted[i]) / (6 * typical); d < 1 {
			w := 1 - float64(d*d)
			s.trust[i] = w * w
		}
	}
	return true
}
