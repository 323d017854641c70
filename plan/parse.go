package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/table"
)

// parser carries out one [dag.Parse], on any number of goroutines.
type parser struct {
	dag.Parse
	zone     *calendar.Zone
	pattern  *format.TimeParser
	dayFirst bool // for dates with no pattern

	mu       sync.Mutex
	failures int64
	example  string // the least text that failed, which does not depend on the order of batches

	endless   atomic.Bool   // a stored time was out of range
	shortYear atomic.Bool   // a pattern read a year of one or two digits as it stands
	disguises atomic.Uint32 // a bit for the disguise of each number that was read as milliseconds
}

func (p *parser) init(c *call, parse dag.Parse) error {
	p.Parse, p.zone = parse, c.x.opts.Zone
	switch p.Type {
	case dag.TypeKeep, dag.TypeNumber, dag.TypeBoolean, dag.TypeString:
		return nil
	case dag.TypeDate:
	default:
		return diag.Errorf(diag.PlanBadTransform, c.place(p.Field), "a field cannot be parsed as %q", p.Type).
			WithHint(`use "number", "boolean", "string" or "date"`)
	}
	if p.UTC {
		p.zone = calendar.UTC
	}
	if p.Format == "" {
		p.dayFirst = c.addClues(p.Field.Column(), dateSigns{}).DayFirst()
		return nil
	}
	var err error
	if p.pattern, err = c.x.opts.Locale.TimeParser(p.Format); err != nil {
		return diag.From(err, diag.PlanBadTransform, c.place(p.Field))
	}
	return nil
}

// parse returns col itself if it needs no change.
func (p *parser) parse(col table.Column) table.Column {
	switch p.Type {
	case dag.TypeNumber:
		return p.numbers(col)
	case dag.TypeBoolean:
		if col.Kind() != table.KindBool {
			return p.each(col, table.KindBool, toBoolean)
		}
	case dag.TypeString:
		return p.each(col, table.KindString, func(v table.Value) (table.Value, bool) { return table.String(expr.ToString(v, p.zone)), true })
	case dag.TypeDate:
		if dates := p.uniformDates(col); dates != nil {
			return dates
		}
		if !col.Kind().IsTime() || hasEndlessTime(col) {
			fromText := expr.FromText(col)
			return p.each(col, table.KindNull, func(v table.Value) (table.Value, bool) { return p.date(v, fromText) })
		}
	case dag.TypeKeep:
	}
	return col
}

func (p *parser) numbers(col table.Column) table.Column {
	switch c := col.(type) {
	case *table.IntColumn:
		if c.Spellings == nil && !c.Blanks && c.Missing == nil {
			return c
		}
		return &table.IntColumn{Values: c.Values, Nulls: c.Nulls}
	case *table.FloatColumn:
		if c.Spellings == nil && !c.Blanks && c.Missing == nil {
			return c
		}
		return &table.FloatColumn{Values: c.Values, Nulls: c.Nulls}
	}
	return p.each(col, table.KindFloat, func(v table.Value) (table.Value, bool) {
		x := numeric.Of(v, p.zone)
		return table.Float(x), x == x || v.IsNumber()
	})
}

// toBoolean knows the words for false that spreadsheets, pandas and databases write. Any other text is true, as in Vega.
func toBoolean(v table.Value) (table.Value, bool) {
	if v.Kind() != table.KindString {
		return table.Bool(expr.Truthy(v)), true
	}
	word := strings.ToLower(strings.TrimSpace(v.Str()))
	no := slices.Contains([]string{"false", "f", "no", "n", "0", ""}, word)
	return table.Bool(!no), no || slices.Contains([]string{"true", "t", "yes", "y", "1"}, word)
}

// epochFrom is the least number in a text file that is taken for milliseconds
// since 1970: early 1973. Smaller ones, such as 20240131, are something else.
const epochFrom = 1e11

func (p *parser) date(v table.Value, fromText bool) (table.Value, bool) {
	switch {
	case v.Kind() == table.KindDate && isEndless(int64(v.Days()), lastDay), v.Kind() == table.KindTimestamp && isEndless(v.Micros(), lastMicro):
		p.endless.Store(true)
		return table.Null(), false
	case v.IsWall():
		return table.Timestamp(numeric.InstantMicros(v.Micros(), p.zone)), true
	case v.Kind().IsTime():
		return v, true
	case v.IsNumber() && p.pattern == nil && (!fromText || math.Abs(v.Float()) >= epochFrom && disguiseOf(v.Float()) != asDigitsToSeconds):
		if ms, ok := calendar.Millis(v.Float()); ok {
			p.noteMillis(v.Float())
			return table.Timestamp(ms * 1000), true
		}
		return table.Null(), math.IsNaN(v.Float())
	}
	switch ms, kind := p.readDate(v.String()); kind {
	case table.KindDate:
		return table.Date(int32(ms / calendar.MsPerDay)), true
	case table.KindTimestamp:
		return table.Timestamp(ms * 1000), true
	default:
		return table.Null(), false
	}
}

