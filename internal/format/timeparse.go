package format

import (
	"strings"

	"github.com/prism/prism/internal/calendar"
)

// TimeParser is a compiled time pattern.
type TimeParser struct {
	names  *TimeLocale
	pieces []piece
	kind   calendar.Kind
}

// TimeParser compiles a d3 time specifier for reading.
func (l *Locale) TimeParser(spec string) (*TimeParser, error) {
	if err := checkLength(spec); err != nil {
		return nil, err
	}
	pieces, err := appendPieces(nil, spec, l.times())
	if err != nil {
		return nil, err
	}
	p := &TimeParser{names: l.times(), pieces: pieces, kind: calendar.DateOnly}
	for _, piece := range pieces {
		switch piece.verb {
		case 'Z', 'Q', 's':
			p.kind = calendar.Instant
		case 'H', 'I', 'M', 'S', 'L', 'f', 'p':
			p.kind = max(p.kind, calendar.WallClock)
		}
	}
	return p, nil
}

// Parse returns the time, or NaN if the whole text does not match.
// Missing fields are those of 1 January 1900, and fields that overflow carry.
func (p *TimeParser) Parse(s string, z *calendar.Zone) float64 { return z.Resolve(p.Read(s)) }

// reading holds what a text has said so far. Fields that start at -1 are optional.
type reading struct {
	calendar.Fields
	quarterMonth             int
	hasMonth                 bool
	half                     int // -1; 0 before noon and 1 after
	isoWeekday               int // -1
	isoWeek                  int // -1
	sundayWeek, mondayWeek   int // -1
	offset                   int64
	epochMillis, epochSecond int64 // -1
}

// Read is Parse that leaves the zone to the caller, like [calendar.Parse].
func (p *TimeParser) Read(s string) (int64, calendar.Kind) {
	r := reading{
		Fields: calendar.Fields{Year: 1900, Day: 1, Weekday: -1},
		half:   -1, isoWeekday: -1, isoWeek: -1, sundayWeek: -1, mondayWeek: -1, epochMillis: -1, epochSecond: -1,
	}
	for _, piece := range p.pieces {
		var ok bool
		switch piece.verb {
		case 0:
			s, ok = strings.CutPrefix(s, piece.text)
		case 'a':
			r.Weekday, s, ok = cutName(s, p.names.ShortDays)
		case 'A':
			r.Weekday, s, ok = cutName(s, p.names.Days)
		case 'b':
			r.Month, s, ok = cutName(s, p.names.ShortMonths)
			r.hasMonth = true
		case 'B':
			r.Month, s, ok = cutName(s, p.names.Months)
			r.hasMonth = true
		case 'p':
			r.half, s, ok = cutName(s, p.names.Periods)
		case 'Z':
			r.offset, s, ok = cutOffset(s)
		default:
			var n int64
			n, s, ok = cutNumber(s, fieldWidth(piece.verb))
			r.set(piece.verb, n)
		}
		if !ok {
			return 0, calendar.Invalid
		}
	}
	t, ok := r.time()
	if _, valid := calendar.Millis(float64(t)); s != "" || !ok || !valid {
		return 0, calendar.Invalid
	}
	return t, p.kind
}

// fieldWidth is the most characters that a numeric directive reads.
func fieldWidth(verb byte) int {
	switch verb {
	case 'q', 'u', 'w':
		return 1
	case 'j', 'L':
		return 3
	case 'G', 'Y':
		return 4
	case 'f':
		return 6
	case 's':
		return 15
	case 'Q':
		return 18
	}
	return 2
}

