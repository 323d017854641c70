package format

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/calendar"
)

// Time is a compiled time format.
type Time struct {
	zone   *calendar.Zone
	names  *TimeLocale
	pieces []piece
	// scales replaces pieces in a multi-scale format. It is in the order of timeScales.
	scales [][]piece
	fault  error
}

// Time compiles a d3 time specifier. Pass calendar.UTC for utcFormat.
// Vega draws any specifier, so a doubtful one is no error: see [Time.Warning].
func (l *Locale) Time(spec string, z *calendar.Zone) (*Time, error) {
	if err := checkLength(spec); err != nil {
		return nil, err
	}
	f := &Time{zone: z, names: l.times()}
	f.pieces, f.fault = appendPieces(nil, spec, f.names)
	return f, nil
}

// Warning describes the first unknown directive, which prints as its letter. It is usually nil.
func (f *Time) Warning() error { return f.fault }

func checkLength(spec string) error {
	if len(spec) > maxWidth {
		return fmt.Errorf("invalid time format %.20q…: it is over %d bytes long", spec, maxWidth)
	}
	return nil
}

// timeScales has the default specifier for a time that starts each period and no larger one.
var timeScales = [...]struct{ key, spec string }{
	{"milliseconds", ".%L"}, {"seconds", ":%S"}, {"minutes", "%I:%M"}, {"hours", "%I %p"},
	{"date", "%a %d"}, {"week", "%b %d"}, {"month", "%B"}, {"quarter", "%B"}, {"year", "%Y"},
}

// MultiTime compiles Vega's multi-scale format, which labels a time by the largest period
// that it starts. specs is its object form, such as {"month": "%b"}; nil gives the default.
func (l *Locale) MultiTime(specs map[string]string, z *calendar.Zone) (*Time, error) {
	f := &Time{zone: z, names: l.times(), scales: make([][]piece, len(timeScales))}
	keys := make([]string, 0, len(timeScales)+1)
	all := make([]piece, 0, 24)
	for i, scale := range timeScales {
		keys = append(keys, scale.key)
		spec := specs[scale.key]
		if scale.key == "date" {
			spec = cmp.Or(spec, specs["day"])
		}
		if err := checkLength(spec); err != nil {
			return nil, err
		}
		pieces, fault := appendPieces(all, cmp.Or(spec, scale.spec), f.names)
		f.scales[i], all, f.fault = pieces[len(all):], pieces, cmp.Or(f.fault, fault)
	}
	for _, key := range slices.Sorted(maps.Keys(specs)) {
		if f.fault == nil && key != "day" && !slices.Contains(keys, key) {
			f.fault = fmt.Errorf("a time format has no scale %q; use %s", key, strings.Join(keys, ", "))
		}
	}
	return f, nil
}

// scaleOf returns an index into timeScales.
func (f *Time) scaleOf(t float64, c *calendar.Fields) int {
	// A day starts after midnight where the clocks skip it.
	dayStart := calendar.Interval{Period: calendar.Day}.Floor(f.zone, t) == math.Trunc(t)
	switch {
	case c.Milli != 0:
		return 0
	case c.Second != 0:
		return 1
	case c.Minute != 0:
		return 2
	case !dayStart:
		return 3
	case c.Day != 1 && c.Weekday != 0:
		return 4
	case c.Day != 1:
		return 5
	case c.Month%3 != 0:
		return 6
	case c.Month != 0:
		return 7
	}
	return 8
}

// Format returns t as text.
func (f *Time) Format(t float64) string {
	var buf [48]byte
	return string(f.Append(buf[:0], t))
}

// Append appends the time t, in milliseconds. An invalid time prints as it does in d3,
// with NaN for its numbers.
func (f *Time) Append(dst []byte, t float64) []byte {
	ms, valid := calendar.Millis(t)
	c, pieces := f.zone.Fields(ms), f.pieces
	if f.scales != nil {
		pieces = f.scales[len(f.scales)-1]
		if valid {
			pieces = f.scales[f.scaleOf(t, &c)]
		}
	}
	for _, p := range pieces {
		switch {
		case p.verb == 0:
			dst = append(dst, p.text...)
		case valid:
			dst = f.appendField(dst, p, ms, &c)
		default:
			dst = f.appendInvalid(dst, p)
		}
	}
	return dst
}

func (f *Time) appendField(dst []byte, p piece, t int64, c *calendar.Fields) []byte {
	value, width := 0, 2
	switch p.verb {
	case 'a':
		return append(dst, f.names.ShortDays[c.Weekday]...)
	case 'A':
		return append(dst, f.names.Days[c.Weekday]...)
	case 'b':
		return append(dst, f.names.ShortMonths[c.Month]...)
	case 'B':
		return append(dst, f.names.Months[c.Month]...)
	case 'p':
		return append(dst, f.names.Periods[c.Hour/12]...)
	case 'Q':
		return strconv.AppendInt(dst, t, 10)
	case 's':
		return strconv.AppendInt(dst, (t-int64(c.Milli))/1000, 10)
	case 'f':
		return append(appendPadded(dst, c.Milli, 3, p.pad), "000"...)
	case 'Z':
		minutes, sign := int(f.zone.Offset(t)/calendar.MsPerMinute), byte('+')
		if minutes < 0 {
			minutes, sign = -minutes, '-'
		}
		return appendPadded(append(dst, sign), minutes/60*100+minutes%60, 4, '0')
	case 'd', 'e':
		value = c.Day
	case 'g':
		value, _ = c.ISOWeek()
		value %= 100
	case 'G':
		value, _ = c.ISOWeek()
		value, width = value%10000, 4
	case 'H':
		value = c.Hour
	case 'I':
		value = (c.Hour+11)%12 + 1
	case 'j':
		value, width = c.YearDay+1, 3
	case 'L':
		value, width = c.Milli, 3
	case 'm':
		value = c.Month + 1
	case 'M':
		value = c.Minute
	case 'q':
		value, width = c.Month/3+1, 1
	case 'S':
		value = c.Second
	case 'u':
		value, width = (c.Weekday+6)%7+1, 1
	case 'U':
		value = c.Week()
	case 'V':
		_, value = c.ISOWeek()
	case 'w':
		value, width = c.Weekday, 1
	case 'W':
		value = (c.YearDay + 7 - (c.Weekday+6)%7) / 7
	case 'y':
		value = c.Year % 100
	case 'Y':
		value, width = c.Year%10000, 4
	}
	return appendPadded(dst, value, width, p.pad)
}

func (f *Time) appendInvalid(dst []byte, p piece) []byte {
	switch p.verb {
	case 'a', 'A', 'b', 'B':
		return dst
	case 'I':
		return append(dst, "12"...)
	case 'p':
		return append(dst, f.names.Periods[0]...)
	case 'q':
		return append(dst, '1')
	case 'Z':
		return append(dst, "+0000"...)
	case 'f':
		return append(dst, "NaN000"...)
	case 'G', 'Y':
		if p.pad != 0 {
			dst = append(dst, p.pad)
		}
	}
	return append(dst, "NaN"...)
}

func appendPadded(dst []byte, value, width int, pad byte) []byte {
	if value < 0 {
		dst, value = append(dst, '-'), -value
	}
	for bound := 10; pad != 0 && width > 1; bound, width = bound*10, width-1 {
		if value < bound {
			dst = append(dst, pad)
		}
	}
	return strconv.AppendInt(dst, int64(value), 10)
}
