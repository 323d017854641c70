package table

import (
	"cmp"
	"strconv"
)

// Builder makes a column from values, and widens its kind to hold them all:
// integers and floats make a Float column, and any other mixture an Any column.
// The zero Builder is ready to use.
type Builder struct {
	kind Kind // KindNull until the first value that is not null
	n    int
	room int // rows to allocate for

	ints    []int64 // of an Int or Timestamp column
	floats  []float64
	strings []string
	bools   []bool
	days    []int32
	values  []Value

	nulls, missing NullBitmap
	spellings      Spellings
	wall           bool
	blanks         NullBitmap // the nulls that are blank
}

// NewBuilder returns a builder that starts from the given kind, with room for
// that many rows. KindNull leaves the kind to the values.
func NewBuilder(kind Kind, rows int) *Builder {
	b := &Builder{room: rows}
	if kind > KindUndefined {
		b.widen(min(kind, KindAny))
	}
	return b
}

// ColumnOf returns the narrowest column that holds the values.
func ColumnOf(values ...Value) Column {
	b := Builder{room: len(values)}
	for _, v := range values {
		b.Append(v)
	}
	return b.Column()
}

// Len returns the number of rows appended.
func (b *Builder) Len() int { return b.n }

// Append adds a row.
func (b *Builder) Append(v Value) {
	kind := v.Kind()
	if kind != b.kind || kind == KindTimestamp {
		b.admit(v)
	}
	switch b.kind {
	case KindInt, KindTimestamp:
		b.ints = append(b.ints, int64(v.bits))
	case KindFloat:
		if kind == KindInt && v.text == "" {
			v.text = lostDigits(v.Int())
		}
		f := 0.0
		if kind > KindUndefined {
			f = v.Float()
		}
		b.floats = append(b.floats, f)
	case KindString:
		b.strings = append(b.strings, v.text)
	case KindBool:
		b.bools = append(b.bools, v.bits != 0)
	case KindDate:
		b.days = append(b.days, int32(v.bits))
	case KindAny:
		b.values = append(b.values, v)
		b.n++
		return
	default:
	}
	if kind <= KindUndefined {
		b.markNull(v)
	} else if v.text != "" && kind != KindString {
		b.spellings = append(b.spellings, Spelling{int32(b.n), v.text})
	}
	b.n++
}

func (b *Builder) markNull(v Value) {
	b.nulls.Set(b.n)
	switch {
	case v.IsUndefined():
		b.missing.Set(b.n)
	case v.IsBlank():
		b.blanks.Set(b.n)
	}
}

// plain returns the nulls that are not blank, if others are.
func (b *Builder) plain() (rows NullBitmap) {
	if b.blanks == nil {
		return nil
	}
	for i := range b.nulls.All {
		if !b.blanks.Get(i) {
			rows.Set(i)
		}
	}
	return rows
}

// lostDigits returns the text of an integer that a float64 may not print
// exactly, and "" for any other.
func lostDigits(n int64) string {
	if -1<<53 <= n && n <= 1<<53 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

// admit widens the column to a kind that can hold v.
func (b *Builder) admit(v Value) {
	if v.IsNull() {
		return
	}
	kind := Widen(b.kind, v.Kind())
	if kind == KindTimestamp && b.wall != v.IsWall() {
		if b.n == b.nulls.Count() {
			b.wall = v.IsWall()
		} else {
			kind = KindAny
		}
	}
	if kind != b.kind {
		b.widen(kind)
	}
}

func (b *Builder) widen(kind Kind) {
	room := max(b.room, b.n)
	switch kind {
	case KindInt, KindTimestamp:
		b.ints = make([]int64, b.n, room)
	case KindFloat:
		b.floats = make([]float64, b.n, room)
		written := b.spellings
		b.spellings = nil
		for i, n := range b.ints {
			b.floats[i] = float64(n)
			if text := cmp.Or(written.At(i), lostDigits(n)); text != "" {
				b.spellings = append(b.spellings, Spelling{int32(i), text})
			}
		}
		b.ints = nil
	case KindString:
		b.strings = make([]string, b.n, room)
	case KindBool:
		b.bools = make([]bool, b.n, room)
	case KindDate:
		b.days = make([]int32, b.n, room)
	default:
		values, old := make([]Value, b.n, room), b.column()
		for i := range values {
			values[i] = old.ValueAt(i)
		}
		*b = Builder{n: b.n, values: values}
	}
	b.kind = kind
}

// Column returns the rows appended, and leaves the builder empty. Rows that
// are all null make an Any column unless the builder was given a kind.
func (b *Builder) Column() Column {
	c := b.column()
	if s, ok := c.(*StringColumn); ok {
		s.compact()
	}
	*b = Builder{}
	return c
}

func (b *Builder) column() Column {
	switch b.kind {
	case KindInt:
		return &IntColumn{b.ints, b.nulls, b.missing, b.spellings, b.blanks != nil, b.plain()}
	case KindFloat:
		return &FloatColumn{b.floats, b.nulls, b.missing, b.spellings, b.blanks != nil, b.plain()}
	case KindString:
		return &StringColumn{Values: b.strings, Nulls: b.nulls, Missing: b.missing}
	case KindBool:
		return &BoolColumn{b.bools, b.nulls, b.missing}
	case KindDate:
		return &DateColumn{b.days, b.nulls, b.missing}
	case KindTimestamp:
		return &TimestampColumn{b.ints, b.nulls, b.missing, b.wall}
	case KindAny:
		return &AnyColumn{b.values}
	default:
		values := make([]Value, b.n)
		for i := range values {
			values[i] = absent(b.missing, i, b.blanks.Get(i))
		}
		return &AnyColumn{values}
	}
}

// compact codes a plain column with a dictionary where that pays: when it is
// long and its values repeat.
func (c *StringColumn) compact() {
	const minRows, trial = 256, 1024
	if c.Codes != nil || len(c.Values) < minRows {
		return
	}
	var dict []string
	index, codes := map[string]int32{}, make([]int32, len(c.Values))
	for i, s := range c.Values {
		code, ok := index[s]
		if !ok {
			if len(dict) > min(len(codes)/2, trial+i/2) {
				return
			}
			code = int32(len(dict))
			index[s], dict = code, append(dict, s)
		}
		codes[i] = code
	}
	c.Values, c.Codes = dict, codes
}

// padded returns s extended with zero values to at least n.
func padded[T any](s []T, n int) []T {
	if len(s) >= n {
		return s
	}
	return append(s, make([]T, n-len(s))...)
}

// Repeat returns a column of n rows that are all v.
func Repeat(v Value, n int) Column {
	if v.Kind() == KindString {
		return &StringColumn{Values: []string{v.text}, Codes: make([]int32, n)}
	}
	return Take(ColumnOf(v), make([]int32, n))
}

// AllNull returns a column of the given kind whose n rows are all null.
func AllNull(kind Kind, n int) Column {
	b := NewBuilder(kind, n)
	for range n {
		b.Append(Null())
	}
	return b.Column()
}
