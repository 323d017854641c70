package text

import (
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"
)

// The bounds that the Unicode bidirectional algorithm sets on nesting.
const (
	maxLevel        = 125
	maxOpenBrackets = 63
)

// paragraph is the state of the Unicode bidirectional algorithm (UAX #9), whose rules the comments name.
// The libraries that are linked either give directions without levels, or are under the LGPL.
type paragraph struct {
	runes    []rune
	given    []bidi.Class
	resolved []bidi.Class // BN for what rule X9 removes
	levels   []int
	closer   []int // of an isolate's first character, the index of its PDI, or len(runes)
	base     int
}

// embeddingLevels returns the level of each character of a line that has no tab or paragraph separator.
func embeddingLevels(runes []rune) []int {
	p := paragraph{runes: runes, given: make([]bidi.Class, len(runes)), levels: make([]int, len(runes))}
	mixed := false
	for i, r := range runes {
		properties, _ := bidi.LookupRune(r)
		c := properties.Class()
		p.given[i], mixed = c, mixed || c == bidi.R || c == bidi.AL || c == bidi.AN || c >= bidi.Control
	}
	if !mixed {
		return p.levels
	}
	p.matchIsolates()
	p.base = p.firstStrong(0, len(runes))
	p.embed()
	for _, s := range p.sequences() {
		s.resolveWeak()
		s.resolveBrackets(&p)
		s.resolveNeutral()
		for k, i := range s.indexes { // I1, I2
			switch c := s.classes[k]; {
			case c == direction(s.level):
			case s.level%2 == 0 && c != bidi.R:
				p.levels[i] += 2
			default:
				p.levels[i]++
			}
		}
	}
	// A removed character stays in its neighbour's span, where a joiner has its effect.
	last := p.base
	for i, c := range p.resolved {
		if c == bidi.BN {
			p.levels[i] = last
		}
		last = p.levels[i]
	}
	for i := len(runes) - 1; i >= 0 && (p.given[i] == bidi.WS || p.given[i] == bidi.BN || p.given[i] >= bidi.Control); i-- { // L1
		p.levels[i] = p.base
	}
	return p.levels
}

func opensIsolate(c bidi.Class) bool { return c == bidi.LRI || c == bidi.RLI || c == bidi.FSI }

func direction(level int) bidi.Class {
	if level%2 == 1 {
		return bidi.R
	}
	return bidi.L
}

// matchIsolates is BD9.
func (p *paragraph) matchIsolates() {
	p.closer = make([]int, len(p.runes))
	var open []int
	for i, c := range p.given {
		if opensIsolate(c) {
			p.closer[i], open = len(p.runes), append(open, i)
		} else if c == bidi.PDI && len(open) > 0 {
			p.closer[open[len(open)-1]], open = i, open[:len(open)-1]
		}
	}
}

// firstStrong returns 1 if the first letter outside isolates runs right to left, and otherwise 0 (P2, P3).
func (p *paragraph) firstStrong(from, to int) int {
	for i := from; i < to && p.given[i] != bidi.L; i++ {
		if c := p.given[i]; c == bidi.R || c == bidi.AL {
			return 1
		} else if opensIsolate(c) {
			i = p.closer[i]
		}
	}
	return 0
}

// embed gives each character the level that the formatting characters around it ask for (X1 to X9).
func (p *paragraph) embed() {
	type scope struct {
		level             int
		override, isolate bool
	}
	stack := []scope{{level: p.base}}
	var excessIsolates, excessEmbeddings int // those that were opened past maxLevel
	p.resolved = slices.Clone(p.given)
	for i, c := range p.given {
		switch {
		case c == bidi.PDI && excessIsolates > 0:
			excessIsolates--
		case c == bidi.PDI:
			for at, s := range slices.Backward(stack) {
				if s.isolate {
					stack, excessEmbeddings = stack[:at], 0
					break
				}
			}
		case c != bidi.PDF || excessIsolates > 0:
		case excessEmbeddings > 0:
			excessEmbeddings--
		case len(stack) > 1 && !stack[len(stack)-1].isolate:
			stack = stack[:len(stack)-1]
		}

		top := stack[len(stack)-1]
		p.levels[i] = top.level
		embeds := c == bidi.LRE || c == bidi.RLE || c == bidi.LRO || c == bidi.RLO
		if embeds || c == bidi.PDF || c == bidi.BN {
			p.resolved[i] = bidi.BN
		} else if top.override {
			p.resolved[i] = direction(top.level)
		}
		if !embeds && !opensIsolate(c) {
			continue
		}

		next := scope{level: (top.level + 2) &^ 1, override: c == bidi.LRO || c == bidi.RLO, isolate: !embeds}
		if c == bidi.RLE || c == bidi.RLO || c == bidi.RLI || c == bidi.FSI && p.firstStrong(i+1, p.closer[i]) == 1 {
			next.level = (top.level + 1) | 1
		}
		switch {
		case next.level <= maxLevel && excessIsolates+excessEmbeddings == 0:
			stack = append(stack, next)
		case next.isolate:
			excessIsolates++
		case excessIsolates == 0:
			excessEmbeddings++
		}
	}
}

// sequence is an isolating run sequence: characters of one level, which are resolved as if the isolates between them were empty.
type sequence struct {
	indexes       []int
	classes       []bidi.Class
	level         int
	before, after bidi.Class // the directions at its ends
}

