package stat

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/portable"
)

// Model is a function fitted to points.
type Model struct {
	// Coefficients are a and b of the formula that its maker names, or those of a polynomial from the constant up.
	Coefficients []float64
	At           func(x float64) float64
}

// RSquared returns the share of the variance of y that the model explains, which for a constant is none.
func (m Model) RSquared(points []Point) float64 {
	if len(m.Coefficients) == 1 {
		return 0
	}
	mean := Constant(points).At(0)
	var unexplained, total float64
	for _, p := range points {
		miss, spread := p.Y-m.At(p.X), p.Y-mean
		unexplained += float64(miss * miss)
		total += float64(spread * spread)
	}
	return 1 - unexplained/total
}

// Constant fits y = a.
func Constant(points []Point) Model {
	var mean float64
	for i, p := range points {
		mean += (p.Y - mean) / float64(i+1)
	}
	return Model{[]float64{mean}, func(float64) float64 { return mean }}
}

// Linear fits y = a + b x.
func Linear(points []Point) Model {
	l := fitLine(points, nil)
	return Model{[]float64{l.at(0), l.slope}, l.at}
}

// Logarithmic fits y = a + b ln x.
func Logarithmic(points []Point) Model {
	l := fitLine(logarithms(points, true, false), nil)
	return Model{[]float64{l.at(0), l.slope}, func(x float64) float64 { return l.at(portable.Log(x)) }}
}

// Exponential fits y = a e^(b x). It fits a line to ln y, and weighs each point
// by y, which makes up for the way that a logarithm shrinks large errors.
func Exponential(points []Point) Model {
	weights := make([]float64, len(points))
	for i, p := range points {
		weights[i] = p.Y
	}
	l := fitLine(logarithms(points, false, true), weights)
	return Model{[]float64{portable.Exp(l.at(0)), l.slope}, func(x float64) float64 { return portable.Exp(l.at(x)) }}
}

// Power fits y = a x^b, by a line through the logarithms.
func Power(points []Point) Model {
	l := fitLine(logarithms(points, true, true), nil)
	a := portable.Exp(l.at(0))
	return Model{[]float64{a, l.slope}, func(x float64) float64 { return a * portable.Pow(x, l.slope) }}
}

func logarithms(points []Point, ofX, ofY bool) []Point {
	out := slices.Clone(points)
	for i := range out {
		if ofX {
			out[i].X = portable.Log(out[i].X)
		}
		if ofY {
			out[i].Y = portable.Log(out[i].Y)
		}
	}
	return out
}

// term is one of a family of polynomials that are orthonormal over the data:
// p' = ((x - shift) p - back p”) / scale, where p and p” are the two before it.
type term struct {
	shift, back, scale float64
	weight             float64 // in the fit
}

// Polynomial fits a polynomial of that degree by Forsythe's method, which solves
// no equations and so keeps its digits at any degree. Where x has too few
// distinct values, the higher coefficients are zero.
func Polynomial(points []Point, degree int) Model {
	n := float64(len(points))
	origin := fitLine(points, nil).centre
	previous, current, misses := make([]float64, len(points)), make([]float64, len(points)), make([]float64, len(points))
	for i, p := range points {
		current[i], misses[i] = 1, p.Y-origin.Y
	}
	var terms []term
	for t := (term{}); len(terms) < degree; t = (term{back: t.scale}) {
		var size float64 // of x times the last polynomial
		for i, p := range points {
			xp := (p.X - origin.X) * current[i]
			t.shift += xp * current[i] / n
			size += xp * xp / n
		}
		for i, p := range points {
			previous[i] = float64((p.X-origin.X-t.shift)*current[i]) - float64(t.back*previous[i])
			t.scale += previous[i] * previous[i] / n
		}
		if t.scale <= 1e-20*size {
			break
		}
		t.scale, previous, current = math.Sqrt(t.scale), current, previous
		for i := range current {
			current[i] /= t.scale
			t.weight += misses[i] * current[i] / n
		}
		for i := range misses {
			misses[i] -= float64(t.weight * current[i])
		}
		terms = append(terms, t)
	}
	return Model{expand(terms, origin, degree), func(x float64) float64 {
		y, previous, current := origin.Y, 0.0, 1.0
		for _, t := range terms {
			previous, current = current, (float64((x-origin.X-t.shift)*current)-float64(t.back*previous))/t.scale
			y += float64(t.weight * current)
		}
		return y
	}}
}

// expand writes a sum of terms in powers of x.
func expand(terms []term, origin Point, degree int) []float64 {
	sum, previous, current := make([]float64, degree+1), make([]float64, degree+1), make([]float64, degree+1)
	sum[0], current[0] = origin.Y, 1
	for _, t := range terms {
		lower := 0.0
		for i, c := range current {
			previous[i] = (lower - float64((origin.X+t.shift)*c) - float64(t.back*previous[i])) / t.scale
			sum[i] += float64(t.weight * previous[i])
			lower = c
		}
		previous, current = current, previous
	}
	return sum
}
