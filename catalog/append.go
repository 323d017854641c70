package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/source"
)

// AddOptions adjust [Catalog.Append] and [Catalog.Register].
type AddOptions struct {
	// Layout is for a table that must be made: its columns replace those that the
	// data suggests. A table that exists must agree with it.
	Layout
	// AllowMissing lets the data lack columns of the table, which are then null. JSON always may.
	AllowMissing bool
	// DateOrder is for text whose dates do not show their order. It also makes dates of such text in a table or
	// Parquet file that is copied to a new table. Register ignores it.
	DateOrder DateOrder
	// Progress, if not nil, is told the number of rows read so far.
	Progress func(rows int64)
}

// Change reports what an operation did.
type Change struct {
	// Rows counts those added, deleted, analysed, or dropped for good by a compaction.
	Rows int64
	// Files counts those added, marked or analysed, and Replaced those that a compaction took out.
	Files, Replaced int
	// Created says that the table was made.
	Created  bool
	Warnings diag.List
}

// errReshaped says that the table is no longer the one that some files were written for.
var errReshaped = errors.New("the table's columns changed")

// Append adds every row of the sources to a table in one commit, and makes the
// table if there is none. It streams, so its memory does not grow with the rows.
// A source with exactly the rows of an earlier one is added too, with a warning.
func (c *Catalog) Append(ctx context.Context, name string, opts AddOptions, sources ...source.Source) (change Change, err error) {
	asText := map[string]bool{}  // the columns whose guessed type some value did not fit
	doubted := map[string]bool{} // the columns of times whose every value is to be surveyed
	for restarts := 0; ; {
		var t *target
		dated, warnings, err := c.withDates(ctx, name, opts, sources, doubted)
		if err == nil {
			t, err = c.target(ctx, name, opts, dated, asText)
		}
		if err == nil {
			change, err = c.appendTo(ctx, t, opts, dated)
			change.Warnings = append(change.Warnings, warnings...)
		}
		misfit, ok := errors.AsType[columnar.Misfit](err)
		if ok = ok && t != nil; ok && !doubted[misfit.Column] && t.def.Schema.Columns[t.def.Index(misfit.Column)].Kind().IsTime() {
			doubted[misfit.Column] = true
		} else if ok && t.guessed[misfit.Column] {
			asText[misfit.Column] = true
		} else if restarts++; restarts > 2+len(sources) || !errors.Is(err, source.ErrRestart) && !errors.Is(err, errReshaped) {
			return change, settled(err, name)
		}
	}
}

// settled describes the errors that are not meant to leave an operation, for one that has stopped trying.
func settled(err error, name string) error {
	if errors.Is(err, errReshaped) {
		return diag.Errorf(diag.CatalogBusy, "", "the table %q was dropped or made anew while it was being changed", name).WithHint("nothing was changed; try again")
	}
	return err
}

func (c *Catalog) appendTo(ctx context.Context, t *target, opts AddOptions, sources []source.Source) (change Change, err error) {
	w := c.begin(t.def.Name)
	defer w.end(ctx)
	out := newOutput(w, t.def, "chunk_")
	defer out.abort()
	var rows []int32
	var sum columnar.Digest
	in := newIntake(out)
	warn := func(warnings diag.List) {
		for _, w := range warnings { // many files may give the same one
			if !slices.ContainsFunc(change.Warnings, func(have diag.Diagnostic) bool { return have.Message == w.Message && have.File == w.File }) {
				change.Warnings = append(change.Warnings, w)
			}
		}
	}
	copyRows := func(src source.Source, deleted []int64) error {
		first := int64(0)
		warnings, err := out.schema.Read(ctx, src, t.guessed, func(b *columnar.Batch) error {
			rows = surviving(rows[:0], within(deleted, first, b.Rows), first, b.Rows)
			first += int64(b.Rows)
			if change.Rows += int64(len(rows)); opts.Progress != nil {
				opts.Progress(change.Rows)
			}
			// Both only read the batch, and writing would otherwise leave the other cores idle.
			var summing guard.Group
			summing.Go(func() { sum.Add(b, rows) })
			defer summing.Wait()
			return out.route(ctx, b, rows)
		})
		warn(warnings)
		return inFile(err, src)
	}
	for _, src := range sources {
		warnings, err := eachFile(ctx, src, t.def, copyRows)
		if err != nil {
			return Change{}, err
		}
		warn(warnings)
		in.took(src.Info().Name, sum.String())
		sum = columnar.Digest{}
	}
	partitions, err := out.finish(ctx)
	if err != nil {
		return Change{}, err
	}
	for _, p := range partitions {
		change.Files += len(p.Files)
	}
	repeats := in.follow(&version{Manifest: &stored.Manifest{}})
	change.Created, err = w.add(ctx, t, partitions, func(s *snapshot) []stored.Partition {
		repeats = in.follow(s.version)
		return partitions
	})
	if err != nil {
		return Change{}, err
	}
	change.Warnings = append(change.Warnings, repeats...)
	return change, nil
}

// eachFile passes on the Parquet files that a source is made of, with their deleted rows, or else the source itself.
// Only a file's values can be copied exactly: a source gives decimals as floats, and bytes as text.
func eachFile(ctx context.Context, src source.Source, into *stored.Table, do func(src source.Source, deleted []int64) error) (diag.List, error) {
	if s, ok := src.(respelt); ok {
		return eachFile(ctx, s.Source, into, func(file source.Source, deleted []int64) error { return do(respelt{file, s.surveys, deleted}, deleted) })
	}
	if r, ok := src.(*reader); ok && r.meansTheSame(into) {
		return nil, r.eachFile(ctx, do)
	}
	members, warnings := columnar.Members(src)
	if members == nil {
		return nil, do(src, nil)
	}
	for _, m := range members {
		if err := do(m, nil); err != nil {
			return nil, err
		}
	}
	return warnings, nil
}

