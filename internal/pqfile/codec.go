package pqfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// UnsupportedError names a feature of Parquet that cannot be read.
type UnsupportedError string

func (e UnsupportedError) Error() string { return "it uses " + string(e) }

// zstdDecoder is shared: DecodeAll is safe for concurrent use, and starts no goroutine.
var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

// decompress fills dst, and never takes more memory than that, whatever src claims.
func decompress(codec format.CompressionCodec, dst, src []byte) error {
	if len(dst) == 0 {
		return nil
	}
	var n int
	var err error
	switch codec {
	case format.Snappy:
		if n, err = s2.DecodedLen(src); err == nil && n == len(dst) {
			_, err = s2.Decode(dst, src)
		}
	case format.Zstd:
		var z *zstd.Decoder
		if z, err = zstdDecoder(); err == nil {
			src, err = z.DecodeAll(src, dst[:0])
			n = len(src)
		}
	case format.Gzip:
		var z *gzip.Reader
		if z, err = gzip.NewReader(bytes.NewReader(src)); err == nil {
			n, err = readAll(z, dst)
		}
	case format.Brotli:
		n, err = readAll(brotli.NewReader(bytes.NewReader(src)), dst)
	case format.Lz4, format.Lz4Raw:
		// Writers disagreed on what the older of the two codecs means.
		if codec == format.Lz4 && hadoopLZ4(dst, src) {
			return nil
		}
		if n, err = lz4.UncompressBlock(src, dst); err != nil && codec == format.Lz4 {
			n, err = readAll(lz4.NewReader(bytes.NewReader(src)), dst)
		}
	case format.LZO:
		return UnsupportedError("LZO compression")
	default:
		return UnsupportedError(fmt.Sprintf("compression codec %d", codec))
	}
	if err == nil && n != len(dst) {
		err = fmt.Errorf("a page has %d bytes instead of %d", n, len(dst))
	}
	return err
}

// readAll fills dst and reads on to the end, where a stream's checksum is.
func readAll(r io.Reader, dst []byte) (int, error) {
	n, err := io.ReadFull(r, dst)
	if err != nil {
		return n, err
	}
	more, err := io.Copy(io.Discard, io.LimitReader(r, 1))
	return n + int(more), err
}

// hadoopLZ4 reads blocks that each start with their size, then hold chunks that
// each start with their compressed size. It reports whether that filled dst.
func hadoopLZ4(dst, src []byte) bool {
	next := func() int {
		if len(src) < 4 {
			return -1
		}
		n := int(int32(binary.BigEndian.Uint32(src)))
		src = src[4:]
		return n
	}
	for len(src) > 0 {
		size := next()
		if size < 0 || size > len(dst) {
			return false
		}
		for size > 0 {
			packed := next()
			if packed <= 0 || packed > len(src) {
				return false
			}
			n, err := lz4.UncompressBlock(src[:packed], dst[:size])
			if err != nil {
				return false
			}
			src, dst, size = src[packed:], dst[n:], size-n
		}
	}
	return len(dst) == 0
}
