package pqscan

import (
	"math/bits"
	"slices"

	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/table"
)

// values gives the runs of one leaf their kind.
type values struct {
	leaf       *pqfile.Node
	reader     *pqfile.Reader
	converter  func(*pqfile.Node) *converter
	plain      *converter
	dictionary *pqfile.Vector
	entries    table.Column // the dictionary, converted
}

func newValues(f *pqfile.File, leaf *pqfile.Node, exact bool) values {
	converter := newConverter
	if exact {
		converter = exactConverter
	}
	return values{leaf: leaf, reader: f.NewReader(leaf), converter: converter, plain: converter(leaf)}
}

// of returns a run's dictionary if it has one, and otherwise the values that are present.
func (v *values) of(run *pqfile.Run) table.Column {
	if run.Dictionary == nil {
		return v.plain.convert(&run.Plain)
	}
	if run.Dictionary != v.dictionary {
		// A converter of its own, since batches that were kept still point at the last dictionary.
		v.dictionary, v.entries = run.Dictionary, v.converter(v.leaf).convert(run.Dictionary)
	}
	return v.entries
}

func (v *values) takeBytesRead() (n int64) {
	n, v.reader.BytesRead = v.reader.BytesRead, 0
	return n
}

// flatColumn reads a field that is a single value.
type flatColumn struct {
	values
	coded    table.StringColumn
	gathered table.Column
}

func newFlatColumn(f *pqfile.File, leaf *pqfile.Node, exact bool) *flatColumn {
	return &flatColumn{values: newValues(f, leaf, exact)}
}

func (c *flatColumn) start(group *pqfile.RowGroup, row int64) error {
	if err := c.reader.Start(group); err != nil {
		return err
	}
	return c.reader.Skip(row)
}

func (c *flatColumn) available(limit int) (int, error) {
	n, err := c.reader.Available()
	return min(n, limit), err
}

func (c *flatColumn) read(rows int) (table.Column, error) {
	run, err := c.reader.Read(rows)
	if err != nil {
		return nil, err
	}
	col, nulls := c.of(run), run.Nulls
	if run.Dictionary != nil {
		run.Indices = spread(run.Indices, nulls, rows)
		if text, ok := col.(*table.StringColumn); ok {
			c.coded = table.StringColumn{Values: text.Values, Codes: run.Indices, Nulls: nulls}
			return &c.coded, nil
		}
		c.gathered = table.TakeInto(c.gathered, col, run.Indices)
		col = c.gathered
	}
	switch col := col.(type) {
	case *table.IntColumn:
		col.Values, col.Nulls = spread(col.Values, nulls, rows), nulls
	case *table.FloatColumn:
		if len(col.Values) < rows {
			spreadSpellings(col.Spellings, nulls)
		}
		col.Values, col.Nulls = spread(col.Values, nulls, rows), nulls
	case *table.StringColumn:
		col.Values, col.Nulls = spread(col.Values, nulls, rows), nulls
	case *table.BoolColumn:
		col.Values, col.Nulls = spread(col.Values, nulls, rows), nulls
	case *table.DateColumn:
		col.Values, col.Nulls = spread(col.Values, nulls, rows), nulls
	case *table.TimestampColumn:
		col.Values, col.Nulls = spread(col.Values, nulls, rows), nulls
	}
	return col, nil
}

// spreadSpellings renumbers spellings as [spread] moves their values.
func spreadSpellings(spellings table.Spellings, nulls table.NullBitmap) {
	for row, present := 0, int32(0); len(spellings) > 0; row++ {
		if nulls.Get(row) {
			continue
		}
		if spellings[0].Row == present {
			spellings[0].Row, spellings = int32(row), spellings[1:]
		}
		present++
	}
}

// spread moves values apart, in place, to leave a zero in each null row.
// Values that already fill the rows are left alone.
func spread[T any](values []T, nulls table.NullBitmap, rows int) []T {
	gaps := rows - len(values)
	if gaps == 0 {
		return values
	}
	values = slices.Grow(values, gaps)[:rows]
	var zero T
	for at, end := len(nulls)-1, rows; at >= 0; at-- {
		for w := nulls[at]; w != 0; gaps-- {
			bit := bits.Len64(w) - 1
			row := at*64 + bit
			copy(values[row+1:end], values[row+1-gaps:])
			values[row], end, w = zero, row, w&^(1<<bit)
		}
	}
	return values
}
