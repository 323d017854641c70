package window

import (
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/table"
)

// IsPick reports whether op copies the value of another row.
func IsPick(op string) bool {
	switch op {
	case "lag", "lead", "first_value", "last_value", "nth_value", "prev_value", "next_value":
		return true
	}
	return false
}

// Ops lists the operations that only a window has.
func Ops() []string {
	return []string{
		"cume_dist", "dense_rank", "first_value", "lag", "last_value", "lead", "next_value",
		"nth_value", "ntile", "percent_rank", "prev_value", "rank", "row_number",
	}
}

// Pick computes an operation for which [IsPick] holds. It gives null where
// there is no such row. Param is the place of "nth_value", from 1, or the
// distance of "lag" and "lead", for which zero means 1, as in Vega.
func (l *Layout) Pick(op string, param float64, col table.Column) table.Column {
	picks := make([]int32, len(l.rows))
	n := portable.Int(param)
	switch op {
	case "lag", "lead":
		if n == 0 {
			n = 1
		}
		if op == "lag" {
			n = -n
		}
		for start, end := range l.groups {
			for place := start; place < end; place++ {
				picks[l.rows[place]] = l.rowWithin(place+n, start, end)
			}
		}
	case "prev_value", "next_value":
		l.fill(picks, col, op == "next_value")
	default:
		for place, s := range l.frames() {
			at := int(s.lo)
			switch op {
			case "last_value":
				at = int(s.hi) - 1
			case "nth_value":
				at += n - 1
			}
			picks[l.rows[place]] = l.rowWithin(at, int(s.lo), int(s.hi))
		}
	}
	return table.Take(col, picks)
}

func (l *Layout) rowWithin(place, start, end int) int32 {
	if place < start || place >= end {
		return -1
	}
	return l.rows[place]
}

// fill picks for each row the nearest one that is not null, starting from itself.
func (l *Layout) fill(picks []int32, col table.Column, ahead bool) {
	nulls := table.Nulls(col)
	for start, end := range l.groups {
		nearest := int32(-1)
		for i := range end - start {
			row := l.rows[start+i]
			if ahead {
				row = l.rows[end-1-i]
			}
			if !nulls.Get(int(row)) {
				nearest = row
			}
			picks[row] = nearest
		}
	}
}
