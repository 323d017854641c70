package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/catalog/internal/stored"
)

// pageEntries keeps a decoded page inside a core's cache.
const pageEntries = 1 << 15

// Scratch is the working space for encoding column chunks. The zero Scratch is ready to use.
type Scratch struct {
	chunk, page, packed []byte
	codes, firsts       []int32 // each value's place in the dictionary, and each entry's first value
	numbers             map[int64]int32
	texts               map[string]int32

	leaf *node
	in   *buffer
	meta format.ColumnMetaData
}

func (b *buffer) textAt(i int) []byte {
	if i == 0 {
		return b.text[:b.numbers[0]]
	}
	return b.text[b.numbers[i-1]:b.numbers[i]]
}

// encode leaves in s.chunk the pages of a column chunk that will start at the offset.
func (s *Scratch) encode(leaf *node, in *buffer, offset int64) (format.ColumnMetaData, Range, error) {
	s.leaf, s.in, s.chunk = leaf, in, s.chunk[:0]
	s.meta = format.ColumnMetaData{
		Type: leaf.physical, Encoding: []format.Encoding{format.Plain, format.RLE}, PathInSchema: leaf.path, Codec: format.Snappy, NumValues: int64(len(in.defs)),
	}
	coded, encoding := s.code(), format.Plain
	if coded {
		s.page, encoding = s.page[:0], format.RLEDictionary
		for _, at := range s.firsts {
			s.page = s.appendPlain(s.page, int(at), int(at)+1)
		}
		s.meta.DictionaryPageOffset, s.meta.Encoding = offset, append(s.meta.Encoding, encoding)
		header := format.DictionaryPageHeader{NumValues: int32(len(s.firsts)), Encoding: format.Plain}
		if err := s.addPage(pageHeader{Type: format.DictionaryPage, Dictionary: thrift.New(header)}); err != nil {
			return s.meta, Range{}, err
		}
	}
	s.meta.DataPageOffset = offset + int64(len(s.chunk))
	for from, value := 0, 0; from < len(in.defs); {
		to := min(from+pageEntries, len(in.defs))
		for to < len(in.reps) && in.reps[to] != 0 {
			to++
		}
		present := bytes.Count(in.defs[from:to], []byte{leaf.def})
		s.page = s.page[:0]
		if leaf.rep > 0 {
			s.page = appendLevels(s.page, in.reps[from:to], leaf.rep)
		}
		if leaf.def > 0 {
			s.page = appendLevels(s.page, in.defs[from:to], leaf.def)
		}
		if width := max(bits.Len(uint(len(s.firsts)-1)), 1); coded {
			s.page = appendHybrid(append(s.page, byte(width)), s.codes[value:value+present], width)
		} else {
			s.page = s.appendPlain(s.page, value, value+present)
		}
		header := dataHeader{int32(to - from), encoding, format.RLE, format.RLE}
		if err := s.addPage(pageHeader{Type: format.DataPage, Data: thrift.New(header)}); err != nil {
			return s.meta, Range{}, err
		}
		from, value = to, value+present
	}
	s.meta.TotalCompressedSize = int64(len(s.chunk))
	r := s.summarise()
	return s.meta, r, nil
}

// pageHeader is declared here because the library's would claim, in statistics that cannot be left out, that a page has no nulls.
type pageHeader struct {
	Type       format.PageType                          `thrift:"1,required"`
	Size       int32                                    `thrift:"2,required"`
	Stored     int32                                    `thrift:"3,required"`
	CRC        int32                                    `thrift:"4,optional"`
	Data       thrift.Null[dataHeader]                  `thrift:"5,optional"`
	Dictionary thrift.Null[format.DictionaryPageHeader] `thrift:"7,optional"`
}

type dataHeader struct {
	Entries  int32           `thrift:"1,required"`
	Encoding format.Encoding `thrift:"2,required"`
	Defs     format.Encoding `thrift:"3,required"`
	Reps     format.Encoding `thrift:"4,required"`
}

// addPage compresses s.page into the chunk. The first page decides whether the chunk is worth compressing.
func (s *Scratch) addPage(header pageHeader) error {
	if len(s.page) > math.MaxInt32/2 {
		return errors.New("a value or a list is too long for Parquet")
	}
	body := s.page
	if s.meta.Codec == format.Snappy {
		s.packed = s2.EncodeSnappy(s.packed[:cap(s.packed)], s.page)
		if len(s.chunk) == 0 && header.Type == format.DataPage && len(s.packed) > len(s.page)/4*3 {
			s.meta.Codec = format.Uncompressed
		} else {
			body = s.packed
		}
	}
	header.Size, header.Stored, header.CRC = int32(len(s.page)), int32(len(body)), int32(crc32.ChecksumIEEE(body))
	text, err := thrift.Marshal(new(thrift.CompactProtocol), &header)
	s.chunk = append(append(s.chunk, text...), body...)
	s.meta.TotalUncompressedSize += int64(len(text) + len(s.page))
	return err
}

