package plan

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
)

// disguise is what a number in a temporal field probably stands for, if not milliseconds since 1970.
type disguise uint8

const (
	undisguised disguise = iota
	asCounts             // such as the months since 1970 that pandas stores for a period
	asYears
	asSheetDays
	asDigitsToDays // 20240131
	asDigitsToMinutes
	asDigitsToSeconds
	asSeconds
	asMicros
	asNanos
)

// disguiseOf knows the counts of time from about 1980 to 2100.
func disguiseOf(x float64) disguise {
	const from, to = 3e8, 4.2e9 // seconds
	switch {
	case x > 1500 && x < 2500 && x == math.Trunc(x):
		return asYears
	case x > 0 && x <= 29_000:
		return asCounts
	case x > 29_000 && x < 73_000:
		return asSheetDays
	case x > 1800e4 && x < 2200e4 && isDate(x):
		return asDigitsToDays
	case x > from && x < to:
		return asSeconds
	case x > 1800e8 && x < 2200e8 && isDate(math.Floor(x/1e4)):
		return asDigitsToMinutes
	case x > 1800e10 && x < 2200e10 && isDate(x):
		return asDigitsToSeconds
	case x > from*1e6 && x < to*1e6:
		return asMicros
	case x > from*1e9 && x < to*1e9:
		return asNanos
	}
	return undisguised
}

func isDate(digits float64) bool {
	_, kind, _ := calendar.ReadCell(strconv.FormatFloat(digits, 'f', -1, 64), false)
	return kind != calendar.Invalid
}

func (d disguise) meaning() string {
	return [...]string{
		asCounts: "counts of days or months", asYears: "years", asSheetDays: "a spreadsheet's day numbers", asSeconds: "seconds", asMicros: "microseconds", asNanos: "nanoseconds",
		asDigitsToDays: "dates without separators", asDigitsToMinutes: "times without separators", asDigitsToSeconds: "times without separators",
	}[d]
}

// remedy says how to read a field's numbers as what they stand for.
func (d disguise) remedy(field string) string {
	if d == asCounts {
		return fmt.Sprintf("make the field quantitative, or for months since 1970 draw a new field that a calculate transform makes with datetime(1970, datum[%q])", field)
	}
	formula := map[disguise]string{asSheetDays: "datetime(1899, 11, 30, 0, 0, round(datum[%q] * 86400))", asMicros: "datum[%q] / 1e3", asNanos: "datum[%q] / 1e6"}[d]
	if formula != "" {
		return "draw a new field that a calculate transform makes with " + fmt.Sprintf(formula, field)
	}
	pattern := map[disguise]string{asYears: "%Y", asSeconds: "%s", asDigitsToDays: "%Y%m%d", asDigitsToMinutes: "%Y%m%d%H%M", asDigitsToSeconds: "%Y%m%d%H%M%S"}[d]
	parse := fmt.Sprintf(`set data.format.parse to {%q: "date:'%s'"}`, field, pattern)
	if d == asYears {
		return "make the field ordinal, or " + parse
	}
	return parse
}

func (p *parser) noteMillis(x float64) {
	if seen := p.disguises.Load(); seen&(1<<undisguised) == 0 {
		if bit := uint32(1) << disguiseOf(x); seen&bit == 0 {
			p.disguises.Or(bit)
		}
	}
}

// reportDisguise warns if all the numbers that were read as milliseconds look like the same other thing.
func (p *parser) reportDisguise(c *call) {
	seen, name := p.disguises.Load(), p.Field.Column()
	if d := disguise(bits.TrailingZeros32(seen)); bits.OnesCount32(seen) == 1 && d != undisguised {
		c.Warn(diag.Warnf(diag.ResolveYearNumbers, c.place(p.Field), "the numbers in %q look like %s, but a number is read as milliseconds since 1970", name, d.meaning()).
			WithHint("%s", d.remedy(name)))
	}
}
