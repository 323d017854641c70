package scope

import (
	"math"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// Labels returns the text of each row.
func (p *Panel) Labels(text view.Text, rows *table.Table) []string {
	labels, write := make([]string, rows.Len()), p.TextOf(text, rows, ",")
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

// TextOf returns the function that writes a row's text. Within goes between the items of a list.
func (p *Panel) TextOf(text view.Text, rows *table.Table, within string) scene.TextFunc {
	column, zone := rows.Column(text.Column), p.Zone()
	if text.Expr != nil {
		column = p.EvalRows(text.Expr, rows)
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
		return numberText(text, rows, column, zone)
	}
	return func(dst []byte, i int) []byte { return AppendValue(dst, column.ValueAt(i), within, zone) }
}

func numberText(text view.Text, rows *table.Table, column table.Column, zone *calendar.Zone) scene.TextFunc {
	end, minus := rows.Column(text.End), rows.Column(text.Minus)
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

// AppendValue writes a value that has no format. Within goes between the items of a list.
func AppendValue(dst []byte, v table.Value, within string, zone *calendar.Zone) []byte {
	switch v.Kind() {
	case table.KindString:
		return append(dst, v.Str()...)
	case table.KindList:
		for i, item := range v.Items() {
			if i > 0 {
				dst = append(dst, within...)
			}
			dst = AppendValue(dst, item, within, zone)
		}
		return dst
	default:
		return append(dst, expr.ToString(v, zone)...)
	}
}
