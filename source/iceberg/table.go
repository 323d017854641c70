package iceberg

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// version is a table as one metadata file describes it. A render loads it once, for all its revisions.
type version struct {
	*metadata
	name      string // for messages
	file      string // the metadata file's location
	files     lake.Files
	perCaller bool
	cache     *lake.Cache
	reload    func(context.Context) (*version, error)
	// held keeps the manifests that have been read, so that none is read twice however small the cache.
	held pin.Set
}

// pinned is one snapshot of a table under one schema.
type pinned struct {
	*version
	snap   *snapshot // nil in a table that has none
	schema *schema
	branch string // whose commits a stream follows; empty for the main one
	// added narrows the rows to those that the snapshot added.
	added bool
}

func (v *version) at(rev source.Revision) (source.Source, error) {
	if err := lake.CheckRevision(rev); err != nil {
		return nil, err
	}
	t := &pinned{version: v, snap: v.snapshot(v.Current), schema: v.schema(v.SchemaID)}
	missing := func(format string, args ...any) diag.Diagnostic {
		return diag.Errorf(diag.SourceNotFound, "", "the table %q has "+format, append([]any{v.name}, args...)...).WithCause(fs.ErrNotExist)
	}
	ref, named := v.Refs[rev.Ref]
	id, err := strconv.ParseInt(cmp.Or(rev.Snapshot, rev.Ref), 10, 64)
	switch {
	case named && v.byID[ref.ID] == nil:
		return nil, missing("lost the snapshot of %q", rev.Ref)
	case named && ref.Type == "branch": // a branch is written, and so read, under the table's schema
		t.snap, t.branch = v.byID[ref.ID], rev.Ref
		return t, nil
	case named:
		t.snap = v.byID[ref.ID]
	case err == nil && v.byID[id] != nil:
		t.snap = v.byID[id]
	case rev.Snapshot != "":
		return nil, missing("no snapshot %s", rev.Snapshot).WithHint("it may have expired; an id must be quoted, or it loses digits")
	case rev.Ref != "" && rev.Ref != "main":
		d, names := missing("no tag or branch %q", rev.Ref), slices.Sorted(maps.Keys(v.Refs))
		if near, ok := diag.Nearest(rev.Ref, names); ok {
			return nil, d.WithHint("did you mean %q?", near)
		}
		return nil, d.WithHint("its tags and branches are %q", names)
	case !rev.AsOf.IsZero():
		if t.snap = v.asOf(rev.AsOf.UnixMilli()); t.snap == nil {
			return nil, missing("no snapshot from %s", rev.AsOf.UTC().Format(time.RFC3339Nano)).WithHint("that is before the oldest one that it keeps")
		}
	default:
		return t, nil
	}
	if id := t.snap.SchemaID; id != nil {
		t.schema = cmp.Or(v.schema(*id), t.schema)
	}
	return t, nil
}

// asOf returns the snapshot that was current at a time, which after a rollback is not the newest by then.
func (v *version) asOf(millis int64) *snapshot {
	for _, entry := range slices.Backward(v.Log) {
		if entry.Millis <= millis {
			return v.byID[entry.ID]
		}
	}
	if len(v.Log) == 0 {
		for _, s := range v.ancestry(v.snapshot(v.Current)) {
			if s.Millis <= millis {
				return s
			}
		}
	}
	return nil
}

// ancestry returns a snapshot and those before it that are kept, newest first.
func (v *version) ancestry(s *snapshot) (line []*snapshot) {
	for ; s != nil && len(line) < len(v.Snapshots); s = v.snapshot(s.Parent) {
		line = append(line, s)
	}
	return line
}

func (t *pinned) Info() source.Info {
	// A metadata file never changes, but a table can be dropped and written again under the same names.
	h := sha256.New()
	_, _ = fmt.Fprintf(h, "%q %q %q %t %q", t.file, t.UUID, t.Properties["schema.name-mapping.default"], t.added, fmt.Sprint(t.schema.Fields))
	if t.snap != nil {
		_, _ = fmt.Fprintf(h, " %d %d %q", t.snap.ID, t.snap.Millis, t.snap.List)
	}
	return source.Info{Name: t.name, Format: "iceberg", Version: fmt.Sprintf("iceberg:%x", h.Sum(nil)), PerCaller: t.perCaller}
}

func (t *pinned) Schema() table.Schema { return lake.Schema(t.schema.columns) }

// Close has nothing to do: a file is open only while a split reads it.
func (t *pinned) Close() error { return nil }

func (t *pinned) Snapshot() string {
	if t.snap == nil {
		return ""
	}
	return strconv.FormatInt(t.snap.ID, 10)
}

// DecimalScale returns the digits after the point of a column that is a decimal, which a scan gives as floats.
func (t *pinned) DecimalScale(column int) (int, bool) {
	typ := t.schema.columns[column].Type
	return typ.Scale, typ.Kind == lake.Decimal
}
