// Package pqfile reads the exact physical values of a Parquet file, by pages.
//
// It is the layer under source/parquet, which gives the values their kinds.
// parquet-go supplies the format's types and decodes its metadata and packed
// encodings. The page loop is ours, so that every size in a file is checked
// before memory is taken for it, and values are decoded a batch at a time into
// buffers that are reused.
//
// Damage that the checks do not name may still cause a panic, which callers recover.
package pqfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// ErrEncrypted is returned for a file or column that is encrypted.
var ErrEncrypted = errors.New("it is encrypted")

// File is an open Parquet file. It is safe for concurrent use.
type File struct {
	Root      *Node
	Leaves    []*Node
	RowGroups []RowGroup
	CreatedBy string
	// Checksum is the CRC-32 of the footer.
	Checksum uint32

	file    source.File
	lim     limits.Limits
	dataEnd int64    // where the footer starts
	indexes sync.Map // from *Chunk to *pageIndex
}

// RowGroup is some rows, with a chunk for each leaf of the schema.
type RowGroup struct {
	Chunks []Chunk
	Rows   int64
}

// Chunk is one column of a row group.
type Chunk struct {
	Path      string // of another file that holds it
	Meta      ChunkMeta
	Encrypted bool
}

// ChunkMeta says where a chunk is and what it holds.
type ChunkMeta struct {
	Codec            format.CompressionCodec
	Values           int64 // nulls included
	Size             int64
	DataOffset       int64
	DictionaryOffset int64
	Statistics       Statistics
}

// Statistics are a writer's claims about a chunk.
type Statistics struct {
	LegacyMax []byte
	LegacyMin []byte
	Nulls     thrift.Null[int64]
	Max       []byte
	Min       []byte
}

// Open reads a file's footer.
func Open(file source.File, lim limits.Limits) (*File, error) {
	const trailerSize, usualFooter = 8, 64 << 10
	size := file.Info().Size
	if size < 4+trailerSize {
		return nil, errors.New("it is too short")
	}
	tail := make([]byte, min(size, usualFooter))
	if err := source.ReadRange(file, tail, size-int64(len(tail))); err != nil {
		return nil, err
	}
	tail, trailer := tail[:len(tail)-trailerSize], tail[len(tail)-trailerSize:]
	length := int64(binary.LittleEndian.Uint32(trailer))
	f := &File{file: file, lim: lim, dataEnd: size - trailerSize - length}
	switch magic := string(trailer[4:]); {
	case magic == "PARE":
		return nil, ErrEncrypted
	case magic != "PAR1" || f.dataEnd < 4:
		return nil, errors.New("it does not end with a footer")
	}
	if err := f.checkMemory(length, "the footer"); err != nil {
		return nil, err
	}
	if length > int64(len(tail)) {
		tail = make([]byte, length)
		if err := source.ReadRange(file, tail, f.dataEnd); err != nil {
			return nil, err
		}
	}
	if length < int64(len(tail)) {
		tail = slices.Clone(tail[int64(len(tail))-length:]) // what is decoded points into it, and would keep the rest
	}
	meta, groups, err := f.decodeFooter(tail)
	if err != nil {
		return nil, fmt.Errorf("its footer: %w", err)
	}
	f.RowGroups, f.CreatedBy, f.Checksum = groups, meta.CreatedBy, crc32.ChecksumIEEE(tail)
	if err := f.buildSchema(meta.Schema); err != nil {
		return nil, err
	}
	for i, leaf := range f.Leaves {
		leaf.ordered = i < len(meta.ColumnOrders) && meta.ColumnOrders[i].TypeDefined.Valid
	}
	for i, g := range f.RowGroups {
		if g.Rows < 0 || (g.Rows > 0 && len(g.Chunks) != len(f.Leaves)) {
			return nil, fmt.Errorf("row group %d does not match the schema", i)
		}
		// Counting rows reads no page, so a damaged count must be caught here.
		for j := range min(len(g.Chunks), len(f.Leaves)) {
			if c := &g.Chunks[j]; !c.Encrypted && c.Meta.Values < g.Rows {
				return nil, fmt.Errorf("row group %d has fewer values than rows", i)
			}
		}
		if g.Rows > 0 && len(f.Leaves) == 0 {
			if err := lim.Check(limits.Rows, float64(g.Rows), "", "the rows of a file with no columns"); err != nil {
				return nil, err
			}
		}
	}
	return f, nil
}

func (f *File) checkMemory(size int64, what string) error {
	if size <= f.lim.Get(limits.Memory) {
		return nil
	}
	return f.lim.Check(limits.Memory, float64(size), "", what+" in "+redact.URL(f.file.Info().Name))
}
