package group

import (
	"math"

	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/prism/prism/table"
)

// coder numbers the values of one key column. While every batch has one
// fixed-width kind it keys on 64 bits. Anything else turns it, for good, to text.
//
// Throughout the package a stored code is one more than the real one, so that zero means empty.
type coder struct {
	count int32
	kind  table.Kind // KindNull until a value is seen; KindString once keyed on text
	wall  bool

	ints  intTable
	texts textTable

	null, undefined, blank int32 // stored codes

	dictionary []string
	byEntry    []int32 // the stored code of each entry of dictionary
	bits       []int64
}

func (c *coder) reset() {
	c.ints.reset()
	c.texts.reset()
	*c = coder{ints: c.ints, texts: c.texts, byEntry: c.byEntry[:0], bits: c.bits}
}

func (c *coder) code(out []int32, col table.Column) {
	if s, ok := col.(*table.StringColumn); ok {
		c.useText()
		c.codeStrings(out, s)
		return
	}
	bits, wall, ok := c.bitsOf(col)
	if ok && c.kind == table.KindNull {
		c.kind, c.wall, c.ints.floats = col.Kind(), wall, col.Kind() == table.KindFloat
	}
	if ok && c.kind == col.Kind() && c.wall == wall {
		c.ints.prepare(bits)
		c.betweenNulls(out, col, func(from, to int) { c.ints.code(out[from:to], bits[from:to], &c.count) })
		return
	}
	for i := range out {
		if v := col.ValueAt(i); v.IsNull() {
			out[i] = c.codeNull(v)
		} else {
			c.useText()
			out[i] = c.texts.code(v.String(), &c.count)
		}
	}
}

// betweenNulls codes the null rows, and has run code each stretch of the others, all in row order.
func (c *coder) betweenNulls(out []int32, col table.Column, run func(from, to int)) {
	from := 0
	for i := range table.Nulls(col).All {
		if from < i {
			run(from, i)
		}
		out[i], from = c.codeNull(col.ValueAt(i)), i+1
	}
	run(from, len(out))
}

func (c *coder) codeNull(v table.Value) int32 {
	stored := &c.null
	switch {
	case v.IsUndefined():
		stored = &c.undefined
	case v.IsBlank() && c.kind == table.KindString:
		return c.texts.code("", &c.count)
	case v.IsBlank():
		stored = &c.blank
	}
	if *stored == 0 {
		c.count++
		*stored = c.count
	}
	return *stored - 1
}

// bitsOf returns 64 bits for each row that are equal only when the keys are, if the column has such.
func (c *coder) bitsOf(col table.Column) (bits []int64, wall, ok bool) {
	switch col := col.(type) {
	case *table.IntColumn:
		return col.Values, false, col.Spellings == nil
	case *table.TimestampColumn:
		return col.Values, col.Wall, true
	case *table.FloatColumn:
		return unsafecast.Slice[int64](col.Values), false, col.Spellings == nil
	case *table.DateColumn:
		c.bits = resize(c.bits, len(col.Values))
		for i, v := range col.Values {
			c.bits[i] = int64(v)
		}
		return c.bits, false, true
	case *table.BoolColumn:
		c.bits = resize(c.bits, len(col.Values))
		for i, v := range col.Values {
			c.bits[i] = 0
			if v {
				c.bits[i] = 1
			}
		}
		return c.bits, false, true
	}
	return nil, false, false
}

// useText moves the keys seen so far to the table of text.
func (c *coder) useText() {
	if c.kind == table.KindString {
		return
	}
	for _, s := range c.ints.slots {
		if s.code != 0 {
			code := s.code - 1
			c.texts.code(c.valueOf(int64(s.head)).String(), &code)
		}
	}
	if c.blank != 0 {
		code := c.blank - 1
		c.texts.code("", &code)
	}
	c.ints.reset()
	c.kind = table.KindString
}

// valueOf is the inverse of bitsOf.
func (c *coder) valueOf(bits int64) table.Value {
	switch {
	case c.kind == table.KindFloat:
		return table.Float(math.Float64frombits(uint64(bits)))
	case c.kind == table.KindDate:
		return table.Date(int32(bits))
	case c.kind == table.KindBool:
		return table.Bool(bits != 0)
	case c.kind == table.KindTimestamp && c.wall:
		return table.WallTimestamp(bits)
	case c.kind == table.KindTimestamp:
		return table.Timestamp(bits)
	}
	return table.Int(bits)
}

func (c *coder) codeStrings(out []int32, col *table.StringColumn) {
	if col.Codes == nil {
		c.betweenNulls(out, col, func(from, to int) { c.texts.codeAll(out[from:to], col.Values[from:to], &c.count) })
		return
	}
	if len(c.dictionary) == 0 || !col.SharesDictionary(c.dictionary) {
		c.byEntry = c.byEntry[:0]
	}
	c.dictionary = col.Values
	c.byEntry = append(c.byEntry, make([]int32, len(col.Values)-len(c.byEntry))...)
	c.betweenNulls(out, col, func(from, to int) {
		byEntry, out := c.byEntry, out[from:to]
		for i, entry := range col.Codes[from:to] {
			stored := byEntry[entry]
			if stored == 0 {
				stored = c.texts.code(col.Values[entry], &c.count) + 1
				byEntry[entry] = stored
			}
			out[i] = stored - 1
		}
	})
}
