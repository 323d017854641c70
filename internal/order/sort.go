package order

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/prism/prism/internal/huge"
)

// radixRows is the length from which a radix sort beats comparisons.
const radixRows = 512

// Rows returns the rows 0 to n-1 in the order of the keys, the first of which matters most.
func Rows(keys []Key, n int) []int32 {
	rows := identity(n)
	compare := func(a, b int32) int {
		for _, key := range keys {
			if key[a] != key[b] {
				return cmp.Compare(key[a], key[b])
			}
		}
		return cmp.Compare(a, b)
	}
	switch {
	case len(keys) == 1 && slices.IsSorted(keys[0]), slices.IsSortedFunc(rows, compare):
	case n < radixRows:
		slices.SortFunc(rows, compare)
	default:
		from, to := huge.Make[entry](n), huge.Make[entry](n)
		for _, key := range slices.Backward(keys) {
			for i, row := range rows {
				from[i] = entry{key[row], row}
			}
			radix(from, to)
			for i, e := range from {
				rows[i] = e.row
			}
		}
	}
	return rows
}

// Tied reports whether two rows are equal in every key.
func Tied(keys []Key, a, b int32) bool {
	for _, key := range keys {
		if key[a] != key[b] {
			return false
		}
	}
	return true
}

type entry struct {
	key uint64
	row int32
}

// radix sorts entries stably, using spare, which has their length. It splits on
// the highest bits in which they differ, so most floats settle in two passes.
func radix(entries, spare []entry) {
	if len(entries) <= 32 {
		insertion(entries)
		return
	}
	lo, hi := entries[0].key, entries[0].key
	for _, e := range entries {
		lo, hi = min(lo, e.key), max(hi, e.key)
	}
	if lo == hi {
		return
	}
	const maxWidth = 11
	width := min(maxWidth, bits.Len(uint(len(entries)))-1)
	shift := max(0, bits.Len64(hi-lo)-width) & 63
	var buffer [1 << maxWidth]int32
	ends := buffer[:1<<width]
	for _, e := range entries {
		ends[(e.key-lo)>>shift]++
	}
	var sum int32
	for i, n := range ends {
		ends[i], sum = sum, sum+n
	}
	for _, e := range entries {
		end := &ends[(e.key-lo)>>shift]
		spare[*end] = e
		*end++
	}
	copy(entries, spare)
	var start int32
	for _, end := range ends {
		switch {
		case shift == 0:
		case end-start > 32:
			radix(entries[start:end], spare[start:end])
		default:
			insertion(entries[start:end])
		}
		start = end
	}
}

func insertion(entries []entry) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && entries[j-1].key > e.key; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}
