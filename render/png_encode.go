package render

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/flate"
)

// bytesPerPart is about how much of an image one worker compresses at a time.
// Parts depend on the image alone, and so do the bytes.
const bytesPerPart = 256 << 10

// compression is the deflate level of PNG and PDF. Charts are mostly runs, which the fastest level finds.
const compression = flate.BestSpeed

// channels is the bytes of a pixel. Every image has alpha, as vl-convert's do.
const channels = 4

func (j *job) encodePNG(w io.Writer, b *bitmap) error {
	const colorWithAlpha, metresPerInch = 6, 0.0254
	be := binary.BigEndian
	header := append(be.AppendUint32(be.AppendUint32(nil, uint32(b.width)), uint32(b.height)), 8, colorWithAlpha, 0, 0, 0)
	perMetre := uint32(min(math.Round(j.PPI/metresPerInch), math.MaxInt32))
	out := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", header)
	out = appendChunk(out, "pHYs", append(be.AppendUint32(be.AppendUint32(nil, perMetre), perMetre), 1))

	rows := max(1, bytesPerPart/(b.width*channels))
	parts := (b.height + rows - 1) / rows
	checksum, done := uint32(1), 0
	return inOrder(j, parts, func(e *pngEncoder, i int) *pngEncoder {
		e.compress(b, i*rows, min((i+1)*rows, b.height))
		return e
	}, func(e *pngEncoder) error {
		checksum = joinAdler(checksum, e.checksum, len(e.filtered))
		if done++; done < parts {
			out = appendChunk(out, "IDAT", e.out.Bytes())
		} else {
			out = appendChunk(appendChunk(out, "IDAT", be.AppendUint32(e.out.Bytes(), checksum)), "IEND", nil)
		}
		if len(out) < flushSize && done < parts {
			return nil
		}
		_, err := w.Write(out)
		out = out[:0]
		return writeFailed(err)
	})
}

func appendChunk(dst []byte, kind string, data []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(data)))
	start := len(dst)
	dst = append(append(dst, kind...), data...)
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// pngEncoder compresses parts of an image, each on its own, into pieces of one zlib stream.
type pngEncoder struct {
	deflate  *flate.Writer
	filtered []byte
	checksum uint32
	out      bytes.Buffer
}

func (e *pngEncoder) compress(b *bitmap, top, bottom int) {
	stride := 1 + b.width*channels
	size := (bottom - top) * stride
	e.filtered = slices.Grow(e.filtered[:0], size)[:size]
	for y := top; y < bottom; y++ {
		filterRow(e.filtered[(y-top)*stride:][:stride], b, y)
	}
	e.checksum = adler32.Checksum(e.filtered)

	e.out.Reset()
	if top == 0 {
		e.out.WriteString("\x78\x5e")
	}
	// The level is valid and a buffer takes every write, so nothing below can fail.
	if e.deflate == nil {
		e.deflate, _ = flate.NewWriter(&e.out, compression)
	} else {
		e.deflate.Reset(&e.out)
	}
	_, _ = e.deflate.Write(e.filtered)
	if bottom == b.height {
		_ = e.deflate.Close()
	} else {
		_ = e.deflate.Flush()
	}
}

// filterRow writes row y as its difference from the row above, which in a chart
// is mostly zero.
func filterRow(dst []byte, b *bitmap, y int) {
	const filterUp = 2
	dst[0], dst = filterUp, dst[1:]
	clear(dst)
	row := b.row(y)
	above := row
	if y > 0 {
		above = b.row(y - 1)
	}
	for x, p := range row {
		q := above[x]
		if y == 0 {
			q = 0
		}
		if p == q {
			continue
		}
		p, q = p.stored(), q.stored()
		const high = 0x80808080 // keeps each byte's borrow from its neighbour
		difference := (p | high - q&^high) ^ (p^^q)&high
		binary.LittleEndian.PutUint32(dst[x*channels:], uint32(difference))
	}
}

// stored returns p as PNG stores it: not premultiplied.
func (p pixel) stored() pixel {
	if p.alpha() == 255 {
		return p
	}
	r, g, b := p.straight()
	return rgba(r, g, b, p.alpha())
}

// joinAdler returns the Adler-32 checksum of two runs of bytes, from theirs and the second's length.
func joinAdler(first, second uint32, length int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xffff) + modulus - 1
	low := (carried + uint64(second&0xffff)) % modulus
	high := (uint64(first>>16) + uint64(second>>16) + carried*uint64(length)) % modulus
	return uint32(high<<16 | low)
}
