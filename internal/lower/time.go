package lower

import (
	"strings"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

func shift(unit string, count, time *rel.Expr) *rel.Expr {
	return rel.Calc(rel.Shift, rel.String(unit), count, time)
}

func truncate(unit string, time *rel.Expr) *rel.Expr {
	return rel.Calc(rel.Truncate, rel.String(unit), time)
}

func toClock(x *rel.Expr) *rel.Expr {
	if x.Type == rel.Clock {
		return x
	}
	return rel.Apply(rel.ToClock, rel.Clock, x)
}

func fromUTC(clock *rel.Expr) *rel.Expr { return rel.Apply(rel.FromUTC, rel.Instant, clock) }

// inZone returns what the zone's clocks show at an instant.
func inZone(instant *rel.Expr, z *calendar.Zone) *rel.Expr {
	if name := z.Name(); name[0] == '+' || name[0] == '-' {
		return shift("millisecond", rel.Integer(z.Offset(0)), inZone(instant, nil))
	}
	return rel.Apply(rel.InZone, rel.Clock, instant, rel.String(z.Name()))
}

// utc returns what a clock in UTC shows at the time v. Engines differ on a time that the clocks skip or repeat, so
// this asks only for offsets, and takes the one from before the change as [calendar.Zone.Instant] does.
func (v Value) utc() *rel.Expr {
	if v.SQL.Type == rel.Instant {
		return inZone(v.SQL, nil)
	}
	wall := toClock(v.SQL)
	if v.zone == nil {
		return wall
	}
	offset := func(utc *rel.Expr) *rel.Expr {
		return rel.Apply(rel.Between, rel.Int, utc, inZone(fromUTC(utc), v.zone))
	}
	less := func(ms *rel.Expr) *rel.Expr { return shift("millisecond", rel.Calc(rel.Neg, ms), wall) }
	before, after := offset(shift("day", rel.Integer(-1), wall)), offset(shift("day", rel.Integer(1), wall))
	return less(offset(less(rel.Calc(rel.Greatest, before, after))))
}

func (v Value) instant() *rel.Expr {
	if v.SQL.Type == rel.Instant {
		return v.SQL
	}
	return fromUTC(v.utc())
}

// millis returns the whole milliseconds since 1970 of a time in UTC.
func millis(utc *rel.Expr) *rel.Expr {
	return toFloat(rel.Apply(rel.Between, rel.Int, rel.Literal(rel.Clock, table.WallTimestamp(0)), truncate("millisecond", utc)))
}

// reading returns what a zone's calendar shows at the time v, and its clocks too if they are wanted.
func (v Value) reading(z *calendar.Zone, clocks bool) *rel.Expr {
	if v.Kind == table.KindDate {
		v.zone = z // a calendar day is that day in every zone
	}
	switch {
	case v.SQL.Type == rel.Date && v.zone == z && !clocks: // a day may start at one o'clock
		return v.SQL
	case v.SQL.Type != rel.Instant && v.zone == nil && z == nil:
		return toClock(v.SQL)
	}
	return inZone(v.instant(), z)
}

// compareTime compares a time with a constant, and if it can leaves the column bare.
func compareTime(op rel.Op, v Value, ms int64) *rel.Expr {
	const twoDays = 2 * calendar.MsPerDay
	x, z := v.SQL, v.zone
	switch {
	case x.Type == rel.Date:
		day := (z.Wall(ms) - (z.Wall(ms)%calendar.MsPerDay+calendar.MsPerDay)%calendar.MsPerDay) / calendar.MsPerDay
		if z.Instant(day*calendar.MsPerDay) != ms { // it is some time into that day
			switch op {
			case rel.Eq:
				return rel.Boolean(false)
			case rel.Lt:
				op = rel.Le
			case rel.Ge:
				op = rel.Gt
			default:
			}
		}
		return rel.Test(op, x, rel.Literal(rel.Date, table.Date(int32(day))))
	case x.Type == rel.Clock && z.Offset(ms-twoDays) == z.Offset(ms+twoDays):
		return rel.Test(op, x, rel.Literal(rel.Clock, table.WallTimestamp(z.Wall(ms)*1000)))
	}
	return rel.Test(op, v.instant(), rel.Literal(rel.Instant, table.Timestamp(ms*1000)))
}

func part(op rel.Op, time *rel.Expr) *rel.Expr { return rel.Apply(op, rel.Int, time) }

func plus(x *rel.Expr, n int64) *rel.Expr {
	switch {
	case n == 0:
		return x
	case n < 0:
		return rel.Calc(rel.Sub, x, rel.Integer(-n))
	}
	return rel.Calc(rel.Add, x, rel.Integer(n))
}

func times(x *rel.Expr, n int64) *rel.Expr { return rel.Calc(rel.Mul, x, rel.Integer(n)) }

func modulo(x *rel.Expr, n int64) *rel.Expr { return rel.Calc(rel.Mod, x, rel.Integer(n)) }

// weekday counts from Sunday.
func weekday(day *rel.Expr) *rel.Expr { return modulo(part(rel.Weekday, day), 7) }

// week counts the Sundays of the year so far.
func week(day *rel.Expr) *rel.Expr {
	return rel.Calc(rel.Div, rel.Calc(rel.Sub, plus(part(rel.DayOfYear, day), 6), weekday(day)), rel.Integer(7))
}

var timeParts = map[string]rel.Op{
	"year": rel.Year, "quarter": rel.Quarter, "month": rel.Month, "week": rel.ISOWeek, "isoweek": rel.ISOWeek, "date": rel.Day, "day": rel.Weekday,
	"dayofyear": rel.DayOfYear, "hours": rel.Hour, "minutes": rel.Minute, "seconds": rel.Second, "milliseconds": rel.Milli,
}

// timeCall translates a function whose first argument is held as a time.
func (t *Translator) timeCall(e *expr.Expr, args []Value) (Value, bool) {
	v, zone := args[0], t.Env.Zone
	name, utc := strings.CutPrefix(e.Name(), "utc")
	if utc {
		zone = calendar.UTC
	}
	switch op, isPart := timeParts[name]; {
	case isPart && len(args) == 1:
		reading := v.reading(zone, op >= rel.Hour)
		n := part(op, reading)
		switch name {
		case "month":
			n = plus(n, -1)
		case "day":
			n = weekday(reading)
		case "week":
			n = week(reading)
		}
		v = plain(toFloat(n))
	case e.Name() == "time" && len(args) == 1 && v.fine:
		n := t.number(v)
		v = plain(rel.If(rel.Test(rel.Lt, n, rel.Number(0)), rel.Calc(rel.Ceil, n), rel.Calc(rel.Floor, n)))
	case e.Name() == "time" && len(args) == 1:
	case name == "timeUnitStart" && len(args) == 3 && args[1].SQL == nil && args[2].SQL == nil:
		unit, err := calendar.ParseUnit(args[1].null.Str())
		if unit.Step = int(args[2].null.Int()); err != nil {
			return Value{}, false
		}
		v = t.floor(v, unit)
	default:
		return Value{}, false
	}
	v.Kind, v.wall, v.null = table.KindFloat, false, t.ofNulls(e, args)
	return v, true
}
