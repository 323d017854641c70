// Package source defines how rows reach Prism from outside a spec.
//
// A [Store] holds files, and a [Format] reads one as a [Source]; an engine picks
// both from a URL. A [Catalog] finds a Source by name. A Source plans a [Scan] of
// the columns asked for, whose splits are read in parallel as batches. Rows have
// one order: splits as listed, then batches, then rows.
//
// To get rows out of a Source, from a catalog or from prism.Engine.OpenSource, use [NewRead].
// To put rows of your own in, implement a Store, a Format or a Catalog, and give it to
// prism.New. These interfaces will gain no methods, though the structs may gain fields.
//
// Errors are diagnostics with an empty pointer, for the caller to place in the
// spec; the exceptions are a context's error and [ErrRestart]. One for a missing file
// or table wraps fs.ErrNotExist, and one for a refused caller fs.ErrPermission.
package source

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Source is one version of a table, pinned from opening until Close, so every
// scan of it sees the same rows. It is safe for concurrent use.
type Source interface {
	Info() Info
	// Schema returns the fields. Their names never change, but their kinds may
	// be guesses that a restart corrects; [Scan.Schema] is what a scan delivers.
	// It is empty for rows that have no fields.
	Schema() table.Schema
	// Scan plans a read. It may be called any number of times.
	Scan(ctx context.Context, req Request) (*Scan, error)
	Close() error
}

// Info identifies a source.
type Info struct {
	// Name is what messages call the source. It holds no secret.
	Name string
	// Format is the kind of source, such as "parquet", for explaining a plan.
	Format string
	// Version is equal for two sources only if they have the same rows: it
	// covers the location, the content and the settings. It is empty when
	// nothing read from the source may be cached.
	Version string
	// PerCaller says that access differs by [Caller], who must then be part of
	// any cache key.
	PerCaller bool
	// Schemaless says that the fields come from the rows, as in JSON, so that a
	// source with no rows may lack fields that it would otherwise have.
	Schemaless bool
}

// DefaultBatchRows keeps a batch of a few columns inside a core's cache.
const DefaultBatchRows = 8192

// Request says what a scan is for.
type Request struct {
	// Columns are the fields to read, in order. An unknown name is an error.
	// With none, batches only count rows.
	Columns []string
	// Where is a hint: a source may skip rows that fail it, and may not.
	Where Predicate
	// ValuesOnly names those of Columns whose numbers are only computed with,
	// so that a source may leave out their spellings.
	ValuesOnly []string
	// Exact forbids guessing, so that no split returns [ErrRestart]. It may
	// cost an extra pass over the data.
	Exact bool
	// BatchRows is the most rows in one batch; 0 means [DefaultBatchRows].
	BatchRows int
}

// BatchSize returns BatchRows or its default.
func (r Request) BatchSize() int {
	if r.BatchRows > 0 {
		return r.BatchRows
	}
	return DefaultBatchRows
}

// Bind returns the requested fields of a schema and their positions in it.
func (r Request) Bind(schema table.Schema) (table.Schema, []int, error) {
	index := make(map[string]int, len(schema))
	for i, f := range schema {
		index[f.Name] = i
	}
	fields, positions := make(table.Schema, len(r.Columns)), make([]int, len(r.Columns))
	for i, name := range r.Columns {
		at, ok := index[name]
		if !ok {
			d := diag.Errorf(diag.ResolveUnknownField, "", "the data has no field %q", name)
			if near, ok := diag.Nearest(name, schema.Names()); ok {
				d = d.WithHint("did you mean %q?", near)
			}
			return nil, nil, d
		}
		fields[i], positions[i] = schema[at], at
	}
	return fields, positions, nil
}

// Scan is a planned read. It holds nothing that needs closing.
type Scan struct {
	// Schema has the requested fields, with the kind of every batch's columns.
	Schema table.Schema
	// Splits cover the rows in order. Their boundaries depend on the data alone.
	Splits []Split
	// Rows estimates how many rows the splits hold, or is -1.
	Rows int64
	// Stats says what planning skipped and counts what reading fetches.
	Stats Stats
	// Warnings, if not nil, returns what the scan noticed. Call it once every
	// split has been read.
	Warnings func() diag.List
}

// Split reads one part of a scan and passes each batch to emit, stopping at
// the first error, which it returns. Different splits may run at once, each on
// its caller's goroutine. It does not panic on damaged data.
type Split func(ctx context.Context, emit func(*Batch) error) error

// Batch is some consecutive rows of a split, never none. It and the slices of
// its columns are valid only until emit returns, and must not be changed;
// [table.Clone] makes a column safe to keep.
type Batch struct {
	// Columns follow [Scan.Schema].
	Columns []table.Column
	Rows    int
	// File names the file that holds the rows, if one does.
	File string
	// Offset is the position of the first row in its file, from 0, or -1 where
	// that is not known, as in text read in parallel.
	Offset int64
}

// Stats describes a scan, for explaining a plan.
type Stats struct {
	Files, FilesPruned         int // pruned files are among Files
	RowGroups, RowGroupsPruned int // in the files not pruned
	// BytesRead grows as splits are read.
	BytesRead atomic.Int64
}

// ErrRestart is returned by a split when a guess made from the first rows,
// such as a column's kind, proves wrong. The caller discards all that the scan
// has emitted and calls [Source.Scan] again, which then looks at every row
// first. A scan planned after that does not restart.
var ErrRestart = errors.New("the scan must start again")
