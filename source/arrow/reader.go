package arrow

import (
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// NewReader returns the batches of a [source.Read], or of a stream, as Arrow records.
// It takes over closing them, which the reader's last Release does. A record's memory
// is the garbage collector's, so it stays valid.
//
// The kinds become boolean, int64, float64, utf8, date32 and timestamps in microseconds, which
// are in UTC or have no zone. Nested and mixed values become JSON text. Every field is nullable.
// Only rows tell whether times have a zone, so with a timestamp field it waits for the first batch.
func NewReader(batches source.Batches) (array.RecordReader, error) {
	r, schema := &reader{batches: batches}, batches.Schema()
	r.refs.Store(1)
	if slices.ContainsFunc(schema, func(f table.Field) bool { return f.Kind == table.KindTimestamp }) {
		if r.ahead, r.err = batches.Next(); r.Err() != nil {
			return nil, errors.Join(r.err, batches.Close())
		}
	}
	fields := make([]arrow.Field, len(schema))
	for i, f := range schema {
		wall := false
		if r.ahead != nil {
			times, ok := r.ahead.Columns()[i].(*table.TimestampColumn)
			wall = ok && times.Wall
		}
		fields[i] = arrow.Field{Name: f.Name, Type: typeOf(f.Kind, wall), Nullable: true}
	}
	r.schema = arrow.NewSchema(fields, nil)
	return r, nil
}

// ReadTable reads what [NewReader] would into an Arrow table, and closes the batches.
func ReadTable(batches source.Batches, lim limits.Limits) (arrow.Table, error) {
	r, err := NewReader(batches)
	if err != nil {
		return nil, err
	}
	defer r.Release()
	var records []arrow.RecordBatch
	budget, rows := budget.New(lim), int64(0)
	for r.Next() {
		record := r.RecordBatch()
		rows += record.NumRows()
		if err := lim.Check(limits.Rows, float64(rows), "", "the data's rows"); err != nil {
			return nil, err
		}
		for _, column := range record.Columns() {
			if err := budget.Take(int64(column.Data().SizeInBytes()), "", "the data"); err != nil {
				return nil, err
			}
		}
		records = append(records, record)
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	return array.NewTableFromRecords(r.Schema(), records), nil
}

type reader struct {
	batches source.Batches
	schema  *arrow.Schema
	refs    atomic.Int64
	ahead   *table.Table // was read to learn the schema
	record  arrow.RecordBatch
	err     error // io.EOF at the end
}

func (r *reader) Schema() *arrow.Schema          { return r.schema }
func (r *reader) RecordBatch() arrow.RecordBatch { return r.record }
func (r *reader) Record() arrow.RecordBatch      { return r.record }
func (r *reader) Retain()                        { r.refs.Add(1) }

func (r *reader) Release() {
	if r.refs.Add(-1) == 0 {
		_ = r.batches.Close() // they were only read
	}
}

func (r *reader) Err() error {
	if r.err == io.EOF { //nolint:errorlint // an error that wraps it is a file cut short
		return nil
	}
	return r.err
}

func (r *reader) Next() bool {
	rows := r.ahead
	if r.ahead, r.record = nil, nil; rows == nil && r.err == nil {
		rows, r.err = r.batches.Next()
	}
	columns := make([]arrow.Array, r.schema.NumFields())
	for i := 0; i < len(columns) && r.err == nil; i++ {
		columns[i], r.err = export(rows.Columns()[i], r.schema.Field(i))
	}
	if r.err == nil {
		r.record = array.NewRecordBatch(r.schema, columns, int64(rows.Len()))
	}
	return r.err == nil
}

func typeOf(kind table.Kind, wall bool) arrow.DataType {
	switch {
	case kind == table.KindBool:
		return arrow.FixedWidthTypes.Boolean
	case kind == table.KindInt:
		return arrow.PrimitiveTypes.Int64
	case kind == table.KindFloat:
		return arrow.PrimitiveTypes.Float64
	case kind == table.KindDate:
		return arrow.FixedWidthTypes.Date32
	case kind == table.KindTimestamp && wall:
		return &arrow.TimestampType{Unit: arrow.Microsecond}
	case kind == table.KindTimestamp:
		return &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"}
	}
	return arrow.BinaryTypes.String
}

// export returns a column as an array. Both are immutable, so they share their numbers.
func export(column table.Column, field arrow.Field) (arrow.Array, error) {
	if typeOf(column.Kind(), false).ID() != field.Type.ID() {
		return nil, diag.Errorf(diag.ResolveInvalidTable, "", "the column %q has become %s, and is no longer %s", field.Name, column.Kind(), field.Type)
	}
	rows, buffers := column.Len(), make([]*memory.Buffer, 2, 3)
	if column.NullCount() > 0 {
		buffers[0] = memory.NewBufferBytes(bits(rows, func(row int) bool { return !column.IsNull(row) }))
	}
	var values []byte
	switch c := column.(type) {
	case *table.BoolColumn:
		values = bits(rows, func(row int) bool { return c.Values[row] })
	case *table.IntColumn:
		values = arrow.GetBytes(c.Values)
	case *table.FloatColumn:
		values = arrow.GetBytes(c.Values)
	case *table.DateColumn:
		values = arrow.GetBytes(c.Values)
	case *table.TimestampColumn:
		values = arrow.GetBytes(c.Values)
	default:
		texts, isText := c.(*table.StringColumn)
		ends, text := make([]int32, rows+1), []byte{}
		for row := range rows {
			switch {
			case c.IsNull(row):
			case isText:
				text = append(text, texts.At(row)...)
			default:
				text = c.ValueAt(row).AppendJSON(text)
			}
			if ends[row+1] = int32(len(text)); int(ends[row+1]) != len(text) {
				return nil, diag.Errorf(diag.LimitExceeded, "", "one batch of %q has over 2 GiB of text", field.Name).WithHint("leave the column out")
			}
		}
		values, buffers = arrow.GetBytes(ends), append(buffers, memory.NewBufferBytes(text))
	}
	buffers[1] = memory.NewBufferBytes(values)
	return array.MakeFromData(array.NewData(field.Type, rows, buffers, nil, column.NullCount(), 0)), nil
}

func bits(n int, set func(int) bool) []byte {
	bitmap := make([]byte, (n+7)/8)
	for i := range n {
		if set(i) {
			bitmap[i/8] |= 1 << (i % 8)
		}
	}
	return bitmap
}
