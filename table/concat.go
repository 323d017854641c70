package table

import (
	"slices"

	"github.com/prism/prism/internal/huge"
)

// Concat returns the rows of the columns one after another, in the narrowest
// kind that holds them all (see [Widen]). The result shares no buffer with them.
func Concat(cols ...Column) Column {
	if len(cols) == 1 {
		return Clone(cols[0])
	}
	rows := 0
	for _, c := range cols {
		rows += c.Len()
	}
	if out := concatAlike(allFloats(cols), rows); out != nil {
		nulls, missing := masks(out)
		offset := 0
		for _, c := range cols {
			n, m := masks(c)
			nulls.add(*n, offset)
			missing.add(*m, offset)
			offset += c.Len()
		}
		return keepBlanks(out, cols)
	}
	// A column with no values has no say in the kind, unless all are so.
	kind, fallback := KindNull, KindNull
	for _, c := range cols {
		fallback = Widen(fallback, c.Kind())
		if c.NullCount() < c.Len() {
			kind = Widen(kind, c.Kind())
		}
	}
	if kind == KindNull {
		kind = fallback
	}
	b := NewBuilder(kind, rows)
	for _, c := range cols {
		for i := range c.Len() {
			b.Append(c.ValueAt(i))
		}
	}
	return keepBlanks(b.Column(), cols)
}

// concatAlike joins the values, but not the bitmaps, of columns that have one
// typed representation. It returns nil for any others.
func concatAlike(cols []Column, rows int) Column {
	if len(cols) == 0 {
		return nil
	}
	if cs, ok := allOf[*IntColumn](cols); ok {
		out := &IntColumn{Values: huge.Make[int64](rows)[:0]}
		for _, c := range cs {
			out.Spellings = out.Spellings.add(c.Spellings, len(out.Values))
			out.Values = append(out.Values, c.Values...)
		}
		return out
	}
	if cs, ok := allOf[*FloatColumn](cols); ok {
		out := &FloatColumn{Values: huge.Make[float64](rows)[:0]}
		for _, c := range cs {
			out.Spellings = out.Spellings.add(c.Spellings, len(out.Values))
			out.Values = append(out.Values, c.Values...)
		}
		return out
	}
	if cs, ok := allOf[*StringColumn](cols); ok {
		return concatStrings(cs, rows)
	}
	if cs, ok := allOf[*BoolColumn](cols); ok {
		out := &BoolColumn{Values: huge.Make[bool](rows)[:0]}
		for _, c := range cs {
			out.Values = append(out.Values, c.Values...)
		}
		return out
	}
	if cs, ok := allOf[*DateColumn](cols); ok {
		out := &DateColumn{Values: huge.Make[int32](rows)[:0]}
		for _, c := range cs {
			out.Values = append(out.Values, c.Values...)
		}
		return out
	}
	if cs, ok := allOf[*TimestampColumn](cols); ok {
		out := &TimestampColumn{Values: huge.Make[int64](rows)[:0], Wall: cs[0].Wall}
		for _, c := range cs {
			if c.Wall != out.Wall {
				return nil
			}
			out.Values = append(out.Values, c.Values...)
		}
		return out
	}
	return nil
}

// allFloats turns the integer columns into floats if the rest are floats, some
// have values, and no integer would change. Otherwise it returns cols.
func allFloats(cols []Column) []Column {
	if !slices.ContainsFunc(cols, func(c Column) bool { return c.Kind() == KindInt }) ||
		!slices.ContainsFunc(cols, func(c Column) bool { return c.Kind() == KindFloat && c.NullCount() < c.Len() }) {
		return cols
	}
	out := slices.Clone(cols)
	for i, c := range cols {
		ints, ok := c.(*IntColumn)
		if !ok {
			continue
		}
		floats := make([]float64, len(ints.Values))
		for row, n := range ints.Values {
			if n > 1<<53 || n < -1<<53 {
				return cols
			}
			floats[row] = float64(n)
		}
		out[i] = &FloatColumn{floats, ints.Nulls, ints.Missing, ints.Spellings, ints.Blanks, ints.Plain}
	}
	return out
}

func allOf[T Column](cols []Column) ([]T, bool) {
	var out []T
	for _, c := range cols {
		t, ok := c.(T)
		if !ok {
			return nil, false
		}
		out = append(out, t)
	}
	return out, true
}

// keepBlanks marks out, which holds the rows of cols, as read from text if one of them was.
func keepBlanks(out Column, cols []Column) Column {
	flag, plain := blanksOf(out)
	if flag == nil || *flag {
		return out
	}
	*flag = slices.ContainsFunc(cols, func(c Column) bool {
		flag, _ := blanksOf(c)
		return flag != nil && *flag
	})
	for offset, i := 0, 0; *flag && i < len(cols); i++ {
		if fromText, own := blanksOf(cols[i]); fromText != nil && *fromText {
			plain.add(*own, offset)
		} else {
			plain.add(Nulls(cols[i]), offset)
		}
		offset += cols[i].Len()
	}
	return out
}

// blanksOf returns the addresses of a number column's Blanks and Plain, or nil.
func blanksOf(c Column) (*bool, *NullBitmap) {
	switch c := c.(type) {
	case *IntColumn:
		return &c.Blanks, &c.Plain
	case *FloatColumn:
		return &c.Blanks, &c.Plain
	}
	return nil, nil
}

// concatStrings merges dictionaries if every column has one, keeping only the
// entries in use.
func concatStrings(cols []*StringColumn, rows int) *StringColumn {
	coded := rows > 0
	for _, c := range cols {
		coded = coded && (c.Codes != nil || c.Len() == 0)
	}
	if !coded {
		out := &StringColumn{Values: huge.Make[string](rows)[:0]}
		for _, c := range cols {
			for i := range c.Len() {
				out.Values = append(out.Values, c.At(i))
			}
		}
		out.compact()
		return out
	}
	out := &StringColumn{Codes: huge.Make[int32](rows)[:0]}
	index := map[string]int32{}
	var dict []string
	var recode []int32 // one more than the new code; 0 until an entry is met
	for _, c := range cols {
		if !c.SharesDictionary(dict) {
			recode = recode[:0]
		}
		dict, recode = c.Values, padded(recode, len(c.Values))
		for _, code := range c.Codes {
			if recode[code] == 0 {
				s := dict[code]
				if index[s] == 0 {
					out.Values = append(out.Values, s)
					index[s] = int32(len(out.Values))
				}
				recode[code] = index[s]
			}
			out.Codes = append(out.Codes, recode[code]-1)
		}
	}
	return out
}
