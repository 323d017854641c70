package plan

import (
	"fmt"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// errDateOrder ends a pass that has been reading day and month the wrong way round.
var errDateOrder = fmt.Errorf("%w, with the day and month swapped", source.ErrRestart)

// learnOrder settles whether dates such as 01/02/2024 put the day first, before
// a column is parsed. The clues gather on the vertex, so that a pass which a
// late row proves wrong starts again knowing better. They change the answer at
// most twice, and the last answer is that of all the rows, in whatever order they came.
func (p *parser) learnOrder(c *call, col table.Column) error {
	if p.Type != TypeDate || p.pattern != nil {
		return nil
	}
	var clues calendar.Clues
	switch col := col.(type) {
	case *table.StringColumn:
		for i := range col.Len() {
			// ISO 8601 is the usual case, and says nothing of the order.
			if text := col.At(i); (len(text) < 8 || text[4] != '-' || text[7] != '-') && !col.Nulls.Get(i) {
				clues |= calendar.CluesOf(text)
			}
		}
	case *table.AnyColumn:
		for _, v := range col.Values {
			clues |= calendar.CluesOf(v.Str())
		}
	}
	if clues == 0 {
		return nil
	}
	dayFirst := p.addClues(c, clues).DayFirst()
	if !c.batched {
		p.dayFirst = dayFirst
	} else if dayFirst != p.dayFirst {
		return errDateOrder
	}
	return nil
}

// addClues returns all that is known of the field, once these are added.
func (p *parser) addClues(c *call, clues calendar.Clues) calendar.Clues {
	c.x.mu.Lock()
	defer c.x.mu.Unlock()
	if clues != 0 {
		if c.v.dateClues == nil {
			c.v.dateClues = map[string]calendar.Clues{}
		}
		c.v.dateClues[p.Field.Column()] |= clues
	}
	return c.v.dateClues[p.Field.Column()]
}

func (p *parser) reportOrder(c *call) {
	if p.Type != TypeDate || !p.addClues(c, 0).Assumed() {
		return
	}
	first, pattern := "month", "%m/%d/%Y"
	if p.dayFirst {
		first, pattern = "day", "%d/%m/%Y"
	}
	c.warn(diag.Warnf(diag.DataIrregular, c.place(p.Field), "the dates of %q can be read in more than one order; the %s was taken to come first", p.Field.Column(), first).
		WithHint(`say how they are written with data.format.parse, as in {%q: "date:'%s'"}`, p.Field.Column(), pattern))
}
