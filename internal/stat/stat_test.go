package stat

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestCellsAgreeWithThePlainSum(t *testing.T) {
	random, xs := rand.New(rand.NewPCG(1, 2)), make([]float64, 2*cellsFrom)
	for i := range xs {
		xs[i] = 1e3 + 10*random.ExpFloat64()
	}
	bandwidth := Bandwidth(xs, len(xs))
	fast, plain := NewKernels(xs, bandwidth), &Kernels{xs: xs, bandwidth: bandwidth}
	if fast.cells == nil {
		t.Fatal("the sample was not gathered")
	}
	for x := 980.0; x < 1150; x += 3.7 {
		if d := max(math.Abs(fast.Density(x)-plain.Density(x)), math.Abs(fast.Cumulative(x)-plain.Cumulative(x))); !(d < 1e-13) {
			t.Errorf("at %v they differ by %v", x, d)
		}
	}
}

func TestPolynomialRecoversItsCoefficients(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.Float64Range(-5, 5), 1, 6).Draw(t, "coefficients")
		f := func(x float64) (y float64) {
			for i, c := range want {
				y += c * math.Pow(x, float64(i))
			}
			return y
		}
		var points []Point
		for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(-8, 8), len(want), 12, rapid.ID).Draw(t, "xs") {
			points = append(points, Point{float64(i) / 2, f(float64(i) / 2)})
		}
		m := Polynomial(points, len(want)-1)
		for i, c := range m.Coefficients {
			if !(math.Abs(c-want[i]) < 1e-6 && math.Abs(m.At(0.3)-f(0.3)) < 1e-6) {
				t.Fatalf("got %v, want %v", m.Coefficients, want)
			}
		}
	})
}

func TestFitsKeepTheirDigitsOverTimes(t *testing.T) {
	const start, minute = 1.7e12, 6e4
	var points []Point
	for i := range 20 {
		points = append(points, Point{start + float64(i)*minute, float64(i * i * i)})
	}
	if got := Polynomial(points, 3).At(start + 2.5*minute); math.Abs(got-15.625) > 1e-8 {
		t.Errorf("the cubic gives %v", got)
	}
	if m := Polynomial([]Point{{1, 1}, {1, 3}, {2, 5}, {2, 7}}, 3); m.Coefficients[2] != 0 || math.Abs(m.At(1.5)-4) > 1e-12 {
		t.Errorf("two distinct x give %v, want a line", m.Coefficients)
	}
}

func TestLoessOfManyPointsIgnoresOutliers(t *testing.T) {
	random, points := rand.New(rand.NewPCG(3, 4)), make([]Point, 30_000)
	for i := range points {
		x := 6 * random.Float64()
		if points[i] = (Point{x, math.Sin(x) + 0.05*random.NormFloat64()}); i%50 == 0 {
			points[i].Y += 40
		}
	}
	curve, err := Loess(t.Context(), points, 0.07)
	if err != nil || len(curve) != len(points) {
		t.Fatal(len(curve), err)
	}
	for _, p := range curve {
		if !(math.Abs(p.Y-math.Sin(p.X)) < 0.02) {
			t.Fatalf("the trend at %v is %v", p.X, p.Y)
		}
	}
}

func TestCurveRefinesOnlyWhereItBends(t *testing.T) {
	points, _ := Curve(t.Context(), func(x float64) float64 { return math.Abs(x - 5) }, [2]float64{0, 16}, 2, 16)
	var xs []float64
	for _, p := range points {
		xs = append(xs, p.X)
	}
	if len(xs) != 6 || [6]float64(xs) != [6]float64{0, 4, 5, 6, 8, 16} {
		t.Errorf("got %v", xs)
	}
}

func TestLongWorkStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, curveErr := Curve(ctx, math.Sin, [2]float64{0, 1}, MinSteps, MaxSteps)
	_, loessErr := Loess(ctx, []Point{{0, 0}, {1, 1}}, 1)
	if !errors.Is(curveErr, context.Canceled) || !errors.Is(loessErr, context.Canceled) {
		t.Errorf("got %v and %v", curveErr, loessErr)
	}
}
