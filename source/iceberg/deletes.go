package iceberg

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

const deleteRole = "delete file"

// deletes tells which rows of one data file are gone.
type deletes struct {
	positions *lake.Positions
	keys      []*keySet
	columns   []lake.Column // that the keys are made of, set after set
	sequence  int64         // of the data file

	marked table.NullBitmap
	key    []byte
}

// keySet holds the rows of an equality group, each with the sequence number of its latest delete.
type keySet struct {
	columns []lake.Column
	depths  []int // of each column within structs
	latest  map[string]int64
}

func (s *scan) deletesOf(ctx context.Context, t *task) (*deletes, error) {
	ctx, d := pin.With(ctx, &s.deletes), &deletes{sequence: t.sequence}
	for _, f := range t.positions {
		set, err := s.positionsIn(ctx, f, t.path)
		if err != nil {
			return nil, err
		}
		if set != nil {
			if d.positions == nil {
				d.positions = new(lake.Positions)
			}
			d.positions.Or(set)
		}
	}
	for _, g := range t.equality {
		set, err := pin.Get(ctx, g, func(ctx context.Context) (*keySet, error) { return s.readKeys(ctx, g) })
		if err != nil {
			return nil, err
		}
		d.keys, d.columns = append(d.keys, set), append(d.columns, set.columns...)
	}
	return d, nil
}

// in returns the test of a batch's rows, whose key columns start at first.
func (d *deletes) in(b *source.Batch, first int) func(row int) bool {
	d.marked = d.marked[:0]
	if d.positions != nil {
		it := d.positions.Iterator()
		for it.AdvanceIfNeeded(uint64(b.Offset)); it.HasNext() && it.PeekNext() < uint64(b.Offset)+uint64(b.Rows); {
			d.marked.Set(int(it.Next() - uint64(b.Offset)))
		}
	}
	for _, set := range d.keys {
		for row := range b.Rows {
			if d.key = set.appendRow(d.key[:0], b.Columns[first:], row); set.latest[string(d.key)] > d.sequence {
				d.marked.Set(row)
			}
		}
		first += len(set.columns)
	}
	return d.marked.Get
}

func (k *keySet) appendRow(key []byte, columns []table.Column, row int) []byte {
	for i, depth := range k.depths {
		v := columns[i].ValueAt(row)
		for ; depth > 0 && !v.IsNull(); depth-- {
			v = v.Items()[0]
		}
		key = appendKey(key, v)
	}
	return key
}

func (s *scan) readKeys(ctx context.Context, g *equalityGroup) (*keySet, error) {
	t, set := s.table, &keySet{latest: map[string]int64{}}
	for _, id := range g.ids {
		c, ok := t.fields[id] // it still applies if the column has since been dropped
		if !ok {
			return nil, t.files.Damaged(g.files[0].path, deleteRole, fmt.Errorf("it deletes by field %d, which is in none of the table's schemas", id))
		}
		set.columns, set.depths = append(set.columns, lake.Column{Field: c.alone(), Exact: true}), append(set.depths, len(c.within))
	}
	var key []byte
	for _, f := range g.files {
		if err := t.readable(f); err != nil {
			return nil, err
		}
		read := lake.Read{Path: f.path, Role: deleteRole, Columns: set.columns, Required: true, Rows: f.rows, BytesRead: &s.Stats.BytesRead}
		err := t.files.Parquet(ctx, read, func(b *source.Batch) error {
			const entrySize = 48
			var size int
			for row := range b.Rows {
				key = set.appendRow(key[:0], b.Columns, row)
				if latest := set.latest[string(key)]; latest < f.sequence {
					if set.latest[string(key)] = f.sequence; latest == 0 {
						size += len(key) + entrySize
					}
				}
			}
			return s.budget.Take(int64(size), "", "the equality deletes of "+t.name)
		})
		if err != nil {
			return nil, err
		}
	}
	return set, nil
}

