package pqfile

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"
)

// toPlain rewrites the values of a page, at most limit of them, in the form
// that Vector.readPlain takes. The result may be in r.plain.
func (r *Reader) toPlain(encoding format.Encoding, data []byte, limit int) ([]byte, error) {
	typ, width := r.leaf.Type.V, r.leaf.width()
	if len(data) == 0 || (encoding == format.Plain && typ != format.Boolean) {
		return data, nil
	}
	if err := r.file.checkMemory(16*int64(limit), "a page"); err != nil {
		return nil, err
	}
	var err error
	switch {
	case typ == format.Boolean && (encoding == format.Plain || encoding == format.RLE):
		err = r.unpackBooleans(encoding, data, limit)
	case encoding == format.ByteStreamSplit && width > 0:
		n := len(data) / width
		r.plain = resize(r.plain, n*width)
		for stream := range width {
			for i, b := range data[stream*n : (stream+1)*n] {
				r.plain[i*width+stream] = b
			}
		}
	case encoding == format.DeltaBinaryPacked && typ == format.Int32:
		r.lengths, _, err = decodeDeltas(r.lengths, data, limit, new(delta.BinaryPackedEncoding).DecodeInt32)
		r.plain = append(r.plain[:0], unsafecast.Slice[byte](r.lengths)...)
		swapIfBigEndian(r.plain, width)
	case encoding == format.DeltaBinaryPacked && typ == format.Int64:
		r.deltas, _, err = decodeDeltas(r.deltas, data, limit, new(delta.BinaryPackedEncoding).DecodeInt64)
		r.plain = append(r.plain[:0], unsafecast.Slice[byte](r.deltas)...)
		swapIfBigEndian(r.plain, width)
	case (encoding == format.DeltaLengthByteArray || encoding == format.DeltaByteArray) && typ >= format.ByteArray:
		err = r.joinByteArrays(encoding == format.DeltaByteArray, data, limit)
	default:
		err = UnsupportedError(fmt.Sprintf("encoding %d for %v values", int32(encoding), typ))
	}
	return r.plain, err
}

func (r *Reader) unpackBooleans(encoding format.Encoding, data []byte, limit int) error {
	h := hybrid{width: 1, packed: data, left: 8 * len(data)}
	if encoding == format.RLE {
		runs, _, err := cutSized(data)
		if h = (hybrid{width: 1, data: runs}); err != nil {
			return err
		}
	}
	r.plain = r.plain[:0]
	for len(r.plain) < limit && h.nextRun() == nil { // nulls make the values fewer than the limit
		r.lengths = resize(r.lengths, min(h.left, limit-len(r.plain)))
		if err := h.read(r.lengths); err != nil {
			return err
		}
		for _, bit := range r.lengths {
			r.plain = append(r.plain, byte(bit))
		}
	}
	return nil
}

// cutSized splits off bytes that start with their length.
func cutSized(data []byte) (part, rest []byte, err error) {
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return nil, nil, errShort
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

// decodeDeltas decodes the delta-packed integers at the start of data, and
// returns what follows. It walks their blocks first, since the library neither
// says where they end nor doubts their count.
func decodeDeltas[T any](dst []T, data []byte, limit int, decode func([]T, []byte) ([]T, error)) ([]T, []byte, error) {
	const maxBlock = 1 << 16
	w := thriftWalker{data: data}
	block, miniBlocks, count := w.varint(), w.varint(), w.varint()
	w.varint() // the first value
	if w.err != nil || count > uint64(limit) || block > maxBlock || miniBlocks == 0 || miniBlocks > block {
		return dst, nil, errCorrupt
	}
	for left, each := int(count)-1, int(block/miniBlocks); left > 0; {
		w.varint() // the least delta
		if w.skip(miniBlocks); w.err != nil {
			return dst, nil, w.err
		}
		for _, width := range data[w.at-int(miniBlocks) : w.at] {
			if left <= 0 {
				break
			}
			if int(width) > 8*binary.Size(*new(T)) || (min(left, each)*int(width)+7)/8 > len(data)-w.at {
				return dst, nil, errCorrupt
			}
			w.at, left = min(w.at+each*int(width)/8, len(data)), left-each
		}
	}
	dst, err := decode(dst[:0], data[:w.at])
	return dst, data[w.at:], err
}

// joinByteArrays decodes byte arrays whose lengths come first and which, if
// prefixed, each start with some of the one before.
func (r *Reader) joinByteArrays(prefixed bool, data []byte, limit int) (err error) {
	decode := new(delta.BinaryPackedEncoding).DecodeInt32
	if prefixed {
		if r.prefixes, data, err = decodeDeltas(r.prefixes, data, limit, decode); err != nil {
			return err
		}
	}
	if r.lengths, data, err = decodeDeltas(r.lengths, data, limit, decode); err != nil {
		return err
	}
	if !prefixed {
		r.prefixes = resize(r.prefixes, len(r.lengths))
		clear(r.prefixes)
	}
	if len(r.prefixes) != len(r.lengths) {
		return errCorrupt
	}
	var total, suffixes, last int64
	for i, suffix := range r.lengths {
		prefix := int64(r.prefixes[i])
		if prefix < 0 || suffix < 0 || prefix > last {
			return errCorrupt
		}
		last = prefix + int64(suffix)
		total, suffixes = total+4+last, suffixes+int64(suffix)
	}
	if suffixes > int64(len(data)) {
		return errShort
	}
	if err := r.file.checkMemory(total, "a page"); err != nil {
		return err
	}
	out, previous := slices.Grow(r.plain[:0], int(total)), 0
	for i, suffix := range r.lengths {
		if r.leaf.Type.V == format.ByteArray {
			out = binary.LittleEndian.AppendUint32(out, uint32(r.prefixes[i]+suffix))
		}
		start := len(out)
		out = append(append(out, out[previous:previous+int(r.prefixes[i])]...), data[:suffix]...)
		data, previous = data[suffix:], start
	}
	r.plain = out
	return nil
}