func (r *reading) set(verb byte, value int64) {
	switch n := int(value); verb {
	case 'd', 'e':
		r.Day = n
	case 'f':
		r.Milli = n / 1000
	case 'g', 'y':
		r.Year = 1969 + (n+31)%100
	case 'G', 'Y':
		r.Year = n
	case 'H', 'I':
		r.Hour = n
	case 'j':
		r.Month, r.Day, r.hasMonth = 0, n, true
	case 'L':
		r.Milli = n
	case 'm':
		r.Month, r.hasMonth = n-1, true
	case 'M':
		r.Minute = n
	case 'q':
		r.quarterMonth = 3 * (n - 1)
	case 'Q':
		r.epochMillis = value
	case 's':
		r.epochSecond = value
	case 'S':
		r.Second = n
	case 'u':
		r.isoWeekday = n
	case 'U':
		r.sundayWeek = n
	case 'V':
		r.isoWeek = n
	case 'w':
		r.Weekday = n
	case 'W':
		r.mondayWeek = n
	}
}

func (r *reading) time() (int64, bool) {
	switch {
	case r.epochMillis >= 0:
		return r.epochMillis, true
	case r.epochSecond >= 0:
		return r.epochSecond*1000 + int64(r.Milli), true
	case r.isoWeek == 0 || r.isoWeek > 53:
		return 0, false
	}
	if r.half >= 0 {
		r.Hour = r.Hour%12 + 12*r.half
	}
	if !r.hasMonth {
		r.Month = r.quarterMonth
	}
	if r.isoWeek >= 0 || r.mondayWeek >= 0 || r.sundayWeek >= 0 {
		r.Month, r.Day = 0, r.dayFromWeek()
	}
	return calendar.UTC.Time(r.Fields) - r.offset, true
}

// dayFromWeek returns the day of the year, from 1. With no weekday, it is the week's first.
// %u counts beside %V too, where d3 drops it and so puts a whole week on its Monday.
func (r *reading) dayFromWeek() int {
	newYear := calendar.UTC.Fields(calendar.UTC.Time(calendar.Fields{Year: r.Year, Day: 1})).Weekday
	weekday := r.Weekday
	if weekday < 0 && r.isoWeekday >= 0 {
		weekday = r.isoWeekday % 7
	}
	if r.isoWeek < 0 && r.mondayWeek < 0 {
		firstSunday := 1 + (7-newYear)%7
		return firstSunday + 7*(r.sundayWeek-1) + max(weekday, 0)
	}
	sinceMonday := 0
	if weekday >= 0 {
		sinceMonday = (weekday + 6) % 7
	}
	firstMonday, week := 1+(8-newYear)%7, r.mondayWeek
	if r.isoWeek >= 0 {
		week = r.isoWeek
		if firstMonday > 4 { // ISO week 1 holds 4 January
			week--
		}
	}
	return firstMonday + 7*(week-1) + sinceMonday
}

// cutNumber reads white space and then digits, within width characters.
func cutNumber(s string, width int) (n int64, rest string, ok bool) {
	width = min(width, len(s))
	i := 0
	for i < width && (s[i] == ' ' || s[i] >= '\t' && s[i] <= '\r') {
		i++
	}
	for ; i < width && isDigit(s[i]); i++ {
		n, ok = n*10+int64(s[i]-'0'), true
	}
	return n, s[i:], ok
}

// cutName reads the longest of the names, in either case.
func cutName(s string, names []string) (index int, rest string, ok bool) {
	size := 0
	for i, name := range names {
		if len(name) <= len(s) && (!ok || len(name) > size) && strings.EqualFold(s[:len(name)], name) {
			index, size, ok = i, len(name), true
		}
	}
	return index, s[size:], ok
}

// cutOffset reads Z, ±hh, ±hhmm or ±hh:mm, as milliseconds.
func cutOffset(s string) (offset int64, rest string, ok bool) {
	if rest, ok = strings.CutPrefix(s, "Z"); ok {
		return 0, rest, true
	}
	if skipSign(s, 0) == 0 || skipDigits(s, 1) < 3 {
		return 0, s, false
	}
	hours, rest, _ := cutNumber(s[1:], 2)
	var minutes int64
	if after := strings.TrimPrefix(rest, ":"); skipDigits(after, 0) >= 2 {
		minutes, rest, _ = cutNumber(after, 2)
	}
	offset = hours*calendar.MsPerHour + minutes*calendar.MsPerMinute
	if s[0] == '-' {
		offset = -offset
	}
	return offset, rest, true
}
