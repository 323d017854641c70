package compile

import (
	"math"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/spec"
	"github.com/prism/prism/table"
)

var zero = table.Int(0)

// plain returns a JSON value as it is.
func plain(v lang.Value) table.Value {
	switch v.Kind {
	case lang.KindBool:
		return table.Bool(v.Bool)
	case lang.KindNumber:
		if n, err := strconv.ParseInt(v.Str, 10, 64); err == nil {
			return table.Int(n)
		}
		return table.Float(v.Num)
	case lang.KindString:
		return table.String(v.Str)
	case lang.KindArray:
		items := make([]table.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = plain(item)
		}
		return table.List(items...)
	case lang.KindObject:
		keys, values := make([]string, len(v.Members)), make([]table.Value, len(v.Members))
		for i, m := range v.Members {
			keys[i], values[i] = m.Key, plain(m.Value)
		}
		return table.Object(keys, values)
	default:
		return table.Null()
	}
}

// value returns a constant that is to be compared with a channel's data. It is a time
// if it is written as one, or if the channel shows times. The definition may be nil.
func (c *compiler) value(v lang.Value, d *def, at diag.Pointer) table.Value {
	if date, ok := dateIn(v); ok {
		return c.dateTime(date, d != nil && d.unit.UTC)
	}
	if d == nil || d.Type != lang.Temporal && !d.hasUnit() || v.Kind != lang.KindString && v.Kind != lang.KindNumber {
		return plain(v)
	}
	return c.timeValue(v, d.unit, at)
}

// timeValue reads a string or number as a time. With a single time unit it may be just that part: "jan", 2024.
func (c *compiler) timeValue(v lang.Value, unit calendar.Unit, at diag.Pointer) table.Value {
	ms, kind := calendar.Parse(v.Str)
	if v.Kind == lang.KindNumber {
		ms, kind = int64(max(-1<<62, min(v.Num, 1<<62))), calendar.Instant
	}
	if names := unit.Names(); len(names) == 1 && (kind == calendar.Invalid || v.Kind == lang.KindNumber && v.Num < 10000) {
		if date, ok := dateIn(lang.Object(nil).With(names[0], v)); ok {
			return c.dateTime(date, unit.UTC)
		}
	}
	zone := c.zone
	switch kind {
	case calendar.Invalid:
		c.report(diag.Errorf(diag.SpecBadValue, at, "%q is not a date", v.Str).WithHint(`write it as "2026-03-31", or as {"year": 2026, "month": "mar"}`))
		return table.Null()
	case calendar.DateOnly:
		if !unit.UTC && unit.Parts == 0 {
			return table.Date(int32(math.Floor(float64(ms) / calendar.MsPerDay)))
		}
		if unit.UTC {
			zone = calendar.UTC
		}
	default:
	}
	return expr.Time(zone.Resolve(ms, kind))
}

// dateTime returns a date that is given by its parts. The year defaults to 2012, a leap year that begins on a Sunday.
func (c *compiler) dateTime(d lang.DateTime, utc bool) table.Value {
	month, day := 0.0, 1.0
	switch {
	case d.Month.Has():
		month = d.Month.V.Number - 1
	case d.Quarter.Has():
		month = (d.Quarter.V - 1) * 3
	}
	switch {
	case d.Date.Has():
		day = d.Date.V
	case d.Day.Has() && d.Year == nil && d.Quarter == nil && d.Month == nil:
		day = math.Mod(d.Day.V.Number, 7) + 1
	}
	zone := c.zone
	if d.UTC || utc {
		zone = calendar.UTC
	}
	return expr.Time(zone.Date(d.Year.Or(2012), month, day, d.Hours.Or(0), d.Minutes.Or(0), d.Seconds.Or(0), d.Milliseconds.Or(0)))
}

func (c *compiler) values(list []lang.Value, d *def, at diag.Pointer) []table.Value {
	values := make([]table.Value, len(list))
	for i, v := range list {
		values[i] = c.value(v, d, at)
	}
	return values
}

// lateValue is value for a property that may be an expression. An absent one is null.
func (c *compiler) lateValue(p *lang.Prop[lang.Value], d *def) view.Late[table.Value] {
	switch {
	case p.IsExpr():
		program := c.program(p.Expr, p.At)
		return func(env view.Env) table.Value { return env.Eval(program) }
	case p.Has():
		return view.Now(c.value(p.V, d, p.At))
	}
	return view.Now(table.Null())
}

func (c *compiler) lateValues(list []*lang.Prop[lang.Value], d *def) view.Late[[]table.Value] {
	items := make([]view.Late[table.Value], len(list))
	for i, p := range list {
		items[i] = c.lateValue(p, d)
	}
	return lateList(items)
}

func lateList(items []view.Late[table.Value]) view.Late[[]table.Value] {
	return func(env view.Env) []table.Value {
		values := make([]table.Value, len(items))
		for i, item := range items {
			values[i] = item(env)
		}
		return values
	}
}

func numberList(numbers []float64) table.Value { return table.List(mapping.Numbers(numbers...)...) }

// textValue returns one line as a string, and several as a list.
func textValue(lines lang.Text) table.Value {
	if len(lines) == 1 {
		return table.String(lines[0])
	}
	return table.List(mapped(lines, table.String)...)
}

func joined(lines lang.Text) string { return strings.Join(lines, ", ") }

// paintIn returns a colour or a gradient.
func paintIn(v lang.Value) (lang.Paint, bool) {
	if v.Kind == lang.KindObject {
		return spec.Decode[lang.Paint](v)
	}
	if v.Kind == lang.KindString {
		return lang.Paint{Color: v.Str}, true
	}
	return lang.Paint{}, false
}

// dateIn returns an object such as {"year": 2026, "month": "mar"} as a date.
func dateIn(v lang.Value) (lang.DateTime, bool) {
	if len(v.Members) == 0 {
		return lang.DateTime{}, false
	}
	return spec.Decode[lang.DateTime](v)
}
