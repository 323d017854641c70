package calendar

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// loose gathers a date from free text such as "Jan 5, 2020 3:04 pm EST" or "1/5/20".
// No standard covers these forms. The rules are those that V8 shows, oddities included:
// words before the first number are ignored, and a missing year is 2001.
type loose struct {
	rest      string
	sawNumber bool

	date      [3]int // in the order written
	dateParts int
	month     int // from 1, if given by name

	clock      [4]int // hour to millisecond
	clockParts int
	twelveHour bool
	afternoon  bool

	zoned       bool
	zoneSign    int
	zoneMinutes int64
	zoneOpen    bool // the minutes of "+01:30" are still to come
}

func readLoose(s string) (int64, Kind) {
	p := loose{rest: s}
	p.isoPrefix()
	for p.rest != "" {
		if !p.step() {
			return 0, Invalid
		}
	}
	return p.result()
}

// step takes the next number, word or mark, and reports whether the text can still be a date.
func (p *loose) step() bool {
	switch c := p.rest[0]; {
	case isDigit(c):
		return p.number()
	case c >= 'A' && !p.atSpace():
		return p.word()
	case c == '(':
		p.comment()
	case (c == '+' || c == '-') && (p.clockParts > 0 || p.zoned && p.zoneMinutes == 0 && !p.zoneOpen):
		return p.offset()
	case c == '+' || c == '-' || c == ')':
		p.rest = p.rest[1:]
		return !p.sawNumber
	default:
		_, size := utf8.DecodeRuneInString(p.rest)
		p.rest = p.rest[size:]
	}
	return true
}

// isoPrefix takes as much of an ISO date as starts the text, whatever follows it.
func (p *loose) isoPrefix() {
	s, sign := p.rest, skipSign(p.rest)
	end := digitsEnd(s, sign)
	if end != 4+3*sign || strings.HasPrefix(s, "-000000") {
		return
	}
	p.date[0], p.dateParts, p.sawNumber, p.rest = fixed(s, sign, end-sign), 1, true, s[end:]
	if s[0] == '-' {
		p.date[0] = -p.date[0]
	}
	for _, most := range [...]int{12, 31} {
		if !p.skip('-') {
			return
		}
		n := pair(p.rest, 0)
		if n < 1 || n > most || digitsEnd(p.rest, 0) != 2 {
			return
		}
		p.date[p.dateParts], p.rest = n, p.rest[2:]
		p.dateParts++
	}
}

// skipSign returns the length of the sign that starts s.
func skipSign(s string) int {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return 1
	}
	return 0
}

func (p *loose) skip(c byte) bool {
	if p.rest == "" || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *loose) atSpace() bool {
	r, _ := utf8.DecodeRuneInString(p.rest)
	return unicode.IsSpace(r) || r == '\uFEFF'
}

// digits takes a run of digits, of which nine significant ones count.
func (p *loose) digits() (value int, text string) {
	end := digitsEnd(p.rest, 0)
	text, p.rest = p.rest[:end], p.rest[end:]
	for i := 0; i < end && value < 1e8; i++ {
		value = value*10 + int(text[i]-'0')
	}
	return value, text
}

// number gives a number to the clock, the zone or the date, by what surrounds it.
func (p *loose) number() bool {
	n, _ := p.digits()
	p.sawNumber = true
	if p.skip(':') {
		if p.skip(':') {
			first := p.clockParts == 0
			p.clock[0], p.clockParts = n, 2
			return first
		}
		p.skip('.')
		return p.addClock(n)
	}
	fitsClock := (p.clockParts == 1 || p.clockParts == 2) && n < 60 || p.clockParts == 3 && n < 1000
	switch dot := p.skip('.'); {
	case dot && fitsClock:
		p.addClock(n)
		_, text := p.digits()
		p.addClock(fraction(text))
		p.clockParts = len(p.clock)
		return text != ""
	case p.zoneOpen && n < 60:
		p.zoneMinutes, p.zoneOpen = p.zoneMinutes+int64(n), false
		return true
	case fitsClock:
		p.addClock(n)
		p.clockParts = len(p.clock)
		return p.rest == "" || p.atSpace() || strings.IndexByte("+-zZ", p.rest[0]) >= 0
	case p.dateParts == len(p.date):
		return false
	}
	p.date[p.dateParts] = n
	p.dateParts++
	p.skip('-')
	return true
}

