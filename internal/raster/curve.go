package raster

import "math"

// flatness is how far, in pixels, a flattened curve may stray from the true one.
const flatness = 0.02

func (t *Tracer) cubicTo(c1, c2, to point) {
	from := t.points[len(t.points)-1]
	visit := func(p point) {
		p = point{X: clampCoordinate(p.X), Y: clampCoordinate(p.Y)}
		if length(sub(p, from)) > flatness && length(sub(p, to)) > flatness {
			t.lineTo(p)
		}
	}
	a, b, c := sub(c1, from), sub(c2, c1), sub(to, c2)
	bend := max(length(sub(b, a)), length(sub(c, b)))
	tolerance := max(flatness, bend*1e-7) // a vast curve is mostly off the page, and gets a few thousand segments at most
	switch {
	case bend <= flatness:
	case turnsSteadily(a, b, c):
		// canvas's last digits depend on whether the machine fuses multiplications. Small, short
		// numbers going in keep the difference tiny, and rounding what comes out hides it.
		origin := snap(from)
		a, b, c = snap(sub(c1, origin)), snap(sub(c2, origin)), snap(sub(to, origin))
		t.curve.Reset()
		t.curve.MoveTo(0, 0)
		t.curve.CubeTo(a.X, a.Y, b.X, b.Y, c.X, c.Y)
		for s := t.curve.Flatten(tolerance).Scanner(); s.Scan(); {
			visit(add(origin, snap(point(s.End()))))
		}
	default:
		// A chord strays by at most an eighth of the second derivative, which is at most 6 × bend.
		steps := math.Ceil(math.Sqrt(0.75 * bend / tolerance))
		for i := 1.0; i < steps; i++ {
			u := i / steps
			v := 1 - u
			visit(add(add(times(from, v*v*v), times(c1, 3*v*v*u)), add(times(c2, 3*v*u*u), times(to, u*u*u))))
		}
	}
	t.lineTo(to)
}

// turnsSteadily reports whether the curve whose control polygon has these sides is far from any inflection.
// Near one, canvas magnifies rounding errors, and if it is close to the end draws the whole curve straight.
func turnsSteadily(a, b, c point) bool {
	// The curvature has the sign of a weighted mean of these.
	first, middle, last := cross(a, b), cross(a, c)/2, cross(b, c)
	least, most := min(first, middle, last), max(first, middle, last)
	if most < 0 {
		least, most = -most, -least
	}
	return least > max(most/4, flatness)
}

func snap(p point) point {
	const grid = 1 << 16
	return times(point{X: math.Round(p.X * grid), Y: math.Round(p.Y * grid)}, 1.0/grid)
}
