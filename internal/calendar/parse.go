package calendar

import "math"

// Kind says what a text told about its time.
type Kind uint8

// The kinds. DateOnly and WallClock times still need [Zone.Instant].
const (
	Invalid   Kind = iota
	DateOnly       // a calendar day, given as its midnight
	WallClock      // a date and time with no zone
	Instant        // a date and time with a zone
)

// Parse reads text as V8's Date.parse does, leaving the zone to the caller.
func Parse(s string) (int64, Kind) {
	t, kind, final := readISO(s)
	if !final {
		t, kind = readLoose(s)
	}
	return inRange(t, kind)
}

// ParseISO is Parse for ISO 8601 text only, from "2024" to "2024-03-01T10:00:00.5+01:00".
// A space may stand for the T.
func ParseISO(s string) (int64, Kind) {
	t, kind, _ := readISO(s)
	return inRange(t, kind)
}

// Parse reads text as Date.parse does in the zone, or returns NaN. Unlike JavaScript,
// it takes an ISO date with no time as midnight in the zone, not in UTC.
func (z *Zone) Parse(s string) float64 { return z.Resolve(Parse(s)) }

// Resolve turns the result of [Parse] into a time.
func (z *Zone) Resolve(t int64, kind Kind) float64 {
	switch kind {
	case Invalid:
		return math.NaN()
	case Instant:
		return clip(t)
	}
	return clip(z.Instant(t))
}

func inRange(t int64, kind Kind) (int64, Kind) {
	if kind == Invalid || t < -maxTime || t > maxTime {
		return 0, Invalid
	}
	return t, kind
}

// readISO reports final when the loose forms need not be tried.
func readISO(s string) (t int64, kind Kind, final bool) {
	year, i := fixed(s, 0, 4), 4
	if year < 0 {
		year, i = fixed(s, 1, 6), 7
		if year < 0 || s[0] != '+' && (s[0] != '-' || year == 0) {
			return 0, Invalid, false
		}
		if s[0] == '-' {
			year = -year
		}
	}
	month, day := 1, 1
	if i < len(s) && s[i] == '-' {
		month, i = pair(s, i+1), i+3
		if i < len(s) && s[i] == '-' {
			day, i = pair(s, i+1), i+3
		}
	}
	if month < 1 || month > 12 || day < 1 || day > 31 {
		return 0, Invalid, false
	}
	t = daysTo(year, month-1, day) * MsPerDay
	if i == len(s) {
		return t, DateOnly, true
	}
	strict := s[i]|0x20 == 't'
	// After a space V8 applies its loose rules, which read small years differently.
	if !strict && (s[i] != ' ' || i < 10 || year >= 0 && year < 100) {
		return 0, Invalid, false
	}
	clock, kind := isoClock(s[i+1:])
	return t + clock, kind, strict || kind != Invalid
}

// isoClock reads hh:mm[:ss[.fff]][zone], to the end of s.
func isoClock(s string) (int64, Kind) {
	if len(s) < 5 || s[2] != ':' {
		return 0, Invalid
	}
	hour, minute, second, milli, i := pair(s, 0), pair(s, 3), 0, 0, 5
	if i < len(s) && s[i] == ':' {
		second, i = pair(s, i+1), i+3
		if i < len(s) && s[i] == '.' {
			end := digitsEnd(s, i+1)
			if end == i+1 {
				return 0, Invalid
			}
			milli, i = fraction(s[i+1:end]), end
		}
	}
	t, ok := clockTime(hour, minute, second, milli)
	switch {
	case !ok:
		return 0, Invalid
	case i == len(s):
		return t, WallClock
	case i+1 == len(s) && s[i]|0x20 == 'z':
		return t, Instant
	}
	if offset, ok := isoOffset(s[i:]); ok {
		return t - offset, Instant
	}
	return 0, Invalid
}

// isoOffset reads ±hh:mm or ±hhmm.
func isoOffset(s string) (int64, bool) {
	if len(s) != 5 && (len(s) != 6 || s[3] != ':') || s[0] != '+' && s[0] != '-' {
		return 0, false
	}
	t, ok := clockTime(pair(s, 1), pair(s, len(s)-2), 0, 0)
	ok = ok && t < MsPerDay
	if s[0] == '-' {
		t = -t
	}
	return t, ok
}

// clockTime accepts 00:00 to 24:00.
func clockTime(hour, minute, second, milli int) (int64, bool) {
	t := int64(hour)*MsPerHour + int64(minute)*MsPerMinute + int64(second)*MsPerSecond + int64(milli)
	return t, hour|minute|second >= 0 && minute < 60 && second < 60 && milli < 1000 && t <= MsPerDay
}

// fraction returns the whole milliseconds in the digits after a decimal point.
func fraction(digits string) int {
	n := 0
	for i := range 3 {
		n *= 10
		if i < len(digits) {
			n += int(digits[i] - '0')
		}
	}
	return n
}

// fixed reads exactly n digits at i, or returns -1.
func fixed(s string, i, n int) int {
	if i+n > len(s) {
		return -1
	}
	v := 0
	for _, c := range []byte(s[i : i+n]) {
		if !isDigit(c) {
			return -1
		}
		v = v*10 + int(c-'0')
	}
	return v
}

func pair(s string, i int) int {
	if i+1 >= len(s) || !isDigit(s[i]) || !isDigit(s[i+1]) {
		return -1
	}
	return int(s[i]-'0')*10 + int(s[i+1]-'0')
}

func digitsEnd(s string, i int) int {
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return c-'0' < 10 }