// sequences is X10.
func (p *paragraph) sequences() (all []*sequence) {
	waiting := map[int]*sequence{} // by the index of the PDI at which each goes on
	current, last := &sequence{level: p.base}, -1
	end := func(nextLevel int) {
		if last >= 0 && opensIsolate(p.given[last]) {
			waiting[p.closer[last]], nextLevel = current, p.base
		}
		current.after = direction(max(current.level, nextLevel))
	}
	for i, c := range p.resolved {
		if c == bidi.BN {
			continue
		}
		if level := p.levels[i]; last < 0 || level != current.level {
			end(level)
			before := direction(max(current.level, level))
			if current = waiting[i]; current == nil {
				current = &sequence{level: level, before: before}
				all = append(all, current)
			}
		}
		current.indexes, current.classes, last = append(current.indexes, i), append(current.classes, c), i
	}
	end(p.base)
	return all
}

// runs calls visit for each longest stretch of classes that are in the set.
func (s *sequence) runs(in func(bidi.Class) bool, visit func(from, to int)) {
	for from := 0; from < len(s.classes); from++ {
		to := from
		for to < len(s.classes) && in(s.classes[to]) {
			to++
		}
		if to > from {
			visit(from, to)
		}
		from = to
	}
}

// at returns a class, or the direction at an end for an index beyond it.
func (s *sequence) at(k int) bidi.Class {
	if k < 0 {
		return s.before
	} else if k >= len(s.classes) {
		return s.after
	}
	return s.classes[k]
}

func (s *sequence) set(from, to int, c bidi.Class) {
	for k := from; k < to; k++ {
		s.classes[k] = c
	}
}

// resolveWeak settles marks, numbers and their punctuation. W6 needs no step, since [strong] takes what is left for neutral.
func (s *sequence) resolveWeak() {
	for k, c := range s.classes { // W1
		if c == bidi.NSM {
			s.classes[k] = s.at(k - 1)
		}
	}
	s.numbersAfter(bidi.AL, bidi.AN) // W2
	for k, c := range s.classes {
		switch left := s.at(k - 1); {
		case c == bidi.AL: // W3
			s.classes[k] = bidi.R
		case left == s.at(k+1) && (left == bidi.EN && c == bidi.ES || (left == bidi.EN || left == bidi.AN) && c == bidi.CS): // W4
			s.classes[k] = left
		}
	}
	s.runs(func(c bidi.Class) bool { return c == bidi.ET }, func(from, to int) { // W5
		if s.at(from-1) == bidi.EN || s.at(to) == bidi.EN {
			s.set(from, to, bidi.EN)
		}
	})
	s.numbersAfter(bidi.L, bidi.L) // W7
}

// numbersAfter gives a class to the European digits whose last letter is of the given one.
func (s *sequence) numbersAfter(letter, become bidi.Class) {
	last := s.before
	for k, c := range s.classes {
		if c == bidi.L || c == bidi.R || c == bidi.AL {
			last = c
		} else if c == bidi.EN && last == letter {
			s.classes[k] = become
		}
	}
}

// strong returns the direction that a class lends to the neutrals beside it, or ON if it is one of them.
func strong(c bidi.Class) bidi.Class {
	switch c {
	case bidi.L:
		return bidi.L
	case bidi.R, bidi.EN, bidi.AN:
		return bidi.R
	}
	return bidi.ON
}

// bracketPairs is BD16.
func (s *sequence) bracketPairs(runes []rune) (pairs [][2]int) {
	var open []int
	var wanted []rune
	for k, i := range s.indexes {
		r := runes[i]
		if r == '\u2329' || r == '\u232a' {
			r += '\u3008' - '\u2329' // the same angle brackets, canonically
		}
		switch properties, _ := bidi.LookupRune(r); {
		case s.classes[k] != bidi.ON || !properties.IsBracket():
		case !properties.IsOpeningBracket():
			for at, closing := range slices.Backward(wanted) {
				if closing == r {
					pairs, open, wanted = append(pairs, [2]int{open[at], k}), open[:at], wanted[:at]
					break
				}
			}
		case len(open) == maxOpenBrackets:
			return nil
		default:
			closing, _ := utf8.DecodeRuneInString(bidi.ReverseString(string(r)))
			open, wanted = append(open, k), append(wanted, closing)
		}
	}
	slices.SortFunc(pairs, func(a, b [2]int) int { return a[0] - b[0] })
	return pairs
}

// resolveBrackets gives both brackets of a pair one direction (N0).
func (s *sequence) resolveBrackets(p *paragraph) {
	for _, pair := range s.bracketPairs(p.runes) {
		inside, chosen := s.classes[pair[0]:pair[1]], direction(s.level)
		if !slices.ContainsFunc(inside, func(c bidi.Class) bool { return strong(c) != bidi.ON }) {
			continue
		}
		if !slices.ContainsFunc(inside, func(c bidi.Class) bool { return strong(c) == chosen }) {
			k := pair[0]
			for strong(s.at(k)) == bidi.ON {
				k--
			}
			chosen = strong(s.at(k))
		}
		for _, from := range pair {
			to := from + 1
			for to < len(s.indexes) && p.given[s.indexes[to]] == bidi.NSM {
				to++
			}
			s.set(from, to, chosen)
		}
	}
}

// resolveNeutral is N1 and N2.
func (s *sequence) resolveNeutral() {
	s.runs(func(c bidi.Class) bool { return strong(c) == bidi.ON }, func(from, to int) {
		chosen := strong(s.at(from - 1))
		if chosen != strong(s.at(to)) {
			chosen = direction(s.level)
		}
		s.set(from, to, chosen)
	})
}
