// Package window computes Vega's window operations.
//
// Groups, sort keys and a frame go into a [Layout], and one column an operation
// comes out, with the rows in their first order. No operation but the
// bootstrapped intervals costs more for a wider frame than its logarithm.
//
// Values are missing or valid as they are in package reduce. A value that
// leaves a frame leaves no trace: it is never subtracted or divided out.
package window

import (
	"math"

	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/order"
)

// Frame is a run of rows around the current one, by offset. An infinity reaches the end of the group.
type Frame struct {
	From, To float64
	// Peers widens each end over the rows that tie with it.
	Peers bool
}

// Layout puts rows at places: group after group, and each group in order.
type Layout struct {
	rows  []int32 // the row at each place
	ends  []int   // the place after each group
	keys  []order.Key
	frame Frame

	spans []span // the frame of each place, once asked for
}

// span is the places from lo up to hi. Neither end of a frame ever moves back, even between groups.
type span struct{ lo, hi int32 }

// New orders the rows of each group by the keys. With no keys, no rows are peers.
func New(groups group.Groups, keys []order.Key, frame Frame) *Layout {
	n := len(groups.IDs)
	l := &Layout{rows: order.Rows(keys, n), ends: []int{n}, keys: keys, frame: frame}
	if groups.Len() > 1 {
		members := groups.Members(l.rows)
		l.rows, l.ends = l.rows[:0], make([]int, len(members))
		for id, rows := range members {
			l.rows = append(l.rows, rows...)
			l.ends[id] = len(l.rows)
		}
	}
	return l
}

// groups yields the first place of each group and the place after its last.
func (l *Layout) groups(yield func(start, end int) bool) {
	start := 0
	for _, end := range l.ends {
		if !yield(start, end) {
			return
		}
		start = end
	}
}

// peersEnd returns the place after the last peer of the row at a place, in a group that stops at end.
func (l *Layout) peersEnd(place, end int) int {
	next := place + 1
	for len(l.keys) > 0 && next < end && order.Tied(l.keys, l.rows[place], l.rows[next]) {
		next++
	}
	return next
}

// frames returns the frame of each place.
func (l *Layout) frames() []span {
	if l.spans != nil {
		return l.spans
	}
	l.spans = make([]span, len(l.rows))
	reach := float64(len(l.rows))
	from := int(math.Ceil(min(max(l.frame.From, -reach), reach)))
	to := int(math.Floor(min(max(l.frame.To, -reach), reach)))
	for start, end := range l.groups {
		for place := start; place < end; place++ {
			lo := min(max(place+from, start), end)
			l.spans[place] = span{int32(lo), int32(min(max(place+to+1, lo), end))}
		}
		if l.frame.Peers && len(l.keys) > 0 && from <= to {
			l.widen(start, end)
		}
	}
	return l.spans
}

// widen moves the ends of a group's frames out to the ends of their runs of peers.
func (l *Layout) widen(start, end int) {
	lo, hi := start, start // the next frames whose ends have not been moved
	for first := start; first < end; {
		next := l.peersEnd(first, end)
		for ; lo < end && int(l.spans[lo].lo) < next; lo++ {
			l.spans[lo].lo = int32(first)
		}
		for ; hi < end && int(l.spans[hi].hi) <= next; hi++ {
			if int(l.spans[hi].hi) > first {
				l.spans[hi].hi = int32(next)
			}
		}
		first = next
	}
}
