package reduce

import (
	"math"
	"slices"
)

// Selector finds exact quantiles without sorting, or changing, the numbers.
// The zero Selector is ready for Load.
//
// A few numbers are sorted in a copy. Of many, it counts how many fall in each
// of some equal buckets, and looks further only into the bucket that holds the rank.
type Selector struct {
	runs [][]float64
	n    int

	ready     bool
	sorted    []float64
	lo, hi    float64
	scale     float64
	counts    []int32
	bucket    int // the one that inner holds, or -1
	inner     *Selector
	innerRuns [1][]float64
	depth     int
}

const (
	sortedBelow = 256
	maxBuckets  = 4096
	maxDepth    = 6 // numbers spread over hundreds of magnitudes would keep falling in one bucket
)

// Load makes s work on the numbers of the runs, none of which is NaN.
func (s *Selector) Load(runs ...[]float64) {
	s.runs, s.n, s.ready = runs, 0, false
	for _, r := range runs {
		s.n += len(r)
	}
}

// Quantile interpolates between the two nearest ranks, as d3 and R's type 7 do. It is NaN for no numbers.
func (s *Selector) Quantile(p float64) float64 {
	if s.n == 0 || p != p {
		return math.NaN()
	}
	at := float64(float64(s.n-1) * min(max(p, 0), 1))
	below := int(at)
	lo := s.rank(below)
	if float64(below) == at {
		return lo
	}
	return lo + float64((s.rank(below+1)-lo)*(at-float64(below)))
}

// rank returns the number that k others come before.
func (s *Selector) rank(k int) float64 {
	if !s.ready {
		s.prepare()
	}
	switch {
	case len(s.sorted) > 0:
		return s.sorted[k]
	case s.lo == s.hi:
		return s.lo
	}
	bucket := 0
	for ; k >= int(s.counts[bucket]); bucket++ {
		k -= int(s.counts[bucket])
	}
	if bucket != s.bucket {
		if s.inner == nil {
			s.inner = &Selector{depth: s.depth + 1}
		}
		xs, lo, scale := slices.Grow(s.innerRuns[0][:0], int(s.counts[bucket])), s.lo, s.scale
		for _, r := range s.runs {
			for _, x := range r {
				if int((x-lo)*scale) == bucket {
					xs = append(xs, x)
				}
			}
		}
		s.bucket, s.innerRuns[0] = bucket, xs
		s.inner.Load(s.innerRuns[:]...)
	}
	return s.inner.rank(k)
}

func (s *Selector) prepare() {
	s.ready, s.bucket, s.sorted = true, -1, s.sorted[:0]
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, r := range s.runs {
		for _, x := range r {
			if x < lo {
				lo = x
			}
			if x > hi {
				hi = x
			}
		}
	}
	buckets := min(maxBuckets, s.n/8)
	scale := float64(buckets-1) / (hi - lo)
	s.lo, s.hi, s.scale = lo, hi, scale
	switch {
	case lo == hi:
	case s.n < sortedBelow || s.depth == maxDepth || !(scale > 0) || math.IsInf(scale, 0):
		for _, r := range s.runs {
			s.sorted = append(s.sorted, r...)
		}
		slices.Sort(s.sorted)
	default:
		counts := slices.Grow(s.counts[:0], buckets)[:buckets]
		clear(counts)
		for _, r := range s.runs {
			for _, x := range r {
				counts[int((x-lo)*scale)]++
			}
		}
		s.counts = counts
	}
}
