package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
)

// Parts is a set of the fields that a time unit keeps.
type Parts uint16

// The parts, largest first. PartDate is the day of the month, and PartDay of the week.
// With PartISOWeek, PartYear is the ISO year.
const (
	PartYear Parts = 1 << iota
	PartQuarter
	PartMonth
	PartWeek
	PartISOWeek
	PartDate
	PartDay
	PartDayOfYear
	PartHours
	PartMinutes
	PartSeconds
	PartMilliseconds
)

// partNames is in the order of the parts' bits.
var partNames = [...]string{
	"year", "quarter", "month", "week", "isoweek", "date", "day", "dayofyear",
	"hours", "minutes", "seconds", "milliseconds",
}

// compatible reports whether the parts place a day in the year in one way only.
func (p Parts) compatible() bool {
	ways := 0
	for _, way := range [...]Parts{PartQuarter | PartMonth | PartDate, PartWeek | PartISOWeek | PartDay, PartDayOfYear} {
		if p&way != 0 {
			ways++
		}
	}
	return ways <= 1 && (p&PartWeek == 0 || p&PartISOWeek == 0)
}

func (p Parts) smallest() Parts { return Parts(1 << bits.Len16(uint16(p)) >> 1) }

// Unit is a Vega-Lite time unit. It is comparable.
type Unit struct {
	Parts Parts
	// Step groups values of the smallest part. 0 means 1.
	Step int
	// UTC overrides the chart's zone. Binned says that the data is already floored.
	UTC, Binned bool
}

// ParseUnit reads a name such as "utcyearmonth" or "binnedyear".
func ParseUnit(name string) (Unit, error) {
	var u Unit
	rest := name
	rest, u.Binned = strings.CutPrefix(rest, "binned")
	rest, u.UTC = strings.CutPrefix(rest, "utc")
	if after, ok := strings.CutPrefix(rest, "isoyearweek"); ok {
		rest = "yearisoweek" + after
	}
	if rest == "weeksdayhours" { // the spelling in Vega-Lite 5's schema
		rest = "weekdayhours"
	}
	for i, part := range partNames {
		if part == "day" && strings.HasPrefix(rest, "dayofyear") {
			continue
		}
		if after, ok := strings.CutPrefix(rest, part); ok {
			rest, u.Parts = after, u.Parts|1<<i
		}
	}
	if rest == "" && u.Parts != 0 && u.Parts.compatible() {
		return u, nil
	}
	if near, ok := diag.Nearest(name, UnitNames()); ok {
		return Unit{}, fmt.Errorf("unknown time unit %q; did you mean %q?", name, near)
	}
	return Unit{}, fmt.Errorf("unknown time unit %q; use one such as \"month\" or \"yearmonthdate\"", name)
}

// UnitNames lists Vega-Lite's names and the two ISO ones, for hints.
func UnitNames() []string {
	var names []string
	for name := range strings.FieldsSeq(`year quarter month week day dayofyear date hours minutes seconds milliseconds
		yearquarter yearquartermonth yearmonth yearmonthdate yearmonthdatehours yearmonthdatehoursminutes
		yearmonthdatehoursminutesseconds yearweek yearweekday yearweekdayhours yearweekdayhoursminutes
		yearweekdayhoursminutesseconds yeardayofyear quartermonth monthdate monthdatehours monthdatehoursminutes
		monthdatehoursminutesseconds weekday weekdayhours weekdayhoursminutes weekdayhoursminutesseconds dayhours
		dayhoursminutes dayhoursminutesseconds hoursminutes hoursminutesseconds minutesseconds secondsmilliseconds
		isoweek isoyearweek`) {
		names = append(names, name, "utc"+name)
		if strings.HasPrefix(name, "year") || name == "isoyearweek" {
			names = append(names, "binned"+name, "binnedutc"+name)
		}
	}
	return names
}

// UnitForExtent picks the unit and step that give about maxbins bins, or 40 if maxbins is 0.
func UnitForExtent(lo, hi, maxbins float64) Unit {
	target := math.Abs(hi-lo) / cmp.Or(maxbins, 40)
	if !(target > 0) {
		target = 0
	}
	choices := slices.DeleteFunc(slices.Clone(ladder[:]), func(v Interval) bool { return v == Interval{Day, 2} })
	v := nearestInterval(target, choices)
	const date = PartYear | PartMonth | PartDate
	parts := [...]Parts{
		Year: PartYear, Month: PartYear | PartMonth, Week: PartYear | PartWeek, Day: date,
		Hour: date | PartHours, Minute: date | PartHours | PartMinutes,
		Second:      date | PartHours | PartMinutes | PartSeconds,
		Millisecond: date | PartHours | PartMinutes | PartSeconds | PartMilliseconds,
	}
	return Unit{Parts: parts[v.Period], Step: v.Step}
}

// String returns the name, without the step.
func (u Unit) String() string {
	name := strings.Replace(strings.Join(u.Names(), ""), "yearisoweek", "isoyearweek", 1)
	if u.UTC {
		name = "utc" + name
	}
	if u.Binned {
		name = "binned" + name
	}
	return name
}

// Names returns Vega's names of the parts, largest first: "year", "month".
func (u Unit) Names() []string {
	names := make([]string, 0, bits.OnesCount16(uint16(u.Parts)))
	for i, name := range partNames {
		if u.Parts&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Interval returns the interval of the smallest part, with the step.
func (u Unit) Interval() Interval {
	v, _ := ParseInterval(partNames[max(bits.Len16(uint16(u.Parts)), 1)-1])
	return v.Every(u.Step)
}

// Specifier returns Vega-Lite's default time format for the unit.
func (u Unit) Specifier() string {
	return specifier(u.Names(), map[string]string{"year-month": "%b %Y ", "year-month-date": "%b %d, %Y "})
}

// UnitSpecifier is Vega's timeUnitSpecifier function. The keys of overrides are
// names of parts, or several joined by hyphens.
func UnitSpecifier(names []string, overrides map[string]string) (string, error) {
	var u Unit
	for _, name := range names {
		i := slices.Index(partNames[:], name)
		if i < 0 {
			return "", fmt.Errorf("unknown time unit %q; use %s", name, strings.Join(partNames[:], ", "))
		}
		u.Parts |= 1 << i
	}
	if u.Parts == 0 {
		return "", errors.New("no time unit is given")
	}
	if !u.Parts.compatible() {
		return "", fmt.Errorf("the time units %s cannot be combined", strings.Join(names, ", "))
	}
	return specifier(u.Names(), overrides), nil
}

// specifier joins the formats of the longest runs of parts that have one.
func specifier(names []string, overrides map[string]string) string {
	var out strings.Builder
	for len(names) > 0 {
		for n := len(names); n > 0; n-- {
			key := strings.Join(names[:n], "-")
			spec, ok := overrides[key]
			if !ok {
				spec = defaultSpecifier(key)
			}
			if ok || spec != "" || n == 1 {
				out.WriteString(spec)
				names = names[n:]
				break
			}
		}
	}
	return strings.TrimSpace(out.String())
}

func defaultSpecifier(key string) string {
	switch key {
	case "year-month":
		return "%Y-%m "
	case "year-month-date":
		return "%Y-%m-%d "
	case "year-isoweek":
		return "%G W%V "
	case "hours-minutes":
		return "%H:%M"
	}
	if i := slices.Index(partNames[:], key); i >= 0 {
		return [...]string{"%Y ", "Q%q ", "%b ", "W%U ", "W%V ", "%d ", "%a ", "%j ", "%H:00", "00:%M", ":%S", ".%L"}[i]
	}
	return ""
}
