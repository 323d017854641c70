package calendar

import (
	"strings"
	"unicode"
)

// ReadCell reads a date in a column of data, and returns what it shows of how the column is written.
// It reads what [Parse] does and more of what people and programs write. It refuses what Parse would
// turn into a day that nobody meant: 30 February, "Week 5", or the year 45296.
func ReadCell(s string, dayFirst bool) (int64, Kind, Clues) {
	t, kind, _ := readISO(s)
	if kind != Invalid {
		if len(s) >= 10 && s[4] == '-' && s[7] == '-' && s[8:10] > "28" && !exists(fixed(s, 0, 4), pair(s, 5), pair(s, 8)) {
			return 0, Invalid, 0
		}
		t, kind = inRange(t, kind)
		return t, kind, 0
	}
	s = strings.TrimSpace(s)
	if day, ok := readPeriod(s); ok {
		return day * MsPerDay, DateOnly, 0
	}
	c := cell{loose: loose{rest: punctuated(s)}}
	for c.rest != "" {
		if !c.step() {
			return 0, Invalid, 0
		}
	}
	clues := c.arrange(dayFirst)
	year, month, day, ok := c.day()
	if !ok || year > 9999 || !exists(year, month, day) || c.ignored && c.month == 0 && c.dateParts < 3 {
		return 0, Invalid, clues &^ (NoYear | MonthAndYear)
	}
	t, kind = c.on(daysTo(year, month-1, day))
	return t, kind, clues
}

func exists(year, month, day int) bool { return daysTo(year, month-1, day) < daysTo(year, month, 1) }

// cell is a [loose] reading that knows more words and marks, and notes what the order of the numbers depends on.
type cell struct {
	loose
	widths  [3]int  // of the date's numbers, in digits
	marks   [3]byte // that follow them
	ignored bool    // a word was left out
	hyphen  bool    // follows the month's name
}

func (c *cell) step() bool {
	switch first := c.rest[0]; {
	case isDigit(first):
		return c.number()
	case first == '[' && c.zoned: // the zone's name, after its offset
		c.rest = ""
		return true
	}
	end := strings.IndexFunc(c.rest, func(r rune) bool { return !unicode.IsLetter(r) })
	if end < 0 {
		end = len(c.rest)
	}
	if end > 0 {
		return c.word(c.rest[:end])
	}
	if c.rest[0] == '-' && c.clockParts == 0 && c.sawNumber { // as in "5 Jan 2024 - 10:00"
		c.rest = c.rest[1:]
		return true
	}
	return c.loose.step()
}

func (c *cell) number() bool {
	width, at := digitsEnd(c.rest, 0), c.dateParts
	var mark byte
	if width < len(c.rest) {
		mark = c.rest[width]
	}
	switch {
	case mark == ':' && width == 4 && at < len(c.date): // a year before a time, as web servers and SAS write it
		c.date[at], c.rest, c.sawNumber = fixed(c.rest, 0, width), c.rest[width+1:], true
		c.dateParts++
	case mark == ',' && c.clockParts == 2 && digitsEnd(c.rest, width+1) == width+4: // milliseconds in a log
		c.rest = c.rest[:width] + "." + c.rest[width+1:]
		return c.loose.number()
	case c.clockParts > 0 && (mark|0x20 == 'a' || mark|0x20 == 'p'):
		c.rest = c.rest[:width] + " " + c.rest[width:]
		return c.loose.number()
	case !c.loose.number():
		return false
	}
	if c.dateParts > at {
		c.widths[at], c.marks[at] = width, mark
	}
	return true
}

