// Command warehouse writes examples/warehouse/stores, the manual's Iceberg table. It runs from the root of the repository.
//
// The tables of icetest hold only what Prism reads. This one has all that version 2 of the format requires, so other engines read it too.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
)

const (
	folder = "examples/warehouse/stores"
	// The format wants absolute paths. Prism reads a table that was moved from where it is.
	location = "s3://lake/warehouse/stores/"
	schema   = `{"type": "struct", "schema-id": 0, "fields": [
		{"id": 1, "name": "id", "type": "long", "required": true},
		{"id": 2, "name": "name", "type": "string", "required": true},
		{"id": 3, "name": "chain", "type": "string", "required": true}]}`
)

type store struct {
	ID    int64  `parquet:"id,id(1)"`
	Name  string `parquet:"name,id(2)"`
	Chain string `parquet:"chain,id(3)"`
}

// appends are the table's commits. Their snapshots are numbered from 1, and the first has the tag q1.
var appends = []struct {
	at   time.Time
	rows []store
}{
	{time.Date(2025, 1, 2, 9, 0, 0, 0, time.UTC), []store{
		{1, "Harbour", "Bean There"}, {2, "Old Mill", "Bean There"}, {3, "Station", "Leaf & Co"}, {4, "Market Hall", "Leaf & Co"}, {5, "Campus", "Pressed"},
	}},
	{time.Date(2025, 4, 1, 9, 0, 0, 0, time.UTC), []store{{6, "Riverside", "Pressed"}, {7, "Airport", "Bean There"}}},
}

type object = map[string]any

func main() {
	log.SetFlags(0)
	must(os.RemoveAll(folder))
	for name, data := range files() {
		path := filepath.Join(folder, name)
		must(os.MkdirAll(filepath.Dir(path), 0o777))
		must(os.WriteFile(path, data, 0o666))
	}
}

// files returns the table's files, by their paths within it.
func files() map[string][]byte {
	out := map[string][]byte{}
	var manifests, snapshots, history []object
	total := 0
	for i, commit := range appends {
		id := int64(i + 1)
		total += len(commit.rows)
		data, manifest, list := fmt.Sprintf("data/%d.parquet", id), fmt.Sprintf("metadata/manifest-%d.avro", id), fmt.Sprintf("metadata/snap-%d.avro", id)
		var rows bytes.Buffer
		must(parquet.Write(&rows, commit.rows, parquet.CreatedBy("prism", "1", "example"), parquet.DefaultEncoding(&parquet.Plain), parquet.DataPageVersion(1)))
		out[data] = rows.Bytes()
		out[manifest] = manifestOf(id, location+data, len(commit.rows), rows.Len())
		manifests = append(manifests, listEntry(id, location+manifest, len(commit.rows), len(out[manifest])))
		out[list] = avroFile(listSchema, map[string][]byte{"format-version": []byte("2")}, manifests...)

		snapshot := object{
			"snapshot-id": id, "sequence-number": id, "timestamp-ms": commit.at.UnixMilli(), "manifest-list": location + list, "schema-id": 0,
			"summary": object{"operation": "append", "total-records": strconv.Itoa(total), "total-data-files": strconv.Itoa(i + 1)},
		}
		if i > 0 {
			snapshot["parent-snapshot-id"] = id - 1
		}
		snapshots = append(snapshots, snapshot)
		history = append(history, object{"snapshot-id": id, "timestamp-ms": commit.at.UnixMilli()})
	}
	last := len(appends)
	metadata, err := json.MarshalIndent(object{
		"format-version": 2, "table-uuid": "5d1c2a0e-7b3f-4c68-9a41-0e6f8b2d7c35", "location": location[:len(location)-1],
		"last-sequence-number": last, "last-updated-ms": appends[last-1].at.UnixMilli(),
		"schemas": []json.RawMessage{[]byte(schema)}, "current-schema-id": 0, "last-column-id": 3,
		"partition-specs": []object{{"spec-id": 0, "fields": []object{}}}, "default-spec-id": 0, "last-partition-id": 999,
		"sort-orders": []object{{"order-id": 0, "fields": []object{}}}, "default-sort-order-id": 0,
		"snapshots": snapshots, "snapshot-log": history, "current-snapshot-id": last,
		"refs": object{"main": object{"snapshot-id": last, "type": "branch"}, "q1": object{"snapshot-id": 1, "type": "tag"}},
	}, "", "  ")
	must(err)
	out[fmt.Sprintf("metadata/v%d.metadata.json", last)] = append(metadata, '\n')
	out["metadata/version-hint.text"] = []byte(strconv.Itoa(last))
	return out
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
