// Package stored reads and writes the JSON values of a catalog.
//
// A value that was decoded keeps its text, so the fields that this package does
// not know are written back as they were, and so are the parts that did not change.
package stored

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Format is the version of what Prism adds to the layout. A later one is refused.
const Format = 1

// Now returns the time as it is stored.
func Now() string { return time.Now().UTC().Format(time.RFC3339Nano) }

// Overlay returns the JSON object old, which may be nil, with the fields of v
// laid over it. Optional lists those that v leaves out when they are empty.
func Overlay(old []byte, v any, optional ...string) ([]byte, error) {
	text, err := json.Marshal(v)
	if err != nil || old == nil {
		return text, err
	}
	var fields, changed map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(old, &fields), json.Unmarshal(text, &changed)); err != nil || fields == nil {
		return text, err
	}
	for _, name := range optional {
		delete(fields, name)
	}
	maps.Copy(fields, changed)
	return json.Marshal(fields)
}

// Meta is the value of <cluster>.meta.
type Meta struct {
	Version   int      `json:"version"`
	Tables    []string `json:"tables"`
	CreatedAt string   `json:"created_at,omitempty"`
	UpdatedAt string   `json:"updated_at,omitempty"`

	Format int `json:"prism_format,omitempty"`
	// Commits are the ids of the last few changes, oldest first.
	Commits []string `json:"prism_commits,omitempty"`
	// Claims says, for a name that is not in Tables, which operation may write or delete its keys.
	Claims map[string]string `json:"prism_claims,omitempty"`
	// Restoring is the folder of a backup whose keys are still being copied in.
	Restoring string `json:"prism_restoring,omitempty"`

	text []byte
}

// ErrNotMeta is returned for a value with no list of tables.
var ErrNotMeta = errors.New("it has no list of tables")

// DecodeMeta reads a cluster's meta.
func DecodeMeta(text []byte) (*Meta, error) {
	var probe struct{ Tables json.RawMessage }
	if err := json.Unmarshal(text, &probe); err != nil {
		return nil, err
	} else if probe.Tables == nil {
		return nil, ErrNotMeta
	}
	m := &Meta{text: text}
	if err := json.Unmarshal(text, m); err != nil {
		return nil, err
	}
	if m.Version > 1 || m.Format > Format {
		return nil, fmt.Errorf("it is of version %d.%d, and this Prism knows up to 1.%d", m.Version, m.Format, Format)
	}
	if m.Claims == nil {
		m.Claims = map[string]string{}
	}
	return m, nil
}

// Has reports whether a table exists.
func (m *Meta) Has(table string) bool { return slices.Contains(m.Tables, table) }

// Encode returns the value to store.
func (m Meta) Encode() ([]byte, error) {
	m.Format, m.UpdatedAt, m.Tables = Format, Now(), append([]string{}, m.Tables...)
	return Overlay(m.text, m, "prism_commits", "prism_claims", "prism_restoring")
}

// Table is the value of <cluster>.table.<name>, which Prism writes only once.
type Table struct {
	Name   string `json:"name"`
	Schema struct {
		Columns []Column `json:"columns"`
	} `json:"schema"`
	PartitionKeys []string `json:"partition_keys"`
	CreatedAt     string   `json:"created_at"`
	UpdatedAt     string   `json:"updated_at"`
	Version       int      `json:"version"`
}

// DecodeTable reads a table's definition.
func DecodeTable(text []byte) (*Table, error) {
	t := &Table{}
	if err := json.Unmarshal(text, t); err != nil {
		return nil, err
	}
	for _, key := range t.PartitionKeys {
		if t.Index(key) < 0 {
			return nil, fmt.Errorf("the partition key %q is not a column", key)
		}
	}
	return t, CheckColumns(t.Schema.Columns)
}

// Index returns the position of a column, or -1.
func (t *Table) Index(name string) int {
	return slices.IndexFunc(t.Schema.Columns, func(c Column) bool { return c.Name == name })
}

// SameShape reports whether a file written for one table suits the other.
func (t *Table) SameShape(u *Table) bool {
	return slices.Equal(t.PartitionKeys, u.PartitionKeys) && slices.EqualFunc(t.Schema.Columns, u.Schema.Columns, sameColumn)
}

func sameColumn(a, b Column) bool {
	return a.Name == b.Name && a.Nullable == b.Nullable && a.TypeName() == b.TypeName() && slices.EqualFunc(a.Parts(), b.Parts(), sameColumn)
}

// Owned is the value of <cluster>.prism.file.<uuid>. It is stored before the
// file is begun, and is the only thing that ever lets Prism delete it.
type Owned struct {
	Path  string `json:"path"`
	Table string `json:"table"`
	// Lock is the key of the lock held by the operation that writes the file.
	Lock string `json:"lock"`
	// UnusedSince starts the grace period.
	UnusedSince time.Time `json:"unused_since,omitzero"`
	// Condemned forbids committing or registering the file.
	Condemned bool `json:"condemned,omitempty"`
}

// Backup is the manifest.json of a backup.
type Backup struct {
	Version   int         `json:"version"`
	Timestamp string      `json:"timestamp"`
	Cluster   string      `json:"cluster_id"`
	KeyCount  int         `json:"key_count"`
	Keys      []BackupKey `json:"keys"`
}

// BackupKey says where a backup keeps one value.
type BackupKey struct {
	Key    string `json:"kv_key"`
	Path   string `json:"s3_path"`
	SHA256 string `json:"sha256"`
}
