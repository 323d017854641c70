package pqfile

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"
)

// Vector holds values of one physical type, in the slice for that type. Bytes
// holds byte arrays of both kinds and INT96; its strings are safe to keep.
type Vector struct {
	Bools    []bool
	Int32s   []int32
	Int64s   []int64
	Float32s []float32
	Float64s []float64
	Bytes    []string
	// ASCII is set if Bytes is known to have no byte over 127.
	ASCII bool

	ends []int // of each byte array in its page
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// readPlain sets v to the first n values of data, and returns the rest.
// Booleans are a byte each here.
func (v *Vector) readPlain(leaf *Node, data []byte, n int) ([]byte, error) {
	if leaf.Type.V == format.ByteArray {
		return v.readByteArrays(data, n)
	}
	width := max(leaf.width(), 1)
	if n > len(data)/width {
		return nil, errShort
	}
	data, rest := data[:n*width], data[n*width:]
	switch leaf.Type.V {
	case format.Boolean:
		v.Bools = resize(v.Bools, n)
		for i, b := range data {
			v.Bools[i] = b != 0
		}
	case format.Int32:
		v.Int32s = copyNumbers(v.Int32s, data, n)
	case format.Int64:
		v.Int64s = copyNumbers(v.Int64s, data, n)
	case format.Float:
		v.Float32s = copyNumbers(v.Float32s, data, n)
	case format.Double:
		v.Float64s = copyNumbers(v.Float64s, data, n)
	default:
		all := string(data)
		v.Bytes = resize(v.Bytes, n)
		for i := range v.Bytes {
			v.Bytes[i] = all[i*width : (i+1)*width]
		}
	}
	return rest, nil
}

func copyNumbers[T int32 | int64 | float32 | float64](dst []T, data []byte, n int) []T {
	dst = resize(dst, n)
	raw := unsafecast.Slice[byte](dst)
	if copy(raw, data); n > 0 {
		swapIfBigEndian(raw, len(raw)/n)
	}
	return dst
}

// swapIfBigEndian converts numbers between the file's byte order and the machine's.
func swapIfBigEndian(raw []byte, width int) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		for number := range slices.Chunk(raw, width) {
			slices.Reverse(number)
		}
	}
}

// readByteArrays cuts the values from one copy of their part of the page.
func (v *Vector) readByteArrays(data []byte, n int) ([]byte, error) {
	v.ends = resize(v.ends, n)
	ends, end := v.ends, 0
	for i := range ends {
		if end > len(data)-4 {
			return nil, errShort
		}
		end += 4 + int(binary.LittleEndian.Uint32(data[end:]))
		ends[i] = end
	}
	if end > len(data) {
		return nil, errShort
	}
	v.Bytes, v.ASCII = resize(v.Bytes, n), isASCII(data[:end])
	all, texts, at := string(data[:end]), v.Bytes[:len(ends)], 0
	for i, next := range ends {
		texts[i], at = all[at+4:next], next
	}
	return data[end:], nil
}

func isASCII(data []byte) bool {
	var all uint64
	for le := binary.LittleEndian; len(data) >= 32; data = data[32:] {
		all |= le.Uint64(data) | le.Uint64(data[8:]) | le.Uint64(data[16:]) | le.Uint64(data[24:])
	}
	for _, b := range data {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}
