package xlsx

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/prism/prism/table"
)

// style is what a cell's number format says of its meaning.
type style struct {
	date, clock bool
	digits      int // that zeros pad a whole number to, as in a postal code
}

// builtInStyle knows the formats that a workbook names only by number, those of East Asia and Thailand included.
func builtInStyle(id int) style {
	switch {
	case id >= 18 && id <= 21, id == 32, id == 33, id == 45, id == 47, id == 75, id == 76, id == 78, id == 80:
		return style{clock: true}
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58, id >= 71 && id <= 77, id == 81:
		return style{date: true}
	}
	return style{}
}

func styleOf(code string) (s style) {
	if len(code) > 1 && len(code) < 32 && strings.Trim(code, "0") == "" {
		return style{digits: len(code)}
	}
	code = strings.ReplaceAll(strings.ToLower(code), "general", "")
	months := false // or minutes, beside hours or seconds
	for i := 0; i < len(code) && code[i] != ';'; i++ {
		switch code[i] {
		case '\\', '_', '*':
			i++
		case '"':
			literal, _, _ := strings.Cut(code[i+1:], `"`)
			i += len(literal) + 1
		case '[':
			inside, _, _ := strings.Cut(code[i+1:], "]")
			if i += len(inside) + 1; inside != "" && strings.Trim(inside, "hms") == "" {
				return style{} // elapsed time stays a number of days, which can be added up
			}
		case '#', '?':
			return style{}
		case 'y', 'd':
			s.date = true
		case 'h', 's':
			s.clock = true
		case 'm':
			months = true
		}
	}
	s.date = s.date || (months && !s.clock)
	return s
}

// Days from Excel's two epochs to 1970, and the last day that it shows.
const (
	epoch1900 = 25569
	epoch1904 = 24107
	lastDay   = 2958465
)

// value returns what a number stands for in a style.
func (s style) value(n float64, from1904 bool) table.Value {
	switch {
	case (s.date || s.clock) && math.Abs(n) <= lastDay+1:
		return s.moment(n, from1904)
	case n != math.Trunc(n) || math.Abs(n) > 1<<53:
		return table.Float(n)
	case s.digits > 0 && n >= 0 && n < math.Pow10(s.digits-1):
		return table.Int(int64(n)).Spelled(fmt.Sprintf("%0*d", s.digits, int64(n)))
	}
	return table.Int(int64(n))
}

func (s style) moment(days float64, from1904 bool) table.Value {
	const millisPerDay = table.MicrosPerDay / 1000
	millis := int64(math.Round(days * millisPerDay)) // which is as fine as Excel keeps time
	switch {
	case !s.date && millis >= 0 && millis < millisPerDay:
		return table.String(time.UnixMilli(millis).UTC().Format("15:04:05.999"))
	case from1904:
		millis -= epoch1904 * millisPerDay
	case days > 0 && days < 60: // Excel counts a 29 February 1900
		millis -= (epoch1900 - 1) * millisPerDay
	default:
		millis -= epoch1900 * millisPerDay
	}
	return wallTime(millis * 1000)
}

// wallTime returns a Date for a midnight. A column that has other times too makes it a time again.
func wallTime(micros int64) table.Value {
	if micros%table.MicrosPerDay == 0 {
		return table.Date(int32(micros / table.MicrosPerDay))
	}
	return table.WallTimestamp(micros)
}