func (p *loose) addClock(n int) bool {
	if p.clockParts == len(p.clock) {
		return false
	}
	p.clock[p.clockParts] = n
	p.clockParts++
	return true
}

func (p *loose) word() bool {
	var lower [3]byte
	n := 0
	for ; p.rest != "" && p.rest[0] >= 'A' && !p.atSpace(); n++ {
		if n < len(lower) {
			lower[n] = p.rest[0] | 0x20
		}
		_, size := utf8.DecodeRuneInString(p.rest)
		p.rest = p.rest[size:]
	}
	const months = "janfebmaraprmayjunjulaugsepoctnovdec"
	for m := range 12 {
		if string(lower[:]) == months[3*m:3*m+3] {
			p.month = m + 1
			p.skip('-')
			return true
		}
	}
	if n <= len(lower) {
		word := string(lower[:n])
		if (word == "am" || word == "pm") && p.clockParts > 0 {
			p.twelveHour, p.afternoon = true, word == "pm"
			return true
		}
		if hours, ok := hoursWest(word); ok && p.sawNumber {
			p.zoned, p.zoneSign, p.zoneMinutes, p.zoneOpen = true, -1, hours*60, false
			return true
		}
	}
	return !p.sawNumber && digitsEnd(p.rest, 0) == 0
}

// hoursWest knows the zone names of RFC 2822.
func hoursWest(name string) (int64, bool) {
	switch name {
	case "z", "ut", "utc", "gmt":
		return 0, true
	case "edt":
		return 4, true
	case "est", "cdt":
		return 5, true
	case "cst", "mdt":
		return 6, true
	case "mst", "pdt":
		return 7, true
	case "pst":
		return 8, true
	}
	return 0, false
}

// comment skips nested brackets, which need not close.
func (p *loose) comment() {
	for depth := 0; p.rest != ""; {
		switch p.rest[0] {
		case '(':
			depth++
		case ')':
			depth--
		}
		p.rest = p.rest[1:]
		if depth == 0 {
			return
		}
	}
}

// offset reads ±h, ±hmm or the start of ±h:mm.
func (p *loose) offset() bool {
	p.zoned, p.sawNumber, p.zoneSign = true, true, 1
	if p.rest[0] == '-' {
		p.zoneSign = -1
	}
	p.rest = p.rest[1:]
	n, text := p.digits()
	p.zoneOpen = strings.HasPrefix(p.rest, ":")
	if p.zoneOpen || len(text) <= 2 {
		p.zoneMinutes = int64(n) * 60
		return p.zoneOpen || text != ""
	}
	p.zoneMinutes = int64(n/100*60 + n%100)
	return len(text) <= 4
}

func (p *loose) result() (int64, Kind) {
	year, month, day, ok := p.day()
	if !ok {
		return 0, Invalid
	}
	return p.on(daysTo(year, month-1, day))
}

// on returns the clock's time on a day counted from 1970.
func (p *loose) on(day int64) (int64, Kind) {
	hour := p.clock[0]
	if p.twelveHour {
		if hour > 12 {
			return 0, Invalid
		}
		hour %= 12
		if p.afternoon {
			hour += 12
		}
	}
	clock, valid := clockTime(hour, p.clock[1], p.clock[2], p.clock[3])
	t := day*MsPerDay + clock
	switch {
	case !valid:
		return 0, Invalid
	case p.zoned:
		return t - int64(p.zoneSign)*p.zoneMinutes*MsPerMinute, Instant
	case p.clockParts > 0:
		return t, WallClock
	}
	return t, DateOnly
}

// day orders the date's numbers: the year is first only if it cannot be a day.
func (p *loose) day() (year, month, day int, ok bool) {
	n := [3]int{1, 1, 1}
	copy(n[:], p.date[:p.dateParts])
	yearFirst := n[0] < 1 || n[0] > 31
	switch {
	case p.month > 0 && yearFirst:
		year, month, day = n[0], p.month, n[1]
	case p.month > 0:
		year, month, day = n[1], p.month, n[0]
	case yearFirst:
		year, month, day = n[0], n[1], n[2]
	default:
		year, month, day = n[2], n[0], n[1]
	}
	if year >= 0 && year < 100 {
		year = 1950 + (year+50)%100
	}
	return year, month, day, p.dateParts > 0 && year <= 1e6 && month >= 1 && month <= 12 && day >= 1 && day <= 31
}
