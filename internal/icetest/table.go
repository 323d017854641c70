// Package icetest writes small Iceberg tables for tests and benchmarks.
// It panics on failure.
package icetest

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/hamba/avro/v2/ocf"
	"github.com/parquet-go/parquet-go"
)

// Object is a JSON object.
type Object = map[string]any

// Table is a table being written. Its snapshots have the ids 1, 2 and so on, a second apart from 1970.
type Table struct {
	// Metadata is written by Save, and may be edited.
	Metadata Object
	// Put stores a file by its path within the table.
	Put func(path string, data []byte)
	// Codec compresses manifests.
	Codec ocf.CodecName
	// Rename, if not nil, changes each path as the metadata records it. Put must do likewise.
	Rename func(path string) string

	saves, commits, files int
	lists                 map[any][]listed // by snapshot
}

// New returns an unsaved table of version 2, with one partition spec and one schema.
func New(location string, put func(string, []byte), partitionBy []Object, fields ...Object) *Table {
	return &Table{Put: put, Codec: ocf.Deflate, lists: map[any][]listed{}, Metadata: Object{
		"format-version": 2, "table-uuid": "00000000-0000-4000-8000-000000000000", "location": location, "current-schema-id": 0,
		"schemas":         []Object{{"type": "struct", "schema-id": 0, "fields": fields}},
		"partition-specs": []Object{{"spec-id": 0, "fields": partitionBy}},
		"snapshots":       []Object{}, "snapshot-log": []Object{}, "refs": Object{}, "properties": Object{},
	}}
}

// Field returns a field of a schema.
func Field(id int, name string, typ any) Object { return Object{"id": id, "name": name, "type": typ} }

// By returns a field of a partition spec.
func By(transform string, source int) Object {
	return Object{"name": fmt.Sprint("p", source), "transform": transform, "source-id": source}
}

// File is a data or delete file and its manifest entry.
type File struct {
	Name        string // within the folder data; by default a number
	Data        []byte
	Format      string // by default PARQUET
	Content     int
	Rows        int64
	Partition   []any // of nil, int64, float64 and string
	EqualityIDs []int
	Referenced  string // the Name of a data file
	Key         []byte

	Values, Nulls, NaNs map[int]int64
	Lower, Upper        map[int][]byte
}

// Data returns a file of rows, whose struct tags give the field ids.
func Data[T any](name string, rows []T, options ...parquet.WriterOption) File {
	var out bytes.Buffer
	must(parquet.Write(&out, rows, options...))
	return File{Name: name, Data: out.Bytes(), Rows: int64(len(rows))}
}

// In returns the file in a partition.
func (f File) In(partition ...any) File {
	f.Partition = partition
	return f
}

// Deleting returns the file as equality deletes on some fields.
func (f File) Deleting(ids ...int) File {
	f.Content, f.EqualityIDs = 2, ids
	return f
}

// Positions returns a position delete file for a data file.
func (t *Table) Positions(name string, positions ...int64) File {
	type row struct {
		Path     string `parquet:"file_path,id(2147483546)"`
		Position int64  `parquet:"pos,id(2147483545)"`
	}
	rows := make([]row, len(positions))
	for i, position := range positions {
		rows[i] = row{t.location("data/" + name), position}
	}
	f := Data("", rows)
	f.Content = 1
	return f
}

// Vector returns a Puffin file with the deletion vector of a data file.
func Vector(name string, positions ...uint64) File {
	bitmap, err := roaring64.BitmapOf(positions...).ToBytes()
	must(err)
	body := append([]byte("\xd1\xd3\x39\x64"), bitmap...)
	data := append(binary.BigEndian.AppendUint32([]byte("PFA1"), uint32(len(body))), body...)
	data = append(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(body)), puffinFooter...)
	return File{Data: data, Format: "PUFFIN", Content: 1, Rows: int64(len(positions)), Referenced: name}
}

