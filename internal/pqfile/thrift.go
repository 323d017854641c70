package pqfile

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

var (
	errShort   = errors.New("it is cut short")
	errCorrupt = errors.New("it is not valid")
)

// elementSize is the size of the largest structure that a list holds.
const elementSize = 256

// decodeThrift decodes the structure at the start of data, which the result
// may point into, and returns its length. The library sizes a list by what its
// header claims, so the structure is first walked to see that it is all there.
func (f *File) decodeThrift(data []byte, into any) (int, error) {
	w := thriftWalker{data: data}
	if w.value(thriftStruct, 0); w.err != nil {
		return 0, w.err
	}
	if err := f.checkMemory(w.structs*elementSize, "the metadata"); err != nil {
		return 0, err
	}
	var protocol thrift.CompactProtocol
	return w.at, thrift.NewDecoder(protocol.NewReaderFromBytes(data[:w.at])).Decode(into)
}

// The types of Thrift's compact protocol.
const (
	thriftTrue = iota + 1
	thriftFalse
	thriftByte
	thriftInt16
	thriftInt32
	thriftInt64
	thriftDouble
	thriftBinary
	thriftList
	thriftSet
	_ // Parquet has no maps
	thriftStruct
)

type thriftWalker struct {
	data    []byte
	at      int
	structs int64 // in lists
	err     error
}

func (w *thriftWalker) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *thriftWalker) skip(n uint64) {
	if n > uint64(len(w.data)-w.at) {
		w.fail(errShort)
		return
	}
	w.at += int(n)
}

func (w *thriftWalker) byte() byte {
	if w.err != nil || w.at == len(w.data) {
		w.fail(errShort)
		return 0
	}
	w.at++
	return w.data[w.at-1]
}

func (w *thriftWalker) varint() uint64 {
	v, n := binary.Uvarint(w.data[w.at:])
	if n == 0 {
		w.fail(errShort)
	} else if n < 0 {
		w.fail(errCorrupt)
	}
	w.at += max(n, 0)
	return v
}

func (w *thriftWalker) listHeader() (size uint64, element byte) {
	header := w.byte()
	if size = uint64(header >> 4); size == 15 {
		size = w.varint()
	}
	return size, header & 15
}

func (w *thriftWalker) value(typ byte, depth int) {
	const maxDepth = 32
	if depth > maxDepth {
		w.fail(errCorrupt)
		return
	}
	switch typ {
	case thriftTrue, thriftFalse, thriftByte:
		w.skip(1)
	case thriftInt16, thriftInt32, thriftInt64:
		w.varint()
	case thriftDouble:
		w.skip(8)
	case thriftBinary:
		w.skip(w.varint())
	case thriftList, thriftSet:
		for size, element := w.listHeader(); size > 0 && w.err == nil; size-- {
			if w.value(element, depth+1); element == thriftStruct {
				w.structs++
			}
		}
	case thriftStruct:
		for header := w.byte(); header != 0; header = w.byte() {
			if header>>4 == 0 {
				w.varint() // the field's id
			}
			if typ := header & 15; typ != thriftTrue && typ != thriftFalse { // which the header holds
				w.value(typ, depth+1)
			}
		}
	default:
		w.fail(errCorrupt)
	}
}
