package main

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/hamba/avro/v2"
)

// The schemas have the required fields, under the ids that the Iceberg specification gives them.
const (
	entrySchema = `{"type": "record", "name": "manifest_entry", "fields": [
	{"field-id": 0, "name": "status", "type": "int"},
	{"field-id": 1, "name": "snapshot_id", "type": ["null", "long"]},
	{"field-id": 3, "name": "sequence_number", "type": ["null", "long"]},
	{"field-id": 4, "name": "file_sequence_number", "type": ["null", "long"]},
	{"field-id": 2, "name": "data_file", "type": {"type": "record", "name": "r2", "fields": [
		{"field-id": 134, "name": "content", "type": "int"},
		{"field-id": 100, "name": "file_path", "type": "string"},
		{"field-id": 101, "name": "file_format", "type": "string"},
		{"field-id": 102, "name": "partition", "type": {"type": "record", "name": "r102", "fields": []}},
		{"field-id": 103, "name": "record_count", "type": "long"},
		{"field-id": 104, "name": "file_size_in_bytes", "type": "long"}]}}]}`

	listSchema = `{"type": "record", "name": "manifest_file", "fields": [
	{"field-id": 500, "name": "manifest_path", "type": "string"},
	{"field-id": 501, "name": "manifest_length", "type": "long"},
	{"field-id": 502, "name": "partition_spec_id", "type": "int"},
	{"field-id": 517, "name": "content", "type": "int"},
	{"field-id": 515, "name": "sequence_number", "type": "long"},
	{"field-id": 516, "name": "min_sequence_number", "type": "long"},
	{"field-id": 503, "name": "added_snapshot_id", "type": "long"},
	{"field-id": 504, "name": "added_files_count", "type": "int"},
	{"field-id": 505, "name": "existing_files_count", "type": "int"},
	{"field-id": 506, "name": "deleted_files_count", "type": "int"},
	{"field-id": 512, "name": "added_rows_count", "type": "long"},
	{"field-id": 513, "name": "existing_rows_count", "type": "long"},
	{"field-id": 514, "name": "deleted_rows_count", "type": "long"}]}`
)

// manifestOf returns the manifest of a snapshot that adds one data file.
func manifestOf(snapshot int64, path string, rows, size int) []byte {
	header := map[string][]byte{
		"format-version": []byte("2"), "content": []byte("data"),
		"schema": []byte(schema), "schema-id": []byte("0"), "partition-spec": []byte("[]"), "partition-spec-id": []byte("0"),
	}
	return avroFile(entrySchema, header, object{
		"status": 1, "snapshot_id": snapshot, "sequence_number": snapshot, "file_sequence_number": snapshot,
		"data_file": object{
			"content": 0, "file_path": path, "file_format": "PARQUET", "partition": object{}, "record_count": int64(rows), "file_size_in_bytes": int64(size),
		},
	})
}

// listEntry describes such a manifest in a manifest list.
func listEntry(snapshot int64, path string, rows, size int) object {
	return object{
		"manifest_path": path, "manifest_length": int64(size), "partition_spec_id": 0, "content": 0,
		"sequence_number": snapshot, "min_sequence_number": snapshot, "added_snapshot_id": snapshot,
		"added_files_count": 1, "existing_files_count": 0, "deleted_files_count": 0,
		"added_rows_count": int64(rows), "existing_rows_count": int64(0), "deleted_rows_count": int64(0),
	}
}

// avroFile writes a container itself, since the library's header is in a map's random order.
func avroFile(schema string, header map[string][]byte, records ...object) []byte {
	const syncMarker = "prism's examples" // 16 bytes
	header["avro.schema"], header["avro.codec"] = []byte(schema), []byte("null")
	var block []byte
	for _, record := range records {
		data, err := avro.Marshal(avro.MustParse(schema), record)
		must(err)
		block = append(block, data...)
	}
	sized := func(out, data []byte) []byte { return append(binary.AppendVarint(out, int64(len(data))), data...) }
	out := binary.AppendVarint([]byte("Obj\x01"), int64(len(header)))
	for _, key := range slices.Sorted(maps.Keys(header)) {
		out = sized(sized(out, []byte(key)), header[key])
	}
	out = append(out, "\x00"+syncMarker...)
	return append(sized(binary.AppendVarint(out, int64(len(records))), block), syncMarker...)
}
