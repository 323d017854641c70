package csv

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/prism/prism/source/internal/legacy"
	"github.com/prism/prism/table"
)

// converter turns the cells of one column into batches, reusing its buffers.
type converter struct {
	column
	rules      *numberRules
	valuesOnly bool

	ints    table.IntColumn
	floats  table.FloatColumn
	strings table.StringColumn
	mixed   table.AnyColumn

	nulls     table.NullBitmap
	missing   table.NullBitmap
	spelled   []int32 // the rows that need their spelling
	spellings table.Spellings
	plain     []string
	codes     []int32
	dict      dictionary
	packed    []byte
	ends      []int

	strays  incident
	notUTF8 bool
}

// reset starts a new split.
func (c *converter) reset() {
	c.dict.reset()
	c.strays, c.notUTF8 = incident{}, false
}

// convert returns false if a cell does not fit what was guessed of the column.
func (c *converter) convert(p *parser, cells []span) (table.Column, bool) {
	if c.kind == table.KindString {
		return c.text(p, cells), true
	}
	if c.kind == table.KindAny {
		return c.numbersAndStrays(p, cells), true
	}
	c.nulls, c.missing, c.spelled = c.nulls[:0], c.missing[:0], c.spelled[:0]
	if c.kind == table.KindInt {
		ok := c.readInts(p.buf, cells)
		c.ints.Nulls, c.ints.Missing, c.ints.Spellings, c.ints.Blanks = orNil(c.nulls), orNil(c.missing), c.spell(p.buf, cells), true
		return &c.ints, ok
	}
	ok := c.readFloats(p.buf, cells)
	c.floats.Nulls, c.floats.Missing, c.floats.Spellings, c.floats.Blanks = orNil(c.nulls), orNil(c.missing), c.spell(p.buf, cells), true
	return &c.floats, ok
}

