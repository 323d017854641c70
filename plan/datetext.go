package plan

import (
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/table"
)

// ordersRows reports whether an aggregate or window operation compares the values of its field.
func ordersRows(op string) bool { return strings.HasSuffix(op, "min") || strings.HasSuffix(op, "max") }

// noteOrdered warns if a column that is about to be put in order is text whose order is not that of the dates in it.
func (c *call) noteOrdered(f dag.Field, col table.Column) {
	const enough = 8
	texts, ok := col.(*table.StringColumn)
	if !ok {
		return
	}
	dates := 0
	for i := 0; i < min(texts.Len(), 8*enough) && dates < enough; i++ {
		if texts.Nulls.Get(i) || texts.At(i) == "" {
			continue
		}
		if dates++; !isUnsortableDate(texts.At(i)) {
			return
		}
	}
	if name := f.Column(); dates > 0 {
		c.Warn(diag.Warnf(diag.SourceIrregular, c.place(f), "the dates of %q are text, so they are put in order by their spelling and not by time", name).
			WithHint(`read them as dates with data.format.parse, as in {%q: "date"}`, name))
	}
}

// isUnsortableDate reports whether text is a date that has a year, and does not start with it.
func isUnsortableDate(text string) bool {
	isDigits := func(s string) bool { return strings.Trim(s, "0123456789") == "" }
	if len(text) < len("1/1/24") || isDigits(text[:4]) {
		return false
	}
	if strings.Count(text, ".") == 2 && len(text)-strings.LastIndex(text, ".") < len(".2024") { // a version, such as 1.2.10
		return false
	}
	_, kind, clues := calendar.ReadCell(text, false)
	if kind == calendar.Invalid {
		_, kind, clues = calendar.ReadCell(text, true)
	}
	return kind != calendar.Invalid && clues&(calendar.NoYear|calendar.MonthAndYear) == 0
}
