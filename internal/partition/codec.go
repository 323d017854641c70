package partition

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/prism/prism/table"
)

// Storable reports whether columns of a kind can be set aside.
func Storable(k table.Kind) bool {
	switch k {
	case table.KindInt, table.KindFloat, table.KindString, table.KindBool, table.KindDate, table.KindTimestamp:
		return true
	default:
		return false
	}
}

var le = binary.LittleEndian

// encoder writes columns as bytes that only this process reads back, losing nothing.
type encoder struct {
	out []byte

	// For the dictionary of a few rows: the new code of each old one, plus one, and the old codes in use.
	recoded, used, codes []int32
}

func (e *encoder) column(col table.Column) {
	switch c := col.(type) {
	case *table.IntColumn:
		e.out = appendInts(e.out, c.Values)
		e.spellings(c.Spellings, c.Blanks)
		e.nulls(c.Nulls, c.Missing, c.Plain)
	case *table.FloatColumn:
		for _, x := range c.Values {
			e.out = le.AppendUint64(e.out, math.Float64bits(x))
		}
		e.spellings(c.Spellings, c.Blanks)
		e.nulls(c.Nulls, c.Missing, c.Plain)
	case *table.StringColumn:
		e.strings(c)
		e.nulls(c.Nulls, c.Missing)
	case *table.BoolColumn:
		for _, b := range c.Values {
			e.flag(b)
		}
		e.nulls(c.Nulls, c.Missing)
	case *table.DateColumn:
		e.out = appendInts(e.out, c.Values)
		e.nulls(c.Nulls, c.Missing)
	case *table.TimestampColumn:
		e.out = appendInts(e.out, c.Values)
		e.flag(c.Wall)
		e.nulls(c.Nulls, c.Missing)
	}
}

func (e *encoder) count(n int) { e.out = binary.AppendUvarint(e.out, uint64(n)) }

func (e *encoder) flag(on bool) {
	if e.out = append(e.out, 0); on {
		e.out[len(e.out)-1] = 1
	}
}

func (e *encoder) text(s string) {
	e.count(len(s))
	e.out = append(e.out, s...)
}

func (e *encoder) nulls(bitmaps ...table.NullBitmap) {
	for _, b := range bitmaps {
		e.count(len(b))
		for _, word := range b {
			e.out = le.AppendUint64(e.out, word)
		}
	}
}

func (e *encoder) spellings(all table.Spellings, blanks bool) {
	e.flag(blanks)
	e.count(len(all))
	for _, s := range all {
		e.count(int(s.Row))
		e.text(s.Text)
	}
}

// strings writes only those entries of a dictionary that the rows use.
func (e *encoder) strings(c *table.StringColumn) {
	if e.flag(c.Codes != nil); c.Codes == nil {
		for _, s := range c.Values {
			e.text(s)
		}
		return
	}
	if len(e.recoded) < len(c.Values) {
		e.recoded = make([]int32, 2*len(c.Values))
	}
	e.used, e.codes = e.used[:0], resize(e.codes, len(c.Codes))
	for i, code := range c.Codes {
		if e.recoded[code] == 0 {
			e.used = append(e.used, code)
			e.recoded[code] = int32(len(e.used))
		}
		e.codes[i] = e.recoded[code] - 1
	}
	e.count(len(e.used))
	for _, code := range e.used {
		e.text(c.Values[code])
		e.recoded[code] = 0
	}
	e.out = appendInts(e.out, e.codes)
}

// appendInts writes the least of some integers, and then how far above it each is, in as few bytes as the widest needs.
func appendInts[T int32 | int64](out []byte, values []T) []byte {
	lo, hi := values[0], values[0]
	for _, x := range values {
		lo, hi = min(lo, x), max(hi, x)
	}
	width := 0
	for span := uint64(hi) - uint64(lo); span > 0; span >>= 8 {
		width++
	}
	out = append(binary.AppendVarint(out, int64(lo)), byte(width))
	if width == 0 {
		return out
	}
	// Each is written as eight bytes, whose last the next one overwrites.
	at := len(out)
	out = slices.Grow(out, width*len(values)+slack)
	for _, x := range values {
		le.PutUint64(out[at:at+8], uint64(x)-uint64(lo))
		at += width
	}
	return out[:at]
}

