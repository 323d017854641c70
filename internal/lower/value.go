// Package lower writes what Prism's kernels compute as relational expressions, or declines to.
//
// Fields, and the expressions, bins, time units and aggregates over them, go into a [Translator]. What
// comes out gives in SQL what the kernel would, for null, NaN and every time zone. Where that cannot be
// promised, the translator records why, and the step must run in Prism.
package lower

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// Value is a field or an expression as an engine computes it. The zero Value is the constant null.
type Value struct {
	// SQL is nil for a constant, which is then in null.
	SQL  *rel.Expr
	Kind table.Kind

	// null is what SQL's NULL stands for: null, undefined, or whatever the kernels have made of those. So
	// datum.x * 2 is x * 2 with 0 here, and a comparison can still name a bare column, which lets an engine skip files.
	null table.Value
	// zone places a Date or Clock. A time may be held in either form whatever its Kind, and so may its milliseconds.
	zone *calendar.Zone
	wall bool // no Resolve step has placed it yet
	fine bool // it may have fractions of a millisecond
	// rounded marks floats that are integers in some rows. Past 2^53 the kernels keep those digits for keys and labels, and SQL does not.
	rounded bool
}

// IsRounded reports whether v will do to compute with, but not to show.
func (v Value) IsRounded() bool { return v.rounded }

// Translator translates one step. Once it has declined, its results mean nothing.
type Translator struct {
	Env *expr.Env
	// Field returns the column that an expression names, or declines.
	Field func(name string, path []string) Value
	// Why completes "it cannot run in the engine, because ..." once the translator has declined.
	Why string
}

// Decline records the first reason why the step cannot be translated.
func (t *Translator) Decline(format string, args ...any) Value {
	if t.Why == "" {
		t.Why = fmt.Sprintf(format, args...)
	}
	return Value{}
}

var kindOf = [...]table.Kind{
	rel.Opaque: table.KindAny, rel.Bool: table.KindBool, rel.Int: table.KindInt, rel.Float: table.KindFloat, rel.Text: table.KindString,
	rel.Date: table.KindDate, rel.Clock: table.KindTimestamp, rel.Instant: table.KindTimestamp,
}

// Stored returns a table's column, in a chart with the given zone.
func Stored(c rel.Column, zone *calendar.Zone) Value {
	v := plain(c.Value)
	v.zone, v.wall, v.fine = zone, c.Value.Type == rel.Clock, c.Fine
	return v
}

func plain(e *rel.Expr) Value { return Value{SQL: e, Kind: kindOf[e.Type]} }

// Constant returns a value that is the same in every row.
func Constant(k table.Value) Value { return Value{Kind: k.Kind(), null: k} }

// With returns v as another expression gives it, such as the output of a subquery.
func (v Value) With(sql *rel.Expr) Value {
	v.SQL = sql
	return v
}

// Resolved returns v with a wall-clock time placed in the chart's zone.
func (v Value) Resolved() Value {
	v.wall = false
	return v
}

// Defined returns v with null for undefined.
func (v Value) Defined() Value {
	if v.null.IsUndefined() {
		v.null = table.Null()
	}
	return v
}

// NonEmpty returns text with null for undefined and for the empty string.
func (t *Translator) NonEmpty(v Value) Value {
	v = t.Settled(v).Defined()
	if v.SQL == nil {
		return v
	}
	return v.With(rel.If(rel.Test(rel.Eq, v.SQL, rel.String("")), nil, v.SQL))
}

// Settled returns v in the form that can be grouped, joined and fetched: its NULL is null or undefined,
// and a number is a number. It stays a constant only if it is null or undefined.
func (t *Translator) Settled(v Value) Value {
	if v.SQL != nil && v.SQL.Type.IsTime() && !v.Kind.IsTime() {
		v = Value{SQL: t.number(v), Kind: v.Kind, null: v.null}
	}
	switch {
	case v.null.IsNull():
		return v
	case v.SQL == nil:
		return t.literal(v.null)
	}
	if k := t.literal(v.null); k.SQL != nil {
		v.SQL, v.null = rel.OrElse(v.SQL, k.SQL), table.Null()
	}
	return v
}

// literal returns a constant as SQL.
func (t *Translator) literal(k table.Value) Value {
	switch kind := k.Kind(); {
	case kind == table.KindBool:
		return plain(rel.Boolean(k.Bool()))
	case kind == table.KindInt && k.Spelling() == "":
		return plain(rel.Integer(k.Int()))
	case kind == table.KindFloat && k.Spelling() == "":
		return plain(rel.Number(k.Float()))
	case kind == table.KindString && utf8.ValidString(k.Str()):
		return plain(rel.String(k.Str()))
	case kind == table.KindDate && isWritable(float64(k.Micros()/1000)):
		return Value{SQL: rel.Literal(rel.Date, k), Kind: kind, zone: t.Env.Zone}
	case kind == table.KindTimestamp && !k.IsWall() && isWritable(float64(k.Micros()/1000)):
		return Value{SQL: rel.Literal(rel.Instant, k), Kind: kind, fine: k.Micros()%1000 != 0}
	}
	return t.Decline("SQL has no constant like %.40q", k.String())
}

