package window

import "slices"

// slide calls emit with each row and the summary of its frame. The zero T
// summarises no rows, leaf one row, and join two runs that follow one another.
//
// A frame is cut in two. The back part grows as rows enter. For the front part
// the summary of every suffix is kept, and when the frame has moved past it,
// the whole frame becomes the front. So each row is joined about three times.
func slide[T any](l *Layout, leaf func(row int32) T, join func(a, b T) T, emit func(row int32, summary T)) {
	var none, back T
	var front []T      // front[i] summarises the i+1 places before cut
	var cut, end int32 // the ends of the back part
	for place, s := range l.frames() {
		switch {
		case s.lo >= end:
			cut, end, back = s.lo, s.lo, none
		case s.lo > cut:
			front = slices.Grow(front[:0], int(s.hi-s.lo))
			suffix := none
			for i := s.hi - 1; i >= s.lo; i-- {
				suffix = join(leaf(l.rows[i]), suffix)
				front = append(front, suffix)
			}
			cut, end, back = s.hi, s.hi, none
		}
		for ; end < s.hi; end++ {
			back = join(back, leaf(l.rows[end]))
		}
		if s.lo < cut {
			emit(l.rows[place], join(front[cut-1-s.lo], back))
		} else {
			emit(l.rows[place], back)
		}
	}
}

// track tells a multiset of each row that enters (+1) or leaves (-1) the frame, and then calls emit with the frame's row.
func track(l *Layout, change func(row, by int32), emit func(row int32)) {
	var held span
	for place, s := range l.frames() {
		for ; held.hi < s.hi; held.hi++ {
			change(l.rows[held.hi], 1)
		}
		for ; held.lo < s.lo; held.lo++ {
			change(l.rows[held.lo], -1)
		}
		emit(l.rows[place])
	}
}
