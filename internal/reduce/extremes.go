package reduce

import (
	"cmp"

	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/table"
)

// extreme keeps the first least (sign 1) or greatest (sign -1) valid value of a group, in its own kind.
type extreme struct {
	perGroup[champion]
	sign     float64
	wholeRow bool
	kind     table.Kind // of the input, for the groups that have no value

	leaders []leader // for each group, within one batch
	led     []int32  // the groups that have a leader
}

type champion struct {
	value table.Value // null until there is one
	row   table.Value
}

type leader struct {
	key float64
	row int32 // counted from 1, so that zero means none
}

// add finds the best row of each group in the batch, and only then makes values of them.
func (s *extreme) add(in *input, ids []int32) {
	s.kind = in.col.Kind()
	s.leaders = append(s.leaders, make([]leader, max(0, len(s.cells)-len(s.leaders)))...)
	if numeric.Textual(in.col) {
		for i, id := range ids {
			if v := in.col.ValueAt(i); valid(v) {
				s.offer(id, i, in)
			}
		}
	} else {
		leaders, exact := s.leaders, exactValues(in.col)
		for i, x := range in.numbers() {
			key, l := x*s.sign, &leaders[ids[i]]
			if l.row == 0 && x == x {
				s.led = append(s.led, ids[i])
				*l = leader{key, int32(i) + 1}
			} else if key < l.key || key == l.key && exact != nil && float64(cmp.Compare(exact[i], exact[l.row-1]))*s.sign < 0 {
				*l = leader{key, int32(i) + 1}
			}
		}
	}
	for _, id := range s.led {
		row := int(s.leaders[id].row - 1)
		if v, c := in.col.ValueAt(row), &s.cells[id]; s.beats(v, c.value) {
			c.value = v
			if s.wholeRow {
				c.row = in.rows.Row(row)
			}
		}
		s.leaders[id] = leader{}
	}
	s.led = s.led[:0]
}

func (s *extreme) offer(id int32, row int, in *input) {
	l := &s.leaders[id]
	if l.row == 0 {
		s.led = append(s.led, id)
	} else if !s.beats(in.col.ValueAt(row), in.col.ValueAt(int(l.row-1))) {
		return
	}
	l.row = int32(row) + 1
}

// exactValues returns what settles a tie between a column's numbers, which lose microseconds and the digits past 2^53.
func exactValues(col table.Column) []int64 {
	switch c := col.(type) {
	case *table.IntColumn:
		return c.Values
	case *table.TimestampColumn:
		return c.Values
	}
	return nil
}

// beats compares as the loop over a batch does, so that the winner does not depend on where batches end.
func (s *extreme) beats(v, holder table.Value) bool {
	switch {
	case v.IsNull() || holder.IsNull():
		return !v.IsNull()
	case v.Kind() == table.KindString && holder.Kind() == table.KindString:
		return float64(order.CompareText(v.Str(), holder.Str()))*s.sign < 0
	case v.Kind() == holder.Kind() && (v.Kind() == table.KindInt || v.Kind() == table.KindTimestamp):
		return float64(order.Compare(v, holder))*s.sign < 0
	}
	return numeric.Of(v, nil)*s.sign < numeric.Of(holder, nil)*s.sign
}

func (s *extreme) merge(from state, ids []int32) {
	other := from.(*extreme)
	s.kind = table.Widen(s.kind, other.kind)
	for i, c := range other.cells {
		if s.beats(c.value, s.cells[ids[i]].value) {
			s.cells[ids[i]] = c
		}
	}
}

func (s *extreme) column(string) table.Column {
	kind := s.kind
	if s.wholeRow || kind == table.KindAny {
		kind = table.KindNull
	}
	b := table.NewBuilder(kind, len(s.cells))
	for _, c := range s.cells {
		switch {
		case s.wholeRow && c.value.IsNull():
			b.Append(table.Object(nil, nil))
		case s.wholeRow:
			b.Append(c.row)
		case c.value.IsNull():
			b.Append(table.Undefined())
		default:
			b.Append(c.value.Spelled(""))
		}
	}
	return b.Column()
}
