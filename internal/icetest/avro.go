package icetest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hamba/avro/v2"
	"github.com/hamba/avro/v2/ocf"
)

type listed struct {
	Path       string    `avro:"manifest_path"`
	Length     int64     `avro:"manifest_length"`
	Spec       int       `avro:"partition_spec_id"`
	Content    int       `avro:"content"`
	Sequence   int64     `avro:"sequence_number"`
	AddedBy    int64     `avro:"added_snapshot_id"`
	Added      int       `avro:"added_files_count"`
	Existing   int       `avro:"existing_files_count"`
	Rows       int64     `avro:"added_rows_count"`
	Partitions []summary `avro:"partitions"`
}

type summary struct {
	Null  bool    `avro:"contains_null"`
	Lower *[]byte `avro:"lower_bound"`
	Upper *[]byte `avro:"upper_bound"`
}

const listSchema = `{"type": "record", "name": "manifest_file", "fields": [
	{"name": "manifest_path", "type": "string"}, {"name": "manifest_length", "type": "long"}, {"name": "partition_spec_id", "type": "int"},
	{"name": "content", "type": "int"}, {"name": "sequence_number", "type": "long"}, {"name": "added_snapshot_id", "type": "long"},
	{"name": "added_files_count", "type": "int"}, {"name": "existing_files_count", "type": "int"}, {"name": "added_rows_count", "type": "long"},
	{"name": "partitions", "type": {"type": "array", "items": {"type": "record", "name": "summary", "fields": [
		{"name": "contains_null", "type": "boolean"}, {"name": "lower_bound", "type": ["null", "bytes"]}, {"name": "upper_bound", "type": ["null", "bytes"]}]}}}]}`

// summaries bounds the partitions that are integers or strings.
func summaries(files []File) []summary {
	out := make([]summary, len(files[0].Partition))
	for i := range out {
		var ints []int64
		var texts []string
		for _, f := range files {
			switch v := f.Partition[i].(type) {
			case nil:
				out[i].Null = true
			case int64:
				ints = append(ints, v)
			case string:
				texts = append(texts, v)
			}
		}
		if ints != nil {
			out[i].Lower, out[i].Upper = new(Long(slices.Min(ints))), new(Long(slices.Max(ints)))
		} else if texts != nil {
			out[i].Lower, out[i].Upper = new([]byte(slices.Min(texts))), new([]byte(slices.Max(texts)))
		}
	}
	return out
}

// Long returns an integer as a bound.
func Long(n int64) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(n)) }

type entry struct {
	Status int        `avro:"status"`
	File   fileRecord `avro:"data_file"`
}

type fileRecord struct {
	Content     int            `avro:"content"`
	Path        string         `avro:"file_path"`
	Format      string         `avro:"file_format"`
	Partition   Object         `avro:"partition"`
	Rows        int64          `avro:"record_count"`
	Size        int64          `avro:"file_size_in_bytes"`
	Values      []pair[int64]  `avro:"value_counts"`
	Nulls       []pair[int64]  `avro:"null_value_counts"`
	NaNs        []pair[int64]  `avro:"nan_value_counts"`
	Lower       []pair[[]byte] `avro:"lower_bounds"`
	Upper       []pair[[]byte] `avro:"upper_bounds"`
	Key         []byte         `avro:"key_metadata"`
	EqualityIDs []int          `avro:"equality_ids"`
	Referenced  string         `avro:"referenced_data_file"`
	Offset      int64          `avro:"content_offset"`
	Length      int64          `avro:"content_size_in_bytes"`
}

type pair[T any] struct {
	Key   int `avro:"key"`
	Value T   `avro:"value"`
}

func pairs[T any](m map[int]T) (out []pair[T]) {
	for _, id := range slices.Sorted(maps.Keys(m)) {
		out = append(out, pair[T]{id, m[id]})
	}
	return out
}

func entrySchema(partitions int) string {
	fields := make([]string, partitions)
	for i := range fields {
		fields[i] = fmt.Sprintf(`{"name": "p%d", "type": ["null", "long", "double", "string"]}`, i)
	}
	byID := func(name, typ string) string {
		return fmt.Sprintf(`{"name": %q, "type": {"type": "array", "items": {"type": "record", "name": %[1]q, "fields": [
			{"name": "key", "type": "int"}, {"name": "value", "type": %q}]}}},`, name, typ)
	}
	return `{"type": "record", "name": "manifest_entry", "fields": [{"name": "status", "type": "int"},
	{"name": "data_file", "type": {"type": "record", "name": "r2", "fields": [
		{"name": "content", "type": "int"}, {"name": "file_path", "type": "string"}, {"name": "file_format", "type": "string"},
		{"name": "partition", "type": {"type": "record", "name": "r102", "fields": [` + strings.Join(fields, ",") + `]}},
		{"name": "record_count", "type": "long"}, {"name": "file_size_in_bytes", "type": "long"},` +
		byID("value_counts", "long") + byID("null_value_counts", "long") + byID("nan_value_counts", "long") +
		byID("lower_bounds", "bytes") + byID("upper_bounds", "bytes") + `
		{"name": "key_metadata", "type": "bytes"}, {"name": "equality_ids", "type": {"type": "array", "items": "int"}},
		{"name": "referenced_data_file", "type": "string"}, {"name": "content_offset", "type": "long"}, {"name": "content_size_in_bytes", "type": "long"}]}}]}`
}

func encode[T any](schema string, codec ocf.CodecName, records []T) []byte {
	var out bytes.Buffer
	w, err := ocf.NewEncoder(schema, &out, ocf.WithCodec(codec), ocf.WithEncoderSchemaCache(&avro.SchemaCache{}))
	must(err)
	for _, r := range records {
		must(w.Encode(r))
		if schema == listSchema { // a block each, so that a test can cut between them
			must(w.Flush())
		}
	}
	must(w.Close())
	return out.Bytes()
}
