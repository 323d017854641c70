package expr

import (
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/table"
)

var formatFunctions = []function{
	{name: "format", least: 2, traits: traitLocale, call: formatNumber},
	{name: "timeFormat", least: 1, traits: traitLocale | readsTime, call: formatTime},
	{name: "utcFormat", least: 1, traits: traitLocale | readsTime, call: formatTime},
	{name: "timeParse", least: 2, traits: traitLocale | traitZone, call: parseTime},
	{name: "utcParse", least: 2, traits: traitLocale | traitZone, call: parseTime},
	{name: "monthFormat", traits: traitLocale, call: func(n *node) table.Value { return n.calendarName("%B", n.arg(0).Float(), 1) }},
	{name: "monthAbbrevFormat", traits: traitLocale, call: func(n *node) table.Value { return n.calendarName("%b", n.arg(0).Float(), 1) }},
	// 2 January 2000 was a Sunday.
	{name: "dayFormat", traits: traitLocale, call: func(n *node) table.Value { return n.calendarName("%A", 0, 2+n.number(0)) }},
	{name: "dayAbbrevFormat", traits: traitLocale, call: func(n *node) table.Value { return n.calendarName("%a", 0, 2+n.number(0)) }},
	{name: "timeUnitSpecifier", least: 1, call: timeUnitSpecifier},
}

// isNull tells null from undefined and from a blank cell. Vega's formats print it as "null".
func isNull(v table.Value) bool { return v == table.Null() }

func formatNumber(n *node) table.Value {
	spec := n.text(1)
	f, ok := remember(n, spec, func() (*format.Number, error) { return n.ev.env.Locale.Number(spec) })
	var buf [48]byte
	switch v := n.arg(0); {
	case !ok:
		return table.Undefined()
	case isNull(v):
		return table.String("null")
	case v.Kind() == table.KindString && spec == "c":
		return v
	case v.Kind() == table.KindInt:
		return table.String(string(f.AppendInt(buf[:0], v.Int())))
	}
	return table.String(f.Format(n.number(0)))
}

func formatTime(n *node) table.Value {
	spec, locale := n.arg(1), n.ev.env.Locale
	f, ok := remember(n, spec, func() (*format.Time, error) {
		if spec.IsNull() || spec.Kind() == table.KindObject {
			return locale.MultiTime(n.specifiers(1), n.zone())
		}
		f, err := locale.Time(n.text(1), n.zone())
		if err == nil && f.Warning() != nil {
			n.ev.notice(diag.Warnf(diag.ExprArgument, n.ptr, "%s: %v", n.name, f.Warning()))
		}
		return f, err
	})
	switch v := n.arg(0); {
	case !ok:
		return table.Undefined()
	case isNull(v):
		return table.String("null")
	case v.Kind() == table.KindString && !math.IsNaN(n.number(0)) && !isYear(v.Str()):
		return table.String(f.Format(n.number(0)))
	}
	return table.String(f.Format(n.millis(0)))
}

// specifiers reads an object of time formats, and returns nil for anything else.
func (n *node) specifiers(i int) map[string]string {
	v := n.arg(i)
	if v.Kind() != table.KindObject {
		return nil
	}
	specs := make(map[string]string, v.Len())
	for i, key := range v.Keys() {
		if item := v.Items()[i]; !item.IsNull() {
			specs[key] = item.String()
		}
	}
	return specs
}

func parseTime(n *node) table.Value {
	spec := n.text(1)
	p, ok := remember(n, spec, func() (*format.TimeParser, error) { return n.ev.env.Locale.TimeParser(spec) })
	if !ok {
		return table.Undefined()
	}
	if ms := p.Parse(n.text(0), n.zone()); !math.IsNaN(ms) {
		return Time(ms)
	}
	return table.Null()
}

// calendarName formats a day of the year 2000. It gives "" unless both numbers are whole.
func (n *node) calendarName(spec string, month, day float64) table.Value {
	f, ok := remember(n, spec, func() (*format.Time, error) { return n.ev.env.Locale.Time(spec, calendar.UTC) })
	if !ok || month != math.Trunc(month) || day != math.Trunc(day) {
		return table.String("")
	}
	return table.String(f.Format(calendar.UTC.Date(2000, month, day, 0, 0, 0, 0)))
}

func timeUnitSpecifier(n *node) table.Value {
	var names []string
	for _, v := range asList(n.arg(0)) {
		names = append(names, v.String())
	}
	spec, err := calendar.UnitSpecifier(names, n.specifiers(1))
	if err != nil {
		return n.invalid(err)
	}
	return table.String(spec)
}