func orNil(b table.NullBitmap) table.NullBitmap {
	if len(b) == 0 {
		return nil
	}
	return b
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (c *converter) readInts(buf []byte, cells []span) bool {
	values := resize(c.ints.Values, len(cells))
	c.ints.Values = values
	custom := c.rules.missing != nil // which may list numbers, such as -999
	for row, at := range cells {
		cell := buf[at.start:at.end]
		digits, scale, ok := parseShort(cell, '.')
		if !ok || scale >= 0 || custom {
			n, ok := c.unusual(row, cell)
			if digits = n.int; !ok || !n.isInt {
				return false
			}
		} else if !c.valuesOnly && !printsTheSame(cell, scale) {
			c.spelled = append(c.spelled, int32(row))
		}
		values[row] = digits
	}
	return true
}

func (c *converter) readFloats(buf []byte, cells []span) bool {
	values := resize(c.floats.Values, len(cells))
	c.floats.Values = values
	custom := c.rules.missing != nil
	for row, at := range cells {
		cell := buf[at.start:at.end]
		digits, scale, ok := parseShort(cell, c.style.decimal)
		if !ok || custom {
			n, ok := c.unusual(row, cell)
			if values[row] = n.float; !ok {
				return false
			}
			continue
		}
		values[row] = float64(digits) / powersOfTen[max(scale, 0)]
		if !c.valuesOnly && !printsTheSame(cell, scale) {
			c.spelled = append(c.spelled, int32(row))
		}
	}
	return true
}

// unusual reads a cell that parseShort cannot. A null is returned as the integer 0.
func (c *converter) unusual(row int, cell []byte) (n number, ok bool) {
	if cell = bytes.TrimSpace(cell); len(cell) == 0 || c.rules.isMissing(cell) {
		// A word such as NA is undefined, not blank: arithmetic must not take it for 0.
		if c.nulls.Set(row); len(cell) > 0 {
			c.missing.Set(row)
		}
		return number{isInt: true}, true
	}
	if n, ok = parseNumber(cell, c.style); !ok {
		n = number{}
		n.float, ok = parseInfinity(cell)
	}
	if ok && slices.Contains(c.rules.sentinels, n.float) {
		c.nulls.Set(row)
		c.missing.Set(row)
		return number{isInt: true}, true
	}
	if !c.valuesOnly {
		var scratch [32]byte
		v := table.Float(n.float)
		if c.kind == table.KindInt {
			v = table.Int(n.int)
		}
		if !bytes.Equal(v.AppendString(scratch[:0]), cell) {
			c.spelled = append(c.spelled, int32(row))
		}
	}
	return n, ok && n.marks&^c.marks == 0
}

// spell returns the spellings of a batch, or nil if it needs none.
func (c *converter) spell(buf []byte, cells []span) table.Spellings {
	if len(c.spelled) == 0 {
		return nil
	}
	c.packed, c.ends = c.packed[:0], c.ends[:0]
	for _, row := range c.spelled {
		c.pack(bytes.TrimSpace(buf[cells[row].start:cells[row].end]))
	}
	c.spellings = resize(c.spellings, len(c.spelled))
	all, start := string(c.packed), 0
	for i, row := range c.spelled {
		c.spellings[i], start = table.Spelling{Row: row, Text: all[start:c.ends[i]]}, c.ends[i]
	}
	return c.spellings
}

// pack adds a cell to those that will share one allocation.
func (c *converter) pack(cell []byte) {
	if utf8.Valid(cell) {
		c.packed = append(c.packed, cell...)
	} else {
		c.packed, c.notUTF8 = legacy.AppendUTF8(c.packed, cell), true
	}
	c.ends = append(c.ends, len(c.packed))
}

func (c *converter) text(p *parser, cells []span) table.Column {
	c.packed, c.ends, c.missing = c.packed[:0], c.ends[:0], c.missing[:0]
	if c.stray && c.valuesOnly {
		c.packAsNumbers(p, cells)
	} else if c.codes = resize(c.codes, len(cells)); c.dict.encode(p.buf, cells, c.codes) {
		c.notUTF8 = c.notUTF8 || c.dict.notUTF8
		c.strings = table.StringColumn{Values: c.dict.values, Codes: c.codes}
		return &c.strings
	} else {
		c.packAll(p.buf, cells)
	}
	c.plain = resize(c.plain, len(cells))
	all, start := string(c.packed), 0
	for row, end := range c.ends {
		c.plain[row], start = all[start:end], end
	}
	c.strings = table.StringColumn{Values: c.plain, Nulls: orNil(c.missing), Missing: orNil(c.missing)}
	return &c.strings
}

// packAll packs every cell, checking the encoding of them all at once.
func (c *converter) packAll(buf []byte, cells []span) {
	packed, ends := c.packed, resize(c.ends, len(cells))
	for row, at := range cells {
		packed = append(packed, buf[at.start:at.end]...)
		ends[row] = len(packed)
	}
	if c.packed, c.ends = packed, ends; !utf8.Valid(packed) {
		c.packed, c.ends = c.packed[:0], c.ends[:0]
		for _, at := range cells {
			c.pack(buf[at.start:at.end])
		}
	}
}

// packAsNumbers packs a column that is wanted as numbers but has some cells
// that are not. It counts those, and writes the rest as JavaScript reads them.
func (c *converter) packAsNumbers(p *parser, cells []span) {
	var scratch [32]byte
	for row, at := range cells {
		cell := bytes.TrimSpace(p.buf[at.start:at.end])
		if len(cell) > 0 && c.rules.isMissing(cell) {
			c.missing.Set(row)
		} else if n, ok := parseNumber(cell, c.style); ok {
			cell = table.Float(n.float).AppendString(scratch[:0])
		} else if len(cell) > 0 {
			c.strays.add(incident{1, p.base + int64(at.start)})
		}
		c.pack(cell)
	}
}

// numbersAndStrays reads each cell that is a number as one, and counts the others, which stay text.
func (c *converter) numbersAndStrays(p *parser, cells []span) table.Column {
	c.mixed.Values = resize(c.mixed.Values, len(cells))
	for row, at := range cells {
		cell := p.buf[at.start:at.end]
		v := c.rules.value(cell, c.style)
		if c.notUTF8 = c.notUTF8 || !utf8.Valid(cell); v.Kind() == table.KindString {
			c.strays.add(incident{1, p.base + int64(at.start)})
		}
		c.mixed.Values[row] = v
	}
	return &c.mixed
}

// value reads one cell, as a number if it is one.
func (r *numberRules) value(cell []byte, s style) table.Value {
	switch cell = bytes.TrimSpace(cell); {
	case len(cell) == 0:
		return table.Blank()
	case r.isMissing(cell):
		return table.Undefined()
	}
	text := legacy.String(cell)
	n, ok := parseNumber(cell, s)
	if !ok {
		n.float, ok = parseInfinity(cell)
	}
	if !ok {
		return table.String(text)
	}
	if slices.Contains(r.sentinels, n.float) {
		return table.Undefined()
	}
	return table.Float(n.float).Spelled(text)
}
