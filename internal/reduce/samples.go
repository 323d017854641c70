package reduce

import (
	"context"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/table"
)

// samples keeps every number of every group, in row order, at eight bytes each.
type samples struct {
	groups int
	runs   []run
	held   int

	// The rows added since the last seal.
	ids []int32
	xs  []float64
}

// run is some consecutive numbers of one group.
type run struct {
	group int32
	xs    []float64
}

func (s *samples) grow(groups int) { s.groups = groups }

func (s *samples) add(in *input, ids []int32) {
	s.ids, s.xs = append(s.ids, ids...), append(s.xs, in.numbers()...)
}

// seal sorts the loose rows into runs, and drops the NaNs.
func (s *samples) seal() {
	if len(s.ids) == 0 {
		return
	}
	ends := make([]int, s.groups)
	for i, x := range s.xs {
		if x == x {
			ends[s.ids[i]]++
		}
	}
	n := 0
	for id, size := range ends {
		ends[id], n = n, n+size
	}
	sorted := make([]float64, n)
	for i, x := range s.xs {
		if x == x {
			end := &ends[s.ids[i]]
			sorted[*end] = x
			*end++
		}
	}
	start := 0
	for id, end := range ends {
		if start < end {
			s.runs = append(s.runs, run{int32(id), sorted[start:end]})
		}
		start = end
	}
	s.ids, s.xs, s.held = s.ids[:0], s.xs[:0], s.held+n
}

func (s *samples) merge(from state, ids []int32) {
	other := from.(*samples)
	s.seal()
	other.seal()
	for _, r := range other.runs {
		s.runs = append(s.runs, run{ids[r.group], r.xs})
	}
	s.held += other.held
}

func (s *samples) reset() { s.groups, s.runs, s.held = 0, nil, 0 }

func (s *samples) bytes() int64 { return int64(8*s.held + 12*cap(s.xs) + 32*cap(s.runs)) }

// parallelSamples is how many numbers make it worth finishing groups on several goroutines.
const parallelSamples = 1 << 16

// finish sets the columns of the measures that are its own.
func (s *samples) finish(ctx context.Context, config Config, cols []table.Column, own func(measure int) bool) error {
	s.seal()
	runsOf := make([][][]float64, s.groups)
	for _, r := range s.runs {
		runsOf[r.group] = append(runsOf[r.group], r.xs)
	}
	results := make([][]float64, len(cols))
	for i := range results {
		if own(i) {
			results[i] = make([]float64, s.groups)
		}
	}
	var next atomic.Int64
	guard.Workers(min(config.Workers, s.groups, s.held/parallelSamples), func(int) {
		var g sample
		for id := next.Add(1) - 1; id < int64(s.groups) && ctx.Err() == nil; id = next.Add(1) - 1 {
			if len(runsOf[id]) == 0 {
				continue
			}
			g.load(runsOf[id])
			for i, m := range config.Measures {
				if results[i] != nil {
					results[i][id] = g.statistic(m, config.Seed)
				}
			}
		}
	})
	for i, xs := range results {
		if xs != nil {
			cols[i] = floatColumn(s.groups, func(id int) (float64, bool) { return xs[id], len(runsOf[id]) > 0 })
		}
	}
	return ctx.Err()
}

// sample is the numbers of one group, with what several statistics of them share.
type sample struct {
	runs     [][]float64
	ranks    Selector
	interval []float64 // the two ends, once computed
	scratch  []float64
}

func (g *sample) load(runs [][]float64) {
	g.runs, g.interval = runs, g.interval[:0]
	g.ranks.Load(runs...)
}

func (g *sample) statistic(m Measure, seed uint64) float64 {
	switch m.Op {
	case "q1":
		return g.ranks.Quantile(0.25)
	case "median":
		return g.ranks.Quantile(0.5)
	case "q3":
		return g.ranks.Quantile(0.75)
	case "ci0":
		return g.confidence(seed)[0]
	case "ci1":
		return g.confidence(seed)[1]
	}
	var weighted, n float64
	for _, xs := range g.runs {
		for _, x := range xs {
			weighted = float64(m.Param*weighted) + x
			n++
		}
	}
	if m.Op == "exponentialb" {
		return weighted * (1 - m.Param)
	}
	return weighted * (1 - m.Param) / (1 - portable.Pow(m.Param, n))
}

const (
	resamples = 1000
	// From this many values on, the normal interval is closer to the limit of
	// the bootstrap than a thousand resamples are, and takes a thousandth of the time.
	normalFrom = 20_000
	z975       = 1.959963984540054
)

// confidence returns the bootstrapped 95% interval of the mean. Every group
// starts from the seed, so its interval does not depend on the others.
func (g *sample) confidence(seed uint64) []float64 {
	if len(g.interval) > 0 {
		return g.interval
	}
	xs := g.scratch[:0]
	for _, r := range g.runs {
		xs = append(xs, r...)
	}
	g.scratch = xs
	if len(xs) >= normalFrom {
		var m moments
		for _, x := range xs {
			m.add(x)
		}
		m = m.centered()
		half := float64(z975 * (math.Sqrt(m.squares) / m.n))
		g.interval = append(g.interval, m.pivot-half, m.pivot+half)
		return g.interval
	}
	random, n := rand.NewPCG(seed, 0), uint64(len(xs))
	means := make([]float64, 0, resamples)
	for range resamples {
		var sum float64
		for range xs {
			sum += xs[random.Uint64()>>32*n>>32]
		}
		if sum == sum {
			means = append(means, sum/float64(n))
		}
	}
	var ranks Selector
	ranks.Load(means)
	g.interval = append(g.interval, ranks.Quantile(0.025), ranks.Quantile(0.975))
	return g.interval
}
