package table

// Column is a sequence of values of one kind, some of which may be null.
//
// The columns of a [Table] and of a scan's batches are always one of
// [*IntColumn], [*FloatColumn], [*StringColumn], [*BoolColumn], [*DateColumn],
// [*TimestampColumn] and [*AnyColumn], which are made with struct literals.
// [Concrete] turns any other Column into one of those.
//
// In all but AnyColumn, Nulls marks the rows that have no value, whose place in
// Values means nothing. Missing marks those of them that are undefined rather
// than null; only code that tells the two apart needs to read it.
type Column interface {
	Kind() Kind
	Len() int
	// ValueAt returns row i. It is for edges; loops read the typed slices.
	ValueAt(i int) Value
	// IsNull reports whether row i is null, blank or undefined. NaN is not null.
	IsNull(i int) bool
	NullCount() int
}

// IntColumn holds 64-bit integers.
type IntColumn struct {
	Values         []int64
	Nulls, Missing NullBitmap
	Spellings      Spellings
	// Blanks says that the column was read from text, so that the nulls which
	// are neither Missing nor Plain were empty cells. See [Blank].
	Blanks bool
	// Plain marks the ordinary nulls of such a column, as when a lookup found no row.
	Plain NullBitmap
}

// FloatColumn holds floating-point numbers. Its fields are those of [IntColumn].
type FloatColumn struct {
	Values         []float64
	Nulls, Missing NullBitmap
	Spellings      Spellings
	Blanks         bool
	Plain          NullBitmap
}

// StringColumn holds text, plain or dictionary-coded.
//
// When Codes is nil, row i is Values[i]. Otherwise Values is a dictionary and
// row i is Values[Codes[i]]; the code of a null row is in range too. A
// dictionary may hold unused and repeated entries. Its entries never change,
// even between batches, so work done for one can be kept while
// [StringColumn.SharesDictionary] holds.
type StringColumn struct {
	Values         []string
	Codes          []int32
	Nulls, Missing NullBitmap
}

// BoolColumn holds true and false.
type BoolColumn struct {
	Values         []bool
	Nulls, Missing NullBitmap
}

// DateColumn holds calendar days, as days since 1970-01-01.
type DateColumn struct {
	Values         []int32
	Nulls, Missing NullBitmap
}

// TimestampColumn holds times, as microseconds since 1970.
type TimestampColumn struct {
	Values         []int64
	Nulls, Missing NullBitmap
	// Wall says that the times have no zone. See [WallTimestamp].
	Wall bool
}

// AnyColumn holds nested or mixed values. Its nulls are among its Values.
type AnyColumn struct {
	Values []Value
}

// absent returns the value of a null row.
func absent(missing NullBitmap, i int, blank bool) Value {
	switch {
	case missing.Get(i):
		return Undefined()
	case blank:
		return Blank()
	}
	return Null()
}

// Kind returns KindInt.
func (c *IntColumn) Kind() Kind { return KindInt }

// Len returns the number of rows.
func (c *IntColumn) Len() int { return len(c.Values) }

// IsNull reports whether row i has no value.
func (c *IntColumn) IsNull(i int) bool { return c.Nulls.Get(i) }

// NullCount returns the number of rows with no value.
func (c *IntColumn) NullCount() int { return c.Nulls.Count() }

// ValueAt returns row i.
func (c *IntColumn) ValueAt(i int) Value {
	if c.Nulls.Get(i) {
		return absent(c.Missing, i, c.Blanks && !c.Plain.Get(i))
	}
	if c.Spellings != nil {
		return Int(c.Values[i]).Spelled(c.Spellings.At(i))
	}
	return Int(c.Values[i])
}

// Kind returns KindFloat.
func (c *FloatColumn) Kind() Kind { return KindFloat }

// Len returns the number of rows.
func (c *FloatColumn) Len() int { return len(c.Values) }

// IsNull reports whether row i has no value.
func (c *FloatColumn) IsNull(i int) bool { return c.Nulls.Get(i) }

// NullCount returns the number of rows with no value.
func (c *FloatColumn) NullCount() int { return c.Nulls.Count() }

