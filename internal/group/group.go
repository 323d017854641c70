// Package group numbers the distinct keys of rows, in the order first seen.
//
// Key columns go in, whole or a batch at a time, and a group number for each
// row comes out. Keys compare as Vega's do, by their text, so 1 and "1" are
// one key, and 007 and 7 are two. Null, undefined and NaN are each a key. Only
// columns of mixed kinds pay for that: the others are grouped on their
// dictionary codes, their integers or their bits.
package group

import (
	"slices"

	"github.com/prism/prism/table"
)

// Groups is a partition of rows.
type Groups struct {
	IDs   []int32 // the group of each row
	First []int32 // the first row of each group, ascending
}

// Rows partitions that many rows by their keys. With no keys, they are one group.
func Rows(keys []table.Column, rows int) Groups {
	if len(keys) == 1 && rows > 0 && rows <= fewRows {
		if texts, ok := keys[0].(*table.StringColumn); ok && texts.NullCount() == 0 {
			return fewTexts(texts, rows)
		}
	}
	var x Index
	return x.Add(keys, rows)
}

// fewRows is the most rows for which comparing each with every group is cheaper than making a hash table.
const fewRows = 16

func fewTexts(texts *table.StringColumn, rows int) Groups {
	g := Groups{IDs: make([]int32, rows), First: make([]int32, 0, rows)}
	for i := range rows {
		id := slices.IndexFunc(g.First, func(first int32) bool { return texts.At(int(first)) == texts.At(i) })
		if id < 0 {
			id, g.First = len(g.First), append(g.First, int32(i))
		}
		g.IDs[i] = int32(id)
	}
	return g
}

// Len returns the number of groups.
func (g Groups) Len() int { return len(g.First) }

// Members lists the rows of each group, in their own order or, if order is
// not nil, in that one. The lists share one array.
func (g Groups) Members(order []int32) [][]int32 {
	sizes := make([]int32, g.Len())
	for _, id := range g.IDs {
		sizes[id]++
	}
	members, rest := make([][]int32, g.Len()), make([]int32, len(g.IDs))
	for id, n := range sizes {
		members[id], rest = rest[:0:n], rest[n:]
	}
	for i := range g.IDs {
		row := int32(i)
		if order != nil {
			row = order[i]
		}
		members[g.IDs[row]] = append(members[g.IDs[row]], row)
	}
	return members
}

// Index numbers keys across batches. The zero Index is empty and ready to use.
type Index struct {
	coders []coder // one a key column
	pairs  []Pairs // pairs[i] joins the groups of the columns up to i with column i+1
	groups int

	ids, codes, first []int32
}

// Len returns the number of groups so far.
func (x *Index) Len() int { return x.groups }

// Add numbers the rows of a batch, which has the same number of key columns
// each time. First lists only the groups that are new. The result is valid until the next call.
func (x *Index) Add(keys []table.Column, rows int) Groups {
	x.ids, x.first = resize(x.ids, rows), x.first[:0]
	if rows == 0 {
		return Groups{}
	}
	before := x.groups
	if len(keys) == 0 {
		clear(x.ids)
		x.groups = 1
	} else {
		x.code(keys)
	}
	x.first = slices.Grow(x.first, x.groups-before)
	for i, next := 0, int32(before); int(next) < x.groups; i++ {
		if x.ids[i] == next {
			x.first = append(x.first, int32(i))
			next++
		}
	}
	return Groups{IDs: x.ids, First: x.first}
}

func (x *Index) code(keys []table.Column) {
	if x.coders == nil {
		x.coders, x.pairs = make([]coder, len(keys)), make([]Pairs, len(keys)-1)
	}
	x.coders[0].code(x.ids, keys[0])
	x.groups = int(x.coders[0].count)
	for i, key := range keys[1:] {
		c, p := &x.coders[i+1], &x.pairs[i]
		x.codes = resize(x.codes, len(x.ids))
		c.code(x.codes, key)
		p.Code(x.ids, x.codes, x.groups, int(c.count))
		x.groups = int(p.count)
	}
}

// Reset empties the index and keeps its memory.
func (x *Index) Reset() {
	for i := range x.coders {
		x.coders[i].reset()
	}
	for i := range x.pairs {
		x.pairs[i].Reset()
	}
	x.groups = 0
}

// Bytes estimates the memory that the index holds.
func (x *Index) Bytes() int64 {
	var n int
	for i := range x.coders {
		n += 16*len(x.coders[i].ints.slots) + 16*len(x.coders[i].texts.slots) + cap(x.coders[i].texts.long)
	}
	for i := range x.pairs {
		n += int(x.pairs[i].Bytes())
	}
	return int64(n)
}

// resize returns a slice of length n, with any content.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
