package geo

import (
	"math"

	"github.com/prism/prism/internal/portable"
)

// formula maps the unit sphere, in radians, to a plane whose y runs north, and
// back. Unless another source is named, each is from J. P. Snyder, "Map
// Projections: A Working Manual" (USGS Professional Paper 1395, 1987).
type formula struct{ forward, inverse func(Point) Point }

func equirectangular() formula {
	same := func(p Point) Point { return p }
	return formula{same, same}
}

// stretch is the exponential of Mercator's y.
func stretch(latitude float64) float64 { return portable.Tan((halfPi + latitude) / 2) }

func unstretch(s float64) float64 { return 2*portable.Atan(s) - halfPi }

func mercator() formula {
	return formula{
		func(p Point) Point { return Point{p.X, portable.Log(stretch(p.Y))} },
		func(p Point) Point { return Point{p.X, unstretch(portable.Exp(p.Y))} },
	}
}

// transverseMercator turns the page by a right angle, for a globe that has been rolled by one.
func transverseMercator() formula {
	return formula{
		func(p Point) Point { return Point{portable.Log(stretch(p.Y)), -p.X} },
		func(p Point) Point { return Point{-p.Y, unstretch(portable.Exp(p.X))} },
	}
}

// azimuthal keeps directions from the centre. For a place at an angle c from it,
// spread takes cos c and returns the distance on the map over sin c; angle takes
// that distance and returns c.
func azimuthal(spread, angle func(float64) float64) formula {
	return formula{
		func(p Point) Point {
			v := p.vector()
			k := spread(v.x)
			if math.IsInf(k, 0) {
				// The antipode is the whole rim of the map, so any point of the rim will do.
				return Point{2, 0}
			}
			return Point{k * v.y, k * v.z}
		},
		func(p Point) Point {
			r := portable.Hypot(p.X, p.Y)
			if r == 0 {
				return p
			}
			sin, cos := portable.Sincos(angle(r))
			return vector{cos, p.X * sin / r, p.Y * sin / r}.place()
		},
	}
}

func azimuthalEqualArea() formula {
	return azimuthal(func(cos float64) float64 { return math.Sqrt(2 / (1 + cos)) }, func(r float64) float64 { return 2 * asin(r/2) })
}

func azimuthalEquidistant() formula {
	return azimuthal(func(cos float64) float64 {
		if c := acos(cos); c != 0 {
			return c / portable.Sin(c)
		}
		return 1
	}, func(r float64) float64 { return r })
}

func gnomonic() formula {
	return azimuthal(func(cos float64) float64 { return 1 / cos }, portable.Atan)
}

func orthographic() formula { return azimuthal(func(float64) float64 { return 1 }, asin) }

func stereographic() formula {
	return azimuthal(func(cos float64) float64 { return 1 / (1 + cos) }, func(r float64) float64 { return 2 * portable.Atan(r) })
}

// conic draws each parallel as an arc of the given radius, and spreads the
// meridians by n times their longitude. Radii have the sign of n.
func conic(n float64, radius, latitude func(float64) float64) formula {
	apex := radius(0)
	return formula{
		func(p Point) Point {
			r := radius(p.Y)
			sin, cos := portable.Sincos(n * p.X)
			return Point{r * sin, apex - float64(r*cos)}
		},
		func(p Point) Point {
			sign := math.Copysign(1, n)
			return Point{portable.Atan2(sign*p.X, sign*(apex-p.Y)) / n, latitude(sign * portable.Hypot(p.X, apex-p.Y))}
		},
	}
}

// Each cone becomes a cylinder when its standard parallels mirror each other.

func conicEqualArea(a, b float64) formula {
	n := float64((portable.Sin(a) + portable.Sin(b)) / 2)
	if math.Abs(n) < epsilon {
		k := portable.Cos(a)
		return formula{
			func(p Point) Point { return Point{p.X * k, portable.Sin(p.Y) / k} },
			func(p Point) Point { return Point{p.X / k, asin(p.Y * k)} },
		}
	}
	c := 1 + float64(portable.Sin(a)*portable.Sin(b))
	return conic(n,
		func(latitude float64) float64 { return math.Sqrt(max(0, c-float64(2*n*portable.Sin(latitude)))) / n },
		func(r float64) float64 { return asin((c - float64(r*r*n*n)) / (2 * n)) })
}

