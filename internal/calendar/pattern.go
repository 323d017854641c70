package calendar

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// orderedDate finds the weekday, the two marks, the year and the rest of a date whose reading depends on which comes first, the day or the month.
var orderedDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\pL+\.?,? )?\d\d?([-/. ]+)\d\d?([-/. ]+)(\d{4}|\d\d)(\D.*)?$`)
})

var clockParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(,? |T)\d\d?:\d\d(:\d\d)?(\.\d{3})?( ?[AaPp][Mm])?(Z| ?[-+]\d\d:?\d\d)?$`)
})

// Pattern returns the time format that reads a date such as 31/01/24 in one order, or "" if there is none. Ordered says whether the order matters to it.
func Pattern(date string, dayFirst bool) (pattern string, ordered bool) {
	m := orderedDate().FindStringSubmatch(strings.TrimSpace(date))
	if m == nil {
		return "", false
	}
	first, second, year := "%m", "%d", "%Y"
	if dayFirst {
		first, second = second, first
	}
	if len(m[4]) == 2 {
		year = "%y"
	}
	pattern = first + m[2] + second + m[3] + year
	if name := strings.TrimRight(m[1], "., "); slices.Contains(strings.Fields("sun mon tue wed thu fri sat"), strings.ToLower(name)) {
		pattern = "%a" + m[1][len(name):] + pattern
	} else if name != "" {
		return "", monthNamed(name) == 0
	}
	if m[5] == "" {
		return pattern, true
	}
	clock := clockParts().FindStringSubmatch(m[5])
	if clock == nil {
		return "", true
	}
	if pattern += clock[1]; clock[4] == "" {
		pattern += "%H:%M"
	} else {
		pattern += "%I:%M"
	}
	for i, directive := range [...]string{":%S", ".%L", "%p", "%Z"} {
		if part := clock[2+i]; strings.HasPrefix(part, " ") {
			pattern += " " + directive
		} else if part != "" {
			pattern += directive
		}
	}
	return pattern, true
}