// infer is [columnar.Infer] that keeps the types of a catalog's table.
func infer(ctx context.Context, src source.Source) ([]stored.Column, map[string]bool, error) {
	if s, ok := src.(respelt); ok && hasExactTypes(s.Source) {
		columns, guessed, err := infer(ctx, s.Source)
		return s.retype(columns), guessed, err
	}
	r, ok := src.(*reader)
	if !ok {
		return columnar.Infer(ctx, src)
	}
	columns := slices.Clone(r.def.Schema.Columns)
	for i := range columns {
		columns[i].Nullable = true
	}
	return columns, nil, nil
}

// inFile says which source had a value that does not fit.
func inFile(err error, src source.Source) error {
	if d, ok := errors.AsType[diag.Diagnostic](err); ok && d.Code == diag.CatalogSchema && d.File == "" {
		d.File = src.Info().Name
		return d
	}
	return err
}

// add commits files: all with the table if that is new, and otherwise those that fresh picks for it.
func (w *work) add(ctx context.Context, t *target, all []stored.Partition, fresh func(*snapshot) []stored.Partition) (created bool, err error) {
	if t.isNew {
		if err = w.createTable(ctx, t.def, all); !hasCode(err, diag.CatalogExists) {
			return err == nil, err
		}
	}
	err = w.change(ctx, func(s *snapshot, m *stored.Manifest) error {
		if !s.def.SameShape(t.def) {
			return errReshaped
		}
		partitions := fresh(s)
		if len(partitions) == 0 {
			return errUnchanged
		}
		// A marker that outlived its file must not strike another of the same name.
		listed := m.Objects()
		m.Markers = slices.DeleteFunc(m.Markers, func(marker stored.Marker) bool { return !listed[marker.File] })
		m.Add(partitions)
		return nil
	})
	if errors.Is(err, errNoTable) {
		err = errReshaped
	}
	return false, err
}

// target is the table that some sources go into.
type target struct {
	def     *stored.Table
	isNew   bool
	guessed map[string]bool
}

func (c *Catalog) target(ctx context.Context, name string, opts AddOptions, sources []source.Source, asText map[string]bool) (*target, error) {
	declared, err := opts.parse()
	if err != nil {
		return nil, err
	}
	s, err := c.snapshot(ctx, c.cfg.Cluster, name)
	if errors.Is(err, fs.ErrNotExist) {
		return c.newTarget(ctx, name, declared, opts.PartitionBy, sources, asText)
	} else if err != nil {
		return nil, err
	}
	if len(opts.PartitionBy) > 0 && !slices.Equal(opts.PartitionBy, s.def.PartitionKeys) {
		return nil, schemaError("the table %q is partitioned by %q, not %q", name, s.def.PartitionKeys, opts.PartitionBy).WithHint("partitions are fixed when a table is made")
	}
	for _, d := range declared {
		if have := s.column(d.Name); have == nil || have.TypeName() != d.TypeName() {
			return nil, schemaError("the table %q has no column %q of type %s", name, d.Name, d.TypeName()).WithHint("columns are fixed when a table is made")
		}
	}
	s.def.Name = name
	for _, src := range sources {
		if err := checkFields(s.def, src, opts.AllowMissing); err != nil {
			return nil, err
		}
	}
	return &target{def: s.def}, nil
}

// checkFields returns an error for each column that only the source has, or only the table.
func checkFields(def *stored.Table, src source.Source, allowMissing bool) error {
	var problems diag.List
	fields, info := src.Schema(), src.Info()
	used := make([]bool, len(fields))
	for _, c := range def.Schema.Columns {
		if at := columnar.Find(fields, def.Schema.Columns, c.Name); at >= 0 {
			used[at] = true
		} else if !c.Nullable && len(fields) > 0 || !allowMissing && !info.Schemaless {
			problems = append(problems, schemaError("%s lacks the column %q of the table %q", info.Name, c.Name, def.Name).
				WithHint("add it, or if it may be null, pass --allow-missing"))
		}
	}
	for at, f := range fields {
		if !used[at] {
			problems = append(problems, schemaError("%s has a column %q, and the table %q has not", info.Name, f.Name, def.Name).WithHint("%s", suggest(f.Name, def)))
		}
	}
	return problems.Err()
}

func (c *Catalog) newTarget(ctx context.Context, name string, declared []stored.Column, keys []string, sources []source.Source, asText map[string]bool) (*target, error) {
	if err := checkName("table", name); err != nil {
		return nil, err
	}
	t, def := &target{isNew: true, guessed: map[string]bool{}}, &stored.Table{}
	columns := &def.Schema.Columns
	for _, src := range sources {
		found, guessed, err := infer(ctx, src)
		if err != nil {
			return nil, err
		}
		for _, column := range found {
			if asText[column.Name] {
				column = stored.Column{Name: column.Name, Type: stored.String, Nullable: true}
			} else if guessed[column.Name] && column.Type != stored.String {
				t.guessed[column.Name] = true
			}
			if at := def.Index(column.Name); at >= 0 {
				(*columns)[at] = columnar.Union((*columns)[at], column)
			} else {
				*columns = append(*columns, column)
			}
		}
	}
	for _, d := range declared {
		at := def.Index(d.Name)
		if at < 0 {
			return nil, schemaError("the data has no column %q", d.Name).WithHint("%s", suggest(d.Name, def))
		}
		(*columns)[at], t.guessed[d.Name] = d, false
	}
	var err error
	if t.def, err = define(name, *columns, keys); err != nil {
		return nil, err
	}
	return t, c.Init(ctx, InitOptions{})
}
