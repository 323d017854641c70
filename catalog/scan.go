package catalog

import (
	"context"
	"fmt"
	"slices"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// fileScan reads one file as its table: with the table's types, and without the deleted rows.
type fileScan struct {
	inner   *source.Scan
	columns []*stored.Column
	from    []int // each column's place in the inner scan, or -1 if the file lacks it
	deleted []int64
	stats   *source.Stats
}

func (s *snapshot) column(name string) *stored.Column {
	if at := s.def.Index(name); at >= 0 {
		return &s.def.Schema.Columns[at]
	}
	return nil
}

func (s *snapshot) scanFile(ctx context.Context, src source.Source, req source.Request, deleted []int64, stats *source.Stats) (_ *fileScan, err error) {
	f, fields := &fileScan{deleted: deleted, stats: stats}, src.Schema()
	inner := source.Request{BatchRows: req.BatchRows}
	for _, name := range req.Columns {
		c, at := s.column(name), columnar.Find(fields, s.def.Schema.Columns, name)
		if f.columns, f.from = append(f.columns, c), append(f.from, -1); at < 0 {
			continue
		} else if !columnar.CanPresent(c, fields[at].Kind) {
			return nil, broken(src.Info().Name, fmt.Errorf("its column %q is %s, but the table's is %s", name, fields[at].Kind, c.TypeName()))
		}
		f.from[len(f.from)-1], inner.Columns = len(inner.Columns), append(inner.Columns, fields[at].Name)
	}
	// The file's own statistics serve only where it means by its values what the table does.
	inner.Where = restrict(req.Where, func(name string) bool {
		c, at := s.column(name), fields.Index(name)
		return c != nil && at >= 0 && fields[at].Kind == c.Kind() && !columnar.IsBare(c)
	})
	f.inner, err = src.Scan(ctx, inner)
	return f, err
}

// restrict returns a predicate in which the tests of other columns always pass.
func restrict(p source.Predicate, keep func(column string) bool) source.Predicate {
	if p.Op > source.Or && !keep(p.Column) {
		return source.Predicate{}
	}
	p.Args = slices.Clone(p.Args)
	for i, arg := range p.Args {
		p.Args[i] = restrict(arg, keep)
	}
	return p
}

func (f *fileScan) read(ctx context.Context, splits []source.Split, emit func(*source.Batch) error) error {
	defer func() { f.stats.BytesRead.Add(f.inner.Stats.BytesRead.Swap(0)) }()
	out := source.Batch{Columns: make([]table.Column, len(f.columns))}
	spare := make([]table.Column, len(f.columns))
	var rows []int32
	pass := func(in *source.Batch) error {
		out.Rows, out.File, out.Offset = in.Rows, in.File, in.Offset
		gone := within(f.deleted, in.Offset, in.Rows)
		if len(gone) == in.Rows {
			return nil
		} else if len(gone) > 0 {
			rows = surviving(rows[:0], gone, in.Offset, in.Rows)
			out.Rows, out.Offset = len(rows), -1
		}
		for i, c := range f.columns {
			switch at := f.from[i]; {
			case at < 0:
				out.Columns[i] = columnar.Present(c, table.AllNull(c.Kind(), out.Rows))
			case len(gone) > 0:
				spare[i] = table.TakeInto(spare[i], in.Columns[at], rows)
				out.Columns[i] = columnar.Present(c, spare[i])
			default:
				out.Columns[i] = columnar.Present(c, in.Columns[at])
			}
		}
		return emit(&out)
	}
	for _, split := range splits {
		if err := split(ctx, pass); err != nil {
			return err
		}
	}
	return nil
}

// within returns those of some sorted positions that lie in the n rows from first.
func within(positions []int64, first int64, n int) []int64 {
	from, _ := slices.BinarySearch(positions, first)
	to, _ := slices.BinarySearch(positions, first+int64(n))
	return positions[from:to]
}

// surviving appends the numbers from 0 to n-1 of the rows from first that are not gone.
func surviving(rows []int32, gone []int64, first int64, n int) []int32 {
	for row := range n {
		if len(gone) > 0 && gone[0] == first+int64(row) {
			gone = gone[1:]
		} else {
			rows = append(rows, int32(row))
		}
	}
	return rows
}
