package profile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/table"
)

// Role is what a column means to a chart. Its text is for people.
type Role string

// The roles.
const (
	Number  Role = "number"
	Year    Role = "year" // whole numbers that count years
	Time    Role = "time"
	Text    Role = "text"
	Boolean Role = "boolean"
	ID      Role = "id"     // numbers that name things, and are not to be added
	Nested  Role = "nested" // lists or objects
	Empty   Role = "empty"
)

// Column describes one column.
type Column struct {
	// Name is Path, joined by points. Path is a column of the source, and any keys inside it.
	Name string
	Path []string
	Kind table.Kind
	Role Role
	// Nulls counts the rows with no value, empty text, NaN or an infinity.
	Nulls int64
	// Strays counts the values that are not dates, in a column of dates as text.
	Strays int64
	// Min and Max are the range of numbers, or of times in milliseconds. First and Last are that of text.
	Min, Max    float64
	First, Last string
	// Least and Greatest spell the range of ids and long integers, where Min and Max do not.
	Least, Greatest string
	// Mean is that of numbers.
	Mean float64
	// Whole says that no number has a fraction, Clock that times are more than days, and DayFirst that 01/02 is in February.
	Whole, Clock, DayFirst bool
	// Pattern is the time format that makes dates of the column's numbers, if they need one.
	Pattern string
	// Guessed says that dates as text could mean others in another order, and Contradicts that some rule out [Options.Order].
	Guessed, Contradicts bool
	// OrderPattern is the time format that reads all the dates in that order, if they need one and have one.
	OrderPattern string
	// Longest is the most characters in a value.
	Longest int
	// Records counts the objects in the column's lists.
	Records int64
	// Values are the different values, commonest first. If More is set, they are only those met first.
	Values []table.Value
	More   bool
	// Commonest counts the rows that have the first of them.
	Commonest int64
}

// Distinct returns the number of different values, or more than were counted. Null is not one.
func (c *Column) Distinct() int {
	if c.More {
		return len(c.Values) + 1
	}
	return len(c.Values)
}

// Skewed reports whether nearly all the numbers lie at the low end of their range.
func (c *Column) Skewed() bool { return c.Mean-c.Min < (c.Max-c.Min)/25 }

// describe appends the column, and those nested in it.
func (t *tally) describe(columns []*Column, rows int64, all *Table) []*Column {
	c := &Column{
		Name: strings.Join(t.path, "."), Path: t.path, Kind: t.kind, Nulls: rows - t.present, Records: t.records,
		Min: t.numbers.min, Max: t.numbers.max, First: t.first, Last: t.last, Whole: !t.fractions, More: t.more,
		Longest: t.longest,
	}
	c.Values, c.Commonest = t.values()
	c.settleOrder(t, all)
	dates := t.datesIf(c.DayFirst)
	// A few strays, such as "unknown", do not change what a column is. Drawing it reports them.
	mostly := func(s span) bool { return s.n*20 >= t.present*19 }
	switch {
	case t.present == 0:
		c.Role = Empty
	case t.nested*2 > t.present:
		c.Role = Nested
	case t.kind.IsTime():
		c.Role, c.Clock = Time, t.kind == table.KindTimestamp
	case mostly(t.numbers):
		c.Longest = max(c.Longest, len(table.Float(c.Min).String()), len(table.Float(c.Max).String()))
		c.Mean = t.numbers.sum / float64(t.numbers.n)
		c.nameNumbers(t.padded)
		c.Least, c.Greatest = c.spell(c.Min, t.least), c.spell(c.Max, t.greatest)
	case mostly(dates):
		c.Role, c.Min, c.Max, c.Clock = Time, dates.min, dates.max, t.clock
		c.Strays = t.present - dates.n - t.oddDates
	case !slices.ContainsFunc(c.Values, func(v table.Value) bool { return !oneOf(strings.ToLower(v.Str()), "true false") }):
		c.Role = Boolean
	default:
		c.Role = Text
	}
	columns = append(columns, c)
	for _, inner := range t.keys {
		columns = inner.describe(columns, rows, all)
	}
	return columns
}

func (c *Column) spell(end float64, s spelt) string {
	if s.number == end && (c.Role == ID || math.Abs(end) >= 1<<53) {
		return s.text
	}
	return ""
}

func (t *tally) values() (_ []table.Value, commonest int64) {
	type counted struct {
		spelt
		word string
		rows int64
	}
	all := make([]counted, 0, len(t.byNumber)+len(t.bySpelling)+len(t.byText))
	for x, n := range t.byNumber {
		all = append(all, counted{spelt: spelt{number: x}, rows: *n})
	}
	for s, n := range t.bySpelling {
		all = append(all, counted{spelt: s, rows: *n})
	}
	for text, n := range t.byText {
		all = append(all, counted{word: text, rows: *n})
	}
	slices.SortFunc(all, func(a, b counted) int {
		return cmp.Or(cmp.Compare(b.rows, a.rows), cmp.Compare(a.word, b.word), a.compare(b.spelt))
	})
	values := make([]table.Value, len(all))
	for i, v := range all {
		commonest = max(commonest, v.rows)
		if values[i] = table.String(v.word); v.word == "" {
			values[i] = table.Float(v.number).Spelled(v.text)
		}
	}
	return values, commonest
}

// nameNumbers finds the role of a column of numbers, from its name and range.
func (c *Column) nameNumbers(padded bool) {
	within := func(low, high float64) bool { return c.Whole && low <= c.Min && c.Max <= high }
	const timeWords = "date day time timestamp ts datetime at created updated"
	switch {
	case padded, c.Whole && c.Coded():
		c.Role = ID
	case within(1000, 2999) && c.Named("year yr fy jahr année annee año ano anno"), within(1900, 2100) && len(c.Values) > 1 && !c.Additive():
		c.Role, c.Pattern = Year, "%Y"
	case within(1e11, 1e13) && c.Named(timeWords):
		c.Role, c.Clock = Time, true
	case within(1900_01_01, 2100_12_31) && c.Named(timeWords) && !slices.ContainsFunc(c.Values, notDay):
		low, _ := ParseDigits(table.Float(c.Min).String())
		high, _ := ParseDigits(table.Float(c.Max).String())
		c.Role, c.Pattern, c.Min, c.Max = Time, "%Y%m%d", float64(low), float64(high)
	default:
		c.Role = Number
	}
}

func notDay(v table.Value) bool {
	_, kind := ParseDigits(v.Spelled("").String())
	return kind == calendar.Invalid
}

// ParseDigits reads a value of a column that has a Pattern: a year, or a day such as 20240131.
func ParseDigits(s string) (int64, calendar.Kind) {
	if len(s) == len("20240131") {
		s = s[:4] + "-" + s[4:6] + "-" + s[6:]
	}
	return calendar.ParseISO(s)
}
