package window

import (
	"math/bits"

	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/table"
)

// quantile sorts all the numbers once, and keeps the ranks of those in the frame in a set.
func (l *Layout) quantile(xs []float64, p float64) table.Column {
	sorted := order.Rows([]order.Key{order.KeyOf(&table.FloatColumn{Values: xs}, false)}, len(xs))
	ranks := make([]int32, len(xs))
	for rank, row := range sorted {
		ranks[row] = int32(rank)
	}
	out, set := l.results(), newRankSet(len(xs))
	track(l, func(row, by int32) {
		if xs[row] == xs[row] {
			set.change(ranks[row], by)
		}
	}, func(row int32) {
		if set.size == 0 {
			out.set(row, 0, false)
			return
		}
		at := float64(float64(set.size-1) * p)
		below := int32(at)
		x := xs[sorted[set.nth(below)]]
		if part := at - float64(below); part > 0 {
			x += float64((xs[sorted[set.nth(below+1)]] - x) * part)
		}
		out.set(row, x, true)
	})
	return out.column()
}

// rankSet is a set of small integers that finds its n-th member in logarithmic
// time. It is a bitmap under a Fenwick tree that counts the bits of its words.
type rankSet struct {
	words  []uint64
	counts []int32 // from 1
	size   int32
}

func newRankSet(n int) *rankSet {
	words := n/64 + 1
	return &rankSet{words: make([]uint64, words), counts: make([]int32, words+1)}
}

// change adds (+1) a rank that is absent, or removes (-1) one that is present.
func (s *rankSet) change(rank, by int32) {
	s.words[rank/64] ^= 1 << (rank % 64)
	s.size += by
	for i := int(rank/64) + 1; i < len(s.counts); i += i & -i {
		s.counts[i] += by
	}
}

// nth returns the member that n others come before.
func (s *rankSet) nth(n int32) int {
	at := 0
	for step := 1 << bits.Len(uint(len(s.words))); step > 0; step >>= 1 {
		if next := at + step; next < len(s.counts) && s.counts[next] <= n {
			at, n = next, n-s.counts[next]
		}
	}
	word := s.words[at]
	for range n {
		word &= word - 1
	}
	return at*64 + bits.TrailingZeros64(word)
}
