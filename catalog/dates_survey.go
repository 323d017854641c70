package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// plainDate matches what is taken for a date unasked. With another year, or a month's name, it may be a code or a label.
var plainDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.](19|20)\d\d(,? \d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?)?$`)
})

// dateSurvey is what one column of text has shown.
type dateSurvey struct {
	column   string
	required bool // it goes into a column of times
	text     bool // it goes into a column of text, although an order was given
	misfit   bool // its first rows suggested a type that a later one did not fit

	// Each of these is the first text of its sort, or empty.
	notISO, notDayFirst, notMonthFirst, either, zoned string
	timed                                             bool

	dates, strays int64 // a stray is a date in neither order
	stray         stray // the first

	order DateOrder // once settled; empty if the text stays as it is
}

// stray is a value among dates that is none, such as the label of a total.
type stray struct {
	text string
	in   source.Info
	// rows counts from it to the end of its file, and is 0 if a date comes between. Open says that the end is still to come.
	rows int
	open bool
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
	var file string
	endFile := func() {
		for _, d := range surveys {
			d.stray.open = false
		}
	}
	defer endFile()
	look := func(b *source.Batch) error {
		if b.File != file {
			file = b.File
			endFile()
		}
		in := src.Info()
		if hasNoTypes(src) {
			in.Name = cmp.Or(file, in.Name)
		}
		open = slices.DeleteFunc(open, func(name string) bool { return !surveys[name].see(b.Columns[slices.Index(req.Columns, name)], in) })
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
func (d *dateSurvey) see(col table.Column, in source.Info) bool {
	// So many strays, if they outnumber the dates, make it just text.
	const enough = 64
	empty := true
	for row := range col.Len() {
		if d.stray.open {
			d.stray.rows++
		}
		text := strings.TrimSpace(col.ValueAt(row).String())
		if col.IsNull(row) || text == "" {
			continue
		}
		if empty = false; d.strays >= enough && d.strays > d.dates {
			d.stray.rows, d.stray.open = 0, false
			return false
		}
		if d.note(text) {
			if d.dates++; d.stray.open {
				d.stray.rows, d.stray.open = 0, false
			}
		} else if d.strays++; d.strays == 1 {
			d.stray = stray{text: strings.Clone(text), in: in, rows: 1, open: true}
		}
	}
	return empty || d.notISO != "" || d.strays > 0 || d.misfit
}

// note reports whether text is a date in either order.
func (d *dateSurvey) note(text string) bool {
	first := func(kept *string, is bool) {
		if is && *kept == "" {
			*kept = strings.Clone(text)
		}
	}
	if kind := isoKind(text); kind != calendar.Invalid {
		d.timed = d.timed || kind != calendar.DateOnly
		first(&d.zoned, kind == calendar.Instant)
		return true
	}
	if !d.required && !plainDate().MatchString(text) {
		return false
	}
	byDay, dayKind := readDate(text, DayFirst)
	byMonth, monthKind := readDate(text, MonthFirst)
	if dayKind == calendar.Invalid && monthKind == calendar.Invalid {
		return false
	}
	first(&d.notISO, true)
	first(&d.notDayFirst, dayKind == calendar.Invalid)
	first(&d.notMonthFirst, monthKind == calendar.Invalid)
	first(&d.either, byDay != byMonth && dayKind != calendar.Invalid && monthKind != calendar.Invalid)
	d.timed = d.timed || dayKind == calendar.WallClock || monthKind == calendar.WallClock
	return true
}

// wordFirst matches a word before a date that is whole without it, and numbers the runs of digits.
var (
	wordFirst = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\pL+)\PL*?\d+[-/.]\d+[-/.]\d`) })
	numbers   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
)

