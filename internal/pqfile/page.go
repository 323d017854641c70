package pqfile

import (
	"errors"
	"hash/crc32"
	"math/bits"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/internal/huge"
	"github.com/prism/prism/source"
)

type pageHeader struct {
	Type       format.PageType    `thrift:"1,required"`
	Size       int32              `thrift:"2,required"`
	StoredSize int32              `thrift:"3,required"`
	CRC        thrift.Null[int32] `thrift:"4,optional"`
	V1         struct {
		Values      int32           `thrift:"1,required"`
		Encoding    format.Encoding `thrift:"2,required"`
		DefEncoding format.Encoding `thrift:"3,optional"`
		RepEncoding format.Encoding `thrift:"4,optional"`
	} `thrift:"5,optional"`
	Dictionary struct {
		Values int32 `thrift:"1,required"`
	} `thrift:"7,optional"`
	V2 struct {
		Values     int32             `thrift:"1,required"`
		Encoding   format.Encoding   `thrift:"4,required"`
		DefSize    int32             `thrift:"5,required"`
		RepSize    int32             `thrift:"6,required"`
		Compressed thrift.Null[bool] `thrift:"7,optional"`
	} `thrift:"8,optional"`
}

// values returns the number of values in a data page, nulls included.
func (h *pageHeader) values() int {
	switch h.Type {
	case format.DataPage:
		return int(h.V1.Values)
	case format.DataPageV2:
		return int(h.V2.Values)
	default:
		return 0
	}
}

// fetch returns n bytes of the file, with padding, or as many as come before
// the footer. It reads ahead: enough for the next header from a disk, and much
// of the chunk from a server.
func (r *Reader) fetch(offset int64, n int) ([]byte, error) {
	n = int(min(int64(n), r.file.dataEnd-offset))
	if offset < 0 || n < 0 {
		return nil, errShort
	}
	if at := offset - r.windowAt; at >= 0 && at+int64(n) <= int64(len(r.window)) {
		return r.window[at : int(at)+n], nil
	}
	ahead := int64(4 << 10)
	if r.file.file.Info().Remote {
		ahead = 4 << 20
	}
	size := int(min(max(int64(n), min(int64(n)+ahead, r.chunkEnd-offset)), r.file.dataEnd-offset))
	if err := r.file.checkMemory(int64(size), "a page"); err != nil {
		return nil, err
	}
	r.window, r.windowAt = withPadding(r.window, size), offset
	if err := source.ReadRange(r.file.file, r.window, offset); err != nil {
		r.window = r.window[:0]
		return nil, err
	}
	r.BytesRead += int64(size)
	return r.window[:n], nil
}

func withPadding(buf []byte, n int) []byte {
	if cap(buf) < n+padding {
		buf = huge.Buffer(n + n/8 + padding) // pages vary a little
	}
	return buf[:n]
}

// readHeader reads the header of the next page, and moves to its body.
func (r *Reader) readHeader(h *pageHeader) error {
	const maxHeader = 16 << 20 // statistics can make one long
	for size := int(max(32, min(256, r.chunkEnd-r.offset))); ; size *= 16 {
		data, err := r.fetch(r.offset, size)
		if err != nil {
			return err
		}
		*h = pageHeader{}
		n, err := r.file.decodeThrift(data, h)
		if errors.Is(err, errShort) && len(data) == size && size < maxHeader {
			continue
		}
		r.offset += int64(n)
		if err == nil && (h.Size < 0 || h.StoredSize < 0 || h.values() < 0 || int64(h.StoredSize) > r.file.dataEnd-r.offset) {
			return errCorrupt
		}
		return err
	}
}

// readPage reads the next page, of any type.
func (r *Reader) readPage() error {
	h := &r.header
	if err := r.readHeader(h); err != nil {
		return err
	}
	body, err := r.fetch(r.offset, int(h.StoredSize))
	if err != nil {
		return err
	}
	r.offset += int64(h.StoredSize)
	if h.CRC.Valid && h.CRC.V != 0 && uint32(h.CRC.V) != crc32.ChecksumIEEE(body) {
		return errors.New("a page fails its checksum")
	}
	switch {
	case h.Type == format.DictionaryPage:
		return r.readDictionary(h, body)
	case h.values() == 0:
		return nil
	case h.Type == format.DataPage:
		if body, err = r.inflate(body, int(h.Size)); err != nil {
			return err
		}
		if r.reps, body, err = levelsV1(body, r.leaf.Rep, h.V1.RepEncoding, h.values()); err != nil {
			return err
		}
		if r.defs, body, err = levelsV1(body, r.leaf.Def, h.V1.DefEncoding, h.values()); err != nil {
			return err
		}
		return r.startValues(h.V1.Encoding, body, h.values())
	}
	reps, levels := int(h.V2.RepSize), int(h.V2.RepSize)+int(h.V2.DefSize)
	if reps < 0 || levels < reps || levels > len(body) || levels > int(h.Size) {
		return errCorrupt
	}
	r.reps = hybrid{data: body[:reps], width: levelWidth(r.leaf.Rep)}
	r.defs = hybrid{data: body[reps:levels], width: levelWidth(r.leaf.Def)}
	if body = body[levels:]; h.V2.Compressed.V || !h.V2.Compressed.Valid {
		if body, err = r.inflate(body, int(h.Size)-levels); err != nil {
			return err
		}
	}
	return r.startValues(h.V2.Encoding, body, h.values())
}

