// Package paimon reads Apache Paimon tables.
//
// [Format] opens a table by its folder, and [NewCatalog] by its name in a warehouse.
// Opening a table pins one snapshot. A scan prunes its manifests and files by
// partitions and statistics, applies deletion vectors, and merges the versions
// of each primary key, a batch of each sorted run at a time. A source is
// [source.Versioned], so it can be described and followed.
//
// A table with a feature that would change its rows, and that is not
// implemented here, is refused with an error that names the feature.
package paimon

import (
	"context"
	"crypto/sha256"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/avrofile"
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// reader is what the tables of one format or catalog share.
type reader struct{ cache *lake.Cache }

// FormatConfig adjusts the format. The zero FormatConfig is the usual one.
type FormatConfig struct {
	// CacheBytes is about how much is kept of manifests and scan plans between reads; 0 means 64 MiB, and less than 0 nothing.
	CacheBytes int64
}

// Format returns the format of the type paimon, to give to prism.WithFormat.
func Format() source.Format { return NewFormat(FormatConfig{}) }

// NewFormat is [Format] with other settings.
func NewFormat(config FormatConfig) source.Format {
	r := &reader{lake.NewCache(config.CacheBytes)}
	return source.Format{Types: []string{"paimon"}, OpenTable: r.open, IsTable: isTable}
}

func isTable(ctx context.Context, store source.Store, name string, folder bool) bool {
	if !folder {
		return false
	}
	f, err := store.Open(ctx, lake.Join(name, "schema/schema-0"))
	if err == nil {
		_ = f.Close()
	}
	return err == nil
}

// folder is a table's files, whichever snapshot is read.
type folder struct {
	*lake.Files
	cache *lake.Cache
	avro  *avrofile.Reader
}

func (f *folder) path(rest string) string { return lake.Join(f.Root, rest) }

// refuse returns the error for a table that needs something which is not implemented.
func (f *folder) refuse(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.SourceFormat, "", "cannot read the Paimon table %q: %s", redact.URL(f.Root), fmt.Sprintf(format, args...)).
		WithHint("copy the rows to another table, or to Parquet files, with an engine that reads it")
}

// view is a table at one snapshot, under one schema.
type view struct {
	*branch
	schema   *schema
	rules    *rules
	snapshot *snapshot // nil before the first commit
	// delta says that the rows are only those which the snapshot added, unmerged.
	delta bool
	info  source.Info

	// planning is held while manifests are read, so that scans which start together read each once.
	planning  chan struct{}
	list      []manifestRef
	manifests map[string][]entry
	plans     map[string][]*bucket

	folders sync.Map // from a partition's key to the folder that it was found in
}

// loaded names a table that a render has opened. Relative names in two stores are two tables.
type loaded struct {
	store source.Store
	name  string
	at    source.Revision
}

func (r *reader) open(ctx context.Context, store source.Store, name string, opts source.Options) (source.Source, error) {
	load := func(ctx context.Context) (source.Source, error) { return r.load(ctx, store, name, opts) }
	if !reflect.ValueOf(store).Comparable() {
		return load(ctx)
	}
	return pin.Get(ctx, loaded{store, strings.TrimSuffix(name, "/"), opts.At}, load)
}

func (r *reader) load(ctx context.Context, store source.Store, name string, opts source.Options) (source.Source, error) {
	if err := lake.CheckRevision(opts.At); err != nil {
		return nil, err
	}
	f := &folder{
		Files: &lake.Files{Store: store, Root: name, Stores: opts.Stores, Limits: opts.Limits},
		cache: r.cache, avro: &avrofile.Reader{Limits: opts.Limits},
	}
	b, snap, current, err := f.resolve(ctx, opts.At)
	if err != nil {
		return nil, err
	}
	var s *schema
	if current {
		s, err = b.newestSchema(ctx, snap)
	} else {
		s, err = b.schemaOf(ctx, snap.SchemaID)
	}
	if err != nil {
		return nil, err
	}
	rules, err := f.rulesOf(s)
	if err != nil {
		return nil, err
	}
	return newView(b, s, rules, snap, false), nil
}

func newView(b *branch, s *schema, r *rules, snap *snapshot, delta bool) *view {
	v := &view{
		branch: b, schema: s, rules: r, snapshot: snap, delta: delta,
		planning: make(chan struct{}, 1), manifests: map[string][]entry{}, plans: map[string][]*bucket{},
		info: source.Info{Name: redact.URL(b.Root), Format: "paimon", PerCaller: s.perCaller},
	}
	// A snapshot names its manifests by UUID, so its text stands for its files even where an id is used again.
	var digest [sha256.Size]byte
	var lost int64
	if snap != nil {
		digest, lost, v.info.PerCaller = snap.digest, snap.lost, s.perCaller || snap.perCaller
	}
	v.info.Version = fmt.Sprintf("paimon %q %x %x %t %d", v.info.Name, digest, s.digest, delta, lost)
	return v
}

func (v *view) Info() source.Info    { return v.info }
func (v *view) Schema() table.Schema { return v.schema.columns }

// DecimalScale returns the digits after the point of a column that is a decimal, which a scan gives as floats.
func (v *view) DecimalScale(column int) (int, bool) {
	if f := v.schema.named(v.schema.columns[column].Name); f != nil && f.Type.family == decimalType {
		return f.Type.scale, true
	}
	return 0, false
}
func (v *view) Close() error { return nil }

func (v *view) Snapshot() string {
	if v.snapshot == nil {
		return ""
	}
	return strconv.FormatInt(v.snapshot.ID, 10)
}
