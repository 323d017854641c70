package partition

import (
	"encoding/binary"
	"math"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/table"
)

// Sorts is a set of the sorts of value that equality tells apart.
type Sorts uint32

const (
	numbers  Sorts = 1 << iota // with booleans, and blanks among numbers
	numerals                   // text that reads as a number
	dayTexts                   // text that is a calendar day just as a date prints
	isoTexts                   // other text that reads as a time
	dates
	opaque // instants, lists and objects
)

// AppendClass adds the class of a value to a key, and returns the value's sort, which is empty for null and plain words.
//
// JavaScript's equality is not transitive: '007' and '7' both equal 7, and differ. So a class holds all that might
// be equal, such as those three, and a filter has the last word. Null goes with zero, since a blank cell equals both.
func AppendClass(key []byte, v table.Value) ([]byte, Sorts) {
	switch kind := v.Kind(); {
	case v.IsBlank():
		return appendNumber(key, 0), numbers
	case v.IsNull():
		return appendNumber(key, 0), 0
	case kind == table.KindBool && v.Bool():
		return appendNumber(key, 1), numbers
	case kind == table.KindBool:
		return appendNumber(key, 0), numbers
	case v.IsNumber():
		return appendNumber(key, v.Float()), numbers
	case kind == table.KindDate:
		return appendText(key, v.String()), dates
	case kind != table.KindString:
		return append(key, '?'), opaque
	}
	text := v.Str()
	if x := format.ToNumber(text); !math.IsNaN(x) {
		return appendNumber(key, x), numerals
	}
	switch ms, form := calendar.ParseISO(text); {
	case form == calendar.Invalid:
		return appendText(key, text), 0
	case form == calendar.DateOnly && table.Date(int32(ms/calendar.MsPerDay)).String() == text:
		return appendText(key, text), dayTexts
	}
	return appendText(key, text), isoTexts
}

func appendNumber(key []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		return appendText(key, "NaN")
	case x == 0:
		x = 0 // and not -0
	}
	return binary.LittleEndian.AppendUint64(append(key, '#'), math.Float64bits(x))
}

func appendText(key []byte, text string) []byte {
	return append(binary.AppendUvarint(append(key, '"'), uint64(len(text))), text...)
}

// Confine reports whether every value of these sorts that equals v, by == or ===, is in the class of v.
// It is not so where a time may equal a number or another spelling of itself, which depends on the zone.
func (s Sorts) Confine(v table.Value, z *calendar.Zone) bool {
	_, sort := AppendClass(nil, v)
	rivals := opaque
	switch sort {
	case numbers:
		rivals |= dayTexts | isoTexts | dates
	case numerals:
		rivals |= dates
	case dayTexts:
		rivals |= numbers
	case isoTexts:
		rivals |= numbers | dates
	case dates:
		rivals |= numbers | numerals | isoTexts
	case opaque:
		return false
	}
	return s&rivals == 0 && (sort&(dayTexts|dates) == 0 || !startsWithNeighbour(v.String(), z))
}

// startsWithNeighbour reports whether a day starts at the same instant as the one before or after, as when Samoa skipped one.
func startsWithNeighbour(day string, z *calendar.Zone) bool {
	ms, _ := calendar.ParseISO(day)
	start := z.Instant(ms)
	return start == z.Instant(ms-calendar.MsPerDay) || start == z.Instant(ms+calendar.MsPerDay)
}