// positionsIn returns the rows of a data file that a delete file holds, or nil.
func (s *scan) positionsIn(ctx context.Context, f file, path string) (*lake.Positions, error) {
	if f.format == "PUFFIN" {
		return s.readVector(ctx, f)
	}
	byPath, err := pin.Get(ctx, f.entry, func(ctx context.Context) (map[string]*lake.Positions, error) { return s.readPositions(ctx, f) })
	return byPath[lake.Normal(path)], err
}

func (s *scan) readPositions(ctx context.Context, f file) (map[string]*lake.Positions, error) {
	files, byPath := &s.table.files, map[string]*lake.Positions{}
	read := lake.Read{Path: f.path, Role: deleteRole, Required: true, Rows: f.rows, BytesRead: &s.Stats.BytesRead, Columns: []lake.Column{
		{Field: lake.Field{ID: pathField, Name: "file_path", Stored: []string{"file_path"}, Type: lake.Type{Kind: lake.String}}, Exact: true},
		{Field: lake.Field{ID: positionField, Name: "pos", Stored: []string{"pos"}, Type: lake.Type{Kind: lake.Int}}, Exact: true},
	}}
	var last string
	var set *lake.Positions
	err := files.Parquet(ctx, read, func(b *source.Batch) error {
		paths, positions := b.Columns[0].(*table.StringColumn), b.Columns[1].(*table.IntColumn)
		if paths.NullCount()+positions.NullCount() > 0 {
			return files.Damaged(f.path, deleteRole, errors.New("it holds nulls"))
		}
		for row, position := range positions.Values {
			if path := paths.At(row); path != last || set == nil {
				if last, set = path, byPath[lake.Normal(path)]; set == nil {
					set = new(lake.Positions)
					byPath[lake.Normal(path)] = set
				}
			}
			set.Add(uint64(position))
		}
		const positionSize = 2
		return s.budget.Take(int64(b.Rows)*positionSize, "", "the position deletes of "+s.table.name)
	})
	return byPath, err
}

// readVector reads a Puffin blob: a length, a magic number, a bitmap and a checksum. The manifest
// says where it is, so the file's footer is only checked to be there.
func (s *scan) readVector(ctx context.Context, f file) (*lake.Positions, error) {
	const magic, fileMagic, word = "\xd1\xd3\x39\x64", "PFA1", 4
	files := &s.table.files
	damaged := func(why string) error { return files.Damaged(f.path, deleteRole, errors.New(why)) }
	stored, err := files.Open(ctx, f.path, deleteRole)
	if err != nil {
		return nil, err
	}
	defer stored.Close() //nolint:errcheck // it was only read
	end := stored.Info().Size - word
	if f.offset < 0 || f.size < 3*word || f.size > end-f.offset {
		return nil, damaged("it is cut short, or its manifest misplaces a deletion vector")
	}
	if err := s.budget.Take(f.size, "", "the deletion vectors of "+s.table.name); err != nil {
		return nil, err
	}
	defer s.budget.Release(f.size)
	blob, tail := make([]byte, f.size), make([]byte, word)
	if err := source.ReadRange(stored, blob, f.offset); err != nil {
		return nil, err
	}
	if err := source.ReadRange(stored, tail, end); err != nil {
		return nil, err
	}
	s.Stats.BytesRead.Add(f.size)
	body := blob[word : len(blob)-word]
	switch {
	case string(tail) != fileMagic:
		return nil, damaged("it does not end with a footer")
	case string(body[:word]) != magic || int64(binary.BigEndian.Uint32(blob)) != int64(len(body)):
		return nil, damaged("it has no deletion vector where its manifest says")
	case crc32.ChecksumIEEE(body) != binary.BigEndian.Uint32(blob[len(blob)-word:]):
		return nil, damaged("a deletion vector fails its checksum")
	}
	set, err := lake.Roaring64(body[word:])
	return set, files.Damaged(f.path, deleteRole, err)
}
