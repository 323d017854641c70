// Package order sorts rows as Vega does.
//
// Key columns go in and a stable permutation comes out. Nulls come first, then
// NaN, then numbers and times by value and strings by UTF-16 code unit. Each
// key is first turned into integers, so long tables sort by radix.
package order

import (
	"cmp"
	"math"
	"slices"

	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/huge"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/table"
)

// Key holds an integer for each row. Rows sort as their integers do, and tie when those are equal.
type Key []uint64

const signBit = 1 << 63

// KeyOf returns the key that sorts by a column.
func KeyOf(c table.Column, descending bool) Key {
	key := Key(huge.Make[uint64](c.Len()))
	switch c := c.(type) {
	case *table.IntColumn:
		intKeys(key, c.Values)
	case *table.TimestampColumn:
		intKeys(key, c.Values)
	case *table.DateColumn:
		intKeys(key, c.Values)
	case *table.FloatColumn:
		for i, v := range c.Values {
			key[i] = floatKey(v)
		}
	default:
		rankKeys(key, c)
	}
	for i := range table.Nulls(c).All {
		key[i] = 0
	}
	if descending {
		for i := range key {
			key[i] = ^key[i]
		}
	}
	return key
}

func intKeys[T int32 | int64](key Key, values []T) {
	for i, v := range values {
		key[i] = max(1, uint64(v)^signBit)
	}
}

func floatKey(v float64) uint64 {
	switch bits := math.Float64bits(v); {
	case v != v:
		return 1
	case v < 0:
		return ^bits
	default:
		return bits | signBit
	}
}

// rankKeys sorts only the distinct values, and gives each row the rank of its own.
func rankKeys(key Key, c table.Column) {
	groups := group.Rows([]table.Column{c}, len(key))
	values, sorted := make([]table.Value, groups.Len()), identity(groups.Len())
	for id, row := range groups.First {
		values[id] = c.ValueAt(int(row))
	}
	compare := func(a, b int32) int { return Compare(values[a], values[b]) }
	if c.Kind() == table.KindAny {
		slices.SortStableFunc(sorted, compare) // mixed values have no total order
	} else {
		slices.SortFunc(sorted, compare)
	}
	ranks, rank := make([]uint64, len(sorted)), uint64(1)
	for i, id := range sorted {
		if i > 0 && compare(sorted[i-1], id) != 0 {
			rank++
		}
		ranks[id] = rank
	}
	for i, id := range groups.IDs {
		key[i] = ranks[id]
	}
}

// Compare orders two values. Those that JavaScript cannot order, such as a word and a number, tie.
func Compare(a, b table.Value) int {
	if c := cmp.Compare(class(a), class(b)); c != 0 || class(a) != present {
		return c
	}
	switch {
	case a.Kind() == table.KindInt && b.Kind() == table.KindInt:
		return cmp.Compare(a.Int(), b.Int())
	case a.Kind().IsTime() && b.Kind().IsTime():
		return cmp.Compare(a.Micros(), b.Micros())
	case isText(a) && isText(b):
		return CompareText(a.String(), b.String())
	}
	switch x, y := number(a), number(b); {
	case x < y:
		return -1
	case x > y:
		return 1
	}
	return 0
}

const (
	null = iota
	notANumber
	present
)

func class(v table.Value) int {
	switch {
	case v.IsNull():
		return null
	case v.Kind() == table.KindFloat && math.IsNaN(v.Float()):
		return notANumber
	}
	return present
}

func isText(v table.Value) bool { return v.Kind() == table.KindString || v.Kind() == table.KindList }

func number(v table.Value) float64 {
	if numeric.Missing(v) {
		return 0
	}
	return numeric.Of(v, nil)
}

// CompareText orders strings as JavaScript does, by UTF-16 code unit.
func CompareText(a, b string) int {
	for i := range min(len(a), len(b)) {
		x, y := a[i], b[i]
		if x == y {
			continue
		}
		// Surrogate pairs, which start at 0xF0 in UTF-8, come before U+E000 to U+FFFF.
		if x >= 0xEE && y >= 0xEE && (x >= 0xF0) != (y >= 0xF0) {
			x, y = y, x
		}
		return cmp.Compare(x, y)
	}
	return cmp.Compare(len(a), len(b))
}

func identity(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}
