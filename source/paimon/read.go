package paimon

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// column is a field of the schema being read, or a system field, and the form to read it in.
type column struct {
	*field
	exact  bool
	system bool
}

func systemColumn(name string) column {
	return column{field: &field{Name: name, Type: dataType{family: intType, size: 64}}, system: true}
}

// retracts reports whether a row's _VALUE_KIND is update-before or delete.
func retracts(kind int64) bool { return kind == 1 || kind == 3 }

// request is a read of one data file.
type request struct {
	file            *dataFile
	columns         []column
	from, to        int64 // as in lake.Read
	dropRetractions bool
	batchRows       int
}

// binding says how to get a column from a file.
type binding struct {
	column
	at   int       // among the columns that are read, or -1 if the file is older than the column
	cast cast      // nil if the type has not changed
	to   *dataType // what cast gives
}

// bind finds columns by field id in the file's schema, and by the name that it gives them in the file.
func (s *scan) bind(f *dataFile, columns []column) (bindings []binding, stored []lake.Column, err error) {
	for _, c := range columns {
		b, then := binding{column: c, at: len(stored)}, c.field
		if !c.system {
			then = f.schema.withID(c.ID)
		}
		if then == nil {
			bindings = append(bindings, binding{column: c, at: -1})
			continue
		}
		from := &then.Type
		if b.to = &c.Type; !c.exact {
			b.to = b.to.coarse()
		}
		if !b.to.nanos() && !b.to.textual() {
			from = from.coarse()
		}
		if !from.widens(b.to) {
			if b.cast = castOf(from, b.to); b.cast == nil {
				return nil, nil, s.refuse("the column %q was changed from %s to %s, which is not supported", c.Name, from.name, b.to.name)
			}
		}
		read := lake.Column{Field: then.lake(), Exact: c.exact || b.cast != nil}
		if read.Exact {
			read.Type = from.lake()
		}
		if read.Name = c.Name; slices.Contains(f.schema.key, then) {
			// A delete may leave the copy among the values empty, and a thin file has only that copy.
			read.Stored = []string{"_KEY_" + then.Name, then.Name}
		}
		// The files of a table that was migrated from Hive lack the partition's columns.
		if i := slices.Index(s.schema.partition, c.field); i >= 0 && f.partitionValues != nil && then.Type.same(&c.Type) && !c.Type.nanos() {
			read.Default, read.Optional = f.partitionValues[i], true
		}
		bindings, stored = append(bindings, b), append(stored, read)
	}
	return bindings, stored, nil
}

// convert returns the column from a batch as it is stored.
func (b *binding) convert(batch *source.Batch) (table.Column, error) {
	if b.at < 0 {
		c := table.AllNull(b.Type.kindOf(b.exact), batch.Rows)
		if times, ok := c.(*table.TimestampColumn); ok {
			times.Wall = !b.Type.zoned
		}
		return c, nil
	}
	c := batch.Columns[b.at]
	if b.cast == nil {
		return c, nil
	}
	out, shown := table.NewBuilder(b.Type.kindOf(b.exact), batch.Rows), b.to.lake()
	for i := range batch.Rows {
		v, err := b.cast.apply(c.ValueAt(i))
		if err != nil {
			return nil, fmt.Errorf("in the column %q, whose type has changed, %w", b.Name, err)
		}
		if !b.exact {
			v = shown.Chart(v)
		}
		out.Append(v)
	}
	return b.Type.finish(out), nil
}

// read emits the rows of a file that its deletion vector leaves, skipping the row groups that where rules out.
func (s *scan) read(ctx context.Context, r request, where source.Predicate, emit func(*source.Batch) error) error {
	f := r.file
	bindings, stored, err := s.bind(f, r.columns)
	if err != nil {
		return err
	}
	// The manifest's count of deletes is optional, so the kinds are always read.
	kindAt := -1
	if r.dropRetractions && s.rules.engine != "" {
		kindAt, stored = len(stored), append(stored, lake.Column{Field: systemColumn("_VALUE_KIND").lake()})
	}
	deleted, err := s.deletions(ctx, f)
	if err != nil {
		return err
	}
	use := func(path string) error {
		var sieve lake.Sieve
		out := source.Batch{Columns: make([]table.Column, len(bindings))}
		project := func(b *source.Batch) (err error) {
			for i := range bindings {
				if out.Columns[i], err = bindings[i].convert(b); err != nil {
					return s.Damaged(path, "data file", err)
				}
			}
			out.Rows, out.File, out.Offset = b.Rows, b.File, b.Offset
			if err := emit(&out); err != nil {
				return emitError{err}
			}
			return nil
		}
		read := lake.Read{
			Path: path, Role: "data file", Columns: stored, ByName: true, Required: true, Rows: f.rows,
			Where: where, From: r.from, To: r.to, BatchRows: r.batchRows, BytesRead: &s.out.Stats.BytesRead,
		}
		return s.Parquet(ctx, read, func(b *source.Batch) error {
			var kinds []int64
			if kindAt >= 0 {
				if kinds = b.Columns[kindAt].(*table.IntColumn).Values[:b.Rows]; !slices.ContainsFunc(kinds, retracts) {
					kinds = nil
				}
			}
			if kinds == nil && deleted == nil {
				return project(b)
			}
			return sieve.Emit(b, len(b.Columns), func(i int) bool {
				return (kinds != nil && retracts(kinds[i])) || (deleted != nil && deleted.Contains(uint64(b.Offset)+uint64(i)))
			}, project)
		})
	}
	if f.external != "" {
		err = use(f.external)
	} else {
		err = s.inBucket(ctx, f, f.name, use)
	}
	if passed := (emitError{}); errors.As(err, &passed) {
		return passed.error
	}
	return err
}

// emitError hides what an error from emit wraps, so that it is never taken for a file that is in another folder.
type emitError struct{ error }
