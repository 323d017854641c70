package stat

import (
	"math"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/reduce"
)

// Bandwidth is Scott's normal reference rule for a sample of size n, of which
// xs are the numbers. Where they do not spread, their size stands in, and then 1.
func Bandwidth(xs []float64, n int) float64 {
	var ranks reduce.Selector
	ranks.Load(xs)
	var mean, squares float64
	for i, x := range xs {
		d := x - mean
		mean += d / float64(i+1)
		squares += float64(d * (x - mean))
	}
	deviation, q1 := math.Sqrt(squares/float64(len(xs)-1)), ranks.Quantile(0.25)
	spread := 1.0
	for _, s := range [...]float64{min(deviation, (ranks.Quantile(0.75)-q1)/1.34), deviation, math.Abs(q1)} {
		if s > 0 {
			spread = s
			break
		}
	}
	return 1.06 * spread * portable.Pow(float64(n), -0.2)
}

// Kernels is a Gaussian kernel density estimate.
//
// A large sample is gathered into narrow cells, each of which stands for its
// kernels by a Hermite series, as in Greengard and Strain's fast Gauss
// transform. That agrees with the plain sum to twelve digits of the peak.
type Kernels struct {
	xs        []float64
	bandwidth float64
	cells     []cell // nil unless they are much fewer than xs
}

const (
	cellsFrom = 2048 // numbers
	cellWidth = 0.25 // in bandwidths
	cellTerms = 10
	// vanishing is the distance, in bandwidths, at which a kernel underflows.
	vanishing = 39
)

type cell struct {
	centre  float64
	moments [cellTerms]float64 // the sums of d^k / k!, where d is a distance from the centre in bandwidths
}

// NewKernels returns the estimate for a sample, which it keeps.
func NewKernels(xs []float64, bandwidth float64) *Kernels {
	k := &Kernels{xs: xs, bandwidth: bandwidth}
	if len(xs) >= cellsFrom {
		k.cells = gather(xs, bandwidth)
	}
	return k
}

func gather(xs []float64, bandwidth float64) []cell {
	var cells []cell
	places, width := map[int64]int{}, cellWidth*bandwidth
	for _, x := range xs {
		slot := math.Round((x - xs[0]) / width)
		if !(math.Abs(slot) < 1<<40) || len(cells) > len(xs)/4 {
			return nil
		}
		place, ok := places[int64(slot)]
		if !ok {
			place, places[int64(slot)] = len(cells), len(cells)
			cells = append(cells, cell{centre: xs[0] + float64(slot*width)})
		}
		c := &cells[place]
		d, power := (x-c.centre)/bandwidth, 1.0
		for i := range c.moments {
			c.moments[i] += power
			power = float64(power * d)
		}
	}
	for c := range cells {
		factorial := 1.0
		for i := 1; i < cellTerms; i++ {
			factorial *= float64(i)
			cells[c].moments[i] /= factorial
		}
	}
	return cells
}

// Density returns the probability density at x.
func (k *Kernels) Density(x float64) float64 {
	sum := k.sum(x, bell, hermite)
	return sum / k.bandwidth / float64(len(k.xs))
}

// Cumulative returns the probability of x or less.
func (k *Kernels) Cumulative(x float64) float64 {
	sum := k.sum(x, ogive, func(z float64, moments []float64) float64 {
		return float64(moments[0]*ogive(z)) - hermite(z, moments[1:])
	})
	return sum / float64(len(k.xs))
}

func (k *Kernels) sum(x float64, ofOne func(z float64) float64, ofCell func(z float64, moments []float64) float64) float64 {
	var sum float64
	for i := range k.cells {
		sum += ofCell((x-k.cells[i].centre)/k.bandwidth, k.cells[i].moments[:])
	}
	if k.cells == nil {
		for _, centre := range k.xs {
			sum += ofOne((x - centre) / k.bandwidth)
		}
	}
	return sum
}

// hermite returns the bell times a series in the probabilists' Hermite polynomials.
func hermite(z float64, coefficients []float64) float64 {
	if math.Abs(z) > vanishing {
		return 0
	}
	sum, previous, current := 0.0, 0.0, 1.0
	for i, c := range coefficients {
		sum += float64(c * current)
		previous, current = current, float64(z*current)-float64(float64(i)*previous)
	}
	return float64(sum * bell(z))
}

func bell(z float64) float64 { return portable.Exp(-z*z/2) / math.Sqrt(2*math.Pi) }

func ogive(z float64) float64 { return float64(portable.Erfc(-z/math.Sqrt2) / 2) }
