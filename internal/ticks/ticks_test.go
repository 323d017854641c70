package ticks

import (
	"math"
	"slices"
	"testing"

	"github.com/prism/prism/limits"
)

func TestLinear(t *testing.T) {
	for _, c := range []struct {
		start, stop, count float64
		want               []float64
	}{
		{0, 0.35, 4, []float64{0, 0.1, 0.2, 0.3}},
		{10, -3, 3, []float64{10, 5, 0}},
		{1, 9, 1, []float64{5}},
		{4, 4, 5, []float64{4}},
		{0, 1, 0, nil},
		{0, math.Inf(1), 5, nil},
		{math.NaN(), 1, 5, nil},
	} {
		if got := Linear(c.start, c.stop, c.count); !slices.Equal(got, c.want) {
			t.Errorf("Linear(%v, %v, %v) = %v, want %v", c.start, c.stop, c.count, got, c.want)
		}
	}
}

func TestNice(t *testing.T) {
	if start, stop := Nice(0.996, 0.201, 10); start != 1 || stop != 0.2 {
		t.Errorf("got [%v, %v]", start, stop)
	}
}

// The answers are those of Vega's bin transform.
func TestChooseBins(t *testing.T) {
	for _, c := range []struct {
		lo, hi      float64
		options     BinOptions
		want        Bins
		floor, ceil float64 // of hi
	}{
		{0, 100, BinOptions{}, Bins{0, 100, 5}, 95, 100},
		{1.4, 9.2, BinOptions{MaxBins: 10}, Bins{1, 10, 1}, 9, 10},
		{-3.3, 0.07, BinOptions{MaxBins: 30}, Bins{-3.4000000000000004, 0.19999999999999973, 0.2}, 0, 0.19999999999999973},
		{0.3, 0.7, BinOptions{Step: 0.1}, Bins{0.20000000000000004, 0.7000000000000001, 0.1}, 0.6000000000000001, 0.7000000000000001},
		{5, 5, BinOptions{}, Bins{5, 5.5, 0.5}, 5, 5.5},
		{0, 0, BinOptions{}, Bins{0, 0.05, 0.05}, 0, 0.05},
		{3, 47, BinOptions{Steps: []float64{1, 5, 10}, MaxBins: 6}, Bins{0, 50, 5}, 45, 50},
		{3, 47, BinOptions{MinStep: 7}, Bins{0, 49, 7}, 42, 49},
		{3, 47, BinOptions{Exact: true, MaxBins: 10}, Bins{3, 48, 5}, 43, 48},
		{3, 47, BinOptions{Anchor: new(2.5), MaxBins: 10}, Bins{2.5, 52.5, 5}, 42.5, 47.5},
		{3, 470, BinOptions{Base: 2, Divide: []float64{2}}, Bins{0, 480, 32}, 448, 480},
		{3, 47, BinOptions{Span: 10, MaxBins: 5}, Bins{2, 48, 2}, 46, 48},
		{1e-7, 9e-7, BinOptions{MaxBins: 6}, Bins{0, 0.000001, 2e-7}, 8e-7, 0.000001},
		{1613, 5140, BinOptions{MaxBins: 10, Divide: []float64{4}}, Bins{1000, 6000, 1000}, 5000, 6000},
	} {
		got, err := ChooseBins(c.lo, c.hi, c.options, limits.Limits{}, "")
		if floor := got.Floor(c.hi); err != nil || got != c.want || floor != c.floor || got.Ceil(floor) != c.ceil {
			t.Errorf("%+v: got %v, last bin [%v, %v], %v", c, got, floor, got.Ceil(floor), err)
		}
	}
}

func TestChooseBinsRefuses(t *testing.T) {
	for _, o := range []BinOptions{{Step: -1}, {Step: 1e-9}, {Base: 1}, {MaxBins: 0.5}, {Steps: []float64{0}}, {Divide: []float64{0}}} {
		if got, err := ChooseBins(0, 100, o, limits.Limits{}, ""); err == nil {
			t.Errorf("%+v gave %v", o, got)
		}
	}
}
