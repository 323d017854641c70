package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Manifest is the value of <cluster>.manifest.<name>. The table is exactly its
// files, less the marked rows. One that was decoded is shared, and only a
// [Manifest.Clone] may be changed.
type Manifest struct {
	Table      string      `json:"table"`
	Partitions []Partition `json:"partitions"`
	Markers    []Marker    `json:"delete_markers,omitempty"`
	RowGroups  string      `json:"rg_meta_key,omitempty"`
	UpdatedAt  string      `json:"updated_at"`
	// Commits are the ids of the last few changes, oldest first.
	Commits []string `json:"prism_commits,omitempty"`
	// Merged are the registered files that compaction has replaced. They stay in the bucket, and must not be added again.
	Merged []Merged `json:"prism_merged,omitempty"`
	// CompactedAt is the number of the newest append when the table was last compacted.
	CompactedAt int64 `json:"prism_compacted_at_append,omitempty"`

	text []byte
}

// Merged identifies a registered file whose rows have been copied to others.
type Merged struct {
	Path   string `json:"path"`
	Footer uint32 `json:"footer_crc32"`
}

// Partition is the files that share their values of the partition keys.
type Partition struct {
	Path   string            `json:"path"`
	Values map[string]string `json:"values"`
	Files  []*File           `json:"files"`

	text []byte
}

// File is a data file. It never changes once it is in a manifest.
type File struct {
	Path      string           `json:"path"`
	Size      int64            `json:"size_bytes"`
	Rows      int64            `json:"num_rows"` // with those that are marked
	CreatedAt string           `json:"created_at"`
	Stats     map[string]Stats `json:"column_stats,omitempty"`
	Sketches  string           `json:"sketches_key,omitempty"`
	// Footer is the CRC-32 of a registered file's footer, and otherwise 0.
	Footer uint32 `json:"prism_footer_crc32,omitempty"`
	// Runs say which appends the rows came from, in order.
	Runs []Run `json:"prism_runs,omitempty"`

	text []byte
}

// Run is neighbouring rows of a file that one source gave.
type Run struct {
	Rows int64 `json:"rows"` // with those that are marked
	// Append counts a table's appended sources from 1, and is 0 if the source is not known.
	Append int64 `json:"append,omitempty"`
	// Digest is of all the rows that the source gave, to any file.
	Digest string `json:"digest,omitempty"`
}

// Stats describes a column of a file, in physical values. A bound may be absent.
type Stats struct {
	Min   json.RawMessage `json:"min_value,omitempty"`
	Max   json.RawMessage `json:"max_value,omitempty"`
	Nulls *int64          `json:"null_count,omitempty"`
}

// Marker deletes rows of a file, by their positions from 0.
type Marker struct {
	File      string  `json:"file_path"`
	Rows      []int64 `json:"row_indices"`
	CreatedAt string  `json:"created_at"`

	text []byte
}

// These have the fields of their namesakes and none of the methods.
type (
	plainPartition Partition
	plainFile      File
	plainMarker    Marker
)

// UnmarshalJSON keeps the text.
func (p *Partition) UnmarshalJSON(text []byte) error {
	p.text = slices.Clone(text)
	return json.Unmarshal(text, (*plainPartition)(p))
}

// MarshalJSON keeps unknown fields.
func (p Partition) MarshalJSON() ([]byte, error) {
	if p.Files = append([]*File{}, p.Files...); p.Values == nil {
		p.Values = map[string]string{}
	}
	return Overlay(p.text, plainPartition(p))
}

// UnmarshalJSON keeps the text.
func (f *File) UnmarshalJSON(text []byte) error {
	f.text = slices.Clone(text)
	return json.Unmarshal(text, (*plainFile)(f))
}

// MarshalJSON returns the text that was read, if there is one.
func (f *File) MarshalJSON() ([]byte, error) {
	if f.text != nil {
		return f.text, nil
	}
	return json.Marshal((*plainFile)(f))
}

// WithSketches returns a copy of the file that names its sketches.
func (f File) WithSketches(path string) (*File, error) {
	var err error
	if f.Sketches = path; f.text != nil {
		f.text, err = Overlay(f.text, map[string]string{"sketches_key": path})
	}
	return &f, err
}

// UnmarshalJSON keeps the text.
func (m *Marker) UnmarshalJSON(text []byte) error {
	m.text = slices.Clone(text)
	return json.Unmarshal(text, (*plainMarker)(m))
}

// MarshalJSON keeps unknown fields.
func (m Marker) MarshalJSON() ([]byte, error) { return Overlay(m.text, plainMarker(m)) }

