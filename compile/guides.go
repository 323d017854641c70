package compile

import (
	"reflect"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
)

// guides gives every view its axes and legends. Scales and sizes must be settled.
func (c *compiler) guides(root *model) {
	c.placeAxes(root)
	c.placeLegends(root)
}

// sharesGuide reports whether a view's children may have one axis or legend for a channel, given the view's resolve for those.
func (m *model) sharesGuide(modes lang.Dict[string], ch lang.Channel) bool {
	return modes.Get(string(ch)) != "independent" && m.sharesScale(ch)
}

// joinTitles returns the title of a guide made of two. Either may be nil, and one that is null removes both.
func joinTitles(a, b *lang.Prop[lang.Text]) *lang.Prop[lang.Text] {
	switch {
	case a == nil, b.IsNull():
		return b
	case !a.Has(), !b.Has(), slices.Equal(a.V, b.V), isBlank(b.V):
		return a
	case isBlank(a.V):
		return b
	}
	return lang.Of(lang.Text{strings.Join(slices.Concat(a.V, b.V), ", ")})
}

func isBlank(t lang.Text) bool { return len(t) == 0 || len(t) == 1 && t[0] == "" }

// withoutNulls returns an axis or legend without the properties that are plainly
// null. On a guide itself that asks for the default; only in config does it mean none.
func withoutNulls[T lang.Axis | lang.Legend](guide *T) *T {
	if guide == nil {
		return nil
	}
	out := *guide
	clearNulls(reflect.ValueOf(&out).Elem())
	return &out
}

func clearNulls(fields reflect.Value) {
	for i := range fields.NumField() {
		switch f := fields.Field(i); {
		case f.Kind() == reflect.Struct: // embedded
			clearNulls(f)
		case f.Kind() != reflect.Pointer || f.IsNil():
		case f.Elem().FieldByName("Null").Bool() && f.Elem().FieldByName("If").Len() == 0:
			f.SetZero()
		}
	}
}

// unless returns a default for a property, or nil if config sets it and so takes the default's place.
func unless[T any](configured *lang.Prop[T], value T) *lang.Prop[T] {
	if configured != nil {
		return nil
	}
	return lang.Of(value)
}

// defaultFormat returns the pattern for a guide's labels when it has none of its own, or "".
// An axis of plain times has none, since it suits its format to each tick.
func (c *compiler) defaultFormat(d *def, isAxis bool) string {
	switch {
	case d.isTime() && d.hasUnit() && d.TimeUnit.Unit != "":
		return d.unit.Specifier()
	case d.isTime() && isAxis:
		return ""
	case d.isTime():
		return c.config.TimeFormat.Or("")
	case isShare(d) && c.config.NormalizedNumberFormat.Or("") != "":
		return c.config.NormalizedNumberFormat.V
	case d.Type == lang.Quantitative:
		return c.config.NumberFormat.Or("")
	}
	return ""
}

// defaultFormatType asks for times to be written as such on a scale that does not know them to be.
func defaultFormatType(use *scaleUse) *lang.Prop[string] {
	switch {
	case !use.def.isTime() || use.set.typ.Temporal():
		return nil
	case use.def.unit.UTC:
		return lang.Of("utc")
	}
	return lang.Of("time")
}

// customFormat returns the expression that writes a guide's labels if their format type,
// its own or that of config, names a function. It returns nil for the usual formats.
func (c *compiler) customFormat(d *def, pattern *lang.Prop[lang.Value], formatType *lang.Prop[string]) *expr.Expr {
	if k := c.config; pattern == nil && formatType == nil {
		switch {
		case d.Type == lang.Quantitative && isShare(d) && k.NormalizedNumberFormatType.Has():
			pattern, formatType = patternOf(k.NormalizedNumberFormat), k.NormalizedNumberFormatType
		case d.Type == lang.Quantitative:
			pattern, formatType = patternOf(k.NumberFormat), k.NumberFormatType
		case d.Type == lang.Temporal && !d.hasUnit():
			pattern, formatType = patternOf(k.TimeFormat), k.TimeFormatType
		}
	} else if name := formatType.Or(""); !isUsualFormat(formatType) && !c.isCustomFormat(name) {
		c.report(diag.Warnf(diag.CompileUnsupported, formatType.At, "the format type %q is not known, so the labels have the default format", name).
			WithHint(`use "number" or "time", or write the labels with "labelExpr"`))
	}
	if !c.isCustomFormat(formatType.Or("")) {
		return nil
	}
	return c.formatCall(expr.Field("value"), pattern, formatType.V, formatType.Pointer(d.At))
}

func isUsualFormat(formatType *lang.Prop[string]) bool {
	return oneOf(formatType.Or(""), "", "number", "time", "utc")
}

// isShare reports whether the definition asks for its stacks to be normalised.
func isShare(d *def) bool { return d.Stack.Has() && d.Stack.V.Name == "normalize" }

// checkTimeFormat warns of what a guide's own pattern for times has that is not a directive.
func (c *compiler) checkTimeFormat(d *def, pattern *lang.Prop[lang.Value]) {
	if d.isTime() && pattern.Has() && pattern.V.Kind == lang.KindString {
		c.timeFormat(pattern.V.Str, false, pattern.At)
	}
}
