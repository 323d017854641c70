package window

import (
	"math"

	"github.com/prism/prism/table"
)

// IsRank reports whether op tells where a row stands in its group, and so reads no field and no frame.
func IsRank(op string) bool {
	switch op {
	case "row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile":
		return true
	}
	return false
}

// standing is where a run of peers is in its group.
type standing struct {
	before  int // rows
	through int // rows, with the run's own
	runs    int // runs, with this one
	size    int // rows in the group
}

// Rank computes an operation for which [IsRank] holds. Only "ntile" reads tiles.
func (l *Layout) Rank(op string, tiles float64) table.Column {
	switch op {
	case "rank":
		return &table.IntColumn{Values: byStanding(l, func(s standing) int64 { return int64(s.before + 1) })}
	case "dense_rank":
		return &table.IntColumn{Values: byStanding(l, func(s standing) int64 { return int64(s.runs) })}
	case "percent_rank":
		return &table.FloatColumn{Values: byStanding(l, func(s standing) float64 { return float64(s.before) / float64(s.size-1) })}
	case "cume_dist":
		return &table.FloatColumn{Values: byStanding(l, standing.share)}
	case "ntile":
		return &table.FloatColumn{Values: byStanding(l, func(s standing) float64 { return math.Ceil(tiles * s.share()) })}
	}
	numbers := make([]int64, len(l.rows))
	for start, end := range l.groups {
		for i, row := range l.rows[start:end] {
			numbers[row] = int64(i + 1)
		}
	}
	return &table.IntColumn{Values: numbers}
}

func (s standing) share() float64 { return float64(s.through) / float64(s.size) }

func byStanding[T any](l *Layout, of func(standing) T) []T {
	out := make([]T, len(l.rows))
	for start, end := range l.groups {
		for first, runs := start, 1; first < end; runs++ {
			next := l.peersEnd(first, end)
			x := of(standing{first - start, next - start, runs, end - start})
			for _, row := range l.rows[first:next] {
				out[row] = x
			}
			first = next
		}
	}
	return out
}
