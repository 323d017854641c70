package iceberg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/prism/prism/internal/avrofile"
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/table"
)

// manifestRef is a row of a manifest list.
type manifestRef struct {
	path              string
	length            int64
	spec              int // -1 where only the manifest itself says
	deletes           bool
	sequence, addedBy int64
	live              int64 // files, or -1
	rows              int64 // in the live files, or 0
	added, removed    int64 // files, by the snapshot that wrote it
	// summaries are those of its partition fields, as Avro records.
	summaries []table.Value
}

// manifest is the live entries of a manifest file.
type manifest struct {
	spec    int
	entries []entry
	size    int64 // in memory
}

// What a file holds.
const (
	dataRows = iota
	positionDeletes
	equalityDeletes
)

// inherited stands for a sequence number or snapshot id that an entry takes from the manifest list.
const inherited = -1

// entry is a data file or a delete file.
type entry struct {
	path, format      string
	content           int
	added             bool
	sequence, addedBy int64
	rows              int64
	partition         []table.Value // as Avro has them
	stats             []stats
	encrypted         bool

	equalityIDs  []int
	referenced   string // the one data file that it deletes from, if known
	offset, size int64  // of a deletion vector in its file
}

// stats are what a manifest says of a column in a file. A count that it does not give is -1.
type stats struct {
	id                  int
	values, nulls, nans int64
	lower, upper        string
	hasLower, hasUpper  bool
}

func (e *entry) statsOf(id int) *stats {
	for i := range e.stats {
		if e.stats[i].id == id {
			return &e.stats[i]
		}
	}
	return nil
}

// newAvroReader gives one name to the fields that writers have named in two ways.
func (v *version) newAvroReader() *avrofile.Reader {
	return &avrofile.Reader{Limits: v.files.Limits, Names: map[int]string{504: "added_files_count", 505: "existing_files_count", 506: "deleted_files_count"}}
}

// load returns something immutable from the render's own store, the cache, or read.
func load[T any](ctx context.Context, v *version, kind, name string, read func(context.Context) (T, int64, error)) (T, error) {
	key := lake.Key{Kind: kind, Name: v.UUID + " " + name, PerCaller: v.perCaller}
	return pin.Get(pin.With(ctx, &v.held), key, func(ctx context.Context) (T, error) {
		return lake.Cached(ctx, v.cache, key, func() (T, int64, error) { return read(ctx) })
	})
}

// optional returns an integer, or -1 for null.
func optional(v table.Value) int64 {
	if v.IsNull() {
		return -1
	}
	return v.Int()
}

func (v *version) manifestList(ctx context.Context, s *snapshot) ([]manifestRef, error) {
	const role = "manifest list"
	switch {
	case s.KeyID != "":
		return nil, encrypted(v.name)
	case s.List == "" && s.Manifests == nil:
		return nil, v.files.Damaged(v.file, "metadata file", fmt.Errorf("snapshot %d has no manifests", s.ID))
	case s.List == "":
		refs := make([]manifestRef, len(s.Manifests))
		for i, path := range s.Manifests {
			refs[i] = manifestRef{path: path, spec: -1, addedBy: inherited, live: -1}
		}
		return refs, nil
	}
	return load(ctx, v, "iceberg "+role, v.files.Name(s.List), func(ctx context.Context) (refs []manifestRef, size int64, err error) {
		data, _, err := v.files.ReadAll(ctx, s.List, role)
		if err != nil {
			return nil, 0, err
		}
		_, err = v.newAvroReader().Read(data, func(r table.Value) error {
			ref := manifestRef{
				path: r.Get("manifest_path").Str(), length: r.Get("manifest_length").Int(), spec: int(optional(r.Get("partition_spec_id"))),
				deletes: r.Get("content").Int() != 0, sequence: r.Get("sequence_number").Int(), addedBy: optional(r.Get("added_snapshot_id")),
				added: r.Get("added_files_count").Int(), removed: r.Get("deleted_files_count").Int(),
				rows: r.Get("added_rows_count").Int() + r.Get("existing_rows_count").Int(),
				live: -1, summaries: r.Get("partitions").Items(),
			}
			if added, existing := r.Get("added_files_count"), r.Get("existing_files_count"); !added.IsNull() && !existing.IsNull() {
				ref.live = added.Int() + existing.Int()
			}
			const refSize, summarySize = 200, 300
			refs, size = append(refs, ref), size+int64(refSize+len(ref.path)+summarySize*len(ref.summaries))
			if r.Get("key_metadata").Str() != "" {
				return encrypted(redact.URL(v.files.Name(ref.path)))
			} else if ref.path == "" {
				return errors.New("an entry has no path")
			}
			return nil
		})
		// Avro cannot tell a file that was cut between two blocks.
		if err == nil && len(refs) == 0 && total(s.Summary.DataFiles) > 0 {
			err = errors.New("it is cut short")
		}
		return refs, size, v.files.Damaged(s.List, role, err)
	})
}

