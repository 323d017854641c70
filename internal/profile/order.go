package profile

import "github.com/prism/prism/internal/calendar"

// Order says which of its numbers is the day in a date such as 1/2/2025.
type Order string

// The orders.
const (
	DayFirst   Order = "day-first"
	MonthFirst Order = "month-first"
)

// spelling follows how the dates of a column are written, once their order has been given.
type spelling struct {
	order          Order
	pattern        string
	seen           bool
	ordered, mixed bool // the order matters to some date; they have more than one pattern
}

func (s *spelling) add(date string) {
	if s.order == "" {
		return
	}
	pattern, ordered := calendar.Pattern(date, s.order == DayFirst)
	s.ordered, s.mixed = s.ordered || ordered, s.mixed || s.seen && pattern != s.pattern
	s.pattern, s.seen = pattern, true
}

// settleOrder finds the order of day and month in a column's text: that of all its rows if these are only some, or the one given, or the one it shows.
func (c *Column) settleOrder(t *tally, all *Table) {
	c.DayFirst, c.Guessed = t.clues.DayFirst(), t.clues.Assumed()
	if s := t.spelling; s.ordered {
		given := s.order == DayFirst
		if c.Contradicts = t.datesIf(!given).n > t.datesIf(given).n; !c.Contradicts && !s.mixed && s.pattern != "" {
			c.DayFirst, c.Guessed, c.OrderPattern = given, false, s.pattern
		}
	}
	if all != nil {
		if whole := all.Column(c.Name); whole != nil {
			c.DayFirst, c.Guessed, c.OrderPattern, c.Contradicts = whole.DayFirst, whole.Guessed, whole.OrderPattern, whole.Contradicts
		}
	}
}

func (t *tally) datesIf(dayFirst bool) span {
	if dayFirst {
		return t.dates[1]
	}
	return t.dates[0]
}
