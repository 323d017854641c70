package paimon

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/prism/prism/table"
)

// The newest versions of the metadata that are understood.
const schemaVersion, snapshotVersion, manifestVersion = 3, 3, 2

// document is what is known of a JSON file besides its content.
type document struct {
	digest    [sha256.Size]byte
	perCaller bool
}

type schema struct {
	document
	Version       int                    `json:"version"`
	ID            int64                  `json:"id"`
	Fields        []field                `json:"fields"`
	PartitionKeys []string               `json:"partitionKeys"`
	PrimaryKeys   []string               `json:"primaryKeys"`
	Options       map[string]table.Value `json:"options"` // text, though some writers leave numbers and booleans unquoted

	columns   table.Schema
	partition []*field
	// key is the primary key without the partition's columns: what a bucket's files are sorted by.
	key []*field
}

type snapshot struct {
	document
	ID            int64  `json:"id"`
	SchemaID      int64  `json:"schemaId"`
	Base          string `json:"baseManifestList"`
	BaseSize      int64  `json:"baseManifestListSize"`
	Delta         string `json:"deltaManifestList"`
	DeltaSize     int64  `json:"deltaManifestListSize"`
	IndexManifest string `json:"indexManifest"`
	Kind          string `json:"commitKind"`
	Millis        int64  `json:"timeMillis"`
	Rows          *int64 `json:"totalRecordCount"`
	DeltaRows     *int64 `json:"deltaRecordCount"`

	// lost is the later id that the LATEST hint gives, if this is the newest snapshot that was found.
	lost int64
}

// branch is one line of snapshots and schemas. All branches share the table's manifests and data files.
type branch struct {
	*folder
	prefix string // of the folders snapshot, schema and tag

	mu      sync.Mutex
	schemas map[int64]*schema
}

func (b *branch) numbered(kind string, id int64) string {
	return b.path(b.prefix + kind + "/" + kind + "-" + strconv.FormatInt(id, 10))
}

// readJSON looks at the version first, since a newer one need not parse.
func (f *folder) readJSON(ctx context.Context, path, role string, newest int, into any) (document, error) {
	data, info, err := f.ReadAll(ctx, path, role)
	if err != nil {
		return document{}, err
	}
	var head struct{ Version int }
	if json.Unmarshal(data, &head) == nil && head.Version > newest {
		return document{}, f.refuse("its %s has format version %d, and the newest that can be read is %d", role, head.Version, newest)
	}
	return document{sha256.Sum256(data), info.PerCaller || f.ReachesOtherStores()}, f.Damaged(path, role, json.Unmarshal(data, into))
}

func (f *folder) readSnapshot(ctx context.Context, path, role string) (_ *snapshot, err error) {
	s := new(snapshot)
	if s.document, err = f.readJSON(ctx, path, role, snapshotVersion, s); err != nil {
		return nil, err
	}
	if s.Base == "" || s.Delta == "" {
		return nil, f.Damaged(path, role, errors.New("it names no manifest list"))
	}
	return s, nil
}

func (b *branch) snapshotOf(ctx context.Context, id int64) (*snapshot, error) {
	return b.readSnapshot(ctx, b.numbered("snapshot", id), "snapshot")
}

func (b *branch) schemaOf(ctx context.Context, id int64) (_ *schema, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s := b.schemas[id]; s != nil {
		return s, nil
	}
	s, path := new(schema), b.numbered("schema", id)
	if s.document, err = b.readJSON(ctx, path, "schema", schemaVersion, s); err != nil {
		return nil, err
	}
	if err := s.settle(); err != nil {
		return nil, b.Damaged(path, "schema", err)
	}
	if b.schemas == nil {
		b.schemas = map[int64]*schema{}
	}
	s.ID, b.schemas[id] = id, s
	return s, nil
}

func (s *schema) settle() (err error) {
	if len(s.Fields) == 0 {
		return errors.New("it has no fields")
	}
	for i := range s.Fields {
		f := &s.Fields[i]
		if s.named(f.Name) != f || s.withID(f.ID) != f {
			return fmt.Errorf("the name or id of the field %q is used twice", f.Name)
		}
		s.columns = append(s.columns, table.Field{Name: f.Name, Kind: f.Type.kindOf(false)})
	}
	if s.partition, err = s.ordering(s.PartitionKeys); err != nil {
		return err
	}
	s.key, err = s.ordering(s.PrimaryKeys)
	s.key = slices.DeleteFunc(s.key, func(f *field) bool { return slices.Contains(s.partition, f) })
	if err == nil && len(s.key) == 0 && len(s.PrimaryKeys) > 0 {
		return errors.New("its primary key has only partition columns")
	}
	return err
}

// ordering returns the named fields, which must be ones that rows can be sorted by.
func (s *schema) ordering(names []string) ([]*field, error) {
	fields := make([]*field, len(names))
	for i, name := range names {
		f := s.named(name)
		if f == nil {
			return nil, fmt.Errorf("it orders rows by %q, which is not one of its fields", name)
		}
		if fields[i] = f; f.Type.nested() || f.Type.family == opaqueType {
			return nil, fmt.Errorf("it orders rows by %q, whose type %s has no order", name, f.Type.name)
		}
	}
	return fields, nil
}

func (s *schema) named(name string) *field {
	for i := range s.Fields {
		if s.Fields[i].Name == name {
			return &s.Fields[i]
		}
	}
	return nil
}

func (s *schema) withID(id int) *field {
	for i := range s.Fields {
		if s.Fields[i].ID == id {
			return &s.Fields[i]
		}
	}
	return nil
}
