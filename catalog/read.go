package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/parallel"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/parquet"
	"github.com/prism/prism/table"
)

// heldFiles is how many small files one table keeps open. Any more are opened only while they are read.
const heldFiles = 256

// Open pins the current version of a table, for a chart or any other reader.
func (c *Catalog) Open(ctx context.Context, ref source.TableRef) (source.Source, error) {
	if ref.At != (source.Revision{}) {
		return nil, diag.Errorf(diag.CompileUnsupported, "", "the table %q keeps no history, so it has no ref, snapshot or asOf", ref.Name).
			WithHint("to read an earlier state, fill a new catalog with prism catalog restore --at")
	}
	for {
		s, err := c.snapshot(ctx, cmp.Or(ref.Cluster, c.cfg.Cluster), ref.Name)
		if err != nil {
			return nil, err
		}
		r := &reader{snapshot: s, c: c, ctx: ctx, schema: schemaOf(s.def), held: map[string]*heldFile{}}
		if r.hold() {
			return r, nil
		}
		_ = r.Close()
	}
}

func schemaOf(def *stored.Table) table.Schema {
	schema := make(table.Schema, len(def.Schema.Columns))
	for i, c := range def.Schema.Columns {
		schema[i] = table.Field{Name: c.Name, Kind: c.Kind()}
	}
	return schema
}

// reader is a table as a source.
type reader struct {
	*snapshot
	c      *Catalog
	ctx    context.Context // of the files that stay open
	schema table.Schema

	mu   sync.Mutex
	held map[string]*heldFile

	estimator
}

type heldFile struct {
	mu     sync.Mutex
	raw    source.File
	source source.Source // which has taken over raw
}

// hold opens files on this machine at once, which is cheap and keeps them readable even if they are collected.
// It reports false if one has gone because there is a newer manifest.
func (r *reader) hold() bool {
	if !filepath.IsAbs(r.c.cfg.Files.Location()) {
		return true
	}
	for _, f := range r.Files() {
		if len(r.held) == heldFiles {
			break
		}
		if r.held[f.Path] != nil {
			continue
		}
		raw, err := r.c.openRaw(r.ctx, r.snapshot, f)
		if hasCode(err, diag.SourceChanged) {
			return false
		} else if err == nil { // otherwise it matters only if the file is read
			r.held[f.Path] = &heldFile{raw: raw}
		}
	}
	return true
}

func (r *reader) Schema() table.Schema { return r.schema }

func (r *reader) Info() source.Info {
	return source.Info{
		Name: r.name, Format: "catalog",
		Version: fmt.Sprintf("catalog:%q %s %s %s %d %s", r.c.cfg.Files.Location(), r.cluster, r.name, r.def.UpdatedAt, r.revision, r.digest),
	}
}

func (r *reader) Close() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, h := range r.held {
		if h.source != nil {
			err = errors.Join(err, h.source.Close())
		} else if h.raw != nil {
			err = errors.Join(err, h.raw.Close())
		}
	}
	clear(r.held)
	return err
}

