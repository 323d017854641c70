package table

import "math/bits"

// NullBitmap marks rows, least significant bit first: row i is bit i%64 of
// word i/64. It may be shorter than its column, and nil marks no row. No bit
// past the column's last row is set.
type NullBitmap []uint64

// Get reports whether row i is marked.
func (b NullBitmap) Get(i int) bool {
	w := uint(i) >> 6
	return w < uint(len(b)) && b[w]&(1<<(uint(i)&63)) != 0
}

// Set marks row i, growing the bitmap as needed. To reuse one, cut it to b[:0].
func (b *NullBitmap) Set(i int) {
	for len(*b) <= i>>6 {
		*b = append(*b, 0)
	}
	(*b)[i>>6] |= 1 << (uint(i) & 63)
}

// Count returns the number of marked rows.
func (b NullBitmap) Count() int {
	n := 0
	for _, w := range b {
		n += bits.OnesCount64(w)
	}
	return n
}

// All yields the marked rows in order: for i := range b.All.
func (b NullBitmap) All(yield func(int) bool) {
	for at, w := range b {
		for ; w != 0; w &= w - 1 {
			if !yield(at<<6 + bits.TrailingZeros64(w)) {
				return
			}
		}
	}
}

// slice returns rows from to to-1 as a new bitmap.
func (b NullBitmap) slice(from, to int) NullBitmap {
	var out NullBitmap
	base := from &^ 63
	for i := range b[min(from>>6, len(b)):min((to+63)>>6, len(b))].All {
		if i += base; i >= from && i < to {
			out.Set(i - from)
		}
	}
	return out
}

// take returns the marks of the given rows. A negative row is marked if pad is set.
func (b NullBitmap) take(rows []int32, pad bool) NullBitmap {
	if len(b) == 0 && !pad {
		return nil
	}
	var out NullBitmap
	for at := 0; at*64 < len(rows); at++ {
		var word uint64
		for i, r := range rows[at*64 : min(at*64+64, len(rows))] {
			if from := uint(r) / 64; from < uint(len(b)) {
				word |= b[from] >> (uint(r) % 64) & 1 << (i & 63)
			} else if r < 0 && pad {
				word |= 1 << (i & 63)
			}
		}
		if word == 0 {
			continue
		}
		if out == nil {
			out = make(NullBitmap, 0, (len(rows)+63)/64)
		}
		out = append(out[:at], word)
	}
	return out
}

// add marks the rows of c, moved up by offset.
func (b *NullBitmap) add(c NullBitmap, offset int) {
	for i := range c.All {
		b.Set(offset + i)
	}
}
