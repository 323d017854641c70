package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// textUse is a column of text that a condition puts in order or reads as times, which is wrong if it holds dates such as 31/01/2025.
type textUse struct {
	column  string
	asTimes bool
	bounds  []string // the constant texts that it is ordered against
}

func (s *snapshot) textUses(e *expr.Expr) (uses []textUse) {
	e = e.Rewrite(plainly)
	reads := e.Reads()
	for _, name := range reads.Fields {
		use := textUse{column: name, asTimes: slices.Contains(reads.Times, name)}
		if c := s.column(name); c == nil || c.Type != stored.String || !use.asTimes && !slices.Contains(reads.Ordered, name) {
			continue
		}
		e.Walk(func(x *expr.Expr) bool {
			if x.Op().Compares() && slices.Contains(x.Reads().Ordered, name) {
				for _, arg := range x.Args() {
					if arg.Op() == expr.OpLiteral && arg.Value().Kind() == table.KindString {
						use.bounds = append(use.bounds, arg.Value().Str())
					}
				}
			}
			return true
		})
		uses = append(uses, use)
	}
	return uses
}

// plainly drops what leaves a date's spelling as it is, and writes a range as comparisons, so that [expr.Reads] sees the field.
func plainly(x *expr.Expr) *expr.Expr {
	args := x.Args()
	switch isCall := x.Op() == expr.OpCall && len(args) > 0; {
	case isCall && slices.Contains([]string{"trim", "lower", "upper", "toString"}, x.Name()),
		x.Op() == expr.OpOr && len(args) == 2 && args[0].Op() == expr.OpField && args[1].Op() == expr.OpLiteral:
		return args[0]
	case isCall && x.Name() == "inrange" && len(args) > 1:
		terms := slices.Clone(args[1:])
		for _, bound := range append([]*expr.Expr{args[1]}, args[1].Args()...) {
			terms = append(terms, expr.Binary(expr.OpLe, args[0], bound))
		}
		return expr.And(terms...)
	}
	return nil
}

// dateMark reports whether text is a date with a year. If such dates sort as text, as 2025-01-31 and 2025/01/31 do, mark follows the year.
func dateMark(text string) (mark byte, isDate bool) {
	digits := func(from, to int) bool { return to <= len(text) && strings.Trim(text[from:to], "0123456789") == "" }
	switch {
	case len(text) < len("1/1/25") || len(text) > 64 || !strings.ContainsAny(text, "0123456789") || digits(0, len(text)):
		return 0, false
	case digits(0, 4) && strings.IndexByte("-/.", text[4]) >= 0 && digits(5, 7) && (len(text) == 7 || text[7] == text[4] && digits(8, 10)):
		return text[4], true
	case strings.Count(text, ".") == 2 && len(text) < len("31.01.25"): // a version, such as 1.2.10
		return 0, false
	}
	for _, order := range []DateOrder{DayFirst, MonthFirst} {
		if _, kind := readDate(text, order); kind != calendar.Invalid {
			if digits(0, 4) && text[4] == '-' && strings.ContainsAny(text[5:6], "QW") { // a quarter or a week
				return '-', true
			}
			return 0, true
		}
	}
	return 0, false
}

// checkDates returns an error if a file's live rows hold dates that the condition would misread. The ranges in the
// manifest are of spellings too, so this comes before any file is skipped.
func (r *search) checkDates(ctx context.Context, s *snapshot, f *stored.File) error {
	key := [2]string{f.Path, f.CreatedAt}
	for i := 0; i < len(r.texts) && !r.checked[key]; i++ {
		use, seen := r.texts[i], textSurvey{}
		err := r.c.readData(ctx, s, f, source.Request{Columns: []string{use.column}}, s.deleted[f.Path], &source.Stats{}, func(b *source.Batch) error {
			seen.see(b.Columns[0])
			return nil
		})
		if err == nil {
			err = use.judge(seen, s.name)
		}
		if err != nil {
			return err
		}
	}
	r.checked[key] = true
	return nil
}

// textSurvey counts the dates in some text, and keeps the first with each mark.
type textSurvey struct {
	dates, others int
	samples       []string
	marks         []byte
}

func (t *textSurvey) see(col table.Column) {
	var last string
	var mark byte
	var isDate bool
	for row := range col.Len() {
		text := strings.TrimSpace(col.ValueAt(row).String())
		if col.IsNull(row) || text == "" {
			continue
		} else if text != last {
			last = text
			mark, isDate = dateMark(text)
		}
		if !isDate {
			t.others++
		} else if t.dates++; !slices.Contains(t.marks, mark) {
			t.samples, t.marks = append(t.samples, strings.Clone(text)), append(t.marks, mark)
		}
	}
}

func (use textUse) judge(seen textSurvey, name string) error {
	if !use.asTimes && seen.dates < seen.others { // it is just text
		return nil
	}
	if at := slices.Index(seen.marks, 0); at >= 0 {
		harm, kind := "compared by their spelling and not by time", "date"
		if use.asTimes {
			harm = "read with a guess at which number is the day"
		}
		if strings.Contains(seen.samples[at], ":") {
			kind = "timestamp_local"
		}
		return diag.Errorf(diag.ExprType, "", "column %q holds dates as text, such as %q, which would be %s", use.column, seen.samples[at], harm).
			WithHint("nothing was deleted; copy the table with real dates, by prism table append NEW table:%s --column '%s:%s' --date-order day-first (or month-first), "+
				"or read the text with utcParse and its format", name, use.column, kind)
	}
	for _, bound := range use.bounds {
		if mark, isDate := dateMark(bound); isDate {
			if at := slices.IndexFunc(seen.marks, func(m byte) bool { return m != mark }); at >= 0 {
				return diag.Errorf(diag.ExprType, "", "column %q holds dates as text, such as %q, and cannot be compared safely with %q", use.column, seen.samples[at], bound).
					WithHint("nothing was deleted; spell the date as the column does")
			}
		}
	}
	return nil
}
