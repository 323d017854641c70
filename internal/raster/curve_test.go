package raster

import (
	"math"
	"math/rand/v2"
	"testing"
)

// strays returns how far a curve gets from its flattened form.
func strays(c [4]point) (worst float64) {
	tracer := Tracer{points: []point{c[0]}}
	tracer.cubicTo(c[1], c[2], c[3])
	between := func(a, b point, t float64) point { return add(a, times(sub(b, a), t)) }
	for i := range 50 {
		t := float64(i) / 50
		a, b, d := between(c[0], c[1], t), between(c[1], c[2], t), between(c[2], c[3], t)
		p, nearest := between(between(a, b, t), between(b, d, t), t), math.Inf(1)
		for k, to := range tracer.points[1:] {
			from := tracer.points[k]
			side := sub(to, from)
			along := min(1, max(0, dot(sub(p, from), side)/dot(side, side)))
			nearest = min(nearest, length(sub(p, between(from, to, along))))
		}
		worst = max(worst, nearest)
	}
	return worst
}

func TestFlattenedCurvesStayClose(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		var c [4]point
		for k := range c {
			c[k] = point{X: 100 * r.Float64(), Y: 100 * r.Float64()}
		}
		if i%2 == 0 {
			// As at the ends of a monotone line, the curvature all but vanishes.
			c[2] = add(times(add(c[1], c[3]), 0.5), point{Y: math.Ldexp(r.Float64()-0.5, -r.IntN(30))})
		}
		if got := strays(c); got > 5*flatness {
			t.Fatalf("%v strays by %v pixels", c, got)
		}
	}
}
