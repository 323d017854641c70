// Package arrow connects Prism with Apache Arrow.
//
// [Format] reads Arrow IPC files, which Feather files are, and IPC streams.
// [FromRecords] and [FromReader] make a table to chart from records in memory.
// [NewReader] and [ReadTable] give the rows of any source as Arrow records.
//
// Integers and durations are Int; floats, decimals and unsigned 64-bit integers
// are Float; times of day, UUIDs, intervals and other bytes are String; lists,
// maps, structs and unions are Any. A dictionary has the kind of its values.
package arrow

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// splitRows is how many rows a split has at least, since each decodes the dictionaries anew.
const splitRows = 1 << 17

// Format returns the format of the types arrow, feather and ipc, for prism.WithFormat.
func Format() source.Format {
	return source.Format{
		Types:      []string{"arrow", "feather", "ipc"},
		Extensions: []string{"arrows"},
		Binary:     true,
		Sniff: func(head []byte) bool {
			return bytes.HasPrefix(head, []byte(fileMagic)) || bytes.HasPrefix(head, []byte(continuation)) ||
				bytes.HasPrefix(head, []byte(oldFeatherMagic))
		},
		Open: open,
	}
}

type file struct {
	stored source.File
	info   source.Info
	lim    limits.Limits
	layout
	schema table.Schema
	fields []arrow.Field
}

func open(ctx context.Context, stored source.File, opts source.Options) (_ source.Source, err error) {
	f := &file{stored: stored, info: opts.Info(stored.Info()), lim: opts.Limits}
	defer f.describe(&err)
	if err := f.readLayout(ctx); err != nil {
		return nil, err
	}
	r, err := ipc.NewReaderFromMessageReader(&messages{file: f})
	if err != nil {
		return nil, err
	}
	defer r.Release()
	f.schema, f.fields = schemaOf(r.Schema()), r.Schema().Fields()
	return f, nil
}

func (f *file) Info() source.Info    { return f.info }
func (f *file) Schema() table.Schema { return f.schema }
func (f *file) Close() error         { return f.stored.Close() }

// DecimalScale returns the digits after the point of a column that is a decimal, which a scan gives as floats.
func (f *file) DecimalScale(column int) (int, bool) {
	typ := f.fields[column].Type
	if coded, ok := typ.(*arrow.DictionaryType); ok {
		typ = coded.ValueType
	}
	if t, ok := typ.(arrow.DecimalType); ok {
		return int(t.GetScale()), true
	}
	return 0, false
}

// describe, when deferred, turns a panic or a plain error into a diagnostic that names the file.
func (f *file) describe(err *error) {
	if r := recover(); r != nil {
		*err = panicError(r)
	}
	if d := (diag.Diagnostic{}); errors.As(*err, &d) {
		*err = d
	} else if *err != nil && !errors.Is(*err, context.Canceled) && !errors.Is(*err, context.DeadlineExceeded) {
		*err = diag.Errorf(diag.SourceMalformed, "", "cannot read %q as Arrow: %v", f.info.Name, *err).WithHint("the file may be cut short or damaged")
	}
}

func panicError(r any) error {
	if err, ok := r.(error); ok {
		return err
	}
	return fmt.Errorf("%v", r)
}

func (f *file) Scan(_ context.Context, req source.Request) (*source.Scan, error) {
	schema, positions, err := req.Bind(f.schema)
	if err != nil {
		return nil, err
	}
	scan := &source.Scan{Schema: schema}
	scan.Stats.Files = 1
	for rest := f.blocks; len(rest) > 0; {
		n, offset := 0, scan.Rows
		for ; n < len(rest) && (scan.Rows-offset < splitRows || f.sequential); n++ {
			scan.Rows += rest[n].rows
		}
		blocks := slices.Concat(f.dictionaries, rest[:n])
		rest = rest[n:]
		scan.Splits = append(scan.Splits, func(ctx context.Context, emit func(*source.Batch) error) error {
			s := &split{messages: messages{file: f, blocks: blocks, stats: &scan.Stats}, positions: positions}
			return s.read(ctx, offset, req.BatchSize(), emit)
		})
	}
	return scan, nil
}

