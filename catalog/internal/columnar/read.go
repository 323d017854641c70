package columnar

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// bindings returns those of a column, or nil if its values must pass through a chart's kinds.
func (s *Schema) bindings(src source.Source, column int) []binding {
	from := nodeAt(src, Find(src.Schema(), s.Columns, s.Columns[column].Name))
	if from == nil {
		return nil
	}
	return bind(s.roots[column], []*pqfile.Node{from})
}

// Copies reports whether reading a file and writing it again is sure to keep every value of the table's columns.
func (s *Schema) Copies(src source.Source) bool {
	for i, c := range s.Columns {
		bound := s.bindings(src, i)
		if bound == nil && Find(src.Schema(), s.Columns, c.Name) >= 0 || slices.ContainsFunc(bound, func(b binding) bool { return b.mayLose() }) {
			return false
		}
	}
	return true
}

// Matches reports whether a Parquet file stores a column as the table would, or in a narrower type.
func (s *Schema) Matches(src source.Source, column int) bool {
	bound := s.bindings(src, column)
	return bound != nil && !slices.ContainsFunc(bound, func(b binding) bool { return b.rescales() })
}

// Read passes every row of a source to emit, in order, and returns warnings. A
// column that the source lacks is null. In the strict columns, a value that
// would lose anything is a [Misfit].
func (s *Schema) Read(ctx context.Context, src source.Source, strict map[string]bool, emit func(*Batch) error) (diag.List, error) {
	batch := &Batch{schema: s, leaves: make([]entries, len(s.leaves))}
	encoders, cursors, scanned := make([]encoder, len(s.roots)), make([][]cursor, len(s.roots)), make([]int, len(s.roots))
	var req source.Request
	fields := src.Schema()
	for i, root := range s.roots {
		encoders[i], scanned[i] = encoder{root: root, batch: batch, strict: strict[root.Name], spelled: isDelimited(src)}, -1
		for _, b := range s.bindings(src, i) {
			cursors[i] = append(cursors[i], cursor{binding: b, groups: Physical(src).RowGroups, reader: Physical(src).NewReader(b.from)})
		}
		if at := Find(fields, s.Columns, root.Name); at >= 0 && cursors[i] == nil {
			scanned[i], req.Columns = len(req.Columns), append(req.Columns, fields[at].Name)
			encoders[i].decimalLimit = decimalLimit(src, fields[at].Name)
		}
	}
	scan, err := src.Scan(ctx, req)
	if err != nil {
		return nil, err
	}
	var first int64
	fill := func(b *source.Batch) (err error) {
		for i := range batch.leaves {
			batch.leaves[i].reset()
		}
		for i := 0; i < len(encoders) && err == nil; i++ {
			switch e := &encoders[i]; {
			case cursors[i] != nil:
				err = e.copyRows(cursors[i], first, b.Rows, src.Info().Name)
			case scanned[i] >= 0:
				err = e.column(b.Columns[scanned[i]], first)
			default:
				err = e.column(table.AllNull(table.KindAny, b.Rows), first)
			}
		}
		if batch.Rows, first = b.Rows, first+int64(b.Rows); err != nil {
			return err
		}
		return emit(batch)
	}
	for _, split := range scan.Splits {
		if err := split(ctx, fill); err != nil {
			return nil, err
		}
	}
	var warnings diag.List
	if scan.Warnings != nil {
		warnings = slices.Clone(scan.Warnings())
	}
	for i := range encoders {
		warnings = append(warnings, encoders[i].warnings()...)
	}
	return warnings, nil
}

func isDelimited(src source.Source) bool {
	format := src.Info().Format
	return format == "csv" || format == "tsv" || format == "dsv"
}

// cursor reads one leaf of a file from end to end.
type cursor struct {
	binding
	reader *pqfile.Reader
	groups []pqfile.RowGroup // not yet started

	run          *pqfile.Run
	entry, count int // in the run
	used         int // of its values that are present
	values       entries
	dictionary   *pqfile.Vector
	fit          fit // the worst among the values
}

// load moves to the next run, and leaves count at 0 at the end of the file.
func (c *cursor) load() (err error) {
	c.entry, c.used = 0, 0
	for c.count, err = c.reader.Available(); c.count == 0 && err == nil && len(c.groups) > 0; c.groups = c.groups[1:] {
		if c.groups[0].Rows > 0 {
			if err = c.reader.Start(&c.groups[0]); err == nil {
				c.count, err = c.reader.Available()
			}
		}
	}
	if c.count = min(c.count, source.DefaultBatchRows); err != nil || c.count == 0 {
		return err
	}
	if c.run, err = c.reader.Read(c.count); err != nil {
		return err
	}
	if vector := c.run.Dictionary; vector == nil || vector != c.dictionary {
		if c.dictionary = vector; vector == nil {
			vector = &c.run.Plain
		}
		c.values.reset()
		c.fit = c.convert(&c.values, vector)
	}
	return nil
}

// levelsAt returns the file's levels of the current entry.
func (c *cursor) levelsAt() (def, rep int32) {
	if def = c.from.Def; c.run.Defs != nil {
		def = c.run.Defs[c.entry]
	} else if c.run.Nulls.Get(c.entry) {
		def = 0
	}
	if c.from.Rep > 0 {
		rep = c.run.Reps[c.entry]
	}
	return def, rep
}

func (c *cursor) take() Cell {
	at := c.used
	if c.used++; c.run.Dictionary != nil {
		at = int(c.run.Indices[at])
	}
	if IsBytes(c.leaf.Type) {
		return Cell{Bytes: c.values.bytes[at]}
	}
	return Cell{Number: c.values.numbers[at]}
}

// copyRows fills the column's leaves with the next rows of a file.
func (e *encoder) copyRows(cursors []cursor, first int64, rows int, file string) (err error) {
	defer func() {
		var d diag.Diagnostic
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
		if err != nil && !errors.As(err, &d) && !errors.Is(err, context.Canceled) {
			err = diag.Errorf(diag.SourceMalformed, "", "cannot read column %q of %q: %v", e.root.Name, file, err).WithCause(err)
		}
	}()
	for i := 0; i < len(cursors) && err == nil; i++ {
		err = e.copyLeaf(&cursors[i], first, rows)
	}
	return err
}

func (e *encoder) copyLeaf(c *cursor, first int64, rows int) error {
	out := &e.batch.leaves[c.leaf.first]
	for begun := 0; ; c.entry++ {
		if c.entry == c.count {
			if err := c.load(); err != nil || c.count == 0 && begun == rows {
				return err
			} else if c.count == 0 {
				return errors.New("it has fewer values than rows")
			}
		}
		def, rep := c.levelsAt()
		if rep == 0 {
			if begun == rows {
				return nil
			}
			e.row, begun = first+int64(begun), begun+1
		}
		var cell Cell
		switch {
		case begun == 0 || rep > c.from.Rep:
			return errors.New("its levels are damaged")
		case c.defs[def] == noLevel:
			return e.misfit(c.leaf, "null")
		case c.fit == unfit:
			return e.misfit(c.leaf, "all the digits of a decimal that is at or near this row")
		case def == c.from.Def:
			cell = c.take()
			e.losses[c.fit] = true
			if (c.leaf.Type == stored.IPv6 || c.leaf.Type == stored.UUID) && len(cell.Bytes) != 16 {
				return e.misfit(c.leaf, fmt.Sprintf("%d bytes", len(cell.Bytes)))
			}
		}
		out.add(c.leaf, c.defs[def], uint8(rep), cell)
	}
}
