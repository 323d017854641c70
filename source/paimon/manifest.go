package paimon

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// manifestRef is a manifest as its list describes it.
type manifestRef struct {
	name           string
	added, removed int64
	partitions     stats
}

// place is a bucket of a partition.
type place struct {
	partition binaryRow
	bucket    int64
}

// entry adds a data file to a bucket, or removes it.
type entry struct {
	place
	remove         bool
	name, external string
	size, rows     int64
	schemaID       int64
	level          int64
	minKey, maxKey binaryRow
	keys, values   stats
	// described names the columns of the values' statistics, or is nil for them all.
	described []string
}

// vectorRef says where the deletion vector of a data file is.
type vectorRef struct {
	place
	dataFile       string
	name, external string // of the index file
	offset, length int64
}

// readAvro returns what parse makes of each record of a file in the manifest folder, through the cache.
// Check is given the file's size and the results, to notice a file that was cut where a block ends.
func readAvro[T any](ctx context.Context, v *view, name, role string, parse func(table.Value, []T) ([]T, error), check func(int64, []T) error) ([]T, error) {
	path := v.path("manifest/" + name)
	key := lake.Key{Kind: "paimon " + role, Name: path, PerCaller: v.info.PerCaller}
	return lake.Cached(ctx, v.cache, key, func() (all []T, size int64, err error) {
		data, _, err := v.ReadAll(ctx, path, role)
		if err != nil {
			return nil, 0, err
		}
		if bytes.HasPrefix(data, []byte("ORC")) || bytes.HasPrefix(data, []byte("PAR1")) {
			return nil, 0, v.refuse("its %s %q is %s, and only Avro manifests can be read", role, redact.URL(path), map[byte]string{'O': "ORC", 'P': "Parquet"}[data[0]])
		}
		_, err = v.avro.Read(data, func(record table.Value) (err error) {
			if version := record.Get("_VERSION").Int(); version > manifestVersion {
				return v.refuse("its %s has format version %d, and the newest that can be read is %d", role, version, manifestVersion)
			}
			if size += weigh(record); size > v.Limits.Get(limits.Memory) {
				return v.Limits.Check(limits.Memory, float64(size), "", "the "+role+" "+redact.URL(path))
			}
			all, err = parse(record, all)
			return err
		})
		if err == nil {
			err = check(int64(len(data)), all)
		}
		return all, size, v.Damaged(path, role, err)
	})
}

// weigh estimates the bytes that are kept of a record.
func weigh(v table.Value) int64 {
	size := int64(16 + len(v.Str()))
	for _, item := range v.Items() {
		size += weigh(item)
	}
	return size
}

// require checks the fields without which a record would be misread as some default.
func require(record table.Value, names ...string) error {
	for _, name := range names {
		if record.Get(name).IsNull() {
			return fmt.Errorf("a record lacks %s", name)
		}
	}
	return nil
}

// text copies a field, so that what is cached keeps no block of its file alive.
func text(record table.Value, name string) string { return strings.Clone(record.Get(name).Str()) }

func placeOf(record table.Value) place {
	return place{binaryRow(text(record, "_PARTITION")), record.Get("_BUCKET").Int()}
}

var errCutShort = errors.New("it is cut short")

// readList takes what the snapshot says of the list: its size, or 0, and how many rows it adds.
func (v *view) readList(ctx context.Context, name string, size, rows int64) ([]manifestRef, error) {
	return readAvro(ctx, v, name, "manifest list", func(r table.Value, all []manifestRef) ([]manifestRef, error) {
		return append(all, manifestRef{
			name: text(r, "_FILE_NAME"), added: r.Get("_NUM_ADDED_FILES").Int(), removed: r.Get("_NUM_DELETED_FILES").Int(),
			partitions: statsOf(r.Get("_PARTITION_STATS")),
		}), require(r, "_FILE_NAME", "_NUM_DELETED_FILES")
	}, func(read int64, all []manifestRef) error {
		if read < size || (size == 0 && len(all) == 0 && rows > 0) {
			return errCutShort
		}
		return nil
	})
}

func (v *view) readManifest(ctx context.Context, ref manifestRef) ([]entry, error) {
	return readAvro(ctx, v, ref.name, "manifest", func(r table.Value, all []entry) ([]entry, error) {
		file := r.Get("_FILE")
		e := entry{
			place: placeOf(r), remove: r.Get("_KIND").Int() == 1, name: text(file, "_FILE_NAME"), external: text(file, "_EXTERNAL_PATH"),
			size: file.Get("_FILE_SIZE").Int(), rows: file.Get("_ROW_COUNT").Int(), schemaID: file.Get("_SCHEMA_ID").Int(), level: file.Get("_LEVEL").Int(),
			minKey: binaryRow(text(file, "_MIN_KEY")), maxKey: binaryRow(text(file, "_MAX_KEY")),
			keys: statsOf(file.Get("_KEY_STATS")), values: statsOf(file.Get("_VALUE_STATS")),
		}
		for _, name := range []string{"_WRITE_COLS", "_VALUE_STATS_COLS"} {
			if columns := file.Get(name); !columns.IsNull() {
				e.described = make([]string, columns.Len())
				for i, c := range columns.Items() {
					e.described[i] = strings.Clone(c.Str())
				}
			}
		}
		if err := require(r, "_KIND", "_PARTITION", "_BUCKET"); err != nil {
			return nil, err
		}
		return append(all, e), require(file, "_FILE_NAME", "_ROW_COUNT", "_SCHEMA_ID", "_LEVEL")
	}, func(_ int64, all []entry) error {
		if int64(len(all)) < ref.added+ref.removed {
			return fmt.Errorf("%w: it has %d of %d entries", errCutShort, len(all), ref.added+ref.removed)
		}
		return nil
	})
}

// readIndexManifest returns the deletion vectors. Other indexes serve writers and lookups; each gives a reference to no file.
func (v *view) readIndexManifest(ctx context.Context, name string) ([]vectorRef, error) {
	return readAvro(ctx, v, name, "index manifest", func(r table.Value, all []vectorRef) ([]vectorRef, error) {
		if r.Get("_INDEX_TYPE").Str() != "DELETION_VECTORS" || r.Get("_KIND").Int() == 1 {
			return append(all, vectorRef{}), require(r, "_INDEX_TYPE")
		}
		ref := vectorRef{place: placeOf(r), name: text(r, "_FILE_NAME"), external: text(r, "_EXTERNAL_PATH")}
		if r.Get("_DELETIONS_VECTORS_RANGES").Len() == 0 {
			all = append(all, vectorRef{})
		}
		for _, part := range r.Get("_DELETIONS_VECTORS_RANGES").Items() {
			if err := require(part, "f0", "f1", "f2"); err != nil {
				return nil, err
			}
			ref.dataFile, ref.offset, ref.length = text(part, "f0"), part.Get("f1").Int(), part.Get("f2").Int()
			all = append(all, ref)
		}
		return all, require(r, "_FILE_NAME", "_DELETIONS_VECTORS_RANGES")
	}, func(int64, []vectorRef) error { return nil })
}
