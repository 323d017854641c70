package table

// NullableColumn is any column with more of its rows made null.
type NullableColumn struct {
	Column
	Nulls NullBitmap
}

// IsNull reports whether row i is marked, or null in the wrapped column.
func (c NullableColumn) IsNull(i int) bool { return c.Nulls.Get(i) || c.Column.IsNull(i) }

// NullCount returns the number of rows with no value.
func (c NullableColumn) NullCount() int { return Nulls(c).Count() }

// ValueAt returns row i.
func (c NullableColumn) ValueAt(i int) Value {
	if c.Nulls.Get(i) {
		return Null()
	}
	return c.Column.ValueAt(i)
}

// Concrete returns c as one of the package's seven column types. It copies
// only a column that is not one already.
func Concrete(c Column) Column {
	switch c.(type) {
	case *IntColumn, *FloatColumn, *StringColumn, *BoolColumn, *DateColumn, *TimestampColumn, *AnyColumn:
		return c
	}
	b := NewBuilder(c.Kind(), c.Len())
	for i := range c.Len() {
		b.Append(c.ValueAt(i))
	}
	return b.Column()
}

// Nulls returns the rows of c that have no value. The caller must not change it.
func Nulls(c Column) NullBitmap {
	if nulls, _ := masks(c); nulls != nil {
		return *nulls
	}
	var nulls NullBitmap
	for i := range c.Len() {
		if c.IsNull(i) {
			nulls.Set(i)
		}
	}
	return nulls
}

// masks returns the addresses of a column's bitmaps, or nil if it has none.
func masks(c Column) (nulls, missing *NullBitmap) {
	switch c := c.(type) {
	case *IntColumn:
		return &c.Nulls, &c.Missing
	case *FloatColumn:
		return &c.Nulls, &c.Missing
	case *StringColumn:
		return &c.Nulls, &c.Missing
	case *BoolColumn:
		return &c.Nulls, &c.Missing
	case *DateColumn:
		return &c.Nulls, &c.Missing
	case *TimestampColumn:
		return &c.Nulls, &c.Missing
	}
	return nil, nil
}