// readDate reads text as a chart does, but only if it spells out a day and a year and no more. The text is gone once it is stored.
func readDate(text string, order DateOrder) (int64, calendar.Kind) {
	millis, kind, clues := calendar.ReadCell(text, order == DayFirst)
	if kind == calendar.Invalid || clues&(calendar.NoYear|calendar.MonthAndYear) != 0 {
		return 0, calendar.Invalid
	}
	if plainDate().MatchString(text) {
		return millis, kind
	}
	read, found := time.UnixMilli(millis).UTC(), numbers().FindAllString(text, 3)
	hasDay := len(found) == 3 || len(found) == 2 && strings.ContainsFunc(text, unicode.IsLetter)
	otherYear := kind != calendar.Instant && slices.ContainsFunc(found, func(n string) bool { return len(n) == 4 && n != read.Format("2006") })
	word := wordFirst().FindStringSubmatch(text)
	if !hasDay || otherYear || word != nil && !strings.HasPrefix(strings.ToLower(read.Weekday().String()), strings.ToLower(word[1])) {
		return 0, calendar.Invalid
	}
	return millis, kind
}

// isoKind returns what text is, if it is ISO 8601 that names at least a day.
func isoKind(text string) calendar.Kind {
	if _, kind := calendar.ParseISO(text); len(text) >= len("2006-01-02") {
		return kind
	}
	return calendar.Invalid
}

// settle chooses the order, or says why there is none.
func (d *dateSurvey) settle(given DateOrder, name string) diag.List {
	byDay, byMonth := d.notDayFirst == "" && given != MonthFirst, d.notMonthFirst == "" && given != DayFirst
	var problem diag.Diagnostic
	switch {
	case !d.required && (d.dates == 0 || d.dates < d.strays): // it is just text
		return nil
	case d.text && d.notISO == "":
		return nil
	case d.text:
		return diag.List{diag.Warnf(diag.CatalogSchema, "", "--date-order does nothing for %q, which is a column of text in the table %q", d.column, name).
			WithHint("to get dates, copy the table with prism table append NEW table:%s --date-order %s", name, given)}
	case d.strays > 0:
		problem = schemaError("the column %q holds dates, and %q in %s is not one", d.column, d.stray.text, d.stray.in.Name).WithHint("%s", d.remedy())
	case d.notISO == "":
		return nil
	case d.zoned != "" && !d.required:
		problem = schemaError("the column %q has times with a zone and without: see %q and %q", d.column, d.zoned, d.notISO).
			WithHint("pass --column '%s:timestamp', which takes the others to be in UTC", d.column)
	case byDay && byMonth && d.either != "":
		problem = schemaError("the dates of %q, such as %q, may put the day or the month first", d.column, d.either).
			WithHint("say which with --date-order day-first or month-first")
	case byDay:
		d.order = DayFirst
		return nil
	case byMonth:
		d.order = MonthFirst
		return nil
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
		problem.Hint = fmt.Sprintf("for dates, start again after prism table drop %s: %s", name, problem.Hint)
	}
	return diag.List{problem}
}

// remedy says how to be rid of the stray.
func (d *dateSurvey) remedy() string {
	const footerRows = 10
	s := d.stray
	_, byDay := readDate(s.text, DayFirst)
	_, byMonth := readDate(s.text, MonthFirst)
	switch {
	case byDay != calendar.Invalid || byMonth != calendar.Invalid:
		return fmt.Sprintf("pass --column '%s:date', which takes more ways to write one", d.column)
	case s.in.Format == "catalog":
		where := expr.Binary(expr.OpEq, expr.Field(d.column), expr.Literal(table.String(s.text)))
		return fmt.Sprintf("first delete such rows, with prism table delete %s --where '%s'", s.in.Name, strings.ReplaceAll(where.String(), "'", `'\''`))
	case s.rows > 0 && s.rows <= footerRows && slices.Contains([]string{"csv", "tsv", "dsv", "xlsx"}, s.in.Format):
		return fmt.Sprintf("if it is a total or a note at the end of the file, leave it out with --skip-last %d (which cuts every file of the command)", s.rows)
	}
	return "mend that value, or leave it empty"
}
