package reduce

import (
	"slices"

	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/table"
)

type count struct{ perGroup[int64] }

func (s *count) add(_ *input, ids []int32) {
	cells := s.cells
	if len(cells) == 1 {
		cells[0] += int64(len(ids))
		return
	}
	for _, id := range ids {
		cells[id]++
	}
}

func (s *count) merge(from state, ids []int32) {
	for i, n := range from.(*count).cells {
		s.cells[ids[i]] += n
	}
}

func (s *count) column(string) table.Column { return &table.IntColumn{Values: slices.Clone(s.cells)} }

type tally struct {
	perGroup[struct{ valid, missing int64 }]
}

func (s *tally) add(in *input, ids []int32) {
	for i, x := range in.numbers() {
		if x == x {
			s.cells[ids[i]].valid++
		} else if v := in.col.ValueAt(i); valid(v) {
			s.cells[ids[i]].valid++
		} else if numeric.Missing(v) {
			s.cells[ids[i]].missing++
		}
	}
}

func (s *tally) merge(from state, ids []int32) {
	for i, c := range from.(*tally).cells {
		s.cells[ids[i]].valid += c.valid
		s.cells[ids[i]].missing += c.missing
	}
}

func (s *tally) column(op string) table.Column {
	out := make([]int64, len(s.cells))
	for i, c := range s.cells {
		out[i] = c.missing
		if op == "valid" {
			out[i] = c.valid
		}
	}
	return &table.IntColumn{Values: out}
}

// distinct counts the pairs of a group and a value. Null counts as a value.
type distinct struct {
	perGroup[int64]
	pairs  group.Index
	groups [][]int64 // of each pair, in pieces
	values []table.Column
	held   int64
	wide   []int64
}

func (s *distinct) add(in *input, ids []int32) {
	s.wide = s.wide[:0]
	for _, id := range ids {
		s.wide = append(s.wide, int64(id))
	}
	s.addPairs(s.wide, in.col)
}

func (s *distinct) addPairs(groups []int64, values table.Column) {
	fresh := s.pairs.Add([]table.Column{&table.IntColumn{Values: groups}, values}, len(groups)).First
	if len(fresh) == 0 {
		return
	}
	kept := make([]int64, len(fresh))
	for i, row := range fresh {
		kept[i] = groups[row]
		s.cells[kept[i]]++
	}
	s.groups, s.values = append(s.groups, kept), append(s.values, table.Take(values, fresh))
	s.held += 32 * int64(len(fresh))
}

func (s *distinct) merge(from state, ids []int32) {
	other := from.(*distinct)
	for i, groups := range other.groups {
		for j, id := range groups {
			groups[j] = int64(ids[id])
		}
		s.addPairs(groups, other.values[i])
	}
}

func (s *distinct) reset() {
	s.perGroup.reset()
	s.pairs.Reset()
	s.groups, s.values, s.held = nil, nil, 0
}

func (s *distinct) bytes() int64 { return s.perGroup.bytes() + s.pairs.Bytes() + s.held }

func (s *distinct) column(string) table.Column {
	return &table.IntColumn{Values: slices.Clone(s.cells)}
}

// rowList keeps every row of a group, as an object.
type rowList struct {
	perGroup[[]table.Value]
	held int64
}

func (s *rowList) add(in *input, ids []int32) {
	for i, id := range ids {
		s.cells[id] = append(s.cells[id], in.rows.Row(i))
	}
	s.held += int64(len(ids)) * int64(96+48*len(in.rows.Schema()))
}

func (s *rowList) merge(from state, ids []int32) {
	other := from.(*rowList)
	for i, rows := range other.cells {
		s.cells[ids[i]] = append(s.cells[ids[i]], rows...)
	}
	s.held += other.held
}

func (s *rowList) reset() { *s = rowList{} }

func (s *rowList) bytes() int64 { return s.perGroup.bytes() + s.held }

func (s *rowList) column(string) table.Column {
	out := make([]table.Value, len(s.cells))
	for i, rows := range s.cells {
		out[i] = table.List(rows...)
	}
	return &table.AnyColumn{Values: out}
}
