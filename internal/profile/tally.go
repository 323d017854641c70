package profile

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/table"
)

// Objects are followed only so far, since their keys may be data and not names.
const (
	mostKeys = 100
	deepest  = 4
)

// span is the range of some numbers, and how many there are.
type span struct {
	n        int64
	min, max float64
	sum      float64
}

func (s *span) add(x float64, n int64) {
	if s.n == 0 || x < s.min {
		s.min = x
	}
	if s.n == 0 || x > s.max {
		s.max = x
	}
	s.n, s.sum = s.n+n, s.sum+float64(x*float64(n))
}

// spelt is a number with its text, where a float alone would lose that: 007, or an integer past 2^53.
type spelt struct {
	number float64
	text   string
}

// compare orders by value. Long integers that share a float have as many digits, so their text decides.
func (s spelt) compare(o spelt) int {
	if s.number < 0 && s.number == o.number {
		return cmp.Compare(o.text, s.text)
	}
	return cmp.Or(cmp.Compare(s.number, o.number), cmp.Compare(s.text, o.text))
}

// tally gathers what is known of one column so far.
type tally struct {
	path []string
	most int
	kind table.Kind

	present, nested, records int64
	numbers                  span  // also the times, in milliseconds, of a column of that kind
	fractions, padded        bool  // some number is not whole; some is spelt like 007
	least, greatest          spelt // of the numbers that have a text

	texts        int64
	first, last  string
	longest      int
	dates        [2]span // of text, with the month first and with the day first
	clues        calendar.Clues
	spelling     spelling
	oddDates     int64 // texts that do not look like dates, though a chart would read them
	clock        bool  // some date in text has a time of day
	byNumber     map[float64]*int64
	bySpelling   map[spelt]*int64
	byText       map[string]*int64
	more         bool // a value found no room in the maps
	keys         []*tally
	floats       numeric.Reader
	perCodeSpare []int64
}

func newTally(path []string, most int, order Order) *tally {
	return &tally{path: path, most: most, spelling: spelling{order: order}, byNumber: map[float64]*int64{}, bySpelling: map[spelt]*int64{}, byText: map[string]*int64{}}
}

func (t *tally) add(column table.Column) {
	column = table.Concrete(column)
	if kind := column.Kind(); kind.IsNumber() || kind.IsTime() {
		t.kind = table.Widen(t.kind, kind)
		spellings := hasSpellings(column)
		for i, x := range t.floats.Floats(column, calendar.UTC) {
			text := ""
			if spellings || math.Abs(x) >= 1<<53 {
				text = exactText(column.ValueAt(i))
			}
			t.addNumber(x, text)
		}
		return
	}
	if texts, ok := column.(*table.StringColumn); ok && texts.Codes != nil && len(texts.Values) <= len(texts.Codes) {
		perCode := slices.Grow(t.perCodeSpare[:0], len(texts.Values))[:len(texts.Values)]
		clear(perCode)
		for i, code := range texts.Codes {
			if !texts.Nulls.Get(i) {
				perCode[code]++
			}
		}
		for code, n := range perCode {
			if n > 0 {
				t.addText(texts.Values[code], table.KindString, n)
			}
		}
		t.perCodeSpare = perCode
		return
	}
	for i := range column.Len() {
		t.addValue(column.ValueAt(i))
	}
}

func hasSpellings(column table.Column) bool {
	switch c := column.(type) {
	case *table.IntColumn:
		return c.Spellings != nil
	case *table.FloatColumn:
		return c.Spellings != nil
	}
	return false
}

// exactText returns the text of a number, or "" if its float prints the same.
func exactText(v table.Value) string {
	if v.Kind() == table.KindInt && math.Abs(v.Float()) >= 1<<53 {
		return v.String()
	}
	return v.Spelling()
}

func (t *tally) addValue(v table.Value) {
	switch kind := v.Kind(); {
	case numeric.Missing(v):
	case kind.IsNumber() || kind.IsTime():
		t.kind = table.Widen(t.kind, kind)
		t.addNumber(numeric.Of(v, calendar.UTC), exactText(v))
	case kind == table.KindObject:
		t.present++
		t.nested++
		for _, key := range v.Keys() {
			if inner := t.key(key); inner != nil {
				inner.addValue(v.Get(key))
			}
		}
	case kind == table.KindList:
		t.present++
		t.nested++
		if v.Len() > 0 && v.Index(0).Kind() == table.KindObject {
			t.records += int64(v.Len())
		}
	default:
		t.addText(v.String(), kind, 1)
	}
}

