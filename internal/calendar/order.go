package calendar

// Clues is what some texts show about whether dates such as 01/02/2024 put the
// day or the month first. The clues of a column are those of its texts, or-ed.
type Clues uint8

const (
	eitherWay  Clues = 1 << iota // a date reads both ways, with different results
	onlyDay                      // a date reads only with the day first
	onlyMonth                    // a date reads only with the month first
	dotted                       // a date has points, which usually go with the day first
	yearUnsure                   // a date such as 24/01/31 may start with its year
)

// CluesOf returns what one text shows, which is nothing for other forms of date.
func CluesOf(s string) Clues {
	first, second, rest, ok := cutDayAndMonth(s)
	if !ok {
		return 0
	}
	var c Clues
	if s[len(first)] == '.' {
		c = dotted
	}
	switch a, b := fixed(first, 0, len(first)), fixed(second, 0, len(second)); {
	case a < 1 || b < 1 || a > 31 || b > 31 || min(a, b) > 12:
		return 0
	case a > 12 && fixed(rest, 0, 4) < 0:
		return c | onlyDay | yearUnsure
	case a > 12:
		return c | onlyDay
	case b > 12:
		return c | onlyMonth
	case a != b:
		return c | eitherWay
	}
	return c
}

// DayFirst reports whether to read the column with [ParseDayFirst]. Without a
// sign of that, the month comes first, as in JavaScript.
func (c Clues) DayFirst() bool { return c&onlyMonth == 0 && c&(onlyDay|dotted) != 0 }

// Assumed reports whether the column could mean other dates in another order.
func (c Clues) Assumed() bool {
	return c&yearUnsure != 0 || (c&eitherWay != 0 && (c&onlyDay != 0) == (c&onlyMonth != 0))
}

// ParseDayFirst is [Parse] for a column whose dates put the day before the month.
func ParseDayFirst(s string) (int64, Kind) {
	if day, month, rest, ok := cutDayAndMonth(s); ok {
		s = month + "/" + day + "/" + rest
	}
	return Parse(s)
}

// cutDayAndMonth splits text that starts with two numbers of one or two digits,
// each followed by the same mark, and then a year.
func cutDayAndMonth(s string) (first, second, rest string, ok bool) {
	width := func(at int) int {
		if fixed(s, at, 2) >= 0 {
			return 2
		}
		return 1
	}
	i := width(0)
	j := i + 1 + width(i+1)
	if j >= len(s) || (s[i] != '/' && s[i] != '.' && s[i] != '-') || s[j] != s[i] ||
		fixed(s, 0, 1) < 0 || fixed(s, i+1, 1) < 0 || fixed(s, j+1, 2) < 0 {
		return "", "", "", false
	}
	return s[:i], s[i+1 : j], s[j+1:], true
}
