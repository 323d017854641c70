package profile

import (
	"regexp"
	"strings"
	"sync"
)

// Order says which of its numbers is the day in a date such as 1/2/2025.
type Order string

// The orders.
const (
	DayFirst   Order = "day-first"
	MonthFirst Order = "month-first"
)

// orderedDate finds the weekday, the two marks, the year and the rest of a date whose reading depends on an [Order].
var orderedDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\pL+\.?,? )?\d\d?([-/. ]+)\d\d?([-/. ]+)(\d{4}|\d\d)(\D.*)?$`)
})

var clockParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(,? |T)\d\d?:\d\d(:\d\d)?(\.\d{3})?( ?[AaPp][Mm])?(Z| ?[-+]\d\d:?\d\d)?$`)
})

// pattern returns the time format that reads a date in this order, or "" if there is none. Ordered says whether the order matters to it.
func (o Order) pattern(date string) (pattern string, ordered bool) {
	m := orderedDate().FindStringSubmatch(strings.TrimSpace(date))
	if m == nil {
		return "", false
	}
	first, second, year := "%m", "%d", "%Y"
	if o == DayFirst {
		first, second = second, first
	}
	if len(m[4]) == 2 {
		year = "%y"
	}
	pattern = first + m[2] + second + m[3] + year
	if name := strings.TrimRight(m[1], "., "); place(name, weekdays) >= 0 && len(name) == 3 {
		pattern = "%a" + m[1][len(name):] + pattern
	} else if name != "" {
		return "", place(name, months) < 0
	}
	if m[5] == "" {
		return pattern, true
	}
	clock := clockParts().FindStringSubmatch(m[5])
	if clock == nil {
		return "", true
	}
	if pattern += clock[1]; clock[4] == "" {
		pattern += "%H:%M"
	} else {
		pattern += "%I:%M"
	}
	for i, directive := range [...]string{":%S", ".%L", "%p", "%Z"} {
		if part := clock[2+i]; strings.HasPrefix(part, " ") {
			pattern += " " + directive
		} else if part != "" {
			pattern += directive
		}
	}
	return pattern, true
}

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
	pattern, ordered := s.order.pattern(date)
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
