// Package stat holds the mathematics of the density, regression and loess transforms.
//
// The numbers of one group go in, and a function or the points of a curve come
// out. It knows nothing of tables. Where there is a choice of method or
// constant, it is the one whose results agree with Vega's.
package stat

import "math"

// Point is a pair of numbers.
type Point struct{ X, Y float64 }

// Extent returns the least and greatest of the numbers that are not NaN, or two NaNs.
func Extent(xs []float64) [2]float64 {
	lo, hi := math.NaN(), math.NaN()
	for _, x := range xs {
		if x < lo || lo != lo {
			lo = x
		}
		if x > hi || hi != hi {
			hi = x
		}
	}
	return [2]float64{lo, hi}
}

// line is a straight line through a centre, which keeps its digits when x is a time.
type line struct {
	centre Point
	slope  float64
}

func (l line) at(x float64) float64 { return l.centre.Y + float64(l.slope*(x-l.centre.X)) }

// flatBelow is the variance of x under which a line is given no slope.
const flatBelow = 1e-24

// fitLine is weighted least squares. Nil weights are all 1. No points give the line y = 0.
func fitLine(points []Point, weights []float64) line {
	if len(points) == 0 {
		return line{}
	}
	weight := func(i int) float64 {
		if weights == nil {
			return 1
		}
		return weights[i]
	}
	// Measuring from a point of the data makes the variance of equal numbers exactly zero.
	origin := points[len(points)/2]
	var total, x, y float64
	for i, p := range points {
		w := weight(i)
		total += w
		x += float64(w * (p.X - origin.X))
		y += float64(w * (p.Y - origin.Y))
	}
	l := line{centre: Point{origin.X + x/total, origin.Y + y/total}}
	var xx, xy float64
	for i, p := range points {
		d := p.X - l.centre.X
		xx += float64(weight(i) * d * d)
		xy += float64(weight(i) * d * (p.Y - l.centre.Y))
	}
	if !(math.Abs(xx/total) < flatBelow) {
		l.slope = xy / xx
	}
	return l
}