func (v *version) manifest(ctx context.Context, avro *avrofile.Reader, ref manifestRef) (*manifest, error) {
	const role = "manifest"
	return load(ctx, v, "iceberg "+role, v.files.Name(ref.path), func(ctx context.Context) (*manifest, int64, error) {
		data, _, err := v.files.ReadAll(ctx, ref.path, role)
		if err != nil {
			return nil, 0, err
		}
		m := &manifest{}
		meta, err := avro.Read(data, m.add)
		// Some writers get one of the length and the count wrong, so it takes both to show a cut.
		if err == nil && int64(len(data)) < ref.length && (ref.live < 0 || int64(len(m.entries)) < ref.live) {
			err = errors.New("it is cut short")
		}
		m.spec, _ = strconv.Atoi(meta["partition-spec-id"]) // the first spec, if it does not say
		return m, m.size, v.files.Damaged(ref.path, role, err)
	})
}

func (m *manifest) add(r table.Value) error {
	const added, deleted = 1, 2
	status, f := r.Get("status").Int(), r.Get("data_file")
	if status == deleted {
		return nil
	}
	e := entry{
		path: f.Get("file_path").Str(), format: strings.ToUpper(f.Get("file_format").Str()), content: int(f.Get("content").Int()),
		added: status == added, sequence: optional(r.Get("sequence_number")), addedBy: optional(r.Get("snapshot_id")),
		rows: f.Get("record_count").Int(), partition: f.Get("partition").Items(), encrypted: f.Get("key_metadata").Str() != "",
		referenced: f.Get("referenced_data_file").Str(), offset: optional(f.Get("content_offset")), size: f.Get("content_size_in_bytes").Int(),
	}
	if e.path == "" || e.content < dataRows || e.content > equalityDeletes {
		return errors.New("an entry has no path, or content of an unknown kind")
	}
	for _, id := range f.Get("equality_ids").Items() {
		e.equalityIDs = append(e.equalityIDs, int(id.Int()))
	}
	slices.Sort(e.equalityIDs)
	each := func(name string, set func(*stats, table.Value)) {
		for i, pair := range f.Get(name).Items() {
			id, value := int(pair.Get("key").Int()), pair.Get("value")
			var s *stats
			if i < len(e.stats) && e.stats[i].id == id { // the maps are mostly in one order
				s = &e.stats[i]
			} else if s = e.statsOf(id); s == nil {
				e.stats = append(e.stats, stats{id: id, values: -1, nulls: -1, nans: -1})
				s = &e.stats[len(e.stats)-1]
			}
			set(s, value)
			m.size += int64(len(value.Str()))
		}
	}
	e.stats = make([]stats, 0, f.Get("value_counts").Len())
	each("value_counts", func(s *stats, v table.Value) { s.values = optional(v) })
	each("null_value_counts", func(s *stats, v table.Value) { s.nulls = optional(v) })
	each("nan_value_counts", func(s *stats, v table.Value) { s.nans = optional(v) })
	each("lower_bounds", func(s *stats, v table.Value) { s.lower, s.hasLower = v.Str(), !v.IsNull() })
	each("upper_bounds", func(s *stats, v table.Value) { s.upper, s.hasUpper = v.Str(), !v.IsNull() })
	const partitionSize = 64
	m.entries = append(m.entries, e)
	m.size += int64(int(unsafe.Sizeof(e)) + len(e.path) + len(e.referenced) + partitionSize*len(e.partition) + cap(e.stats)*int(unsafe.Sizeof(stats{})))
	return nil
}
