package compile

import (
	"cmp"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/view"
)

// textStyle is what decides how a definition's values are written, besides the definition.
type textStyle struct {
	formats *lang.Formats
	// column makes a field a column of the rows that are written, and names it.
	column func(dag.Field) string
	// share writes a stacked row's part of the whole in place of its amount.
	share bool
}

// text returns how the values of a field are written.
func (c *compiler) text(d *def, style textStyle) view.Text {
	pattern, kind := d.formats()
	t := view.Text{Column: style.column(d.field())}
	value := expr.Field(t.Column)
	numberPattern, numberKind := style.formats.NumberFormat, style.formats.NumberFormatType
	if style.share {
		t.Column, t.Minus = style.column(d.suffixed("end")), style.column(d.suffixed("start"))
		value = expr.Binary(expr.OpSub, expr.Field(t.Column), expr.Field(t.Minus))
		numberPattern = style.formats.NormalizedNumberFormat
		numberKind = lang.First(style.formats.NormalizedNumberFormatType, numberKind)
	}
	if d.binning() {
		t.End = style.column(d.suffixed("end"))
	}
	if pattern == nil && kind == "" && c.config.CustomFormatTypes.Or(false) {
		switch {
		case (d.Type == lang.Quantitative || d.binning()) && numberKind.Has():
			pattern, kind = patternOf(numberPattern), numberKind.V
		case d.Type == lang.Temporal && !d.hasUnit() && style.formats.TimeFormatType.Has():
			pattern, kind = patternOf(style.formats.TimeFormat), style.formats.TimeFormatType.V
		}
	}
	written, at := pattern.Or(lang.Value{}).Str, pattern.Pointer(d.At)
	switch {
	case c.isCustomFormat(kind):
		t.Expr = c.formatCall(value, pattern, kind, at)
		if t.End != "" {
			t.Expr = rangeText(value, t.Expr, c.formatCall(expr.Field(t.End), pattern, kind, at))
		}
	case d.isTime():
		t.UTC = d.unit.UTC || kind == "utc" || d.Scale != nil && d.Scale.Type.Or("") == "utc"
		if written == "" && d.unit.Parts != 0 {
			written = d.unit.Specifier()
		}
		t.Time = c.timeFormat(cmp.Or(written, style.formats.TimeFormat.Or("%b %d, %Y")), t.UTC, at)
	case d.Type == lang.Quantitative, d.binning():
		t.Number = c.numberFormat(cmp.Or(written, numberPattern.Or("")), at)
	case written != "":
		t.Number = c.numberFormat(written, at)
	}
	return t
}

func patternOf(p *lang.Prop[string]) *lang.Prop[lang.Value] {
	if !p.Has() {
		return nil
	}
	return &lang.Prop[lang.Value]{V: lang.String(p.V), At: p.At}
}

// isCustomFormat reports whether a format type names a function of the expression language.
func (c *compiler) isCustomFormat(kind string) bool {
	return c.config.CustomFormatTypes.Or(false) && !oneOf(kind, "", "number", "time", "utc")
}

// formatCall returns the expression that writes a number.
func (c *compiler) formatCall(value *expr.Expr, pattern *lang.Prop[lang.Value], kind string, at diag.Pointer) *expr.Expr {
	switch {
	case !c.isCustomFormat(kind):
		return expr.Call("format", value, expr.Text(pattern.Or(lang.Value{}).Str)).WithAt(at)
	case pattern.Has():
		return expr.Call(kind, value, expr.Literal(plain(pattern.V))).WithAt(at)
	}
	return expr.Call(kind, value).WithAt(at)
}

// rangeText returns the expression for a bin's label, from those of its ends.
func rangeText(start, from, to *expr.Expr) *expr.Expr {
	return expr.If(isFinite(start), expr.Binary(expr.OpAdd, expr.Binary(expr.OpAdd, from, expr.Text(" – ")), to), expr.Text("null"))
}

// isFinite returns the test of whether a value is a finite number or time.
func isFinite(value *expr.Expr) *expr.Expr {
	return expr.And(expr.Call("isValid", value), expr.Call("isFinite", expr.Unary(expr.OpPlus, value)))
}

func (c *compiler) numberFormat(pattern string, at diag.Pointer) *format.Number {
	f, err := c.locale.Number(pattern)
	c.fail(err, diag.SpecBadValue, at)
	return f
}

func (c *compiler) timeFormat(pattern string, utc bool, at diag.Pointer) *format.Time {
	zone := c.zone
	if utc {
		zone = calendar.UTC
	}
	f, err := c.locale.Time(pattern, zone)
	if c.fail(err, diag.SpecBadValue, at); err == nil && f.Warning() != nil {
		c.report(diag.Warnf(diag.SpecBadValue, at, "%v", f.Warning()))
	}
	return f
}

// writtenTitle returns the title that the spec gives a definition, on its guide or on itself, or nil.
func (d *def) writtenTitle() *lang.Prop[lang.Text] {
	var guide *lang.Prop[lang.Text]
	switch {
	case d.Axis != nil && d.Axis.Title != nil:
		guide = d.Axis.Title
	case d.Legend != nil && d.Legend.Title != nil:
		guide = d.Legend.Title
	case d.Header != nil:
		guide = d.Header.Title
	}
	return lang.First(guide, d.Title)
}

// fieldTitle returns the title of a field for which the spec gives none.
func (c *compiler) fieldTitle(d *def) string {
	name, a := d.Field.String(), d.Aggregate
	var by *lang.Field
	if a != nil {
		by = lang.First(a.Argmax, a.Argmin)
	}
	switch c.config.FieldTitle.Or("verbal") {
	case "plain":
		return name
	case "functional":
		return functionalTitle(d, by)
	}
	switch {
	case a != nil && a.Op == "count":
		return c.config.CountTitle.Or("Count of Records")
	case d.binning():
		return name + " (binned)"
	case d.hasUnit() && d.unit.Parts != 0 && !d.unit.Binned:
		return name + " (" + strings.Join(d.unit.Names(), "-") + ")"
	case by != nil:
		return name + " for " + strings.TrimPrefix(a.Op, "arg") + " " + by.Name
	case a != nil && a.Op != "":
		return strings.ToUpper(a.Op[:1]) + a.Op[1:] + " of " + name
	}
	return name
}

func functionalTitle(d *def, by *lang.Field) string {
	name, function := d.Field.String(), ""
	switch {
	case by != nil:
		return name + " for " + d.Aggregate.Op + "(" + by.Name + ")"
	case d.aggregated():
		function = d.Aggregate.Op
	case d.hasUnit() && !d.unit.Binned:
		function = cmp.Or(d.TimeUnit.Unit, "timeunit")
	case d.binning():
		function = "bin"
	default:
		return name
	}
	return strings.ToUpper(function) + "(" + cmp.Or(name, "undefined") + ")" // as Vega-Lite titles a count with no field
}
