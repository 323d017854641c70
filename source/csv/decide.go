package csv

import (
	"math/bits"

	"github.com/prism/prism/internal/notation"
	"github.com/prism/prism/table"
)

// evidence is what a file's columns show of the style that it prefers.
type evidence int

const (
	noEvidence evidence = iota // only the delimiter suggests it
	// oddDecimals are decimals that are unusual with the delimiter, and may be lists such as "1,2" or dates.
	oddDecimals
	decimals // some column has its decimal mark
	grouping // some column has its thousands mark, as in 1.234,5
)

// learn decides how to read ambiguous numbers: as the file's other columns
// write theirs, or else as is usual with its delimiter.
func (r *numberRules) learn(profiles []profile, delimiter byte) {
	if r.forced {
		return
	}
	if delimiter == ';' {
		r.prefer = comma
	}
	var shown [2]evidence
	for _, p := range profiles {
		for s := range shown {
			switch {
			case p.text > 0 || p.numbers[s] < p.either || p.numbers[1-s] == p.either:
			case p.grouping[s] > 0:
				shown[s] = grouping
			case p.padded == 0 && !p.multipliesMost(s) && (s == r.prefer || !p.dividesMost(s)):
				shown[s] = max(shown[s], decimals)
			}
		}
	}
	switch usual, other := shown[r.prefer], shown[1-r.prefer]; {
	case other == noEvidence:
		r.evidence = usual
	case usual == noEvidence:
		if r.prefer, r.evidence = 1-r.prefer, other; other == decimals && (delimiter == ',' || delimiter == ';') {
			r.evidence = oddDecimals
		}
	}
}

// multipliesMost reports whether style s has only a few decimals to show for reading more cells as thousands.
// One mistyped cell must not multiply all the others by a thousand in silence.
func (p *profile) multipliesMost(s int) bool {
	return p.grouping[s] == 0 && p.ambiguous[1-s] > p.numbers[s]-p.numbers[1-s]
}

// dividesMost reports whether style s has only a rare cell to show for reading the others as decimals.
// Of numbers that are rounded to three places, one in ten has fewer.
func (p *profile) dividesMost(s int) bool {
	const outnumbered = 20
	return p.grouping[s] == 0 && p.ambiguous[s] >= outnumbered*(p.numbers[s]-p.numbers[1-s])
}

// choose returns the style of a column, and whether the other could as well be meant.
func (r *numberRules) choose(p profile) (s int, assumed bool) {
	s = r.prefer
	if p.numbers[point] != p.numbers[comma] {
		if p.numbers[s] > p.numbers[1-s] {
			return s, p.multipliesMost(s) && r.evidence != grouping
		}
		s = 1 - s
		return s, p.multipliesMost(s) || p.dividesMost(s)
	}
	switch {
	case p.ambiguous == [2]int{}:
		return point, false
	case p.ambiguous[1-s] == 0: // nobody doubts the point in 1.234 unless the file looks continental
		return s, r.evidence == noEvidence && s == comma
	case p.ambiguous[s] == 0 && (r.evidence == oddDecimals || r.evidence == noEvidence && s == comma):
		return 1 - s, true // too little to make a thousands mark of
	}
	return s, r.evidence != grouping
}

// column is what has been decided about a column.
type column struct {
	kind    table.Kind
	style   style
	marks   marks // that have been seen
	stray   bool  // it is not numbers only because of some words, or because all its cells are missing
	assumed bool  // its numbers could be read two ways, and the file gives cause to doubt this one
	written notation.Notation

	exact  bool // all its rows have been seen
	unsure bool // its first rows are no basis for a guess
}

func (r *numberRules) decide(p profile, exact bool) column {
	s, assumed := r.choose(p)
	c := column{kind: table.KindString, style: r.styles[s], marks: p.marks, exact: exact}
	currency := uint64(p.marks / firstCurrency)
	strays := p.text + p.either - p.numbers[s]
	// As text, 1,5 or $1,200 would be lost to every comparison and scale along with the strays, and -999 would be drawn.
	fragile := p.dressed[s] + p.sentinels
	placeholders := fragile > 1 && len(p.words) <= fewWords && strays == p.text
	switch {
	case strays > p.numbers[s]+p.sentinels && !placeholders, bits.OnesCount64(currency) > 1: // different currencies do not add up
		c.exact = true // no later row can make it numbers
		return c
	case strays > 0:
		if c.stray = true; fragile > 0 {
			c.kind = table.KindAny
		}
	case p.either == 0:
		c.stray, c.unsure = p.infinite == 0, !exact // other files of a folder may have numbers here
		return c
	case p.fractions[s] > 0 || p.infinite > 0:
		c.kind = table.KindFloat
	default:
		c.kind = table.KindInt
	}
	c.assumed, c.unsure = assumed, (assumed || c.stray) && !exact
	tied := p.numbers[point] == p.numbers[comma]
	if c.written.Ambiguous = tied && p.ambiguous != [2]int{}; c.written.Ambiguous || !tied {
		c.written.Decimal = c.style.decimal
	}
	if currency != 0 {
		c.written.Currency = currencies[bits.TrailingZeros64(currency)]
	}
	return c
}

// Notations implements [notation.Reporter].
func (s *file) Notations() map[string]notation.Notation {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := map[string]notation.Notation{}
	for i, c := range s.columns {
		if c.written != (notation.Notation{}) {
			all[s.names[i]] = c.written
		}
	}
	return all
}