// readDate returns an instant, or the midnight in UTC of a calendar day. The kind is KindNull for other text.
func (p *parser) readDate(text string) (ms int64, _ table.Kind) {
	var kind calendar.Kind
	if p.pattern != nil {
		const year100 = -683_003 * calendar.MsPerDay
		if ms, kind = p.pattern.Read(text); kind != calendar.Invalid && ms < year100 && strings.Contains(p.Format, "%Y") {
			p.shortYear.Store(true)
		}
	} else {
		ms, kind, _ = calendar.ReadCell(text, p.dayFirst)
	}
	switch {
	case kind == calendar.Invalid:
		return 0, table.KindNull
	case kind == calendar.DateOnly && !p.UTC:
		return ms, table.KindDate
	case kind == calendar.Instant:
		return ms, table.KindTimestamp
	}
	return p.zone.Instant(ms), table.KindTimestamp
}

// uniformDates is the short way for the usual column: text that all parses,
// to days or to instants but not to both. It returns nil for any other.
func (p *parser) uniformDates(col table.Column) table.Column {
	texts, ok := col.(*table.StringColumn)
	if !ok || texts.Codes != nil && len(texts.Values) <= len(texts.Codes) { // each reads such a dictionary once
		return nil
	}
	micros, nulls := make([]int64, texts.Len()), slices.Clone(texts.Nulls)
	var all table.Kind
	for i := range micros {
		text := texts.At(i)
		if text == "" || nulls.Get(i) {
			nulls.Set(i)
			continue
		}
		ms, kind := p.readDate(text)
		if kind == table.KindNull || all != table.KindNull && kind != all {
			return nil
		}
		micros[i], all = ms*1000, kind
	}
	if all != table.KindDate {
		return &table.TimestampColumn{Values: micros, Nulls: nulls}
	}
	days := make([]int32, len(micros))
	for i, m := range micros {
		days[i] = int32(m / table.MicrosPerDay)
	}
	return &table.DateColumn{Values: days, Nulls: nulls}
}

// each converts the values that are not missing, which become null. A
// dictionary is converted once an entry. Convert reports whether it could.
func (p *parser) each(col table.Column, kind table.Kind, convert func(table.Value) (table.Value, bool)) table.Column {
	type outcome struct {
		value     table.Value
		ok, known bool
	}
	var codes []int32
	var byCode []outcome
	if s, ok := col.(*table.StringColumn); ok && s.Codes != nil && len(s.Values) <= len(s.Codes) {
		codes, byCode = s.Codes, make([]outcome, len(s.Values))
	}
	b := table.NewBuilder(kind, col.Len())
	var failures int64
	var example string
	for i := range col.Len() {
		v, o := col.ValueAt(i), outcome{ok: true}
		switch {
		case numeric.Missing(v):
		case codes != nil && byCode[codes[i]].known:
			o = byCode[codes[i]]
		default:
			if o.value, o.ok = convert(v); codes != nil {
				byCode[codes[i]] = outcome{o.value, o.ok, true}
			}
		}
		if !o.ok {
			if failures++; failures == 1 || v.String() < example {
				example = v.String()
			}
		}
		b.Append(o.value)
	}
	p.count(failures, example)
	out := b.Column()
	if p.Type == dag.TypeDate && out.NullCount() == out.Len() {
		return table.AllNull(table.KindTimestamp, out.Len())
	}
	return out
}

func (p *parser) count(failures int64, example string) {
	if failures == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failures == 0 || example < p.example {
		p.example = example
	}
	p.failures += failures
}

func (p *parser) report(c *call) {
	p.reportOrder(c)
	p.reportDisguise(c)
	if p.failures == 0 {
		return
	}
	name := p.Field.Column()
	first, where := c.firstFailure(name, p.example, func(v table.Value) bool {
		probe := parser{Parse: p.Parse, zone: p.zone, pattern: p.pattern, dayFirst: p.dayFirst}
		probe.parse(table.ColumnOf(v))
		return probe.failures > 0
	})
	d := diag.Warnf(diag.ResolveUnparsed, c.place(p.Field), "%d values of %q, such as %.*q%s, are not %ss", p.failures, name, shownLength, first, where, p.Type)
	if p.failures == 1 {
		d.Message = fmt.Sprintf("one value of %q, %.*q%s, is not a %s", name, shownLength, first, where, p.Type)
	}
	switch as := disguiseOf(format.ToNumber(first)); {
	case p.Format != "":
		d = d.WithHint("they do not match the format %q", p.Format)
	case p.Type == dag.TypeDate && p.endless.Load():
		d = d.WithHint("they are too far from today for a time scale, as a database's infinity is; replace them with a date, or remove them with a filter")
	case p.Type == dag.TypeDate && as != undisguised:
		d = d.WithHint("if they are %s, %s", as.meaning(), as.remedy(name))
	case p.Type == dag.TypeDate:
		d = d.WithHint(`say how they are written with data.format.parse, as in {%q: "date:'%%d/%%m/%%Y'"}`, name)
	case p.Type == dag.TypeBoolean:
		d = d.WithHint("they are read as true; write true or false, or compare the text in a calculate")
	default:
		d = d.WithHint("they are treated as invalid; correct them in the data, or remove them with a filter")
	}
	c.Warn(d)
}
