package pqfile

import (
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/limits"
)

// footer has only the fields in use.
type footer struct {
	Schema       thrift.Slice[format.SchemaElement] `thrift:"2,required"`
	CreatedBy    string                             `thrift:"6,optional"`
	ColumnOrders thrift.Slice[columnOrder]          `thrift:"7,optional"`
}

type columnOrder struct {
	TypeDefined thrift.Null[struct{}] `thrift:"1,optional"`
}

// decodeFooter decodes a footer, which the results may point into. Its row groups are nearly
// all of it, and are decoded here: the library takes four times as long, which is a sixth
// of the time to chart one day of a large file. The rest is left to the library.
func (f *File) decodeFooter(data []byte) (meta footer, groups []RowGroup, err error) {
	const rowGroupsField, emptyList = 4, thriftStruct
	d := groupDecoder{thriftWalker{data: data}, f.lim.Get(limits.Memory) / elementSize}
	rest := data
	d.fields(func(id int64, typ byte) bool {
		if id != rowGroupsField || typ != thriftList {
			return false
		}
		start := d.at
		groups = decodeList(&d, d.rowGroup)
		rest = slices.Concat(data[:start], []byte{emptyList}, data[d.at:])
		return true
	})
	if err := f.checkMemory(d.structs*elementSize, "the metadata"); err != nil {
		return meta, nil, err
	}
	if d.err != nil {
		return meta, nil, d.err
	}
	_, err = f.decodeThrift(rest, &meta)
	return meta, groups, err
}

// groupDecoder reads row groups. The numbers of their fields are those of parquet.thrift.
type groupDecoder struct {
	thriftWalker
	mostStructs int64
}

// fields calls read at the value of each field of a structure, and skips those for which it returns false.
func (d *groupDecoder) fields(read func(id int64, typ byte) bool) {
	var id int64
	for header := d.byte(); header != 0; header = d.byte() {
		if id += int64(header >> 4); header>>4 == 0 {
			id = d.integer()
		}
		if typ := header & 15; typ != thriftTrue && typ != thriftFalse && !read(id, typ) {
			d.value(typ, 0)
		}
	}
}

func (d *groupDecoder) integer() int64 {
	v := d.varint()
	return int64(v>>1) ^ -int64(v&1)
}

func (d *groupDecoder) binary() []byte {
	size := d.varint()
	start := d.at
	d.skip(size)
	return d.data[start:d.at:d.at]
}

func isInteger(typ byte) bool { return typ >= thriftInt16 && typ <= thriftInt64 }

func decodeList[T any](d *groupDecoder, element func(*T)) []T {
	size, typ := d.listHeader()
	if size > uint64(len(d.data)-d.at) {
		d.fail(errShort)
		return nil
	}
	if d.structs += int64(size); size > 0 && typ != thriftStruct || d.structs > d.mostStructs {
		d.fail(errCorrupt)
		return nil
	}
	list := make([]T, size)
	for i := 0; i < len(list) && d.err == nil; i++ {
		element(&list[i])
	}
	return list
}

func (d *groupDecoder) rowGroup(g *RowGroup) {
	g.Rows = -1 // which is refused, if it stays
	d.fields(func(id int64, typ byte) bool {
		switch {
		case id == 1 && typ == thriftList:
			g.Chunks = decodeList(d, d.chunk)
		case id == 3 && isInteger(typ):
			g.Rows = d.integer()
		default:
			return false
		}
		return true
	})
}

func (d *groupDecoder) chunk(c *Chunk) {
	d.fields(func(id int64, typ byte) bool {
		switch {
		case id == 1 && typ == thriftBinary:
			c.Path = string(d.binary())
		case id == 3 && typ == thriftStruct:
			d.chunkMeta(&c.Meta)
		default:
			c.Encrypted = c.Encrypted || id == 8
			return false
		}
		return true
	})
}

func (d *groupDecoder) chunkMeta(m *ChunkMeta) {
	d.fields(func(id int64, typ byte) bool {
		if id == 12 && typ == thriftStruct {
			d.statistics(&m.Statistics)
			return true
		}
		if !isInteger(typ) {
			return false
		}
		switch n := d.integer(); id {
		case 4:
			m.Codec = format.CompressionCodec(n)
		case 5:
			m.Values = n
		case 7:
			m.Size = n
		case 9:
			m.DataOffset = n
		case 11:
			m.DictionaryOffset = n
		}
		return true
	})
}

func (d *groupDecoder) statistics(s *Statistics) {
	d.fields(func(id int64, typ byte) bool {
		if id == 3 && isInteger(typ) {
			s.Nulls = thrift.Null[int64]{V: d.integer(), Valid: true}
			return true
		}
		if typ != thriftBinary {
			return false
		}
		switch value := d.binary(); id {
		case 1:
			s.LegacyMax = value
		case 2:
			s.LegacyMin = value
		case 5:
			s.Max = value
		case 6:
			s.Min = value
		}
		return true
	})
}