func conicConformal(a, b float64) formula {
	n := portable.Sin(a)
	if a != b {
		n = portable.Log(portable.Cos(a)/portable.Cos(b)) / portable.Log(stretch(b)/stretch(a))
	}
	if n == 0 || math.IsNaN(n) {
		return mercator()
	}
	f := portable.Cos(a) * portable.Pow(stretch(a), n) / n
	return conic(n, func(latitude float64) float64 {
		// The far pole is at infinity.
		if f > 0 {
			latitude = max(latitude, epsilon-halfPi)
		} else {
			latitude = min(latitude, halfPi-epsilon)
		}
		return f / portable.Pow(stretch(latitude), n)
	}, func(r float64) float64 { return unstretch(portable.Pow(f/r, 1/n)) })
}

func conicEquidistant(a, b float64) formula {
	n := portable.Sin(a)
	if a != b {
		n = (portable.Cos(a) - portable.Cos(b)) / (b - a)
	}
	if math.Abs(n) < epsilon {
		return equirectangular()
	}
	g := portable.Cos(a)/n + a
	fromApex := func(x float64) float64 { return g - x }
	return conic(n, fromApex, fromApex)
}

// equalEarth is from Šavrič, Patterson and Jenny, "The Equal Earth map projection" (2018).
func equalEarth() formula {
	const a1, a2, a3, a4 = 1.340264, -0.081106, 0.000893, 0.003796
	m := math.Sqrt(3) / 2
	height := func(t float64) float64 { return t * polynomial(t*t, a1, a2, 0, a3, a4) }
	slope := func(t float64) float64 { return polynomial(t*t, a1, 3*a2, 0, 7*a3, 9*a4) }
	return formula{
		func(p Point) Point {
			t := asin(m * portable.Sin(p.Y))
			return Point{p.X * portable.Cos(t) / (m * slope(t)), height(t)}
		},
		func(p Point) Point {
			t := solve(height, slope, p.Y, p.Y)
			return Point{p.X * m * slope(t) / portable.Cos(t), asin(portable.Sin(t) / m)}
		},
	}
}

// naturalEarth is from Šavrič, Jenny, Patterson, Petrovič and Hurni, "A
// polynomial equation for the Natural Earth projection" (2011).
func naturalEarth() formula {
	const b1, b2, b3, b4, b5 = 1.007226, 0.015085, -0.044475, 0.028874, -0.005916
	width := func(t float64) float64 {
		return polynomial(t*t, 0.8707, -0.131979, -0.013791, 0, 0, 0.003971, -0.001529)
	}
	height := func(t float64) float64 { return t * polynomial(t*t, b1, b2, 0, b3, b4, b5) }
	slope := func(t float64) float64 { return polynomial(t*t, b1, 3*b2, 0, 7*b3, 9*b4, 11*b5) }
	return formula{
		func(p Point) Point { return Point{p.X * width(p.Y), height(p.Y)} },
		func(p Point) Point {
			latitude := solve(height, slope, p.Y, p.Y)
			return Point{p.X / width(latitude), latitude}
		},
	}
}

func mollweide() formula {
	const width = 2 * math.Sqrt2 / math.Pi
	sweep := func(t float64) float64 { return t + portable.Sin(t) }
	slope := func(t float64) float64 { return 1 + portable.Cos(t) }
	return formula{
		func(p Point) Point {
			// At a pole the slope is zero, but the answer is known.
			t := p.Y
			if math.Abs(t) < halfPi-epsilon {
				t = solve(sweep, slope, math.Pi*portable.Sin(p.Y), p.Y) / 2
			}
			return Point{width * p.X * portable.Cos(t), math.Sqrt2 * portable.Sin(t)}
		},
		func(p Point) Point {
			t := asin(p.Y / math.Sqrt2)
			return Point{p.X / (width * portable.Cos(t)), asin(sweep(2*t) / math.Pi)}
		},
	}
}

// polynomial evaluates coefficients that are given from the constant term up.
func polynomial(x float64, coefficients ...float64) float64 {
	sum := 0.0
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = float64(sum*x) + coefficients[i]
	}
	return sum
}

// solve returns the t at which f is the target, by Newton's method.
func solve(f, slope func(float64) float64, target, t float64) float64 {
	for range 30 {
		step := (float64(f(t)) - float64(target)) / slope(t)
		if t -= step; !(math.Abs(step) > 1e-9) {
			break
		}
	}
	return t
}