// DecodeManifest reads a manifest. Nothing that lacks a list of partitions passes for an empty table.
func DecodeManifest(text []byte) (*Manifest, error) {
	m := &Manifest{text: text}
	if err := json.Unmarshal(text, m); err != nil {
		return nil, err
	}
	if m.Partitions == nil {
		var probe struct{ Partitions json.RawMessage }
		if json.Unmarshal(text, &probe) != nil || probe.Partitions == nil {
			return nil, errors.New("it has no list of partitions")
		}
	}
	for _, f := range m.Files() {
		if f == nil || f.Path == "" || f.Rows < 0 {
			return nil, errors.New("it lists a file with no path or number of rows")
		}
	}
	return m, nil
}

// Encode returns the value to store.
func (m Manifest) Encode() ([]byte, error) {
	m.UpdatedAt, m.Partitions = Now(), append([]Partition{}, m.Partitions...)
	return Overlay(m.text, m, "delete_markers", "rg_meta_key", "prism_commits")
}

// Clone returns a copy whose lists can be changed.
func (m Manifest) Clone() *Manifest {
	m.Partitions, m.Markers, m.Commits = slices.Clone(m.Partitions), slices.Clone(m.Markers), slices.Clone(m.Commits)
	m.Merged = slices.Clone(m.Merged)
	for i := range m.Partitions {
		m.Partitions[i].Files = slices.Clone(m.Partitions[i].Files)
	}
	return &m
}

// Files yields each file with its partition, in the table's order.
func (m *Manifest) Files() iter.Seq2[*Partition, *File] {
	return func(yield func(*Partition, *File) bool) {
		for i := range m.Partitions {
			for _, f := range m.Partitions[i].Files {
				if !yield(&m.Partitions[i], f) {
					return
				}
			}
		}
	}
}

// Objects returns every name in the bucket that the manifest needs.
func (m *Manifest) Objects() map[string]bool {
	names := map[string]bool{m.RowGroups: true}
	for _, f := range m.Files() {
		names[f.Path], names[f.Sketches] = true, true
	}
	delete(names, "")
	return names
}

// Add puts the files of some partitions after those that are there.
func (m *Manifest) Add(partitions []Partition) {
	at := map[string]int{}
	for i, p := range m.Partitions {
		at[sameFolder(p.Path)] = i
	}
	for _, p := range partitions {
		key := sameFolder(p.Path)
		if _, ok := at[key]; !ok {
			at[key], m.Partitions = len(m.Partitions), append(m.Partitions, Partition{Path: p.Path, Values: p.Values})
		}
		into := &m.Partitions[at[key]]
		into.Files = append(into.Files, p.Files...)
	}
}

// sameFolder undoes the escapes that some writers of a partition's path use and others do not.
func sameFolder(path string) string {
	return strings.ReplaceAll(strings.ReplaceAll(path, "%3A", ":"), "%2E", ".")
}

// Deleted returns the marked rows of each listed file that has any: in order, once each, and all inside the file.
func (m *Manifest) Deleted() map[string][]int64 {
	marked, deleted := map[string][]int64{}, map[string][]int64{}
	for _, marker := range m.Markers {
		marked[marker.File] = append(marked[marker.File], marker.Rows...)
	}
	for _, f := range m.Files() {
		if rows := slices.DeleteFunc(marked[f.Path], func(row int64) bool { return row < 0 || row >= f.Rows }); len(rows) > 0 {
			slices.Sort(rows)
			deleted[f.Path] = slices.Compact(rows)
		}
		delete(marked, f.Path)
	}
	return deleted
}

// Mark deletes rows of a file that are not yet marked.
func (m *Manifest) Mark(path string, rows []int64) {
	if len(rows) == 0 {
		return
	}
	i := slices.IndexFunc(m.Markers, func(marker Marker) bool { return marker.File == path })
	if i < 0 {
		i, m.Markers = len(m.Markers), append(m.Markers, Marker{File: path, CreatedAt: Now()})
	}
	m.Markers[i].Rows = slices.Concat(m.Markers[i].Rows, rows)
	slices.Sort(m.Markers[i].Rows)
}

// Pointer stands in the key-value store for a manifest that is kept in the
// bucket. It is a JSON array, which no reader of manifests can take for one.
type Pointer struct{ Path, SHA256 string }

const pointerTag = "prism-manifest"

// Encode returns the value to store.
func (p Pointer) Encode() ([]byte, error) {
	return json.Marshal([]string{pointerTag, p.Path, p.SHA256})
}

// DecodePointer returns the zero Pointer for a value that is not an array.
func DecodePointer(text []byte) (Pointer, error) {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		return Pointer{}, nil
	}
	var parts []string
	if err := json.Unmarshal(text, &parts); err != nil || len(parts) < 3 || parts[0] != pointerTag || parts[1] == "" {
		return Pointer{}, fmt.Errorf("it is an array, but not a %s pointer", pointerTag)
	}
	return Pointer{parts[1], parts[2]}, nil
}
