package lower

import (
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// TimeUnit returns the start of the unit that holds v. A unit with no parts is one that has yet to be chosen.
func (t *Translator) TimeUnit(v Value, u calendar.Unit) Value {
	switch {
	case !v.Kind.IsTime():
		return t.Decline("it reads %s as a time", v.noun())
	case u.Parts == 0:
		return plain(rel.Unknown("the start of the time unit", rel.Instant))
	case !u.Binned:
		return t.floor(v, u)
	case v.Kind == table.KindDate && u.UTC:
		v.zone = calendar.UTC
	}
	v.Kind = table.KindTimestamp
	return v.Defined().Resolved()
}

const (
	toDay    = calendar.PartYear | calendar.PartMonth | calendar.PartDate
	toMinute = toDay | calendar.PartHours | calendar.PartMinutes
)

// truncations are the units that keep every part down to their smallest.
var truncations = map[calendar.Parts]string{
	calendar.PartYear: "year", calendar.PartYear | calendar.PartQuarter: "quarter", calendar.PartYear | calendar.PartMonth: "month",
	calendar.PartYear | calendar.PartISOWeek: "week", toDay: "day", toDay | calendar.PartHours: "hour", toMinute: "minute",
	toMinute | calendar.PartSeconds: "second", toMinute | calendar.PartSeconds | calendar.PartMilliseconds: "millisecond",
}

// floor is [calendar.Unit.Floor], less its last step: the result is what the zone's clocks show.
func (t *Translator) floor(v Value, u calendar.Unit) Value {
	zone, clocks := t.Env.Zone, u.Parts >= calendar.PartHours
	if u.UTC {
		zone = calendar.UTC
	}
	reading := v.reading(zone, clocks)
	day := reading
	if day.Type != rel.Date {
		day = rel.Apply(rel.ToDate, rel.Date, reading)
	}
	start := Value{Kind: table.KindTimestamp, zone: zone}
	switch name, whole := truncations[u.Parts]; {
	case whole && u.Step <= 1 && clocks:
		return start.With(truncate(name, reading))
	case whole && u.Step <= 1:
		return start.With(truncate(name, day))
	case !clocks:
		return start.With(unit(u).day(day))
	}
	return start.With(shift("millisecond", unit(u).clock(reading), toClock(unit(u).day(day))))
}

type unit calendar.Unit

func (u unit) has(p calendar.Parts) bool { return u.Parts&p != 0 }

// snap applies the step to the value of a part that counts from first, if it is the smallest.
func (u unit) snap(p calendar.Parts, value *rel.Expr, first int64) *rel.Expr {
	if u.Step <= 1 || u.Parts >= p<<1 {
		return value
	}
	step := int64(min(u.Step, 1e6))
	return rel.Calc(rel.Sub, value, modulo(plus(modulo(plus(value, -first), step), step), step))
}

// day returns the first day of the unit. Without a year that is in 2012, or for ISO weeks in 2015.
func (u unit) day(day *rel.Expr) *rel.Expr {
	const first2012, firstISO2015 = 15340, 16433
	if u.has(calendar.PartISOWeek) {
		start, number := rel.Literal(rel.Date, table.Date(firstISO2015)), part(rel.ISOWeek, day)
		if u.has(calendar.PartYear) {
			start = shift("day", times(plus(number, -1), -7), truncate("week", day))
		}
		days := times(plus(u.snap(calendar.PartISOWeek, number, 1), -1), 7)
		if u.has(calendar.PartDay) {
			days = rel.Calc(rel.Add, days, u.snap(calendar.PartDay, plus(part(rel.Weekday, day), -1), 0))
		}
		return shift("day", days, start)
	}
	newYear := rel.Literal(rel.Date, table.Date(first2012))
	if u.has(calendar.PartYear) {
		newYear = truncate("year", day)
		if year := part(rel.Year, day); u.Parts == calendar.PartYear {
			newYear = shift("year", rel.Calc(rel.Sub, u.snap(calendar.PartYear, year, 0), year), newYear)
		}
	}
	start := newYear
	switch {
	case u.has(calendar.PartMonth):
		start = shift("month", u.snap(calendar.PartMonth, plus(part(rel.Month, day), -1), 0), start)
	case u.has(calendar.PartQuarter):
		start = shift("month", times(u.snap(calendar.PartQuarter, plus(part(rel.Quarter, day), -1), 0), 3), start)
	}
	var date *rel.Expr
	switch {
	case u.has(calendar.PartWeek | calendar.PartDay):
		date = rel.Integer(1) // the first Sunday, which starts week 1
		if u.has(calendar.PartYear) {
			date = rel.Calc(rel.Sub, rel.Integer(8), part(rel.Weekday, newYear))
		}
		if u.has(calendar.PartWeek) {
			date = rel.Calc(rel.Add, date, times(plus(u.snap(calendar.PartWeek, week(day), 1), -1), 7))
		}
		if u.has(calendar.PartDay) {
			date = u.snap(calendar.PartDay, rel.Calc(rel.Add, date, weekday(day)), 1)
		}
	case u.has(calendar.PartDate):
		date = u.snap(calendar.PartDate, part(rel.Day, day), 1)
	case u.has(calendar.PartDayOfYear):
		date = u.snap(calendar.PartDayOfYear, part(rel.DayOfYear, day), 1)
	default:
		return start
	}
	return shift("day", plus(date, -1), start)
}

// clock returns the milliseconds since midnight that the unit keeps.
func (u unit) clock(reading *rel.Expr) *rel.Expr {
	var kept *rel.Expr
	for i, ms := range [...]int64{calendar.MsPerHour, calendar.MsPerMinute, calendar.MsPerSecond, 1} {
		p := calendar.PartHours << i
		if !u.has(p) {
			continue
		}
		if term := times(u.snap(p, part(rel.Hour+rel.Op(i), reading), 0), ms); kept == nil {
			kept = term
		} else {
			kept = rel.Calc(rel.Add, kept, term)
		}
	}
	return kept
}