// open returns a file that stays open, or nil for one that is to be opened when it is read.
func (r *reader) open(f *stored.File) (src source.Source, err error) {
	r.mu.Lock()
	h := r.held[f.Path]
	if h == nil && (len(r.held) < heldFiles || f.Rows > splitRows) {
		h = &heldFile{}
		r.held[f.Path] = h
	}
	r.mu.Unlock()
	if h == nil {
		return nil, nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.source == nil {
		h.source, err = r.c.openData(r.ctx, r.snapshot, f, h.raw)
		h.raw = nil
	}
	return h.source, err
}

// meansTheSame reports whether another table would take the values in the files for what this one does.
func (r *reader) meansTheSame(other *stored.Table) bool {
	return !slices.ContainsFunc(other.Schema.Columns, func(c stored.Column) bool {
		at := columnar.Find(r.schema, other.Schema.Columns, c.Name)
		if at < 0 {
			return false
		}
		own := &r.def.Schema.Columns[at]
		return own.TypeName() != c.TypeName() && (columnar.IsBare(own) || columnar.IsBare(&c))
	})
}

// eachFile passes on each file that has live rows, in order, with those that are deleted.
func (r *reader) eachFile(ctx context.Context, do func(src source.Source, deleted []int64) error) error {
	for _, f := range r.Files() {
		if r.liveRows(f) == 0 {
			continue
		}
		src, err := r.open(f)
		if src != nil {
			err = do(src, r.deleted[f.Path])
		} else if err == nil {
			if src, err = r.c.openData(ctx, r.snapshot, f, nil); err == nil {
				err = do(src, r.deleted[f.Path])
				_ = src.Close()
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) openRaw(ctx context.Context, s *snapshot, f *stored.File) (source.File, error) {
	raw, err := c.cfg.Files.Open(ctx, f.Path)
	if !errors.Is(err, fs.ErrNotExist) {
		return raw, unreachable(err)
	}
	now, err := c.version(ctx, s.cluster+manifestKey+s.name)
	switch {
	case err != nil:
		return nil, err
	case now == nil || !now.Objects()[f.Path]:
		return nil, diag.Errorf(diag.SourceChanged, "", "the table %q changed while it was being read, and %s was collected", s.name, f.Path).
			WithHint("try again, and give prism catalog gc a longer --grace")
	}
	return nil, diag.Errorf(diag.CatalogBroken, "", "the table %q lists %s, which is not in %s", s.name, f.Path, c.cfg.Files.Location()).
		WithHint("name the catalog's bucket with --store")
}

// openData opens a file of a table as Parquet. It takes over raw, which is the file if that is open already.
func (c *Catalog) openData(ctx context.Context, s *snapshot, f *stored.File, raw source.File) (src source.Source, err error) {
	if raw == nil {
		if raw, err = c.openRaw(ctx, s, f); err != nil {
			return nil, err
		}
	}
	if src, err = c.openParquet(ctx, raw); err != nil {
		return nil, err
	}
	// Markers and statistics would be wrong for another file of the same name.
	if rows := rowsOf(src); rows != f.Rows || f.Size > 0 && f.Size != raw.Info().Size {
		_ = src.Close()
		return nil, broken(f.Path, fmt.Errorf("it has %d rows in %d bytes, but the table %q lists it with %d in %d", rows, raw.Info().Size, s.name, f.Rows, f.Size))
	} else if f.Footer != 0 && f.Footer != columnar.Physical(src).Checksum {
		_ = src.Close()
		return nil, broken(f.Path, fmt.Errorf("it has changed since it was registered in the table %q", s.name))
	}
	return src, nil
}

func (c *Catalog) openParquet(ctx context.Context, raw source.File) (source.Source, error) {
	src, err := parquet.Format().Open(ctx, raw, source.Options{Settings: source.Settings{Type: "parquet"}, Limits: c.cfg.Limits})
	if err != nil {
		_ = raw.Close()
	}
	return src, err
}

func rowsOf(src source.Source) (rows int64) {
	for _, g := range columnar.Physical(src).RowGroups {
		rows += g.Rows
	}
	return rows
}

// splitRows is the size up to which a file is one split, however many row groups it has.
const splitRows = 1 << 17

func (r *reader) Scan(ctx context.Context, req source.Request) (*source.Scan, error) {
	schema, _, err := req.Bind(r.schema)
	if err != nil {
		return nil, err
	}
	scan := &source.Scan{Schema: schema}
	var files []*stored.File
	for p, f := range r.Files() {
		if scan.Stats.Files++; r.liveRows(f) > 0 && r.mayMatch(req.Where, p, f) {
			files = append(files, f)
		}
	}
	scan.Stats.FilesPruned = scan.Stats.Files - len(files)
	parts := make([]*fileScan, len(files))
	if err := parallel.Each(ctx, len(files), atOnce, func(i int) error {
		src, err := r.open(files[i])
		if src != nil {
			parts[i], err = r.scanFile(ctx, src, req, r.deleted[files[i].Path], &scan.Stats)
		}
		return err
	}); err != nil {
		return nil, err
	}
	for i, f := range files {
		part := parts[i]
		if part == nil {
			scan.Rows += r.liveRows(f)
			scan.Splits = append(scan.Splits, func(ctx context.Context, emit func(*source.Batch) error) error {
				return r.c.readData(ctx, r.snapshot, f, req, r.deleted[f.Path], &scan.Stats, emit)
			})
			continue
		}
		scan.Rows += min(part.inner.Rows, r.liveRows(f))
		scan.Stats.RowGroups += part.inner.Stats.RowGroups
		scan.Stats.RowGroupsPruned += part.inner.Stats.RowGroupsPruned
		size := 1
		if f.Rows <= splitRows {
			size = max(len(part.inner.Splits), 1)
		}
		for splits := range slices.Chunk(part.inner.Splits, size) {
			scan.Splits = append(scan.Splits, func(ctx context.Context, emit func(*source.Batch) error) error { return part.read(ctx, splits, emit) })
		}
	}
	return scan, nil
}

// readData opens a file, reads it and closes it.
func (c *Catalog) readData(ctx context.Context, s *snapshot, f *stored.File, req source.Request, deleted []int64, stats *source.Stats, emit func(*source.Batch) error) error {
	src, err := c.openData(ctx, s, f, nil)
	if err != nil {
		return err
	}
	defer src.Close() //nolint:errcheck // it was only read
	part, err := s.scanFile(ctx, src, req, deleted, stats)
	if err != nil {
		return err
	}
	return part.read(ctx, part.inner.Splits, emit)
}
