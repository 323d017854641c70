package reduce

import (
	"math/bits"

	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/huge"
	"github.com/prism/prism/table"
)

// distinct counts the different values of each group. Null counts as a value.
//
// Values are numbered once for all groups, and each group has a bit for each number. The
// bits are kept in words of 64, and only the words that have one set take any room.
type distinct struct {
	groups int

	numbers group.Index
	values  []table.Column // by number, in pieces
	held    int64

	pairs group.Pairs // of a group and the place of a word among its bits
	words []word      // by the number of that pair

	owners, places []int32
}

type word struct {
	bits         uint64
	group, place int32
}

func (s *distinct) grow(groups int) { s.groups = max(s.groups, groups) }

func (s *distinct) add(in *input, ids []int32) { s.mark(ids, s.number(in.col)) }

// number returns the number of each value, in a slice that is valid until the next call.
func (s *distinct) number(values table.Column) []int32 {
	g := s.numbers.Add([]table.Column{values}, values.Len())
	if g.Len() > 0 {
		s.values = append(s.values, table.Take(values, g.First))
		s.held += 32 * int64(g.Len())
	}
	return g.IDs
}

// mark notes that each of the groups has the value of that number.
func (s *distinct) mark(groups, numbers []int32) {
	s.owners, s.places = append(s.owners[:0], groups...), huge.Resize(s.places, len(numbers))
	for i, number := range numbers {
		s.places[i] = number >> 6
	}
	s.pairs.Code(s.owners, s.places, s.groups, s.numbers.Len()>>6+1)
	known := int32(len(s.words))
	s.words = huge.Resize(s.words, s.pairs.Len())
	words := s.words
	for i, at := range s.owners {
		if at == known {
			words[at], known = word{group: groups[i], place: s.places[i]}, known+1
		}
		words[at].bits |= 1 << (numbers[i] & 63)
	}
}

func (s *distinct) merge(from state, ids []int32) {
	other := from.(*distinct)
	renumbered := make([]int32, 0, other.numbers.Len())
	for _, values := range other.values {
		renumbered = append(renumbered, s.number(values)...)
	}
	const batch = 1 << 12
	groups, numbers := make([]int32, 0, batch+64), make([]int32, 0, batch+64)
	for i, w := range other.words {
		for ; w.bits != 0; w.bits &= w.bits - 1 {
			groups, numbers = append(groups, ids[w.group]), append(numbers, renumbered[int(w.place)<<6|bits.TrailingZeros64(w.bits)])
		}
		if len(groups) >= batch || i == len(other.words)-1 {
			s.mark(groups, numbers)
			groups, numbers = groups[:0], numbers[:0]
		}
	}
}

func (s *distinct) reset() {
	s.numbers.Reset()
	s.pairs.Reset()
	s.groups, s.values, s.held, s.words = 0, nil, 0, s.words[:0]
}

func (s *distinct) bytes() int64 {
	return s.numbers.Bytes() + s.held + s.pairs.Bytes() + 16*int64(cap(s.words))
}

func (s *distinct) column(string) table.Column {
	counts := make([]int64, s.groups)
	for _, w := range s.words {
		counts[w.group] += int64(bits.OnesCount64(w.bits))
	}
	return &table.IntColumn{Values: counts}
}
