package csv

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/notation"
	"github.com/prism/prism/source"
)

// The places of the two styles in numberRules and profile.
const point, comma = 0, 1

// numberRules is how a file's numbers may be written.
type numberRules struct {
	styles    [2]style
	missing   []string  // nil for the usual spellings
	sentinels []float64 // those of them that are numbers, which match however they are written
	prefer    int       // the style of a cell, such as 1,234, that both can read
	evidence  evidence  // for that choice
	forced    bool      // the settings allow no other
}

func newNumberRules(s source.Settings) (numberRules, error) {
	r := numberRules{styles: [2]style{pointStyle, commaStyle}, missing: s.Missing, sentinels: notation.Sentinels(s.Missing)}
	decimal := s.Decimal
	if t := s.Thousands; t != nil {
		if bytes.ContainsAny([]byte(*t), "0123456789+-eE") || (*t != "" && *t == decimal) {
			return r, diag.Errorf(diag.SourceFormat, "", "format.thousands cannot be %q", *t).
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
		return r, diag.Errorf(diag.SourceFormat, "", "format.decimal cannot be %q", decimal).WithHint(`use "." or ","`)
	}
	r.styles[1-r.prefer], r.forced = r.styles[r.prefer], true
	return r, nil
}

func (r *numberRules) isMissing(cell []byte) bool {
	if r.missing == nil {
		return usuallyMissing(cell)
	}
	return slices.Contains(r.missing, string(cell))
}

func (r *numberRules) isSentinel(cell []byte, s style) bool {
	n, ok := parseNumber(cell, s)
	return ok && slices.Contains(r.sentinels, n.float)
}

// profile counts what the cells of a column look like.
type profile struct {
	numbers   [2]int // cells that each style reads
	fractions [2]int // those of them that are not integers
	either    int    // cells that some style reads
	ambiguous [2]int // cells that the styles read differently, by the mark that they hold
	grouping  [2]int // cells such as 1,234.5 that only this style reads, with the other's mark between groups
	dressed   [2]int // numbers that would be lost or misread as text, such as 1,5 or $1,200
	sentinels int    // numbers that are listed as missing
	padded    int    // numbers such as 01.02, which are more likely dates or codes
	marks     marks
	infinite  int
	text      int
	words     []string // the different cells of text, up to one more than fewWords
}

// fewWords is how many different words may stand in for numbers, however often they do.
const fewWords = 2

func (p *profile) seeWord(word []byte) {
	if len(p.words) <= fewWords && !slices.ContainsFunc(p.words, func(w string) bool { return w == string(word) }) {
		p.words = append(p.words, string(word))
	}
}

func (p *profile) add(q profile) {
	for s := range 2 {
		p.numbers[s] += q.numbers[s]
		p.fractions[s] += q.fractions[s]
		p.ambiguous[s] += q.ambiguous[s]
		p.grouping[s] += q.grouping[s]
		p.dressed[s] += q.dressed[s]
	}
	for _, word := range q.words {
		p.seeWord([]byte(word))
	}
	p.sentinels += q.sentinels
	p.padded += q.padded
	p.either += q.either
	p.marks |= q.marks
	p.infinite += q.infinite
	p.text += q.text
}

func (p *profile) see(cell []byte, r *numberRules) {
	if cell = bytes.TrimSpace(cell); len(cell) == 0 {
		return
	}
	if r.sentinels != nil && (r.isSentinel(cell, r.styles[point]) || r.isSentinel(cell, r.styles[comma])) {
		p.sentinels++
	}
	if r.isMissing(cell) {
		return
	}
	if len(cell) > 2 && cell[0] == '0' && cell[1]-'0' <= 9 {
		p.padded++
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
			if last := cell[len(cell)-1]; n[s].marks != 0 || last == ')' || last == '-' || cell[0] >= utf8.RuneSelf || bytes.IndexByte(cell, ',') >= 0 {
				p.dressed[s]++
			}
			p.marks |= n[s].marks
		}
	}
	for s := range ok {
		if ok[s] && !ok[1-s] && n[s].marks&grouped != 0 && bytes.IndexByte(cell, r.styles[1-s].decimal) >= 0 {
			p.grouping[s]++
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
		p.seeWord(cell)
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
