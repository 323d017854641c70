package compile

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/table"
)

// override gives parameters the caller's values, each as the type that the spec declares.
func (ps *params) override(values map[string]table.Value) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		p, given := ps.find(name), values[name]
		switch {
		case p == nil:
			ps.fail(ps.unknown(name, ""), "")
		case p.written == nil:
			ps.fail(diag.Errorf(diag.CompileBadParam, p.at, "the parameter %q is computed from the data, and cannot be set", name), p.at)
		case p.isSelection():
			p.initial = selected(given, p.initial, ps.env.Zone)
		case isOffered(given, p):
			p.initial, p.formula = given, nil
		default:
			v, ok := retyped(given, p.initial, ps.env.Zone)
			if !ok {
				ps.fail(diag.Errorf(diag.CompileBadParam, p.at, "the parameter %q cannot be set to %s", name, given.AppendJSON(nil)).
					WithHint("give it a value of the same type as the spec's, %s", p.initial.AppendJSON(nil)), p.at)
			}
			p.initial, p.formula = v, nil
		}
	}
}

// isOffered reports whether a value is just what the parameter's input would give: one of its options,
// which need not be of one type, or text from a box that starts with no value.
func isOffered(v table.Value, p *param) bool {
	if p.written.Bind == nil {
		return false
	}
	bind := plain(*p.written.Bind)
	return slices.ContainsFunc(bind.Get("options").Items(), v.Equal) ||
		p.written.Value == nil && p.formula == nil && v.Kind() == table.KindString && oneOf(bind.Get("input").Str(), "text", "search")
}

// retyped converts a value, which is text if it came from a command line or a URL, to the type of another.
func retyped(v, like table.Value, zone *calendar.Zone) (table.Value, bool) {
	if date, ok := retypedDate(v, like, zone); ok {
		return date, true
	}
	text := v.Str()
	switch kind := like.Kind(); {
	case v.IsNull():
		return v, true
	case kind == table.KindString:
		if v.IsNumber() || v.Kind() == table.KindBool {
			v = table.String(v.String())
		}
		return v, v.Kind() < table.KindList
	case kind == table.KindBool && v.Kind() == table.KindString:
		v = guessed(strings.ToLower(text))
	case v.Kind() == table.KindString:
		v = guessed(text)
	}
	switch kind := like.Kind(); {
	case like.IsNull() || v.IsNull():
		return v, true
	case kind.IsNumber():
		if f := format.ToNumber(text); v.Kind() == table.KindString && strings.TrimSpace(text) != "" && !math.IsNaN(f) {
			v = table.Float(f)
		}
		return v.Spelled(""), v.IsNumber() || v.Kind().IsTime()
	case kind == table.KindList && v.Kind() != kind && text != "":
		var items []table.Value
		for part := range strings.SplitSeq(text, ",") {
			item, ok := retyped(table.String(strings.TrimSpace(part)), like.Index(0), zone)
			if !ok {
				return v, false
			}
			items = append(items, item)
		}
		return table.List(items...), true
	default:
		return v, v.Kind() == kind
	}
}

// earliestTime is the least number that is taken for a time in milliseconds. It falls in 1973.
const earliestTime = 1e11

// retypedDate converts a time, or ISO text, to the other ways in which a spec writes one: by its parts, or in milliseconds.
func retypedDate(v, like table.Value, zone *calendar.Zone) (table.Value, bool) {
	text := v.Str()
	if !v.Kind().IsTime() && (len(text) < len("2026-03") || text[4] != '-') {
		return v, false
	}
	switch ms := expr.ToMillis(v, zone); {
	case math.IsNaN(ms):
		return v, false
	case like.IsNumber() && math.Abs(like.Float()) >= earliestTime:
		return table.Float(ms), true
	case like.Kind() == table.KindObject && like.Get("year").IsNumber():
		f := zone.Fields(int64(ms))
		parts := mapping.Numbers(float64(f.Year), float64(f.Month+1), float64(f.Day), float64(f.Hour), float64(f.Minute), float64(f.Second), float64(f.Milli))
		return table.Object([]string{"year", "month", "date", "hours", "minutes", "seconds", "milliseconds"}, parts), true
	}
	return v, false
}

// guessed reads text as JSON if it is that. A number keeps its spelling, so that it still equals a field that holds the text.
func guessed(text string) table.Value {
	v, err := table.ParseJSON([]byte(text))
	if err != nil || text == "" {
		return table.String(text)
	}
	return v.Spelled(text)
}

// selected reads the caller's value for a selection: anything that the spec's "value" could be. A bare
// value stands for the one field or channel that the spec's own value has, as do "a,b" for an interval.
func selected(v, declared table.Value, zone *calendar.Zone) table.Value {
	given := v
	if v.Kind() == table.KindString {
		v = guessed(v.Str())
	}
	if declared.Kind() == table.KindList {
		declared = declared.Index(0)
	}
	if declared.Kind() != table.KindObject || declared.Len() != 1 || v.IsNull() || v.Kind() == table.KindObject {
		return v
	}
	like := declared.Items()[0]
	entry := func(v table.Value) table.Value { return table.Object(declared.Keys(), []table.Value{v}) }
	if v.Kind() == table.KindList && like.Kind() != table.KindList {
		return table.List(mapped(v.Items(), func(item table.Value) table.Value {
			if item.Kind() == table.KindObject {
				return item
			}
			return entry(item)
		})...)
	}
	if v.Kind() != table.KindList {
		if like.Index(0).Kind() == table.KindObject {
			like = table.List() // the ends are dates, which may be given as ISO text
		}
		if typed, ok := retyped(given, like, zone); ok {
			v = typed
		}
	}
	return entry(v)
}