// slack is the capacity that a decoder's bytes must have past their end.
const slack = 8

// decoder reads what an encoder wrote.
type decoder struct{ in []byte }

// column reads that many rows, into the buffers of spare if it is not nil.
func (d *decoder) column(kind table.Kind, rows int, spare table.Column) table.Column {
	switch kind {
	case table.KindInt:
		c := reuse[*table.IntColumn](spare)
		c.Values = readInts(d, c.Values, rows)
		c.Spellings, c.Blanks = d.spellings()
		c.Nulls, c.Missing, c.Plain = d.bitmap(), d.bitmap(), d.bitmap()
		return c
	case table.KindFloat:
		c := reuse[*table.FloatColumn](spare)
		c.Values = resize(c.Values, rows)
		in := d.bytes(8 * rows)
		for i := range c.Values {
			c.Values[i] = math.Float64frombits(le.Uint64(in[8*i:]))
		}
		c.Spellings, c.Blanks = d.spellings()
		c.Nulls, c.Missing, c.Plain = d.bitmap(), d.bitmap(), d.bitmap()
		return c
	case table.KindString:
		c := reuse[*table.StringColumn](spare)
		if d.flag() {
			c.Values = d.texts(d.count())
			c.Codes = readInts(d, c.Codes, rows)
		} else {
			c.Values, c.Codes = d.texts(rows), nil
		}
		c.Nulls, c.Missing = d.bitmap(), d.bitmap()
		return c
	case table.KindBool:
		c := reuse[*table.BoolColumn](spare)
		c.Values = resize(c.Values, rows)
		for i := range c.Values {
			c.Values[i] = d.flag()
		}
		c.Nulls, c.Missing = d.bitmap(), d.bitmap()
		return c
	case table.KindDate:
		c := reuse[*table.DateColumn](spare)
		c.Values = readInts(d, c.Values, rows)
		c.Nulls, c.Missing = d.bitmap(), d.bitmap()
		return c
	default:
		c := reuse[*table.TimestampColumn](spare)
		c.Values = readInts(d, c.Values, rows)
		c.Wall = d.flag()
		c.Nulls, c.Missing = d.bitmap(), d.bitmap()
		return c
	}
}

func reuse[P interface {
	*C
	table.Column
}, C any](spare table.Column) P {
	if c, ok := spare.(P); ok {
		return c
	}
	return new(C)
}

func (d *decoder) bytes(n int) (b []byte) {
	b, d.in = d.in[:n], d.in[n:]
	return b
}

func (d *decoder) flag() bool { return d.bytes(1)[0] != 0 }

func (d *decoder) count() int {
	n, size := binary.Uvarint(d.in)
	d.bytes(size)
	return int(n)
}

// texts makes one allocation for all their characters.
func (d *decoder) texts(n int) []string {
	ahead := *d
	for range n {
		ahead.bytes(ahead.count())
	}
	all, texts := string(d.in[:len(d.in)-len(ahead.in)]), make([]string, n)
	for i := range texts {
		size := len(d.bytes(d.count()))
		end := len(all) - (len(d.in) - len(ahead.in))
		texts[i] = all[end-size : end]
	}
	return texts
}

func (d *decoder) bitmap() (b table.NullBitmap) {
	for range d.count() {
		b = append(b, le.Uint64(d.bytes(8)))
	}
	return b
}

func (d *decoder) spellings() (all table.Spellings, blanks bool) {
	blanks = d.flag()
	for range d.count() {
		row := d.count()
		all = append(all, table.Spelling{Row: int32(row), Text: string(d.bytes(d.count()))})
	}
	return all, blanks
}

func readInts[T int32 | int64](d *decoder, into []T, rows int) []T {
	lo, size := binary.Varint(d.in)
	width := int(d.bytes(size + 1)[size])
	in, mask := d.bytes(width*rows), uint64(1)<<(8*width)-1
	into = resize(into, rows)
	for i := range into {
		into[i] = T(uint64(lo) + le.Uint64(in[i*width:i*width+8])&mask)
	}
	return into
}

// resize returns a slice of length n, with any content.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
