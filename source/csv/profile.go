package csv

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// The places of the two styles in numberRules and profile.
const point, comma = 0, 1

// numberRules is how a file's numbers may be written.
type numberRules struct {
	styles   [2]style
	missing  []string // nil for the usual spellings
	prefer   int      // the style of a cell, such as 1,234, that both can read
	evidence bool     // something other than the delimiter backs that choice
	forced   bool     // the settings allow no other
}

func newNumberRules(s source.Settings) (numberRules, error) {
	r := numberRules{styles: [2]style{pointStyle, commaStyle}, missing: s.Missing}
	decimal := s.Decimal
	if t := s.Thousands; t != nil {
		if bytes.ContainsAny([]byte(*t), "0123456789+-eE") || (*t != "" && *t == decimal) {
			return r, diag.Errorf(diag.DataFormat, "", "format.thousands cannot be %q", *t).
				WithHint("use a mark other than the decimal one, or \"\" for none")
		}
		r.styles[point].groups, r.styles[comma].groups = nil, nil
		if *t != "" {
			r.styles[point].groups, r.styles[comma].groups = []string{*t}, []string{*t}
		}
		if decimal == "" && *t == "." {
			decimal = ","
		} else if decimal == "" && *t == "," {
			decimal = "."
		}
	}
	switch decimal {
	case "":
		return r, nil
	case ".":
	case ",":
		r.prefer = comma
	default:
		return r, diag.Errorf(diag.DataFormat, "", "format.decimal cannot be %q", decimal).WithHint(`use "." or ","`)
	}
	r.styles[1-r.prefer], r.evidence, r.forced = r.styles[r.prefer], true, true
	return r, nil
}

func (r *numberRules) isMissing(cell []byte) bool {
	if r.missing == nil {
		return usuallyMissing(cell)
	}
	return slices.Contains(r.missing, string(cell))
}

// profile counts what the cells of a column look like.
type profile struct {
	numbers   [2]int // cells that each style reads
	fractions [2]int // those of them that are not integers
	either    int    // cells that some style reads
	ambiguous [2]int // cells that the styles read differently, by the mark that they hold
	marks     marks
	infinite  int
	text      int
}

func (p *profile) add(q profile) {
	for s := range 2 {
		p.numbers[s] += q.numbers[s]
		p.fractions[s] += q.fractions[s]
		p.ambiguous[s] += q.ambiguous[s]
	}
	p.either += q.either
	p.marks |= q.marks
	p.infinite += q.infinite
	p.text += q.text
}

func (p *profile) see(cell []byte, r *numberRules) {
	if cell = bytes.TrimSpace(cell); len(cell) == 0 || r.isMissing(cell) {
		return
	}
	if _, scale, ok := parseShort(cell, '.'); ok && (scale < 0 || (scale != 3 && !r.forced)) {
		p.either++
		p.numbers[point]++
		if scale < 0 {
			p.numbers[comma]++
		} else {
			p.fractions[point]++
		}
		return
	}
	var n [2]number
	var ok [2]bool
	for s, style := range r.styles {
		if n[s], ok[s] = parseNumber(cell, style); ok[s] {
			p.numbers[s]++
			if !n[s].isInt {
				p.fractions[s]++
			}
			p.marks |= n[s].marks
		}
	}
	if ok[point] && ok[comma] && n[point].float != n[comma].float {
		if n[point].marks&grouped != 0 {
			p.ambiguous[comma]++
		} else {
			p.ambiguous[point]++
		}
	}
	if ok[point] || ok[comma] {
		p.either++
	} else if _, infinite := parseInfinity(cell); infinite {
		p.infinite++
	} else {
		p.text++
	}
}

// profile reads the rest of a parser's text, and describes the given columns.
func (s *file) profile(p *parser, columns []int) (profiles []profile, rows int) {
	const settledAsText = 64
	profiles = make([]profile, len(columns))
	for n := p.batch(1024); n > 0; n = p.batch(1024) {
		rows += n
		for i, at := range columns {
			prof := &profiles[i]
			for _, c := range p.column(at) {
				if prof.text > settledAsText+prof.either {
					break
				}
				prof.see(p.buf[c.start:c.end], &s.numbers)
			}
		}
	}
	return profiles, rows
}

// learn decides how to read ambiguous numbers: as the file's other columns
// write theirs, or else as is usual with its delimiter.
func (r *numberRules) learn(profiles []profile, delimiter byte) {
	if r.forced {
		return
	}
	var sure [2]bool
	for _, p := range profiles {
		for s := range sure {
			sure[s] = sure[s] || (p.text == 0 && p.numbers[s] == p.either && p.numbers[1-s] < p.either)
		}
	}
	r.evidence = sure[point] != sure[comma]
	if (r.evidence && sure[comma]) || (!r.evidence && delimiter == ';') {
		r.prefer = comma
	}
}

// column is what has been decided about a column.
type column struct {
	kind    table.Kind
	style   style
	marks   marks // that have been seen
	stray   bool  // it is not numbers only because of a minority of its cells, or because all are missing
	assumed bool  // its numbers could be read two ways

	exact  bool // all its rows have been seen
	unsure bool // its first rows are no basis for a guess
}

func (r *numberRules) decide(p profile, exact bool) column {
	s := r.prefer
	if p.numbers[s] < p.numbers[1-s] {
		s = 1 - s
	}
	ambiguous := p.numbers[point] == p.numbers[comma] && p.ambiguous != [2]int{}
	if p.numbers[point] == p.numbers[comma] && !ambiguous {
		s = point
	}
	c := column{kind: table.KindString, style: r.styles[s], marks: p.marks, exact: exact}
	mixedCurrencies := bits.OnesCount64(uint64(p.marks&^grouped)) > 1 // their amounts do not add up
	switch strays := p.text + p.either - p.numbers[s]; {
	case strays > p.numbers[s]:
		c.exact = true // no later row can make it numbers
		return c
	case strays > 0:
		c.stray, c.unsure = true, !exact
		// As text, 1,5 or $1,200 would be lost to every comparison and scale along with the strays.
		if 2*strays <= p.numbers[s] && (p.marks != 0 || s == comma && p.fractions[s] > 0) && !mixedCurrencies {
			c.kind = table.KindAny
		}
		return c
	case mixedCurrencies:
		c.exact = true
		return c
	case p.either == 0:
		c.stray, c.unsure = p.infinite == 0, !exact // other files of a folder may have numbers here
		return c
	case p.fractions[s] > 0 || p.infinite > 0:
		c.kind = table.KindFloat
	default:
		c.kind = table.KindInt
	}
	// Nobody doubts the point in 1.234 unless the file looks continental.
	c.assumed = ambiguous && !r.evidence && (s == comma || p.ambiguous[comma] > 0)
	if c.assumed && s == comma && p.ambiguous[comma] == 0 {
		p.numbers[comma], p.ambiguous = 0, [2]int{}
		c = r.decide(p, exact)
		c.assumed = true
	}
	// One mistyped cell must not multiply all the others by a thousand in silence.
	const outnumbered = 50
	if telling := p.numbers[comma] - p.numbers[point]; telling > 0 && p.ambiguous[point] >= outnumbered*telling {
		c.assumed = true
	}
	c.unsure = c.assumed && !exact
	return c
}
