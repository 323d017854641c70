// Package match finds the rows of one table whose keys equal those of another.
//
// The key columns of the smaller side go into [Build], and a [Prober] then
// gives the matching rows for batches of the other. Keys compare by their text,
// whatever their kinds, so 7 matches "7" and not 007. A prober first groups its
// batch, so text is made once a distinct key and not once a row.
package match

import (
	"encoding/binary"
	"slices"

	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/table"
)

// WordsPerRow is about how many eight-byte words a Table takes for each row.
const WordsPerRow = 12

// Table holds the rows of each key. It is safe for concurrent use.
type Table struct {
	rows       map[string][]int32
	size       int
	unique     bool
	nullsMatch bool
	// padded holds, by its plain form, the first row of each key that has another. Usually it is nil.
	padded map[string]int32
}

// Build indexes that many rows. Unless nullsMatch is set, a key with a null in it matches nothing.
func Build(keys []table.Column, rows int, nullsMatch bool) *Table {
	groups := group.Rows(keys, rows)
	t := &Table{rows: make(map[string][]int32, groups.Len()), size: rows, unique: true, nullsMatch: nullsMatch}
	var text []byte
	for _, members := range groups.Members(nil) {
		var ok bool
		if text, ok = t.spell(text, keys, int(members[0])); !ok {
			continue
		}
		if earlier, ok := t.rows[string(text)]; ok { // null and undefined group apart, and match alike
			members = slices.Concat(earlier, members)
			slices.Sort(members)
		}
		t.rows[string(text)], t.unique = members, t.unique && len(members) == 1
		t.notePadded(text, members[0])
	}
	return t
}

// Len returns the number of rows that were indexed.
func (t *Table) Len() int { return t.size }

// IsUnique reports whether no key has more than one row.
func (t *Table) IsUnique() bool { return t.unique }

// spell writes the text of a row's key over buf, and reports whether it can match.
func (t *Table) spell(buf []byte, keys []table.Column, row int) ([]byte, bool) {
	buf = buf[:0]
	for _, key := range keys {
		switch v := key.ValueAt(row); {
		case v.IsNull() && !t.nullsMatch:
			return buf, false
		case v.IsNull() && !v.IsBlank():
			buf = binary.LittleEndian.AppendUint32(buf, 0)
		default:
			// Each value ends with one more than its length, so no two keys run together.
			start := len(buf)
			buf = v.AppendString(buf)
			buf = binary.LittleEndian.AppendUint32(buf, uint32(len(buf)-start+1))
		}
	}
	return buf, true
}

// Prober looks up batches in a Table. It is for one goroutine.
type Prober struct {
	table *Table
	seen  group.Index
	rows  [][]int32 // of the table, for each key seen
	last  []int32   // the last of each of rows, or -1
	text  []byte
	all   [][]int32

	near  []int32 // for each key seen that has no rows, one whose key is padded otherwise, or -1
	plain []byte
	// NearMiss, if not nil, is told of each key that matches nothing only because of its padding:
	// of a row of the batch that has it, and of a row of the table that it would have matched.
	NearMiss func(keys []table.Column, row int, tableRow int32)
}

// maxSeen bounds the memory of a prober whose keys hardly repeat.
const maxSeen = 1 << 18

// Prober returns a new prober.
func (t *Table) Prober() *Prober { return &Prober{table: t} }

// group returns, for each row, its key's place in p.rows.
func (p *Prober) group(keys []table.Column, n int) []int32 {
	if p.seen.Len() > maxSeen {
		p.seen.Reset()
		p.rows, p.last, p.near = p.rows[:0], p.last[:0], p.near[:0]
	}
	groups := p.seen.Add(keys, n)
	for _, row := range groups.First {
		var rows []int32
		var ok bool
		if p.text, ok = p.table.spell(p.text, keys, int(row)); ok {
			rows = p.table.rows[string(p.text)]
		}
		last, near := int32(-1), int32(-1)
		if len(rows) > 0 {
			last = rows[len(rows)-1]
		} else if ok {
			near = p.nearRow()
		}
		if near >= 0 && p.NearMiss != nil {
			p.NearMiss(keys, int(row), near)
		}
		p.rows, p.last, p.near = append(p.rows, rows), append(p.last, last), append(p.near, near)
	}
	return groups.IDs
}

// All returns the matching rows, in order, for each of n rows of keys. The result is valid until the next call.
func (p *Prober) All(keys []table.Column, n int) [][]int32 {
	p.all = p.all[:0]
	for _, id := range p.group(keys, n) {
		p.all = append(p.all, p.rows[id])
	}
	return p.all
}

// Last writes over buf the last matching row, or else none, for each of n rows of keys.
func (p *Prober) Last(buf []int32, keys []table.Column, n int, none int32) []int32 {
	ids := p.group(keys, n)
	buf = slices.Grow(buf[:0], n)[:len(ids)]
	last := p.last
	for i, id := range ids {
		row := last[id]
		if row < 0 {
			row = none
		}
		buf[i] = row
	}
	return buf
}