// isWritable reports whether a time is well inside the years that every engine can spell.
func isWritable(ms float64) bool { return ms > -6.2e13 && ms < 2.5e14 }

// Fetched returns what to select for a settled value.
func (v Value) Fetched() *rel.Expr {
	if v.SQL.Type == rel.Instant {
		return inZone(v.SQL, nil)
	}
	return v.SQL
}

// Column makes the column of a settled value from what the engine sent for it, which is nil for no rows.
func (v Value) Column(sent table.Column) table.Column {
	if sent == nil {
		sent = table.AllNull(v.Kind, 0)
	}
	var missing table.NullBitmap
	if v.null.IsUndefined() {
		missing = table.Nulls(sent)
	}
	switch c := sent.(type) {
	case *table.BoolColumn:
		return &table.BoolColumn{Values: c.Values, Nulls: c.Nulls, Missing: missing}
	case *table.IntColumn:
		return &table.IntColumn{Values: c.Values, Nulls: c.Nulls, Missing: missing}
	case *table.FloatColumn:
		return &table.FloatColumn{Values: c.Values, Nulls: c.Nulls, Missing: missing}
	case *table.StringColumn:
		return &table.StringColumn{Values: c.Values, Codes: c.Codes, Nulls: c.Nulls, Missing: missing}
	case *table.DateColumn:
		if v.Kind == table.KindDate {
			return &table.DateColumn{Values: c.Values, Nulls: c.Nulls, Missing: missing}
		}
	case *table.TimestampColumn:
	default:
		return sent
	}
	times := &table.TimestampColumn{Values: make([]int64, sent.Len()), Nulls: table.Nulls(sent), Missing: missing, Wall: v.wall}
	for i := range times.Values {
		if times.Values[i] = sent.ValueAt(i).Micros(); !v.wall && v.SQL.Type != rel.Instant && !sent.IsNull(i) {
			times.Values[i] = numeric.InstantMicros(times.Values[i], v.zone)
		}
	}
	return times
}

// number is JavaScript's Number(v) where v is not NULL.
func (t *Translator) number(v Value) *rel.Expr {
	if v.SQL == nil {
		return rel.Number(expr.ToNumber(v.null, t.Env.Zone))
	}
	switch v.SQL.Type {
	case rel.Float:
		return v.SQL
	case rel.Int:
		return toFloat(v.SQL)
	case rel.Bool:
		return rel.If(v.SQL, rel.Number(1), rel.If(rel.Test(rel.Not, v.SQL), rel.Number(0), nil))
	case rel.Date, rel.Clock, rel.Instant:
		utc := v.utc()
		if !v.fine {
			return millis(utc)
		}
		return rel.Calc(rel.Add, millis(utc), rel.Calc(rel.Div, toFloat(rel.Apply(rel.Micro, rel.Int, utc)), rel.Number(1000)))
	default:
		t.Decline("it reads %s as a number", v.noun())
		return rel.Number(0)
	}
}

// total is JavaScript's Number(v), which is never null.
func (t *Translator) total(v Value) *rel.Expr {
	return rel.OrElse(t.number(v), rel.Number(expr.ToNumber(v.null, t.Env.Zone)))
}

// quantity is the number that a transform reads: NULL where there is none, and a time to the millisecond.
func (t *Translator) quantity(v Value) *rel.Expr {
	if v = t.Settled(v); v.SQL == nil {
		return rel.Literal(rel.Float, table.Null())
	}
	v.fine = false
	return t.number(v)
}

func toFloat(x *rel.Expr) *rel.Expr { return rel.Apply(rel.ToFloat, rel.Float, x) }

// text is JavaScript's String(v) where v is not NULL.
func (t *Translator) text(v Value) *rel.Expr {
	switch {
	case v.SQL == nil:
		if k := t.literal(table.String(expr.ToString(v.null, t.Env.Zone))); k.SQL != nil {
			return k.SQL
		}
	case v.Kind == table.KindString:
		return v.SQL
	case v.Kind == table.KindInt:
		return rel.Apply(rel.ToText, rel.Text, v.SQL)
	case v.Kind == table.KindBool:
		return rel.If(v.SQL, rel.String("true"), rel.If(rel.Test(rel.Not, v.SQL), rel.String("false"), nil))
	default:
		t.Decline("it writes %s as text", v.noun())
	}
	return rel.String("")
}

func (v Value) noun() string {
	switch {
	case v.Kind == table.KindString:
		return "text"
	case v.Kind.IsNumber():
		return "a number"
	case v.Kind.IsTime():
		return "a time"
	case v.Kind >= table.KindAny:
		return "a nested or binary value"
	}
	return strings.Replace(v.Kind.String(), "bool", "a boolean", 1)
}