// ValueAt returns row i.
func (c *FloatColumn) ValueAt(i int) Value {
	if c.Nulls.Get(i) {
		return absent(c.Missing, i, c.Blanks && !c.Plain.Get(i))
	}
	if c.Spellings != nil {
		return Float(c.Values[i]).Spelled(c.Spellings.At(i))
	}
	return Float(c.Values[i])
}

// Kind returns KindString.
func (c *StringColumn) Kind() Kind { return KindString }

// Len returns the number of rows.
func (c *StringColumn) Len() int {
	if c.Codes != nil {
		return len(c.Codes)
	}
	return len(c.Values)
}

// IsNull reports whether row i has no value.
func (c *StringColumn) IsNull(i int) bool { return c.Nulls.Get(i) }

// NullCount returns the number of rows with no value.
func (c *StringColumn) NullCount() int { return c.Nulls.Count() }

// ValueAt returns row i.
func (c *StringColumn) ValueAt(i int) Value {
	if c.Nulls.Get(i) {
		return absent(c.Missing, i, false)
	}
	return String(c.At(i))
}

// At returns the text of row i, which means nothing if the row is null.
func (c *StringColumn) At(i int) string {
	if c.Codes != nil {
		return c.Values[c.Codes[i]]
	}
	return c.Values[i]
}

// SharesDictionary reports whether c is coded and its dictionary starts with
// all of dict, the Values of an earlier coded column. It compares addresses,
// so it may report false for equal dictionaries.
func (c *StringColumn) SharesDictionary(dict []string) bool {
	return c.Codes != nil && len(dict) > 0 && len(c.Values) >= len(dict) && &c.Values[0] == &dict[0]
}

// Kind returns KindBool.
func (c *BoolColumn) Kind() Kind { return KindBool }

// Len returns the number of rows.
func (c *BoolColumn) Len() int { return len(c.Values) }

// IsNull reports whether row i has no value.
func (c *BoolColumn) IsNull(i int) bool { return c.Nulls.Get(i) }

// NullCount returns the number of rows with no value.
func (c *BoolColumn) NullCount() int { return c.Nulls.Count() }

// ValueAt returns row i.
func (c *BoolColumn) ValueAt(i int) Value {
	if c.Nulls.Get(i) {
		return absent(c.Missing, i, false)
	}
	return Bool(c.Values[i])
}

// Kind returns KindDate.
func (c *DateColumn) Kind() Kind { return KindDate }

// Len returns the number of rows.
func (c *DateColumn) Len() int { return len(c.Values) }

// IsNull reports whether row i has no value.
func (c *DateColumn) IsNull(i int) bool { return c.Nulls.Get(i) }

// NullCount returns the number of rows with no value.
func (c *DateColumn) NullCount() int { return c.Nulls.Count() }

// ValueAt returns row i.
func (c *DateColumn) ValueAt(i int) Value {
	if c.Nulls.Get(i) {
		return absent(c.Missing, i, false)
	}
	return Date(c.Values[i])
}

// Kind returns KindTimestamp.
func (c *TimestampColumn) Kind() Kind { return KindTimestamp }

// Len returns the number of rows.
func (c *TimestampColumn) Len() int { return len(c.Values) }

// IsNull reports whether row i has no value.
func (c *TimestampColumn) IsNull(i int) bool { return c.Nulls.Get(i) }

// NullCount returns the number of rows with no value.
func (c *TimestampColumn) NullCount() int { return c.Nulls.Count() }

// ValueAt returns row i.
func (c *TimestampColumn) ValueAt(i int) Value {
	if c.Nulls.Get(i) {
		return absent(c.Missing, i, false)
	}
	if c.Wall {
		return WallTimestamp(c.Values[i])
	}
	return Timestamp(c.Values[i])
}

// Kind returns KindAny.
func (c *AnyColumn) Kind() Kind { return KindAny }

// Len returns the number of rows.
func (c *AnyColumn) Len() int { return len(c.Values) }

// IsNull reports whether row i has no value.
func (c *AnyColumn) IsNull(i int) bool { return c.Values[i].IsNull() }

// NullCount returns the number of rows with no value.
func (c *AnyColumn) NullCount() int { return Nulls(c).Count() }

// ValueAt returns row i.
func (c *AnyColumn) ValueAt(i int) Value { return c.Values[i] }
