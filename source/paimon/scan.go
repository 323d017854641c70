package paimon

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

// splitRows is the share of one split in a file that needs no merge.
const splitRows = 1 << 20

// scan is one planned read of a view.
type scan struct {
	out source.Scan
	*view
	columns   []column // as requested, in chart form
	where     source.Predicate
	batchRows int
}

func (v *view) Scan(ctx context.Context, req source.Request) (*source.Scan, error) {
	schema, positions, err := req.Bind(v.schema.columns)
	if err != nil {
		return nil, err
	}
	s := &scan{view: v, where: req.Where, batchRows: req.BatchSize()}
	s.out.Schema, s.out.Warnings = schema, v.warnings
	for _, at := range positions {
		f := &v.schema.Fields[at]
		if name := f.Type.unreadable(); name != "" {
			return nil, v.refuse("the column %q has the type %s, which is not supported", f.Name, name).WithHint("leave that column out")
		}
		s.columns = append(s.columns, column{field: f})
	}
	buckets, skipped, err := v.buckets(ctx, req.Where)
	if err != nil {
		return nil, err
	}
	total, read := skipped, 0
	for _, b := range buckets {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		total += len(b.files)
		for _, section := range s.prune(b) {
			if err := s.add(section); err != nil {
				return nil, err
			}
			read += len(section)
		}
	}
	s.out.Stats.Files, s.out.Stats.FilesPruned = total, total-read
	return &s.out, nil
}

// warnings are not errors, since a rollback may leave the hint behind too.
func (v *view) warnings() diag.List {
	if v.snapshot == nil || v.snapshot.lost == 0 {
		return nil
	}
	missing := redact.URL(v.numbered("snapshot", v.snapshot.lost))
	return diag.List{diag.Warnf(diag.SourceIrregular, "", "the table's LATEST names %q, which is missing, so snapshot %d was read", missing, v.snapshot.ID).
		WithHint("unless the table was rolled back, it was not copied whole")}
}

// prune returns the sections of a bucket that may hold a row which passes the filter.
//
// A file is dropped from a merge only for its keys, since its other values may fail
// the filter and still hide an older version that passes.
func (s *scan) prune(b *bucket) [][]*dataFile {
	files := slices.DeleteFunc(slices.Clone(b.files), func(f *dataFile) bool { return !s.where.MayMatch(s.fileBounds(f, true)) })
	var all [][]*dataFile
	if s.rules.unique || s.delta {
		all = slices.Collect(slices.Chunk(files, 1))
	} else {
		all = sections(files)
	}
	return slices.DeleteFunc(all, func(section []*dataFile) bool {
		return (len(section) == 1 || !s.rules.makesRows()) &&
			!slices.ContainsFunc(section, func(f *dataFile) bool { return s.where.MayMatch(s.fileBounds(f, false)) })
	})
}

// add plans the splits of a section.
func (s *scan) add(section []*dataFile) error {
	for _, f := range section {
		if format := f.format(); format != "parquet" {
			name := strings.NewReplacer("orc", "ORC", "avro", "Avro").Replace(format)
			return s.refuse("its data file %q is %s, and only Parquet can be read", f.name, name).
				WithHint("set file.format = parquet on the table, and rewrite its files")
		}
		s.out.Rows += f.rows
	}
	if len(section) > 1 {
		runs := sortedRuns(section)
		s.out.Splits = append(s.out.Splits, func(ctx context.Context, emit func(*source.Batch) error) error { return s.merge(ctx, runs, emit) })
		return nil
	}
	const mostSplits = 256
	f := section[0]
	parts := min(max(f.rows/splitRows, 1), mostSplits)
	for part := range parts {
		r := request{file: f, columns: s.columns, from: f.rows / parts * part, dropRetractions: true, batchRows: s.batchRows}
		if part < parts-1 {
			r.to = f.rows / parts * (part + 1)
		}
		s.out.Splits = append(s.out.Splits, func(ctx context.Context, emit func(*source.Batch) error) error {
			return s.read(ctx, r, s.where, emit)
		})
	}
	return nil
}

// format is the file's extension, looking past that of a compressor, which follows the name of a text format.
func (f *dataFile) format() string {
	name := strings.ToLower(f.name)
	if ext := path.Ext(name); slices.Contains([]string{".gz", ".bz2", ".zst", ".lz4", ".snappy", ".deflate"}, ext) {
		name = strings.TrimSuffix(name, ext)
	}
	if ext := path.Ext(name); ext != "" {
		return ext[1:]
	}
	return "of no known format"
}