// code builds a dictionary, unless too few values repeat for one to pay.
func (s *Scratch) code() bool {
	if s.numbers == nil {
		s.numbers, s.texts = map[int64]int32{}, map[string]int32{}
	}
	clear(s.numbers)
	clear(s.texts)
	s.codes, s.firsts = s.codes[:0], s.firsts[:0]
	text, most := s.leaf.physical >= format.ByteArray, len(s.in.numbers)/16
	if text {
		most = len(s.in.numbers) / 3
	}
	if s.leaf.physical == format.Boolean || most == 0 {
		return false
	}
	for i, n := range s.in.numbers {
		var code int32
		var seen bool
		if text {
			code, seen = s.texts[string(s.in.textAt(i))]
		} else {
			code, seen = s.numbers[n]
		}
		if !seen {
			if code, s.firsts = int32(len(s.firsts)), append(s.firsts, int32(i)); len(s.firsts) > most {
				return false
			} else if text {
				s.texts[string(s.in.textAt(i))] = code
			} else {
				s.numbers[n] = code
			}
		}
		s.codes = append(s.codes, code)
	}
	return true
}

func (s *Scratch) appendPlain(dst []byte, from, to int) []byte {
	switch values := s.in.numbers[from:to]; s.leaf.physical {
	case format.Boolean:
		return appendPacked(dst, values, 1)
	case format.ByteArray, format.FixedLenByteArray:
		for i := from; i < to; i++ {
			if s.leaf.physical == format.ByteArray {
				dst = binary.LittleEndian.AppendUint32(dst, uint32(len(s.in.textAt(i))))
			}
			dst = append(dst, s.in.textAt(i)...)
		}
	default:
		for _, n := range values {
			dst = appendNumber(dst, s.leaf.physical, n)
		}
	}
	return dst
}

func appendNumber(dst []byte, t format.Type, n int64) []byte {
	switch t {
	case format.Boolean:
		return append(dst, byte(n))
	case format.Int32:
		return binary.LittleEndian.AppendUint32(dst, uint32(n))
	case format.Float:
		return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(Cell{Number: n}.Float())))
	default:
		return binary.LittleEndian.AppendUint64(dst, uint64(n))
	}
}

func appendLevels(dst []byte, levels []uint8, most uint8) []byte {
	start := len(dst)
	dst = appendHybrid(append(dst, 0, 0, 0, 0), levels, bits.Len8(most))
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
	return dst
}

// appendHybrid writes Parquet's mixture of runs and bit-packed groups of eight.
func appendHybrid[T uint8 | int32](dst []byte, values []T, width int) []byte {
	const shortestRun, mostPacked = 32, 63 * 8 // some readers expect a packed run's header to be one byte
	runAt := func(at int) (n int) {
		for at+n < len(values) && values[at+n] == values[at] {
			n++
		}
		return n
	}
	for at := 0; at < len(values); {
		if n := runAt(at); n >= shortestRun {
			dst = binary.AppendUvarint(dst, uint64(n)<<1)
			dst = binary.LittleEndian.AppendUint32(dst, uint32(values[at]))[:len(dst)+(width+7)/8]
			at += n
			continue
		}
		n := 8
		for at+n < len(values) && n < mostPacked && runAt(at+n) < shortestRun {
			n += 8
		}
		dst = appendPacked(append(dst, byte(n/8)<<1|1), values[at:min(at+n, len(values))], width)
		at += n
	}
	return dst
}

// appendPacked packs values from the lowest bit up, with zeros to fill the last group of eight.
func appendPacked[T uint8 | int32 | int64](dst []byte, values []T, width int) []byte {
	end := len(dst) + (len(values)+7)/8*width
	word, used := uint64(0), 0
	for _, v := range values {
		for word, used = word|uint64(v)<<used, used+width; used >= 8; used -= 8 {
			dst, word = append(dst, byte(word)), word>>8
		}
	}
	for ; len(dst) < end; word = 0 {
		dst = append(dst, byte(word))
	}
	return dst
}

// summarise returns the chunk's range, and puts it in the metadata.
func (s *Scratch) summarise() Range {
	in, t, stats := s.in, s.leaf.Type, &s.meta.Statistics
	r := Range{Nulls: int64(len(in.defs) - len(in.numbers))}
	switch stats.NullCount = r.Nulls; {
	case len(in.numbers) == 0 || t == stored.Vector:
		return r
	case IsBytes(t):
		low, high := in.textAt(0), in.textAt(0)
		for i := range in.numbers {
			if text := in.textAt(i); bytes.Compare(text, low) < 0 {
				low = text
			} else if bytes.Compare(text, high) > 0 {
				high = text
			}
		}
		// One byte past the longest bound is enough to keep the order and to show that it is too long.
		low, high = low[:min(len(low), longestBound+1)], high[:min(len(high), longestBound+1)]
		if r.Min.Bytes, r.Max.Bytes, r.Bounded = string(low), string(high), true; max(len(low), len(high)) <= longestBound {
			stats.MinValue, stats.MaxValue = []byte(r.Min.Bytes), []byte(r.Max.Bytes)
		}
		return r
	case IsFloat(t):
		low, high, nan := math.Inf(1), math.Inf(-1), false
		for _, n := range in.numbers {
			if f := (Cell{Number: n}).Float(); math.IsNaN(f) {
				nan = true
			} else {
				low, high = min(low, f), max(high, f)
			}
		}
		// Readers disagree on where NaN sorts, so they get no range.
		if r.Min, r.Max, r.Bounded = floatCell(low), floatCell(high), low <= high; nan {
			return r
		}
	default:
		r.Min.Number, r.Max.Number, r.Bounded = slices.Min(in.numbers), slices.Max(in.numbers), true
	}
	stats.MinValue, stats.MaxValue = appendNumber(nil, s.leaf.physical, r.Min.Number), appendNumber(nil, s.leaf.physical, r.Max.Number)
	return r
}