func (t *tally) key(name string) *tally {
	for _, inner := range t.keys {
		if inner.path[len(t.path)] == name {
			return inner
		}
	}
	if len(t.keys) == mostKeys || len(t.path) == deepest {
		return nil
	}
	t.keys = append(t.keys, newTally(append(slices.Clip(t.path), name), t.most, t.spelling.order))
	return t.keys[len(t.keys)-1]
}

// addNumber takes NaN and the infinities for nulls, since a chart cannot place them either. Text is its [exactText].
func (t *tally) addNumber(x float64, text string) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return
	}
	t.present++
	t.numbers.add(x, 1)
	t.fractions = t.fractions || x != math.Trunc(x)
	if t.more && t.fractions {
		return // these will never be categories, so their counts are not worth the time
	}
	if text != "" {
		t.addSpelt(spelt{x, text})
	} else if count := t.byNumber[x]; count != nil {
		*count++
	} else if t.hasRoom() {
		t.byNumber[x] = new(int64(1))
	}
}

// addSpelt counts 007 apart from 7, as a chart's keys do.
func (t *tally) addSpelt(s spelt) {
	if count := t.bySpelling[s]; count != nil {
		*count++
		return
	}
	s.text = strings.Clone(s.text)
	t.padded = t.padded || padded(s.text) && !strings.Contains(s.text, ".")
	t.longest = max(t.longest, len(s.text))
	if t.stretch(s); t.hasRoom() {
		t.bySpelling[s] = new(int64(1))
	}
}

// stretch widens the range of the numbers that have a text.
func (t *tally) stretch(s spelt) {
	if t.least.text == "" || s.compare(t.least) < 0 {
		t.least = spelt{s.number, strings.Clone(s.text)}
	}
	if t.greatest.text == "" || s.compare(t.greatest) > 0 {
		t.greatest = spelt{s.number, strings.Clone(s.text)}
	}
}

func (t *tally) hasRoom() bool {
	t.more = len(t.byNumber)+len(t.bySpelling)+len(t.byText) >= t.most
	return !t.more
}

func (t *tally) addText(text string, kind table.Kind, n int64) {
	if text == "" {
		return
	}
	t.kind = table.Widen(t.kind, kind)
	if count := t.byText[text]; count != nil {
		*count += n
	} else {
		// A copy lets go of the batch that the text is part of.
		if t.texts == 0 || text < t.first {
			t.first = strings.Clone(text)
		}
		if text > t.last {
			t.last = strings.Clone(text)
		}
		if len(text) > t.longest {
			t.longest = max(t.longest, utf8.RuneCountInString(text))
		}
		if t.hasRoom() {
			t.byText[strings.Clone(text)] = new(n)
		}
	}
	if t.mayBe(t.numbers) {
		if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
			t.numbers.add(x, n)
			t.stretch(spelt{x, text})
			t.fractions, t.padded = t.fractions || x != math.Trunc(x), t.padded || padded(text)
		}
	}
	if t.mayBe(t.dates[0]) || t.mayBe(t.dates[1]) {
		t.addDate(text, n)
	}
	t.texts += n
	t.present += n
}

// mayBe reports whether enough values have had some form to make it worth trying the next.
func (t *tally) mayBe(s span) bool { return t.present < 1000 || s.n*2 > t.present }

func padded(text string) bool {
	return len(text) > 1 && text[0] == '0' && '0' <= text[1] && text[1] <= '9'
}

func (t *tally) addDate(text string, n int64) {
	ms, kind := calendar.ParseISO(text)
	if kind != calendar.Invalid && len(text) >= len("2024-01") && text[4] == '-' {
		t.dates[0].add(float64(ms), n)
		t.dates[1].add(float64(ms), n)
		t.clock = t.clock || kind != calendar.DateOnly
		t.spelling.add(text)
		return
	}
	if !looksLikeDate(text) {
		if _, kind, _ := calendar.ReadCell(text, t.clues.DayFirst()); kind != calendar.Invalid {
			t.oddDates += n
		}
		return
	}
	isDate := false
	for i, dayFirst := range [...]bool{false, true} {
		ms, kind, clues := calendar.ReadCell(text, dayFirst)
		if t.clues |= clues; kind != calendar.Invalid {
			t.dates[i].add(float64(ms), n)
			t.clock, isDate = t.clock || ms%calendar.MsPerDay != 0, true
		}
	}
	if isDate {
		t.spelling.add(text)
	}
}
