package plot

import (
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
)

// Vega-Lite's types.
const (
	quantitative = "quantitative"
	temporal     = "temporal"
	ordinal      = "ordinal"
	nominal      = "nominal"
)

// aggregates are those that give one number or value from one field.
const aggregates = "count valid missing distinct sum product mean variance variancep stdev stdevp stderr median q1 q3 ci0 ci1 min max"

// shorthand is a field as a flag gives it: price, mean(price), yearmonth(day), bin(age, 30), year:O.
type shorthand struct {
	name     string // empty for count()
	op, unit string
	bin      bool
	maxbins  int
	typ      string // empty unless it is given
}

// parseShorthand reads a flag's value. At each step, text that is a column's name is taken as that.
// Known says whether a name is a column; names are those to suggest.
func parseShorthand(flag, text string, known func(string) bool, names []string) (s shorthand, err error) {
	s.name = text
	if at := strings.LastIndexByte(text, ':'); at >= 0 && !known(text) {
		s.name, s.typ = cutType(text)
		if s.typ == "" && (known(text[:at]) || strings.HasSuffix(text[:at], ")")) {
			if _, misspelt := diag.Nearest(text, slices.DeleteFunc(slices.Clone(names), func(n string) bool { return !strings.Contains(n, ":") })); !misspelt {
				return s, mistake(flag, "there is no type %q", text[at+1:]).WithHint("write :Q for a number, :T for a time, :O for ordered values or :N for names")
			}
		}
	}
	if known(s.name) {
		return s, nil
	}
	function, inner, isCall := strings.Cut(s.name, "(")
	inner, closed := strings.CutSuffix(inner, ")")
	if !isCall || !closed {
		d := unknownColumn(flag, s.name, names)
		if strings.EqualFold(s.name, "count") {
			d = d.WithHint("to count the rows, write 'count()'")
		}
		return s, d
	}
	if !s.setFunction(strings.ToLower(function)) {
		if _, misspelt := diag.Nearest(s.name, names); !known(inner) && inner != "" || misspelt && strings.HasSuffix(function, " ") {
			return s, unknownColumn(flag, s.name, names)
		}
		d := mistake(flag, "there is no function %q", function).WithHint("use bin, an aggregate such as sum or mean, or a time unit such as yearmonth")
		if near, ok := diag.Nearest(function, slices.Concat([]string{"bin"}, strings.Fields(aggregates), calendar.UnitNames())); ok {
			d = d.WithHint("did you mean %q?", near)
		}
		return s, d
	}
	if at := strings.LastIndexByte(inner, ','); s.bin && at >= 0 && !known(inner) {
		if n, err := strconv.Atoi(strings.TrimSpace(inner[at+1:])); err == nil && n > 1 {
			inner, s.maxbins = inner[:at], n
		}
	}
	switch s.name = inner; {
	case s.op == "count" && (inner == "" || inner == "*" && !known(inner)):
		s.name = ""
	case inner == "":
		return s, mistake(flag, "%s() needs a column between its brackets", function)
	case !known(inner):
		return s, unknownColumn(flag, inner, names)
	case s.op == "count":
		s.op = "valid" // as in SQL; Vega-Lite's count would ignore the field
	}
	return s, nil
}

// cutType splits "year:O" into the field and the type. Text that ends in no type is all field.
func cutType(text string) (field, typ string) {
	at := strings.LastIndexByte(text, ':')
	for _, typ := range [...]string{quantitative, temporal, ordinal, nominal} {
		if suffix := strings.ToLower(text[at+1:]); at >= 0 && (suffix == typ || suffix == typ[:1]) {
			return text[:at], typ
		}
	}
	return text, ""
}

func (s *shorthand) setFunction(name string) bool {
	switch _, err := calendar.ParseUnit(name); {
	case name == "bin":
		s.bin = true
	case name == "avg" || name == "average":
		s.op = "mean"
	case slices.Contains(strings.Fields(aggregates), name):
		s.op = name
	case err == nil && name != "":
		s.unit = name
	default:
		return false
	}
	return true
}

// mistake returns an error in the terms of a flag.
func mistake(flag, format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.PlotBadFlag, "", flag+": "+format, args...)
}

func unknownColumn(flag, name string, names []string) diag.Diagnostic {
	d := diag.Errorf(diag.ResolveUnknownField, "", "%s: the data has no column %q", flag, name)
	if near, ok := diag.Nearest(name, names); ok {
		return d.WithHint("did you mean %q?", near)
	}
	if len(names) > 12 || len(names) == 0 {
		return d.WithHint("to list the columns, give only the source")
	}
	return d.WithHint("the columns are %s", strings.Join(names, ", "))
}
