package catalog

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// plainDate matches what is taken for a date unasked. A shorter year, or a month's name, may be a code or a label.
var plainDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.]\d{4}(,? \d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?)?$`)
})

// dateSurvey is what one column of text has shown.
type dateSurvey struct {
	column   string
	required bool // it goes into a column of times

	// Each of these is the first text of its sort, or empty.
	notISO, notDayFirst, notMonthFirst, either string
	timed                                      bool

	order DateOrder // once settled; empty if the text stays as it is
}

var errSurveyed = errors.New("no column is in doubt")

// surveyDates reads a source until no column can hold dates that need respelling, which is usually after one batch.
func surveyDates(ctx context.Context, src source.Source, surveys map[string]*dateSurvey) error {
	var req source.Request
	for _, name := range src.Schema().Names() {
		if surveys[name] != nil {
			req.Columns = append(req.Columns, name)
		}
	}
	if req.Columns == nil {
		return nil
	}
	scan, err := src.Scan(ctx, req)
	if err != nil {
		return err
	}
	open := slices.Clone(req.Columns)
	look := func(b *source.Batch) error {
		open = slices.DeleteFunc(open, func(name string) bool { return !surveys[name].see(b.Columns[slices.Index(req.Columns, name)]) })
		if len(open) == 0 {
			return errSurveyed
		}
		return nil
	}
	for i := 0; i < len(scan.Splits) && err == nil; i++ {
		err = scan.Splits[i](ctx, look)
	}
	if errors.Is(err, errSurveyed) {
		return nil
	}
	return err
}

// see looks at some more rows, and reports whether later ones still matter.
func (d *dateSurvey) see(col table.Column) bool {
	empty := true
	for row := range col.Len() {
		text := strings.TrimSpace(col.ValueAt(row).String())
		if col.IsNull(row) || text == "" {
			continue
		}
		if empty = false; d.notDayFirst != "" && d.notMonthFirst != "" {
			return false
		}
		d.note(text)
	}
	return empty || d.notISO != ""
}

func (d *dateSurvey) note(text string) {
	first := func(kept *string, is bool) {
		if is && *kept == "" {
			*kept = strings.Clone(text)
		}
	}
	if _, kind := calendar.ParseISO(text); kind != calendar.Invalid && len(text) >= len("2006-01-02") {
		d.timed = d.timed || kind != calendar.DateOnly
		return
	}
	allowed := d.required || plainDate().MatchString(text)
	byDay, dayKind := readDate(text, DayFirst)
	byMonth, monthKind := readDate(text, MonthFirst)
	first(&d.notISO, true)
	first(&d.notDayFirst, !allowed || dayKind == calendar.Invalid)
	first(&d.notMonthFirst, !allowed || monthKind == calendar.Invalid)
	first(&d.either, byDay != byMonth && dayKind != calendar.Invalid && monthKind != calendar.Invalid)
	d.timed = d.timed || dayKind == calendar.WallClock || monthKind == calendar.WallClock
}

// readDate reads text as a chart does, but refuses a date that has no sure year.
func readDate(text string, order DateOrder) (int64, calendar.Kind) {
	millis, kind, clues := calendar.ReadCell(text, order == DayFirst)
	if clues&(calendar.NoYear|calendar.MonthAndYear) != 0 {
		return 0, calendar.Invalid
	}
	return millis, kind
}

// settle chooses the order, or says why there is none.
func (d *dateSurvey) settle(given DateOrder) diag.List {
	byDay, byMonth := d.notDayFirst == "" && given != MonthFirst, d.notMonthFirst == "" && given != DayFirst
	var problem diag.Diagnostic
	switch {
	case d.notISO == "":
		return nil
	case byDay && byMonth && d.either != "":
		problem = schemaError("the dates of %q, such as %q, may put the day or the month first", d.column, d.either).
			WithHint("say which with --date-order day-first or month-first")
	case byDay:
		d.order = DayFirst
		return nil
	case byMonth:
		d.order = MonthFirst
		return nil
	case d.notDayFirst == d.notMonthFirst && !d.required: // it is just text
		return nil
	case d.notDayFirst == d.notMonthFirst:
		problem = schemaError("the column %q holds times, and %q is not one", d.column, d.notDayFirst).WithHint("mend that value, or leave it empty")
	case given == DayFirst:
		problem = schemaError("%q in the column %q is not a date with the day first", d.notDayFirst, d.column).WithHint("check --date-order")
	case given == MonthFirst:
		problem = schemaError("%q in the column %q is not a date with the month first", d.notMonthFirst, d.column).WithHint("check --date-order")
	default:
		problem = schemaError("the column %q has no one order of day and month: see %q and %q", d.column, d.notDayFirst, d.notMonthFirst).
			WithHint("mend the value that is wrong, or append each file by itself")
	}
	if !d.required {
		problem.Severity, problem.Message = diag.Warning, problem.Message+", so the column is stored as text"
	}
	return diag.List{problem}
}
