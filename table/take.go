package table

import (
	"slices"

	"github.com/prism/prism/internal/huge"
)

// Take returns the given rows of c, in that order. A negative row gives null.
// The result shares nothing with c but a dictionary.
func Take(c Column, rows []int32) Column { return TakeInto(nil, c, rows) }

// TakeInto is [Take] that reuses the buffers of spare, which is nil or a
// result of an earlier call that is no longer needed.
func TakeInto(spare, c Column, rows []int32) Column {
	var out Column
	var pad bool
	switch c := Concrete(c).(type) {
	case *IntColumn:
		o := reuse[IntColumn](spare)
		o.Values, pad = gather(o.Values, c.Values, rows)
		o.Spellings, o.Blanks, o.Plain = c.Spellings.take(rows), c.Blanks, c.Plain.take(rows, c.Blanks && pad)
		o.Nulls, o.Missing, out = c.Nulls.take(rows, pad), c.Missing.take(rows, false), o
	case *FloatColumn:
		o := reuse[FloatColumn](spare)
		o.Values, pad = gather(o.Values, c.Values, rows)
		o.Spellings, o.Blanks, o.Plain = c.Spellings.take(rows), c.Blanks, c.Plain.take(rows, c.Blanks && pad)
		o.Nulls, o.Missing, out = c.Nulls.take(rows, pad), c.Missing.take(rows, false), o
	case *StringColumn:
		o := reuse[StringColumn](spare)
		if c.Codes != nil && len(c.Values) > 0 {
			o.Codes, pad = gather(o.Codes, c.Codes, rows)
			o.Values = c.Values
		} else {
			if o.Codes != nil { // its Values are another column's dictionary
				o.Values, o.Codes = nil, nil
			}
			o.Values, pad = gather(o.Values, c.Values, rows)
		}
		o.Nulls, o.Missing, out = c.Nulls.take(rows, pad), c.Missing.take(rows, false), o
	case *BoolColumn:
		o := reuse[BoolColumn](spare)
		o.Values, pad = gather(o.Values, c.Values, rows)
		o.Nulls, o.Missing, out = c.Nulls.take(rows, pad), c.Missing.take(rows, false), o
	case *DateColumn:
		o := reuse[DateColumn](spare)
		o.Values, pad = gather(o.Values, c.Values, rows)
		o.Nulls, o.Missing, out = c.Nulls.take(rows, pad), c.Missing.take(rows, false), o
	case *TimestampColumn:
		o := reuse[TimestampColumn](spare)
		o.Values, pad = gather(o.Values, c.Values, rows)
		o.Wall = c.Wall
		o.Nulls, o.Missing, out = c.Nulls.take(rows, pad), c.Missing.take(rows, false), o
	case *AnyColumn:
		o := reuse[AnyColumn](spare)
		o.Values, _ = gather(o.Values, c.Values, rows)
		out = o
	}
	return out
}

// reuse returns spare if it is a *T, and otherwise a new T.
func reuse[T any](spare Column) *T {
	if c, ok := any(spare).(*T); ok {
		return c
	}
	return new(T)
}

// gather fills dst, which it never returns nil, and reports whether any row was negative.
func gather[T any](dst, src []T, rows []int32) (_ []T, pad bool) {
	if dst == nil || cap(dst) < len(rows) {
		dst = huge.Make[T](len(rows))
	}
	dst = dst[:len(rows)]
	var zero T
	for i, r := range rows {
		if r >= 0 {
			dst[i] = src[r]
		} else {
			dst[i], pad = zero, true
		}
	}
	return dst, pad
}

// Slice returns rows from to to-1 of c, sharing its values.
func Slice(c Column, from, to int) Column {
	if from == 0 && to == c.Len() {
		return Concrete(c)
	}
	return reslice(c, from, to, false)
}

// Clone returns a copy of c that stays valid when the buffers of c are reused.
func Clone(c Column) Column { return reslice(c, 0, c.Len(), true) }

func reslice(c Column, from, to int, clone bool) Column {
	var out Column
	switch c := Concrete(c).(type) {
	case *IntColumn:
		out = &IntColumn{cut(c.Values, from, to, clone), c.Nulls, c.Missing, c.Spellings.slice(from, to), c.Blanks, c.Plain.slice(from, to)}
	case *FloatColumn:
		out = &FloatColumn{cut(c.Values, from, to, clone), c.Nulls, c.Missing, c.Spellings.slice(from, to), c.Blanks, c.Plain.slice(from, to)}
	case *StringColumn:
		if c.Codes != nil {
			out = &StringColumn{c.Values, cut(c.Codes, from, to, clone), c.Nulls, c.Missing}
		} else {
			out = &StringColumn{cut(c.Values, from, to, clone), nil, c.Nulls, c.Missing}
		}
	case *BoolColumn:
		out = &BoolColumn{cut(c.Values, from, to, clone), c.Nulls, c.Missing}
	case *DateColumn:
		out = &DateColumn{cut(c.Values, from, to, clone), c.Nulls, c.Missing}
	case *TimestampColumn:
		out = &TimestampColumn{cut(c.Values, from, to, clone), c.Nulls, c.Missing, c.Wall}
	case *AnyColumn:
		return &AnyColumn{cut(c.Values, from, to, clone)}
	}
	nulls, missing := masks(out)
	*nulls, *missing = nulls.slice(from, to), missing.slice(from, to)
	return out
}

func cut[T any](s []T, from, to int, clone bool) []T {
	switch {
	case s == nil:
		return nil
	case clone:
		return slices.Clone(s[from:to])
	}
	return s[from:to:to]
}
