package iceberg

import (
	"context"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/internal/pqscan"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

// A data file is one split unless it is long enough for several of these.
const splitRows, maxSplitsInFile = pqscan.SplitRows, 256

type scan struct {
	source.Scan
	table   *pinned
	request source.Request
	columns []lake.Column
	deletes pin.Set // each delete file is read once a scan
	budget  *budget.Budget
}

func (t *pinned) Scan(ctx context.Context, req source.Request) (*source.Scan, error) {
	schema, positions, err := req.Bind(t.Schema())
	if err != nil {
		return nil, err
	}
	s := &scan{table: t, request: req, budget: budget.New(t.files.Limits)}
	for _, at := range positions {
		f := t.schema.columns[at]
		if typ, refused := t.schema.refused[f.ID]; refused {
			return nil, unsupported("the column %q of %q has the type %s, which is not supported", f.Name, t.name, typ).WithHint("read only the other columns")
		}
		s.columns = append(s.columns, lake.Column{Field: f})
	}
	if s.Schema = schema; t.snap == nil {
		return &s.Scan, nil
	}
	refs, err := t.manifestList(ctx, t.snap)
	if err != nil {
		return nil, err
	}
	warnings, err := t.checkTotals(ctx, refs)
	if err != nil {
		return nil, err
	}
	filter := newPruner(t, req.Where)
	s.Warnings = func() diag.List { return warnings }
	var chosen []int
	for i, ref := range refs {
		switch {
		case t.added && (ref.deletes || ref.addedBy != inherited && ref.addedBy != t.snap.ID):
		case filter.keepsManifest(ref):
			chosen = append(chosen, i)
		case !ref.deletes:
			s.Stats.FilesPruned += int(max(ref.live, 0))
		}
	}
	tasks, err := t.plan(ctx, refs, chosen)
	if err != nil {
		return nil, err
	}
	s.Stats.Files = s.Stats.FilesPruned + len(tasks)
	for i := range tasks {
		if !filter.keepsFile(tasks[i].file) {
			s.Stats.FilesPruned++
		} else if err := s.add(&tasks[i]); err != nil {
			return nil, err
		}
	}
	return &s.Scan, nil
}

// readable refuses a file while planning, before any row has been given.
func (t *pinned) readable(f file) error {
	switch {
	case f.encrypted:
		return encrypted(redact.URL(t.files.Name(f.path)))
	case f.format == "PARQUET", f.format == "PUFFIN" && f.content == positionDeletes:
		return nil
	}
	format := f.format
	if format == "AVRO" {
		format = "Avro"
	}
	return unsupported("%q is in the format %s, and only Parquet data and delete files are supported", redact.URL(t.files.Name(f.path)), format).
		WithHint("rewrite the table's files as Parquet")
}

func (s *scan) add(t *task) error {
	for _, f := range append([]file{t.file}, t.positions...) {
		if err := s.table.readable(f); err != nil {
			return err
		}
	}
	s.Rows += max(t.rows, 0)
	parts := min(max(t.rows/splitRows, 1), maxSplitsInFile)
	for part := range parts {
		from, to := t.rows/parts*part, t.rows/parts*(part+1)
		if part == parts-1 {
			to = 0
		}
		s.Splits = append(s.Splits, func(ctx context.Context, emit func(*source.Batch) error) error { return s.read(ctx, t, from, to, emit) })
	}
	return nil
}

func (s *scan) read(ctx context.Context, t *task, from, to int64, emit func(*source.Batch) error) error {
	gone, err := s.deletesOf(ctx, t)
	if err != nil {
		return err
	}
	read := lake.Read{
		Path: t.path, Role: "data file", Columns: slices.Concat(s.columns, gone.columns), Rows: t.rows,
		Where: s.request.Where, From: from, To: to, BatchRows: s.request.BatchRows, BytesRead: &s.Stats.BytesRead,
	}
	t.fillFromPartition(read.Columns)
	if gone.positions == nil && gone.keys == nil {
		return s.table.files.Parquet(ctx, read, emit)
	}
	var sieve lake.Sieve
	return s.table.files.Parquet(ctx, read, func(b *source.Batch) error {
		return sieve.Emit(b, len(s.columns), gone.in(b, len(s.columns)), emit)
	})
}

// fillFromPartition gives the columns that the file may lack, as one from Hive does, their partition's values.
func (f file) fillFromPartition(columns []lake.Column) {
	for i, field := range f.spec.Fields {
		for k := range columns {
			if c := &columns[k]; c.ID == field.Source && field.Transform.name == "identity" {
				c.Default = fromAvro(c.Type, f.partition[i])
			}
		}
	}
}