const puffinFooter = "PFA1{}\x02\x00\x00\x00\x00\x00\x00\x00PFA1"

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (t *Table) location(path string) string {
	if t.Rename != nil {
		path = t.Rename(path)
	}
	return t.Metadata["location"].(string) + "/" + path
}

// Commit adds files in a new snapshot on top of the current one, saves the table, and returns the snapshot's id.
func (t *Table) Commit(operation string, files ...File) string {
	t.commits++
	id, parent := t.commits, t.Metadata["current-snapshot-id"]
	var list []listed
	for content, kind := range [...]string{"data", "deletes"} {
		if part := slices.DeleteFunc(slices.Clone(files), func(f File) bool { return min(f.Content, 1) != content }); len(part) > 0 {
			list = append(list, t.manifest(fmt.Sprintf("metadata/%s-%d.avro", kind, id), content, part))
		}
	}
	list = append(list, t.lists[parent]...)
	name, dataFiles := fmt.Sprintf("metadata/snap-%d.avro", id), 0
	t.Put(name, encode(listSchema, t.Codec, list))
	for _, m := range list {
		dataFiles += m.Added * (1 - m.Content)
	}
	t.lists[id], t.Metadata["current-snapshot-id"] = list, id
	t.Metadata["snapshots"] = append(t.Metadata["snapshots"].([]Object), Object{
		"snapshot-id": id, "parent-snapshot-id": parent, "sequence-number": id, "timestamp-ms": id * 1000, "manifest-list": t.location(name),
		"schema-id": t.Metadata["current-schema-id"], "summary": Object{"operation": operation, "total-data-files": strconv.Itoa(dataFiles)},
	})
	t.Metadata["snapshot-log"] = append(t.Metadata["snapshot-log"].([]Object), Object{"snapshot-id": id, "timestamp-ms": id * 1000})
	t.Save()
	return strconv.Itoa(id)
}

// Save writes the next metadata file, and returns its path.
func (t *Table) Save() string {
	t.saves++
	name := fmt.Sprintf("metadata/v%d.metadata.json", t.saves)
	t.Put(name, t.JSON())
	return name
}

// JSON returns the metadata.
func (t *Table) JSON() []byte {
	data, err := json.Marshal(t.Metadata)
	must(err)
	return data
}

func (t *Table) manifest(name string, content int, files []File) listed {
	entries := make([]entry, len(files))
	var rows int64
	for i, f := range files {
		rows += f.Rows
		t.files++
		path := "data/" + cmp.Or(f.Name, fmt.Sprint("file-", t.files))
		t.Put(path, f.Data)
		entries[i] = entry{Status: 1, File: fileRecord{
			Content: f.Content, Path: t.location(path), Format: cmp.Or(f.Format, "PARQUET"), Partition: Object{}, Rows: f.Rows,
			Size: int64(len(f.Data)), EqualityIDs: f.EqualityIDs, Key: f.Key,
			Values: pairs(f.Values), Nulls: pairs(f.Nulls), NaNs: pairs(f.NaNs), Lower: pairs(f.Lower), Upper: pairs(f.Upper),
		}}
		record := &entries[i].File
		for k, v := range f.Partition {
			record.Partition[fmt.Sprint("p", k)] = v
		}
		if f.Referenced != "" {
			record.Referenced, record.Offset = t.location("data/"+f.Referenced), int64(len("PFA1"))
			record.Length = record.Size - record.Offset - int64(len(puffinFooter))
		}
	}
	data := encode(entrySchema(len(files[0].Partition)), t.Codec, entries)
	t.Put(name, data)
	spec, _ := t.Metadata["default-spec-id"].(int)
	return listed{
		Path: t.location(name), Length: int64(len(data)), Spec: spec, Content: content, Sequence: int64(t.commits), AddedBy: int64(t.commits),
		Added: len(files), Rows: rows, Partitions: summaries(files),
	}
}
