package lake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/internal/pqscan"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Column is a field to read, and the form to read it in.
type Column struct {
	Field
	Exact bool
	// Optional exempts the column from [Read.Required].
	Optional bool
}

// Read is a read of one Parquet file under a table's schema.
type Read struct {
	// Path is as the table's metadata gives it. Role says what the file is, as in "data file".
	Path, Role string
	Columns    []Column
	// ByName ignores the file's field ids, and finds every field by its stored names.
	ByName bool
	// Required makes it an error for the file to lack one of the columns.
	Required bool
	// Rows, if above 0, is how many rows the file must hold.
	Rows int64
	// Where skips row groups. It names those of the columns that are in chart form.
	Where source.Predicate
	// From and To pick the parts of the file that start in this range of rows, so reads
	// of adjoining ranges give each row once. To is 0 for the end of the file.
	From, To  int64
	BatchRows int
	// BytesRead, if not nil, counts what is fetched.
	BytesRead *atomic.Int64
}

// Parquet opens a file, passes its rows to emit in order, and closes it.
// Each batch has the position of its first row in Offset; see [Sieve] for deleting rows.
func (f *Files) Parquet(ctx context.Context, r Read, emit func(*source.Batch) error) error {
	stored, err := f.Open(ctx, r.Path, r.Role)
	if err != nil {
		return err
	}
	defer stored.Close() //nolint:errcheck // it was only read
	file, err := pqscan.Open(stored, source.Options{Limits: f.Limits})
	if err != nil {
		return err
	}
	p, err := r.bind(file.Physical())
	if err != nil {
		return f.Damaged(r.Path, r.Role, err)
	}
	scan, firsts := file.Plan(p.stored, cmp.Or(r.BatchRows, source.DefaultBatchRows), func(group *pqfile.RowGroup) bool {
		return r.Where.MayMatch(func(name string) source.Bounds {
			i := slices.IndexFunc(r.Columns, func(c Column) bool { return c.Name == name && !c.Exact })
			if i < 0 || p.from[i] < 0 || p.mends[i] != nil {
				return source.Bounds{}
			}
			return file.Bounds(group, p.stored[p.from[i]].Node)
		})
	})
	if r.BytesRead != nil {
		defer func() { r.BytesRead.Add(scan.Stats.BytesRead.Load()) }()
	}
	out := &source.Batch{Columns: make([]table.Column, len(r.Columns)), File: file.Info().Name}
	project := func(b *source.Batch) error {
		for i, c := range r.Columns {
			switch {
			case p.from[i] < 0 && b.Rows != out.Rows:
				one := c.Type.convert(table.Repeat(c.Default, 1), c.Exact, func(table.Value) table.Value { return binder{exact: c.Exact}.absent(c.Field) })
				out.Columns[i] = table.Take(one, make([]int32, b.Rows))
			case p.from[i] < 0:
			case p.mends[i] == nil:
				out.Columns[i] = b.Columns[p.from[i]]
			default:
				out.Columns[i] = c.Type.convert(b.Columns[p.from[i]], c.Exact, p.mends[i])
			}
		}
		out.Rows, out.Offset = b.Rows, b.Offset
		return emit(out)
	}
	for i, split := range scan.Splits {
		if firsts[i] >= r.From && (r.To == 0 || firsts[i] < r.To) {
			if err := split(ctx, project); err != nil {
				return err
			}
		}
	}
	return nil
}

// projection says where each column of a Read comes from.
type projection struct {
	stored []pqscan.Column
	from   []int // in stored, or -1
	mends  []mend
}

func (r *Read) bind(file *pqfile.File) (*projection, error) {
	var rows int64
	for _, g := range file.RowGroups {
		rows += g.Rows
	}
	if r.Rows > 0 && rows != r.Rows {
		return nil, fmt.Errorf("it holds %d rows, where its manifest says %d", rows, r.Rows)
	}
	hasIDs := slices.ContainsFunc(file.Root.Children, func(n *pqfile.Node) bool { return n.FieldID != 0 })
	p := &projection{from: make([]int, len(r.Columns)), mends: make([]mend, len(r.Columns))}
	for i, c := range r.Columns {
		b := binder{byID: hasIDs && !r.ByName, exact: c.Exact}
		at := b.find(file.Root, c.Field)
		if p.from[i] = -1; at < 0 {
			if r.Required && !c.Optional {
				return nil, errors.New("it lacks the column " + c.Name)
			}
			continue
		}
		var err error
		if p.mends[i], err = b.bind(file.Root.Children[at], c.Field); err != nil {
			return nil, err
		}
		p.from[i], p.stored = len(p.stored), append(p.stored, pqscan.Column{Node: file.Root.Children[at], Exact: c.Exact})
	}
	return p, nil
}

// Sieve drops rows from batches, and reuses its buffers. Its zero value is ready.
type Sieve struct {
	rows       []int32
	taken      []table.Column
	whole, cut source.Batch
}

// Emit passes on the first so many columns of the rows of b that deleted does not claim, if there are any.
// Row i is at position b.Offset+i of its file.
func (s *Sieve) Emit(b *source.Batch, columns int, deleted func(i int) bool, emit func(*source.Batch) error) error {
	s.rows = s.rows[:0]
	for i := range b.Rows {
		if !deleted(i) {
			s.rows = append(s.rows, int32(i))
		}
	}
	switch len(s.rows) {
	case 0:
		return nil
	case b.Rows:
		s.whole = *b
		s.whole.Columns = b.Columns[:columns]
		return emit(&s.whole)
	}
	if s.taken == nil {
		s.taken = make([]table.Column, columns)
	}
	for i := range s.taken {
		s.taken[i] = table.TakeInto(s.taken[i], b.Columns[i], s.rows)
	}
	s.cut = source.Batch{Columns: s.taken, Rows: len(s.rows), File: b.File, Offset: -1}
	return emit(&s.cut)
}
