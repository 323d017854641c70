package pqfile

import (
	"encoding/binary"

	"github.com/parquet-go/bitpack"

	"github.com/prism/prism/table"
)

// padding is the spare capacity after every page, which decoders that work a
// word at a time may read.
const padding = 64

// hybrid streams Parquet's mixture of repeated and bit-packed runs, which holds
// levels and dictionary indices. Its data must have padding.
type hybrid struct {
	data  []byte // after the current run
	width uint

	left   int    // values in the current run
	value  int32  // of a repeated run
	packed []byte // of a packed run; nil in a repeated one
	at     int    // values already read from packed
}

func (h *hybrid) nextRun() error {
	for h.left == 0 {
		header, n := binary.Uvarint(h.data)
		if n <= 0 || header >= 1<<32 || h.width > 32 {
			return errShort
		}
		h.data, h.left, h.packed, h.at, h.value = h.data[n:], int(header>>1), nil, 0, 0
		size := int(h.width+7) / 8
		switch {
		case header&1 == 0:
			if size > len(h.data) {
				return errShort
			}
			for i, b := range h.data[:size] {
				h.value |= int32(b) << (8 * i)
			}
		case h.width == 0:
			h.left *= 8
		default: // some writers leave out the unused end of the last run
			size = min(h.left*int(h.width), len(h.data))
			h.packed, h.left = h.data[:size], size*8/int(h.width)
		}
		h.data = h.data[size:]
	}
	return nil
}

// read fills dst.
func (h *hybrid) read(dst []int32) error {
	for len(dst) > 0 {
		if err := h.nextRun(); err != nil {
			return err
		}
		n := min(len(dst), h.left)
		switch {
		case h.packed == nil:
			for i := range dst[:n] {
				dst[i] = h.value
			}
		case h.at%8 != 0: // go singly to the next byte boundary
			n, dst[0] = 1, int32(h.word(h.at*int(h.width))&(1<<h.width-1))
		default:
			bitpack.Unpack(dst[:n], h.packed[h.at/8*int(h.width):], h.width)
		}
		dst, h.left, h.at = dst[n:], h.left-n, h.at+n
	}
	return nil
}

// word returns at least 57 bits of the packed run, from the given one.
func (h *hybrid) word(bit int) uint64 {
	return binary.LittleEndian.Uint64(h.packed[bit/8:bit/8+8]) >> (bit % 8)
}

// readZeros reads n values of one bit, and marks the zeros in a cleared bitmap
// with a word to spare.
func (h *hybrid) readZeros(zeros table.NullBitmap, n int) error {
	for row := 0; row < n; {
		if err := h.nextRun(); err != nil {
			return err
		}
		count := min(n-row, h.left)
		if h.packed != nil || h.value == 0 {
			count = min(count, 56)
			w := uint64(1)<<count - 1
			if h.packed != nil {
				w &^= h.word(h.at)
			}
			zeros[row/64] |= w << (row % 64)
			zeros[row/64+1] |= w >> (64 - row%64)
		}
		row, h.left, h.at = row+count, h.left-count, h.at+count
	}
	return nil
}
