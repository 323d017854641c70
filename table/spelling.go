package table

import (
	"cmp"
	"slices"
)

// Spelling is the text that a row's number was read from, such as "007".
type Spelling struct {
	Row  int32
	Text string
}

// Spellings lists, in order of row, the numbers of a column that print
// differently from how they were written. It is nil when there are none.
type Spellings []Spelling

// At returns the spelling of a row, or "" if it has the usual one.
func (s Spellings) At(row int) string {
	if i := s.from(row); i < len(s) && int(s[i].Row) == row {
		return s[i].Text
	}
	return ""
}

// from returns the position of the first spelling at or after a row.
func (s Spellings) from(row int) int {
	i, _ := slices.BinarySearchFunc(s, row, func(e Spelling, row int) int { return cmp.Compare(int(e.Row), row) })
	return i
}

// add appends other, with its rows moved by offset.
func (s Spellings) add(other Spellings, offset int) Spellings {
	s = slices.Grow(s, len(other))
	for _, e := range other {
		s = append(s, Spelling{e.Row + int32(offset), e.Text})
	}
	return s
}

// slice returns a copy of the spellings of rows from to to-1.
func (s Spellings) slice(from, to int) Spellings {
	return Spellings(nil).add(s[s.from(from):s.from(to)], -from)
}

// take returns the spellings of the given rows.
func (s Spellings) take(rows []int32) Spellings {
	if len(s) == 0 {
		return nil
	}
	// Marking the spelled rows saves most searches, if there are enough to save.
	var marked NullBitmap
	if len(rows) > len(s)+int(s[len(s)-1].Row)/64 {
		for _, e := range s {
			marked.Set(int(e.Row))
		}
	}
	var out Spellings
	for i, row := range rows {
		if marked != nil && !marked.Get(int(row)) {
			continue
		}
		if text := s.At(int(row)); text != "" {
			out = append(out, Spelling{int32(i), text})
		}
	}
	return out
}

func (s Spellings) byteSize() int64 {
	size := 24 * int64(len(s))
	for _, e := range s {
		size += int64(len(e.Text))
	}
	return size
}
