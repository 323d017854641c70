package pqscan

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// A row group is one split unless it is long enough for several of these. Each
// of its splits decodes the dictionaries again, so there are only so many.
const (
	// SplitRows is the fewest rows in one split of a divided row group.
	SplitRows        = 1 << 20
	maxSplitsInGroup = 32
)

var errFewValues = errors.New("it has fewer values than rows")

// column reads one field of the schema.
type column interface {
	// start moves to a row of a row group.
	start(group *pqfile.RowGroup, row int64) error
	// available returns the most rows, up to the limit, that read can give now.
	available(limit int) (int, error)
	read(rows int) (table.Column, error)
	// takeBytesRead returns what has been fetched since it was last called.
	takeBytesRead() int64
}

type scan struct {
	source.Scan
	file      *File
	columns   []Column
	firsts    []int64 // the first row of each split
	batchRows int

	mu    sync.Mutex
	idle  [][]column // with their buffers, for the next split
	ended int        // splits that have been read
}

// Column is a child of the file's root to read.
type Column struct {
	Node *pqfile.Node
	// Exact ignores annotations: integers are Int, floats are Float, and bytes of any kind are String, as stored.
	Exact bool
}

// Scan plans a read of the file's own columns.
func (f *File) Scan(_ context.Context, req source.Request) (*source.Scan, error) {
	schema, positions, err := req.Bind(f.schema)
	if err != nil {
		return nil, err
	}
	columns := make([]Column, len(positions))
	for i, at := range positions {
		columns[i].Node = f.physical.Root.Children[at]
	}
	scan, _ := f.Plan(columns, req.BatchSize(), func(group *pqfile.RowGroup) bool {
		return req.Where.MayMatch(func(name string) source.Bounds {
			if at := f.schema.Index(name); at >= 0 {
				return f.Bounds(group, f.physical.Root.Children[at])
			}
			return source.Bounds{}
		})
	})
	scan.Schema = schema
	return scan, nil
}

// Plan returns a scan, with no schema, of the row groups that keep accepts, and the first row of each of its splits.
func (f *File) Plan(columns []Column, batchRows int, keep func(*pqfile.RowGroup) bool) (*source.Scan, []int64) {
	s := &scan{file: f, columns: columns, batchRows: batchRows}
	s.Stats.Files, s.Stats.RowGroups = 1, len(f.physical.RowGroups)
	// The rows of a repeated column cannot be found without decoding it.
	divisible := !slices.ContainsFunc(f.physical.Leaves, func(n *pqfile.Node) bool { return n.Rep > 0 })
	var next int64
	for i := range f.physical.RowGroups {
		group, first := &f.physical.RowGroups[i], next
		if next += group.Rows; group.Rows == 0 {
			continue
		}
		if !keep(group) {
			s.Stats.RowGroupsPruned++
			continue
		}
		s.Rows += group.Rows
		parts := int64(1)
		if divisible {
			parts = min(max(group.Rows/SplitRows, 1), maxSplitsInGroup)
		}
		for part := range parts {
			from, to := group.Rows/parts*part, group.Rows/parts*(part+1)
			if part == parts-1 {
				to = group.Rows
			}
			s.firsts = append(s.firsts, first+from)
			s.Splits = append(s.Splits, func(ctx context.Context, emit func(*source.Batch) error) error {
				return s.read(ctx, group, first, from, to, emit)
			})
		}
	}
	return &s.Scan, s.firsts
}

func (s *scan) acquire() []column {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.idle); n > 0 {
		columns := s.idle[n-1]
		s.idle = s.idle[:n-1]
		return columns
	}
	columns := make([]column, len(s.columns))
	for i, c := range s.columns {
		if isFlat(c.Node) {
			columns[i] = newFlatColumn(s.file.physical, c.Node, c.Exact)
		} else {
			columns[i] = newNestedColumn(s.file, c.Node, c.Exact)
		}
	}
	return columns
}

func (s *scan) release(columns []column) {
	for _, c := range columns {
		s.Stats.BytesRead.Add(c.takeBytesRead())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// A scan of many files holds the scan of each until all have been read.
	if s.ended++; s.ended < len(s.firsts) {
		s.idle = append(s.idle, columns)
	} else {
		s.idle, s.ended = nil, 0
	}
}

// read emits rows from to to-1 of a row group that starts at row first of the file.
func (s *scan) read(ctx context.Context, group *pqfile.RowGroup, first, from, to int64, emit func(*source.Batch) error) error {
	columns := s.acquire()
	defer s.release(columns)
	if err := s.each(columns, func(_ int, c column) error { return c.start(group, from) }); err != nil {
		return err
	}
	batch := &source.Batch{Columns: make([]table.Column, len(columns)), File: s.file.info.Name}
	// A batch ends where any column's page does, so each column of it has one encoding.
	shorten := func(_ int, c column) (err error) {
		if batch.Rows, err = c.available(batch.Rows); err == nil && batch.Rows == 0 {
			return errFewValues
		}
		return err
	}
	fill := func(i int, c column) (err error) {
		batch.Columns[i], err = c.read(batch.Rows)
		return err
	}
	for row := from; row < to; row += int64(batch.Rows) {
		if err := ctx.Err(); err != nil {
			return err
		}
		batch.Rows, batch.Offset = int(min(int64(s.batchRows), to-row)), first+row
		if err := s.each(columns, shorten); err != nil {
			return err
		}
		if err := s.each(columns, fill); err != nil {
			return err
		}
		if err := emit(batch); err != nil {
			return err
		}
	}
	return nil
}

// each calls do on every column, and blames an error or panic on the one at hand.
func (s *scan) each(columns []column, do func(int, column) error) (err error) {
	var name string
	defer s.file.describe(&err, &name)
	for i, c := range columns {
		name = s.columns[i].Node.Name
		if err := do(i, c); err != nil {
			return err
		}
	}
	return nil
}