func (r *Reader) inflate(body []byte, size int) ([]byte, error) {
	if r.chunk.Meta.Codec == format.Uncompressed {
		return body, nil
	}
	if err := r.file.checkMemory(int64(size), "a page"); err != nil {
		return nil, err
	}
	r.page = withPadding(r.page, size)
	return r.page, decompress(r.chunk.Meta.Codec, r.page, body)
}

func (r *Reader) readDictionary(h *pageHeader, body []byte) error {
	n := int(h.Dictionary.Values)
	if n < 0 {
		return errCorrupt
	}
	body, err := r.inflate(body, int(h.Size))
	if err == nil {
		body, err = r.toPlain(format.Plain, body, n)
	}
	if err != nil {
		return err
	}
	r.dictionary, r.entries = &Vector{}, n
	_, err = r.dictionary.readPlain(r.leaf, body, n)
	return err
}

func levelWidth(maxLevel int32) uint { return uint(bits.Len32(uint32(maxLevel))) }

// levelsV1 splits the levels of n values from the start of a page.
func levelsV1(page []byte, maxLevel int32, encoding format.Encoding, n int) (h hybrid, rest []byte, err error) {
	if h.width = levelWidth(maxLevel); maxLevel == 0 {
		return h, page, nil
	}
	if encoding != format.BitPacked {
		h.data, rest, err = cutSized(page)
		return h, rest, err
	}
	// The oldest files pack levels from the top bit of each byte down.
	width := int(h.width)
	size := (n*width + 7) / 8
	if size > len(page) {
		return h, nil, errShort
	}
	h.packed, h.left = make([]byte, size, size+padding), n
	for from := range n * width {
		to := from - from%width + width - 1 - from%width
		h.packed[to/8] |= page[from/8] >> (7 - from%8) & 1 << (to % 8)
	}
	return h, page[size:], nil
}

func (r *Reader) startValues(encoding format.Encoding, data []byte, n int) (err error) {
	r.left, r.indices = n, hybrid{}
	r.coded = encoding == format.PlainDictionary || encoding == format.RLEDictionary //nolint:staticcheck // writers still use the old name
	if !r.coded {
		r.values, err = r.toPlain(encoding, data, n)
	} else if len(data) > 0 {
		r.indices = hybrid{data: data[1:], width: uint(data[0])}
	}
	return err
}

// pageIndex lists the data pages of a chunk, so that the readers of its parts
// walk its headers only once between them.
type pageIndex struct {
	mu    sync.Mutex
	pages []pageStart
}

type pageStart struct{ offset, value int64 }

// findPages returns the chunk's data pages. The reader must be at its start, and stays there.
func (r *Reader) findPages() ([]pageStart, error) {
	stored, _ := r.file.indexes.LoadOrStore(r.chunk, &pageIndex{})
	index := stored.(*pageIndex)
	index.mu.Lock()
	defer index.mu.Unlock()
	if index.pages != nil {
		return index.pages, nil
	}
	defer func(start int64) { r.offset = start }(r.offset)
	var pages []pageStart
	for value, h := int64(0), &r.header; value < r.chunk.Meta.Values; value += int64(h.values()) {
		start := r.offset
		if err := r.readHeader(h); err != nil {
			return nil, err
		}
		if r.offset += int64(h.StoredSize); h.values() > 0 {
			pages = append(pages, pageStart{start, value})
		}
	}
	index.pages = pages
	return pages, nil
}

// Skip moves a reader that has just started to the given value, which in a
// column that is not repeated is a row.
func (r *Reader) Skip(value int64) error {
	if value == 0 {
		return nil
	}
	pages, err := r.findPages()
	if err != nil || len(pages) == 0 {
		return err
	}
	for r.offset < pages[0].offset { // the dictionary
		if err := r.readPage(); err != nil {
			return err
		}
	}
	page := pages[len(pages)-1]
	if after := slices.IndexFunc(pages, func(p pageStart) bool { return p.value > value }); after > 0 {
		page = pages[after-1]
	}
	r.offset, r.unread = page.offset, r.chunk.Meta.Values-page.value
	for value -= page.value; value > 0; {
		n, err := r.Available()
		if err != nil || n == 0 {
			return err
		}
		n = int(min(int64(n), value, source.DefaultBatchRows))
		if _, err := r.Read(n); err != nil {
			return err
		}
		value -= int64(n)
	}
	return nil
}
