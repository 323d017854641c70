package arrow

import (
	"encoding/binary"
	"iter"
)

// The library allocates whatever lengths a message's metadata claims, and running out of
// memory cannot be recovered from. So this file reads just enough FlatBuffers to check
// those lengths first. On damaged metadata it panics, which [file.describe] reports.

// The positions of fields in the tables of Arrow's Message.fbs, Schema.fbs and File.fbs.
const (
	messageKind, messageHeader, messageBodySize, messageMetadata = 1, 2, 3, 4
	schemaFields, schemaMetadata                                 = 1, 2
	fieldChildren, fieldMetadata                                 = 5, 6
	batchRows, batchBuffers, batchCompression, batchVariadic     = 0, 2, 3, 4
	dictionaryBatch, dictionaryIsDelta                           = 1, 2
	footerSchema, footerDictionaries                             = 1, 2 // the record batches come next
)

// The kinds of message.
const (
	schemaMessage = 1 + iota
	dictionaryMessage
	batchMessage
)

// maxNesting is the deepest type that the library decodes.
const maxNesting = 64

type flatBuffer []byte

func (b flatBuffer) uint16(at int) int  { return int(binary.LittleEndian.Uint16(b[at:])) }
func (b flatBuffer) int32(at int) int   { return int(int32(binary.LittleEndian.Uint32(b[at:]))) }
func (b flatBuffer) int64(at int) int64 { return int64(binary.LittleEndian.Uint64(b[at:])) }

// follow returns the table that the offset at a position points to.
func (b flatBuffer) follow(at int) flatTable {
	if b.int32(at) <= 0 {
		panic(errMetadata)
	}
	return flatTable{b, at + b.int32(at)}
}

func (b flatBuffer) root() flatTable { return b.follow(0) }

type flatTable struct {
	buf flatBuffer
	at  int
}

// field returns where a field is, or 0 if it is absent.
func (t flatTable) field(n int) int {
	vtable := t.at - t.buf.int32(t.at)
	if slot := 4 + 2*n; slot < t.buf.uint16(vtable) && t.buf.uint16(vtable+slot) != 0 {
		return t.at + t.buf.uint16(vtable+slot)
	}
	return 0
}

func (t flatTable) byte(n int) byte {
	if at := t.field(n); at != 0 {
		return t.buf[at]
	}
	return 0
}

func (t flatTable) int64(n int) int64 {
	if at := t.field(n); at != 0 {
		return t.buf.int64(at)
	}
	return 0
}

// table returns a field that must be there.
func (t flatTable) table(n int) flatTable {
	if t.field(n) == 0 {
		panic(errMetadata)
	}
	return t.buf.follow(t.field(n))
}

// length returns the length of a vector or string, once sure that its items of that size are in the buffer.
func (t flatTable) length(n, size int) int {
	if t.field(n) == 0 {
		return 0
	}
	at := t.table(n).at
	if count := t.buf.int32(at); count >= 0 && count <= (len(t.buf)-at-4)/size {
		return count
	}
	panic(errMetadata)
}

// vector yields the position of each item.
func (t flatTable) vector(n, size int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range t.length(n, size) {
			if !yield(t.table(n).at + 4 + i*size) {
				return
			}
		}
	}
}

// checkMessage checks a message's lengths, and returns its rows if it is a record batch.
func checkMessage(meta flatBuffer) (rows int64) {
	message := meta.root()
	// Offsets may share a target, so a small buffer could describe a vast tree.
	c := checker{left: 16 * len(meta)}
	c.metadata(message, messageMetadata)
	switch header := message.table(messageHeader); message.byte(messageKind) {
	case schemaMessage:
		c.metadata(header, schemaMetadata)
		c.fields(header, schemaFields, 0)
	case dictionaryMessage:
		checkBatch(header.table(dictionaryBatch))
	case batchMessage:
		return checkBatch(header)
	default:
		panic(errMetadata)
	}
	return 0
}

// checker counts down the bytes that a message may decode to.
type checker struct{ left int }

func (c *checker) take(n int) {
	if c.left -= n; c.left < 0 {
		panic(errMetadata)
	}
}

func (c *checker) metadata(t flatTable, n int) {
	for at := range t.vector(n, 4) {
		pair := t.buf.follow(at)
		c.take(8 + pair.length(0, 1) + pair.length(1, 1))
	}
}

func (c *checker) fields(t flatTable, n, depth int) {
	for at := range t.vector(n, 4) {
		if depth > maxNesting {
			panic(errMetadata)
		}
		field := t.buf.follow(at)
		c.take(16 + field.length(0, 1))
		c.metadata(field, fieldMetadata)
		c.fields(field, fieldChildren, depth+1)
	}
}

func checkBatch(batch flatTable) (rows int64) {
	buffers := int64(batch.length(batchBuffers, 16))
	for at := range batch.vector(batchVariadic, 8) {
		if n := batch.buf.int64(at); n < 0 || n > buffers {
			panic(errMetadata)
		}
	}
	if rows = batch.int64(batchRows); rows < 0 || rows > 1<<40 {
		panic(errMetadata)
	}
	return rows
}

// unpackedSize returns the bytes that a message's body holds once it is decompressed.
func unpackedSize(meta, body flatBuffer) (size float64) {
	batch := meta.root().table(messageHeader)
	if meta.root().byte(messageKind) == dictionaryMessage {
		batch = batch.table(dictionaryBatch)
	}
	if batch.field(batchCompression) == 0 {
		return float64(len(body))
	}
	for at := range batch.vector(batchBuffers, 16) {
		if packed := meta.int64(at + 8); packed != 0 {
			size += float64(max(packed, body.int64(int(meta.int64(at)))))
		}
	}
	return size
}

// schemaAsMessage wraps the schema in a file's footer as the message that starts a stream.
func schemaAsMessage(schema flatTable) flatBuffer {
	message := flatBuffer{
		16, 0, 0, 0, // where the table is
		10, 0, 12, 0, 8, 0, 10, 0, 4, 0, 0, 0, // its vtable, which places the version, the kind and the header
		12, 0, 0, 0, // the table: back to the vtable,
		0, 0, 0, 0, // on to the header,
		4, 0, schemaMessage, 0, 0, 0, 0, 0, // version 5, and the kind
	}
	binary.LittleEndian.PutUint32(message[20:], uint32(len(message)-20+schema.at))
	return append(message, schema.buf...)
}
