package expr

import (
	"math"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

const readsTime = traitZone | traitText

var timeFunctions = []function{
	{name: "year", least: 1, traits: readsTime, part: partYear},
	{name: "quarter", least: 1, traits: readsTime, part: partQuarter},
	{name: "month", least: 1, traits: readsTime, part: partMonth},
	{name: "week", least: 1, traits: readsTime, part: calendar.Fields.Week},
	{name: "isoweek", least: 1, traits: readsTime, part: partISOWeek},
	{name: "date", least: 1, traits: readsTime, part: partDate},
	{name: "day", least: 1, traits: readsTime, part: partDay},
	{name: "dayofyear", least: 1, traits: readsTime, part: partDayOfYear},
	{name: "hours", least: 1, traits: readsTime, part: partHours},
	{name: "minutes", least: 1, traits: readsTime, part: partMinutes},
	{name: "seconds", least: 1, traits: readsTime, part: partSeconds},
	{name: "milliseconds", least: 1, traits: readsTime, part: partMilliseconds},
	{name: "utcyear", least: 1, traits: readsTime, part: partYear},
	{name: "utcquarter", least: 1, traits: readsTime, part: partQuarter},
	{name: "utcmonth", least: 1, traits: readsTime, part: partMonth},
	{name: "utcweek", least: 1, traits: readsTime, part: calendar.Fields.Week},
	{name: "utcisoweek", least: 1, traits: readsTime, part: partISOWeek},
	{name: "utcdate", least: 1, traits: readsTime, part: partDate},
	{name: "utcday", least: 1, traits: readsTime, part: partDay},
	{name: "utcdayofyear", least: 1, traits: readsTime, part: partDayOfYear},
	{name: "utchours", least: 1, traits: readsTime, part: partHours},
	{name: "utcminutes", least: 1, traits: readsTime, part: partMinutes},
	{name: "utcseconds", least: 1, traits: readsTime, part: partSeconds},
	{name: "utcmilliseconds", least: 1, traits: readsTime, part: partMilliseconds},

	{name: "now", traits: traitZone, call: func(n *node) table.Value { return table.Float(n.ev.env.Now) }},
	{name: "time", least: 1, traits: readsTime, call: func(n *node) table.Value { return table.Float(clipTime(n.millis(0))) }},
	{name: "datetime", traits: readsTime, call: datetime},
	{name: "utc", call: func(n *node) table.Value { return table.Float(n.civil(calendar.UTC)) }},
	{name: "timezoneoffset", least: 1, traits: readsTime, call: timezoneOffset},
	{name: "timeOffset", least: 2, traits: traitZone, call: timeOffset},
	{name: "utcOffset", least: 2, traits: traitZone, call: timeOffset},
	{name: "timeSequence", least: 3, traits: traitZone, call: timeSequence},
	{name: "utcSequence", least: 3, traits: traitZone, call: timeSequence},
	{name: timeUnitFunction, least: 2, traits: readsTime, call: timeUnit},
}

func partYear(f calendar.Fields) int         { return f.Year }
func partQuarter(f calendar.Fields) int      { return f.Month/3 + 1 }
func partMonth(f calendar.Fields) int        { return f.Month }
func partDate(f calendar.Fields) int         { return f.Day }
func partDay(f calendar.Fields) int          { return f.Weekday }
func partDayOfYear(f calendar.Fields) int    { return f.YearDay + 1 }
func partHours(f calendar.Fields) int        { return f.Hour }
func partMinutes(f calendar.Fields) int      { return f.Minute }
func partSeconds(f calendar.Fields) int      { return f.Second }
func partMilliseconds(f calendar.Fields) int { return f.Milli }

func partISOWeek(f calendar.Fields) int {
	_, week := f.ISOWeek()
	return week
}

func timePart(part func(calendar.Fields) int, ms float64, z *calendar.Zone) float64 {
	t, ok := calendar.Millis(ms)
	if !ok {
		return math.NaN()
	}
	return float64(part(z.Fields(t)))
}

// clipTime drops the fraction of a millisecond, and gives NaN outside the range of a Date.
func clipTime(ms float64) float64 {
	if t, ok := calendar.Millis(ms); ok {
		return float64(t)
	}
	return math.NaN()
}

// zone returns the zone that the function works in.
func (n *node) zone() *calendar.Zone {
	if strings.HasPrefix(n.name, "utc") {
		return calendar.UTC
	}
	return n.ev.env.Zone
}

// millis reads an argument as a time.
func (n *node) millis(i int) float64 { return toMillis(n.arg(i), n.ev.env.Zone, n.zone()) }

// civil reads the arguments as year, month, day and so on.
func (n *node) civil(z *calendar.Zone) float64 {
	f := [7]float64{0: math.NaN(), 2: 1}
	for i := range min(len(f), len(n.values)) {
		f[i] = n.number(i)
	}
	return z.Date(f[0], f[1], f[2], f[3], f[4], f[5], f[6])
}

func datetime(n *node) table.Value {
	switch len(n.values) {
	case 0:
		return Time(n.ev.env.Now)
	case 1:
		return Time(n.millis(0))
	}
	return Time(n.civil(n.ev.env.Zone))
}

func timezoneOffset(n *node) table.Value {
	t, ok := calendar.Millis(n.millis(0))
	if !ok {
		return table.Float(math.NaN())
	}
	return table.Float(float64(-n.zone().Offset(t)) / calendar.MsPerMinute)
}

func (n *node) timeInterval() (calendar.Interval, bool) {
	v, ok := calendar.ParseInterval(n.text(0))
	if !ok {
		n.ev.warn(diag.Warnf(diag.ExprArgument, n.ptr, "%s does not know the time unit %s; the result is null", n.name, excerpt(n.text(0))).
			WithHint("use year, quarter, month, week, date, hours, minutes, seconds or milliseconds"))
	}
	return v, ok
}

func timeOffset(n *node) table.Value {
	v, ok := n.timeInterval()
	if !ok {
		return table.Undefined()
	}
	return Time(v.Offset(n.zone(), n.millis(1), math.Floor(n.numberOr(2, 1))))
}

func timeSequence(n *node) table.Value {
	v, ok := n.timeInterval()
	if !ok {
		return table.Undefined()
	}
	lim, step := n.ev.env.Limits, portable.Int(n.numberOr(3, 1))
	if step < 1 {
		return table.List()
	}
	most := lim.Get(limits.Marks)
	times, ok := v.Range(n.zone(), n.millis(1), n.millis(2), int(min(most, math.MaxInt32)))
	if !ok {
		return n.ev.fail(lim.Check(limits.Marks, float64(most)+1, n.ptr, "the times of "+n.name))
	}
	if !n.ev.reserve(n, float64(len(times))*valueBytes) {
		return table.Undefined()
	}
	var items []table.Value
	for i := 0; i < len(times); i += step {
		items = append(items, Time(times[i]))
	}
	return table.List(items...)
}

// timeUnitFunction is not part of Vega's language.
const timeUnitFunction = "timeUnitStart"

// TimeUnit returns the start of the time unit that holds x, as milliseconds.
// Like Vega-Lite's filters it takes null for the start of 1970.
func TimeUnit(u calendar.Unit, x *Expr) *Expr {
	return Call(timeUnitFunction, x, Text(u.String()), Number(float64(u.Step)))
}

func (n *node) unit(name string, step float64) (calendar.Unit, bool) {
	u, ok := remember(n, name, func() (calendar.Unit, error) { return calendar.ParseUnit(name) })
	u.Step = max(0, portable.Int(step))
	return u, ok
}

func timeUnit(n *node) table.Value {
	u, ok := n.unit(n.text(1), n.number(2))
	if !ok {
		return table.Undefined()
	}
	z, day := n.ev.env.Zone, n.ev.env.Zone
	if u.UTC {
		day = calendar.UTC
	}
	return table.Float(u.Floor(z, toMillis(n.arg(0), z, day)))
}
