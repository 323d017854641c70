package columnar

import (
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/catalog/internal/stored"
)

// A row group ends once it has this many rows or bytes.
const groupRows, groupBytes = 1 << 17, 24 << 20

// Writer makes one Parquet file. It holds rows until it is flushed, and needs
// its output only then, so that there can be one for each of many partitions.
type Writer struct {
	schema  *Schema
	buffers []buffer
	pending int // rows in the buffers
	groups  []format.RowGroup
	ranges  []Range

	// Rows counts all that were added, and Size the bytes written.
	Rows, Size int64
	// Buffered is the bytes waiting for a flush.
	Buffered int
}

// buffer holds a leaf's entries. Text is copied, since it may pin much larger blocks of its source.
type buffer struct {
	defs, reps []uint8
	numbers    []int64 // the values that are present, or where each ends in text
	text       []byte
}

// NewWriter returns a writer with no rows.
func (s *Schema) NewWriter() *Writer {
	return &Writer{schema: s, buffers: make([]buffer, len(s.leaves)), ranges: make([]Range, len(s.leaves))}
}

// Add takes some rows of a batch, which must be in order.
func (w *Writer) Add(b *Batch, rows []int32) {
	w.pending, w.Rows, w.Buffered = w.pending+len(rows), w.Rows+int64(len(rows)), 0
	for i, leaf := range w.schema.leaves {
		in, out, picked := &b.leaves[i], &w.buffers[i], rows
		if leaf.rep > 0 {
			picked = entriesOf(in.reps, rows)
			for _, at := range picked {
				out.reps = append(out.reps, in.reps[at])
			}
		}
		for _, at := range picked {
			switch out.defs = append(out.defs, in.defs[at]); {
			case in.defs[at] < leaf.def:
			case leaf.physical >= format.ByteArray:
				out.text = append(out.text, in.bytes[at]...)
				out.numbers = append(out.numbers, int64(len(out.text)))
			default:
				out.numbers = append(out.numbers, in.numbers[at])
			}
		}
		w.Buffered += len(out.defs) + len(out.reps) + 8*len(out.numbers) + len(out.text)
	}
}

// entriesOf returns the entries of a repeated leaf that belong to some rows.
func entriesOf(reps []uint8, rows []int32) (picked []int32) {
	row := int32(-1)
	for at, rep := range reps {
		if rep == 0 {
			if row++; len(rows) > 0 && rows[0] < row {
				rows = rows[1:]
			}
		}
		if len(rows) > 0 && rows[0] == row {
			picked = append(picked, int32(at))
		}
	}
	return picked
}

// Full reports whether there is a row group's worth to flush.
func (w *Writer) Full() bool { return w.pending >= groupRows || w.Buffered >= groupBytes }

// Release frees the buffers of a writer that was just flushed.
func (w *Writer) Release() { clear(w.buffers) }

func (w *Writer) write(out io.Writer, data []byte) error {
	n, err := out.Write(data)
	w.Size += int64(n)
	return err
}

// Flush writes the rows that are held as a row group. Writers that take turns may share their scratch space.
func (w *Writer) Flush(out io.Writer, scratch *Scratch) error {
	if w.Size == 0 {
		if err := w.write(out, []byte("PAR1")); err != nil {
			return err
		}
	}
	if w.pending == 0 {
		return nil
	}
	group := format.RowGroup{NumRows: int64(w.pending), FileOffset: w.Size, Ordinal: int16(len(w.groups))}
	for i, leaf := range w.schema.leaves {
		b := &w.buffers[i]
		meta, r, err := scratch.encode(leaf, b, w.Size)
		if err == nil {
			err = w.write(out, scratch.chunk)
		}
		if err != nil {
			return err
		}
		w.ranges[i].Merge(leaf.Type, r)
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: meta})
		group.TotalByteSize, group.TotalCompressedSize = group.TotalByteSize+meta.TotalUncompressedSize, group.TotalCompressedSize+meta.TotalCompressedSize
		*b = buffer{b.defs[:0], b.reps[:0], b.numbers[:0], b.text[:0]}
	}
	w.groups, w.pending, w.Buffered = append(w.groups, group), 0, 0
	return nil
}

// Finish ends the file, and returns its statistics for a manifest.
func (w *Writer) Finish(out io.Writer, scratch *Scratch) (map[string]stored.Stats, error) {
	if err := w.Flush(out, scratch); err != nil {
		return nil, err
	}
	meta := format.FileMetaData{Version: 1, Schema: w.schema.elements, NumRows: w.Rows, RowGroups: w.groups, CreatedBy: "prism version 1"}
	for range w.schema.leaves {
		meta.ColumnOrders = append(meta.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &meta)
	if err != nil {
		return nil, err
	}
	stats := map[string]stored.Stats{}
	for _, root := range w.schema.roots {
		if !root.IsNested() {
			stats[root.Name] = w.ranges[root.first].Stats(root.Type)
		}
	}
	return stats, w.write(out, append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), "PAR1"...))
}
