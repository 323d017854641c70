package geo

import (
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Graticule is a grid of meridians and parallels, in degrees. Minor lines are
// left out where they would fall on a major step.
type Graticule struct {
	ExtentMajor, ExtentMinor Rect
	StepMajor, StepMinor     Point
	Precision                float64 // the longitude between the points of a parallel
}

// DefaultGraticule has a line every 10°, and stops all but four meridians 10° short of the poles.
func DefaultGraticule() Graticule {
	return Graticule{
		ExtentMajor: Rect{-180, -90 + epsilon, 180, 90 - epsilon},
		ExtentMinor: Rect{-180, -80 - epsilon, 180, 80 + epsilon},
		StepMajor:   Point{90, 360},
		StepMinor:   Point{10, 10},
		Precision:   2.5,
	}
}

// meridianStep keeps each edge of a meridian short enough to name one great circle.
const meridianStep = 90

// Coordinates returns the lines, as the coordinates of a GeoJSON MultiLineString.
func (g Graticule) Coordinates(l limits.Limits, at diag.Pointer) (table.Value, error) {
	if !(g.Precision > 0) {
		return table.Value{}, diag.Errorf(diag.ScaleBadProjection, at.Key("precision"), "a graticule's precision must be above zero").
			WithHint("give the degrees between the points of a parallel, such as 2.5")
	}
	major, minor := g.ExtentMajor.ordered(), g.ExtentMinor.ordered()
	size := g.size(major, g.StepMajor) + g.size(minor, g.StepMinor)
	if err := l.Check(limits.Marks, size, at, "the points of the graticule"); err != nil {
		return table.Value{}, err
	}
	var lines []table.Value
	grid := func(r Rect, step, skip Point) {
		for _, x := range multiples(r.X0, r.X1, step.X, skip.X) {
			lines = append(lines, gridLine(r.Y0, r.Y1, meridianStep, func(y float64) Point { return Point{x, y} }))
		}
		for _, y := range multiples(r.Y0, r.Y1, step.Y, skip.Y) {
			lines = append(lines, gridLine(r.X0, r.X1, g.Precision, func(x float64) Point { return Point{x, y} }))
		}
	}
	grid(major, g.StepMajor, Point{})
	grid(minor, g.StepMinor, g.StepMajor)
	return table.List(lines...), nil
}

// size bounds the number of points in a grid.
func (g Graticule) size(r Rect, step Point) float64 {
	width, height, size := r.X1-r.X0, r.Y1-r.Y0, 0.0
	if step.X > 0 {
		size += float64((width/step.X + 1) * (height/meridianStep + 2))
	}
	if step.Y > 0 {
		size += float64((height/step.Y + 1) * (width/g.Precision + 2))
	}
	return size
}

func (r Rect) ordered() Rect {
	return Rect{min(r.X0, r.X1), min(r.Y0, r.Y1), max(r.X0, r.X1), max(r.Y0, r.Y1)}
}

// multiples lists those of step in [lo, hi) that are not also multiples of skip, which may be 0.
func multiples(lo, hi, step, skip float64) []float64 {
	if !(step > 0) {
		return nil
	}
	var values []float64
	first := float64(math.Ceil(lo/step) * step)
	for i := 0.0; i < (hi-first)/step; i++ {
		if x := first + float64(i*step); skip == 0 || math.Abs(math.Mod(x, skip)) > epsilon {
			values = append(values, x)
		}
	}
	return values
}

func gridLine(lo, hi, step float64, at func(float64) Point) table.Value {
	var points []table.Value
	for i := 0.0; i < (hi-epsilon-lo)/step; i++ {
		points = append(points, at(lo+float64(i*step)).Value())
	}
	return table.List(append(points, at(hi).Value())...)
}
