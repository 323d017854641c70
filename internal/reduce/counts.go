package reduce

import (
	"slices"

	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/table"
)

type count struct{ perGroup[int64] }

func (s *count) add(_ *input, ids []int32) {
	cells := s.ready(ids)
	if len(cells) == 1 {
		cells[0] += int64(len(ids))
		return
	}
	if !inRuns(ids) {
		for _, id := range ids {
			cells[id]++
		}
		return
	}
	for from, to := 0, 0; from < len(ids); from = to {
		for id := ids[from]; to < len(ids) && ids[to] == id; {
			to++
		}
		cells[ids[from]] += int64(to - from)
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
