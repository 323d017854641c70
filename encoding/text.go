package encoding

import (
	"math"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// Labels returns the text of each row.
func Labels(p *scope.Panel, text view.Text, rows *table.Table) []string {
	labels, write := make([]string, rows.Len()), encoder{Panel: p, rows: rows}.writer(text, ",")
	var buffer []byte
	uncounted := 0
	for i := range labels {
		buffer = write(buffer[:0], i)
		// Rows may share one long text, and their labels do not.
		if uncounted += len(buffer); uncounted > 1<<16 {
			if !p.Hold(int64(uncounted), "", "the text of the labels") {
				break
			}
			uncounted = 0
		}
		labels[i] = string(buffer)
	}
	return labels
}

// textValues is Labels, except that an unformatted list stays one, to be drawn as several lines.
func (e encoder) textValues(text view.Text) scene.Attr[table.Value] {
	values := mapped(scene.Each(Labels(e.Panel, text, e.rows)), table.String)
	if column := e.rows.Column(text.Column); column.Kind() == table.KindAny && text.Number == nil && text.Time == nil && text.Expr == nil {
		for i := range values.Each {
			if v := column.ValueAt(i); v.Kind() == table.KindList {
				values.Each[i] = v
			}
		}
	}
	return values
}

// writer returns the function that writes a row's text. Within goes between the items of a list.
func (e encoder) writer(text view.Text, within string) scene.TextFunc {
	column, zone := e.rows.Column(text.Column), e.Zone()
	if text.Expr != nil {
		column = e.EvalRows(text.Expr, e.rows)
	}
	switch {
	case column == nil:
		return func(dst []byte, _ int) []byte { return dst }
	case text.Time != nil:
		if text.UTC {
			zone = calendar.UTC
		}
		return func(dst []byte, i int) []byte {
			v := column.ValueAt(i)
			if v.Kind() == table.KindNull {
				return append(dst, "null"...)
			}
			return text.Time.Append(dst, expr.ToMillis(v, zone))
		}
	case text.Number != nil:
		return e.numberWriter(text, column)
	}
	return func(dst []byte, i int) []byte { return appendValue(dst, column.ValueAt(i), within, zone) }
}

func (e encoder) numberWriter(text view.Text, column table.Column) scene.TextFunc {
	zone, end, minus := e.Zone(), e.rows.Column(text.End), e.rows.Column(text.Minus)
	if floats, ok := column.(*table.FloatColumn); ok && len(floats.Nulls) == 0 && end == nil && minus == nil {
		return func(dst []byte, i int) []byte { return text.Number.Append(dst, floats.Values[i]) }
	}
	return func(dst []byte, i int) []byte {
		v := column.ValueAt(i)
		x := expr.ToNumber(v, zone)
		switch {
		case v.Kind() == table.KindNull, end != nil && (math.IsNaN(x) || math.IsInf(x, 0)):
			return append(dst, "null"...)
		case end != nil:
			return text.Number.Append(append(text.Number.Append(dst, x), " – "...), expr.ToNumber(end.ValueAt(i), zone))
		case minus != nil:
			return text.Number.Append(dst, x-expr.ToNumber(minus.ValueAt(i), zone))
		case v.Kind() == table.KindInt:
			return text.Number.AppendInt(dst, v.Int())
		}
		return text.Number.Append(dst, x)
	}
}

func appendValue(dst []byte, v table.Value, within string, zone *calendar.Zone) []byte {
	switch v.Kind() {
	case table.KindString:
		return append(dst, v.Str()...)
	case table.KindList:
		for i, item := range v.Items() {
			if i > 0 {
				dst = append(dst, within...)
			}
			dst = appendValue(dst, item, within, zone)
		}
		return dst
	default:
		return append(dst, expr.ToString(v, zone)...)
	}
}

// prose evaluates the rule of a tooltip or description. The text is written only if a renderer asks for it.
func (e encoder) prose(rule view.Rule) scene.TextFunc {
	writers := resolve(e, rule, nil, func(r view.Ref) scene.Attr[scene.TextFunc] {
		switch {
		case r.Entries != nil:
			return scene.One(e.listing(r.Entries))
		case r.Text != nil:
			return scene.One(e.writer(*r.Text, "\n"))
		}
		values := e.value(r)
		return scene.One[scene.TextFunc](func(dst []byte, i int) []byte { return e.appendProse(dst, values.At(i)) })
	})
	if !writers.Varies() {
		return writers.One
	}
	return func(dst []byte, i int) []byte {
		if write := writers.Each[i]; write != nil {
			return write(dst, i)
		}
		return dst
	}
}

// appendProse writes a value as a tooltip shows it: an object has a line for each property.
func (e encoder) appendProse(dst []byte, v table.Value) []byte {
	switch {
	case v.IsNull():
		return dst
	case v.Kind() != table.KindObject:
		return appendValue(dst, v, "\n", e.Zone())
	}
	for i, key := range v.Keys() {
		if i > 0 {
			dst = append(dst, '\n')
		}
		dst = appendValue(append(append(dst, key...), ": "...), v.Items()[i], ", ", e.Zone())
	}
	return dst
}

func (e encoder) listing(entries *view.Entries) scene.TextFunc {
	if entries.Whole {
		return func(dst []byte, i int) []byte { return e.appendProse(dst, e.rows.Row(i)) }
	}
	type line struct {
		title string
		write scene.TextFunc
		shown scene.Attr[bool]
	}
	lines := make([]line, len(entries.List))
	for i, entry := range entries.List {
		lines[i] = line{entry.Title + ": ", e.writer(entry.Text, entries.Within), e.passes(view.Case{Test: entry.If})}
	}
	return func(dst []byte, i int) []byte {
		between := ""
		for k := range lines {
			if l := &lines[k]; l.shown.At(i) {
				dst, between = l.write(append(append(dst, between...), l.title...), i), entries.Between
			}
		}
		return dst
	}
}