func (c *cell) word(word string) bool {
	after := c.rest[len(word):]
	if month := monthNamed(word); month > 0 {
		c.month, c.rest = month, after
		c.hyphen = c.skip('-')
		return true
	}
	switch word {
	case "st", "nd", "rd", "th", "er", "of", "de", "at", "um", "Uhr", "T", "年", "月", "日", "년", "월", "일":
		if c.sawNumber {
			c.rest = after
			return true
		}
	case "a", "p", "A", "P":
		if len(after) >= 2 && strings.EqualFold(after[:2], ".m") {
			c.rest = word + after[1:]
			return c.loose.word()
		}
	case "CET", "CEST", "EET", "EEST", "JST":
		if !c.zoned {
			hours := map[string]int64{"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}[word]
			c.zoned, c.zoneSign, c.zoneMinutes, c.rest = true, 1, hours*60, after
			return c.clockParts > 0
		}
	}
	switch {
	case !c.sawNumber:
		c.ignored, c.rest = true, after
		return digitsEnd(after, 0) == 0
	case c.zoned && c.zoneMinutes != 0: // the zone's name, after its offset
		c.rest = after
		return true
	}
	return len(word) <= 3 && c.loose.word()
}

// arrange puts the date's numbers in the order that a loose reading expects.
func (c *cell) arrange(dayFirst bool) (clues Clues) {
	n := &c.date
	if c.dateParts == 3 && c.marks[0] == c.marks[1] && strings.IndexByte("/-.", c.marks[0]) >= 0 {
		c.month = 0 // a weekday that is spelt like a month, as the Spanish "mar" is
	}
	switch {
	case c.widths[0] > 2 && n[0] <= 31: // a year that would pass for a day
		c.dateParts = 0
	case c.dateParts == 0 || n[0] < 1 || n[0] > 31:
	case c.month == 0 && c.dateParts == 3:
		if n[1] < 1 || n[1] > 31 || min(n[0], n[1]) > 12 {
			return 0
		}
		if clues = orderClues(n[0], n[1], c.widths[2] == 4); c.marks[0] == '.' {
			clues |= dotted
		}
		if dayFirst {
			n[0], n[1] = n[1], n[0]
		}
	case c.month == 0 && c.dateParts == 2 && c.widths[1] == 4:
		n[0], n[1] = n[1], n[0]
	case c.month > 0 && c.dateParts == 1 && c.hyphen && c.widths[0] == 2:
		n[0] += 2000
		return MonthAndYear
	case c.month == 0 || c.dateParts == 1:
		return NoYear
	}
	return clues
}

// punctuated respells a date written without separators: 202401, 20240131, 20240131093000 or 20240131T093000Z.
func punctuated(s string) string {
	width := digitsEnd(s, 0)
	if year := fixed(s, 0, 4); width < 6 || year < 1800 || year >= 2200 {
		return s
	}
	if len(s) == 6 {
		return s[:4] + "-" + s[4:]
	}
	if width != 8 && width != 14 {
		return s
	}
	date, clock := s[:4]+"-"+s[4:6]+"-"+s[6:8], strings.TrimLeft(s[8:], "T_ ")
	if digitsEnd(clock, 0) == 6 {
		clock = clock[:2] + ":" + clock[2:4] + ":" + clock[4:]
	}
	return date + " " + clock
}

// readPeriod returns the first day, counted from 1970, of a period such as 2024-Q1, Q1 2024, 2024M03 or 2024-W05.
func readPeriod(s string) (int64, bool) {
	if len(s) < len("2024Q1") || len(s) > len("2024-W05") {
		return 0, false
	}
	year, period := fixed(s, 0, 4), strings.TrimLeft(s[4:], " -")
	if year < 0 {
		year, period = fixed(s, len(s)-4, 4), strings.TrimRight(s[:len(s)-4], " -/")
	}
	if year < 0 || len(period) < 2 {
		return 0, false
	}
	switch n := fixed(period, 1, len(period)-1); {
	case n < 1:
	case period[0] == 'Q' && n <= 4:
		return daysTo(year, 3*(n-1), 1), true
	case period[0] == 'M' && n <= 12:
		return daysTo(year, n-1, 1), true
	case period[0] == 'W' && n <= 53:
		// The first ISO week holds 4 January. The day 0 is a Thursday.
		fourth := daysTo(year, 0, 4)
		return fourth - ((fourth+3)%7+7)%7 + 7*int64(n-1), true
	}
	return 0, false
}

// monthNames are in English, German, French, Spanish, Italian, Portuguese, Dutch and the Scandinavian languages.
var monthNames = [12][]string{
	{"january", "januari", "jänner", "janvier", "enero", "gennaio", "janeiro"},
	{"february", "februari", "février", "fevrier", "febrero", "febbraio", "fevereiro"},
	{"march", "märz", "mrz", "mars", "marzo", "março", "maart", "mrt", "marts"},
	{"april", "avril", "abril", "aprile"},
	{"may", "mai", "mayo", "maggio", "maio", "mei", "maj"},
	{"june", "juni", "juin", "junio", "giugno", "junho"},
	{"july", "juli", "juillet", "julio", "luglio", "julho"},
	{"august", "augustus", "augusti", "août", "aout", "agosto"},
	{"september", "septembre", "septiembre", "settembre", "setembro"},
	{"october", "oktober", "octobre", "octubre", "ottobre", "outubro"},
	{"november", "novembre", "noviembre", "novembro"},
	{"december", "dezember", "décembre", "decembre", "diciembre", "dicembre", "dezembro", "desember"}, //nolint:misspell // French with no accent
}

// monthNamed returns the month, from 1, whose name a word is or shortens, or 0.
func monthNamed(word string) int {
	if len(word) < 3 || strings.EqualFold(word, "jui") { // which starts both juin and juillet
		return 0
	}
	for i, names := range monthNames {
		for _, name := range names {
			if len(name) >= len(word) && name[0] == word[0]|0x20 && strings.EqualFold(name[:len(word)], word) {
				return i + 1
			}
		}
	}
	return 0
}
