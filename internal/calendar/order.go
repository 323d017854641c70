package calendar

// Clues is what some texts show about how their dates are written, such as whether
// 01/02/2024 puts the day or the month first. The clues of a column are those of its texts, or-ed.
type Clues uint8

// The clues.
const (
	eitherWay    Clues = 1 << iota // a date reads both ways, with different results
	onlyDay                        // a date reads only with the day first
	onlyMonth                      // a date reads only with the month first
	dotted                         // a date has points, which usually go with the day first
	yearUnsure                     // a date such as 24/01/31 may start with its year
	NoYear                         // a date has none, and is put in 2001
	MonthAndYear                   // a date such as Jan-24 is read as a month and a year, but may be a day
)

// orderClues returns what the first two of a date's three numbers show.
func orderClues(a, b int, longYear bool) Clues {
	switch {
	case a > 12 && !longYear:
		return onlyDay | yearUnsure
	case a > 12:
		return onlyDay
	case b > 12:
		return onlyMonth
	case a != b:
		return eitherWay
	}
	return 0
}

// DayFirst reports whether to read the column with the day first. Without a
// sign of that, the month comes first, as in JavaScript.
func (c Clues) DayFirst() bool { return c&onlyMonth == 0 && c&(onlyDay|dotted) != 0 }

// Assumed reports whether the column could mean other dates in another order.
func (c Clues) Assumed() bool {
	return c&yearUnsure != 0 || (c&eitherWay != 0 && (c&onlyDay != 0) == (c&onlyMonth != 0))
}
