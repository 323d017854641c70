package plan

import (
	"fmt"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// errDateOrder ends a pass that has been reading day and month the wrong way round.
var errDateOrder = fmt.Errorf("%w, with the day and month swapped", source.ErrRestart)

// dateSigns is what a column has shown of how its dates are written.
type dateSigns struct {
	calendar.Clues
	sample string // the least text that gave a clue, which does not depend on the order of batches
}

func (s *dateSigns) add(more dateSigns) {
	if more.Clues != 0 && (s.Clues == 0 || more.sample < s.sample) {
		s.sample = more.sample
	}
	s.Clues |= more.Clues
}

// learnOrder settles whether dates such as 01/02/2024 put the day first, before
// a column is parsed. The clues gather on the vertex, so that a pass which a
// late row proves wrong starts again knowing better. They change the answer at
// most twice, and the last answer is that of all the rows, in whatever order they came.
func (p *parser) learnOrder(c *call, col table.Column) error {
	if p.Type != dag.TypeDate || p.pattern != nil {
		return nil
	}
	clues := cluesOf(col)
	if clues.Clues == 0 {
		return nil
	}
	dayFirst := c.addClues(p.Field.Column(), clues).DayFirst()
	if !c.batched {
		p.dayFirst = dayFirst
	} else if dayFirst != p.dayFirst {
		return errDateOrder
	}
	return nil
}

func cluesOf(col table.Column) (clues dateSigns) {
	see := func(text string) {
		// ISO 8601 is the usual case, and says nothing of the order.
		if len(text) < 8 || text[4] != '-' || text[7] != '-' {
			_, _, more := calendar.ReadCell(text, false)
			clues.add(dateSigns{more, text})
		}
	}
	switch col := col.(type) {
	case *table.StringColumn:
		var seen table.NullBitmap // of the codes
		for i := range col.Len() {
			switch {
			case col.Nulls.Get(i):
			case col.Codes == nil:
				see(col.Values[i])
			case !seen.Get(int(col.Codes[i])):
				seen.Set(int(col.Codes[i]))
				see(col.At(i))
			}
		}
	case *table.AnyColumn:
		for _, v := range col.Values {
			if v.Kind() == table.KindString {
				see(v.Str())
			}
		}
	}
	return clues
}

// addClues returns all that is known of a column, once these are added.
func (c *call) addClues(column string, clues dateSigns) dateSigns {
	c.x.mu.Lock()
	defer c.x.mu.Unlock()
	known := c.v.dateClues[column]
	if clues.Clues != 0 {
		if c.v.dateClues == nil {
			c.v.dateClues = map[string]dateSigns{}
		}
		clues.sample = strings.Clone(clues.sample) // its batch will be reused
		known.add(clues)
		c.v.dateClues[column] = known
	}
	return known
}

func (p *parser) reportOrder(c *call) {
	if p.Type != dag.TypeDate {
		return
	}
	name := p.Field.Column()
	warn := func(pattern, assumption string) {
		c.Warn(diag.Warnf(diag.SourceIrregular, c.place(p.Field), "the dates of %q %s", name, assumption).
			WithHint(`say how they are written with data.format.parse, as in {%q: "date:'%s'"}`, name, pattern))
	}
	switch clues := c.addClues(name, dateSigns{}); {
	case p.shortYear.Load():
		warn(strings.Replace(p.Format, "%Y", "%y", 1), "fall before the year 100, because %Y reads two digits as they stand")
	case clues.Assumed():
		taken, other := "month", "day"
		if p.dayFirst {
			taken, other = other, taken
		}
		c.Warn(diag.Warnf(diag.SourceIrregular, c.place(p.Field), "the dates of %q can be read in more than one order; the %s was taken to come first", name, taken).
			WithHint(`say which with data.format.parse: {%q: "date:'%s'"} for the %s first, or {%q: "date:'%s'"} for the %s first`,
				name, patternFor(clues.sample, p.dayFirst), taken, name, patternFor(clues.sample, !p.dayFirst), other))
	case clues.Clues&calendar.MonthAndYear != 0:
		warn("%b-%y", "have a month and one number, which was taken for the year")
	case clues.Clues&calendar.NoYear != 0:
		warn("%b %d", "have no year, and were put in 2001")
	}
}

// reportTextAsTimes warns of text that an expression has handed to a time function, which
// sees one value at a time and so cannot learn from the column that the day comes first.
func (c *call) reportTextAsTimes() {
	for _, p := range c.v.Programs {
		for _, name := range p.Uses.Times {
			if clues := c.addClues(name, dateSigns{}); clues.DayFirst() || clues.Assumed() {
				c.Warn(diag.Warnf(diag.SourceIrregular, c.v.At, "the dates of %q may put the day first, but this expression reads them with the month first", name).
					WithHint(`say how they are written with data.format.parse, as in {%q: "date:'%s'"}`, name, patternFor(clues.sample, true)))
			}
		}
	}
}

// patternFor returns the format that reads dates written like the sample, or else the usual one, for a hint.
func patternFor(sample string, dayFirst bool) string {
	pattern, _ := calendar.Pattern(sample, dayFirst)
	if pattern == "" {
		pattern, _ = calendar.Pattern("1/2/2025", dayFirst)
	}
	return pattern
}