// split reads some of a file's record batches.
type split struct {
	messages
	positions []int
	reader    *ipc.Reader
	converter converter
}

func (s *split) read(ctx context.Context, offset int64, batchRows int, emit func(*source.Batch) error) error {
	batch := &source.Batch{Columns: make([]table.Column, len(s.positions)), File: s.file.info.Name}
	for {
		columns, rows, err := s.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for from := 0; from < rows; from += batch.Rows {
			if err := ctx.Err(); err != nil {
				return err
			}
			batch.Rows, batch.Offset = min(batchRows, rows-from), offset+int64(from)
			for i, c := range columns {
				batch.Columns[i] = table.Slice(c, from, from+batch.Rows)
			}
			if err := emit(batch); err != nil {
				return err
			}
		}
		offset += int64(rows)
	}
}

// next returns the requested columns of a record batch, or io.EOF.
// The reader's memory is the garbage collector's, so it needs no release.
func (s *split) next() (columns []table.Column, rows int, err error) {
	var done bool
	func() {
		defer s.file.describe(&err)
		if s.reader == nil {
			s.converter.lim = s.file.lim
			if s.reader, err = ipc.NewReaderFromMessageReader(&s.messages); err != nil {
				return
			}
		}
		if done = !s.reader.Next(); done {
			err = s.reader.Err()
			return
		}
		rows = int(s.reader.RecordBatch().NumRows())
		columns, err = s.converter.record(s.reader.RecordBatch(), s.positions)
	}()
	if done && err == nil {
		err = io.EOF
	}
	return columns, rows, err
}

// FromRecords copies record batches of one schema into a table, for prism.Data.
func FromRecords(schema *arrow.Schema, records []arrow.RecordBatch, lim limits.Limits) (*table.Table, error) {
	r, err := array.NewRecordReader(schema, records)
	if err != nil {
		return nil, diag.Errorf(diag.ResolveInvalidTable, "", "the Arrow records do not all have the given schema").WithCause(err)
	}
	defer r.Release()
	return FromReader(r, lim)
}

// FromReader copies what is left in a reader into a table, for prism.Data. It does not release the reader.
// For an Arrow table, pass array.NewTableReader.
func FromReader(r array.RecordReader, lim limits.Limits) (*table.Table, error) {
	schema := schemaOf(r.Schema())
	positions, parts := make([]int, len(schema)), make([][]table.Column, len(schema))
	for i := range positions {
		positions[i] = i
	}
	c, budget, rows := converter{lim: lim}, budget.New(lim), int64(0)
	for r.Next() {
		rows += r.RecordBatch().NumRows()
		if err := lim.Check(limits.Rows, float64(rows), "", "the Arrow records' rows"); err != nil {
			return nil, err
		}
		columns, err := c.record(r.RecordBatch(), positions)
		if err != nil {
			return nil, diag.From(err, diag.ResolveInvalidTable, "").Err()
		}
		for i, column := range columns {
			size := 4 * int64(column.Len()) // a dictionary is shared between records
			if s, ok := column.(*table.StringColumn); !ok || s.Codes == nil {
				size = table.ByteSize(column)
			}
			if err := budget.Take(size, "", "the Arrow records"); err != nil {
				return nil, err
			}
			parts[i] = append(parts[i], column)
		}
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	if len(schema) == 0 {
		return table.NoFields(int(rows)), nil
	}
	columns := make([]table.Column, len(schema))
	for i, f := range schema {
		if columns[i] = table.AllNull(f.Kind, 0); len(parts[i]) == 1 {
			columns[i] = parts[i][0]
		} else if rows > 0 {
			columns[i], parts[i] = table.Concat(parts[i]...), nil
		}
	}
	return table.FromColumns(schema.Names(), columns, lim)
}
