package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
)

// Locale holds the conventions for numbers and times. A nil *Locale is en-US. It is immutable.
type Locale struct {
	number *NumberLocale
	time   *TimeLocale
	key    string
}

// NumberLocale is d3's definition of a number locale. Empty fields take d3's defaults,
// which have no grouping and no currency symbol.
type NumberLocale struct {
	Decimal, Thousands string
	// Grouping has the sizes of groups of digits from the right, and repeats.
	Grouping []int
	// Currency is a prefix and a suffix. Numerals, if given, replace the digits 0 to 9.
	Currency, Numerals  []string
	Percent, Minus, NaN string
}

// TimeLocale is d3's definition of a time locale. Empty fields take those of en-US.
type TimeLocale struct {
	// DateTime, Date and Time are the specifiers for %c, %x and %X.
	DateTime, Date, Time string
	// Periods are AM and PM. Days start on Sunday.
	Periods, Days, ShortDays, Months, ShortMonths []string
}

var (
	usNumbers = NumberLocale{
		Decimal: ".", Thousands: ",", Grouping: []int{3}, Currency: []string{"$", ""},
		Percent: "%", Minus: "−", NaN: "NaN",
	}
	usTimes = TimeLocale{
		DateTime: "%x, %X", Date: "%-m/%-d/%Y", Time: "%-I:%M:%S %p",
		Periods:   []string{"AM", "PM"},
		Days:      []string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"},
		ShortDays: []string{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"},
		Months: []string{
			"January", "February", "March", "April", "May", "June",
			"July", "August", "September", "October", "November", "December",
		},
		ShortMonths: []string{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"},
	}
)

func (l *Locale) numbers() *NumberLocale {
	if l == nil {
		return &usNumbers
	}
	return l.number
}

func (l *Locale) times() *TimeLocale {
	if l == nil {
		return &usTimes
	}
	return l.time
}

// Definitions returns the two halves, for [Locale.With]. They must not be changed.
func (l *Locale) Definitions() (*NumberLocale, *TimeLocale) { return l.numbers(), l.times() }

// Key identifies the locale's content, for hashes.
func (l *Locale) Key() string {
	if l == nil {
		return ""
	}
	return l.key
}

// With returns l with either half replaced; nil keeps that half.
func (l *Locale) With(n *NumberLocale, t *TimeLocale) (*Locale, error) {
	if n == nil && t == nil {
		return l, nil
	}
	out := &Locale{number: l.numbers(), time: l.times()}
	var err error
	if n != nil {
		if out.number, err = n.settled(); err != nil {
			return nil, err
		}
	}
	if t != nil {
		if out.time, err = t.settled(); err != nil {
			return nil, err
		}
	}
	out.key = fmt.Sprintf("%#v%#v", *out.number, *out.time)
	return out, nil
}

// maxLocaleText bounds each text of a locale, since a label may repeat it many times.
const maxLocaleText = 100

func checkTexts(texts ...string) error {
	for _, s := range texts {
		if len(s) > maxLocaleText {
			return fmt.Errorf("the locale's text %.20q… is over %d bytes long", s, maxLocaleText)
		}
	}
	return nil
}

// settleList checks a list, and replaces it with a copy, or with the fallback if it is empty.
func settleList(list *[]string, name string, want int, fallback []string) error {
	if len(*list) == 0 {
		*list = fallback
		return nil
	}
	if len(*list) != want {
		return fmt.Errorf("the locale's %q needs %d entries, but has %d", name, want, len(*list))
	}
	*list = slices.Clone(*list)
	return checkTexts(*list...)
}

func (n NumberLocale) settled() (*NumberLocale, error) {
	n.Decimal, n.Percent = cmp.Or(n.Decimal, usNumbers.Decimal), cmp.Or(n.Percent, usNumbers.Percent)
	n.Minus, n.NaN = cmp.Or(n.Minus, usNumbers.Minus), cmp.Or(n.NaN, usNumbers.NaN)
	n.Grouping = slices.Clone(n.Grouping)
	if slices.ContainsFunc(n.Grouping, func(size int) bool { return size < 1 || size > maxWidth }) {
		return nil, fmt.Errorf("the locale's \"grouping\" needs sizes from 1 to %d", maxWidth)
	}
	return &n, cmp.Or(
		settleList(&n.Currency, "currency", 2, []string{"", ""}),
		settleList(&n.Numerals, "numerals", 10, nil),
		checkTexts(n.Decimal, n.Thousands, n.Percent, n.Minus, n.NaN),
	)
}

func (t TimeLocale) settled() (*TimeLocale, error) {
	t.DateTime, t.Date, t.Time = cmp.Or(t.DateTime, usTimes.DateTime), cmp.Or(t.Date, usTimes.Date), cmp.Or(t.Time, usTimes.Time)
	if uses(t.DateTime, "c") || uses(t.Date, "cxX") || uses(t.Time, "cxX") {
		return nil, errors.New(`the locale's "dateTime" cannot use %c, nor its "date" and "time" %c, %x or %X`)
	}
	return &t, cmp.Or(
		settleList(&t.Periods, "periods", 2, usTimes.Periods),
		settleList(&t.Days, "days", 7, usTimes.Days),
		settleList(&t.ShortDays, "shortDays", 7, usTimes.ShortDays),
		settleList(&t.Months, "months", 12, usTimes.Months),
		settleList(&t.ShortMonths, "shortMonths", 12, usTimes.ShortMonths),
		checkTexts(t.DateTime, t.Date, t.Time),
	)
}

// LocaleNames lists the names, in order.
func LocaleNames() []string {
	names := []string{"en-US"}
	for i := range builtIn {
		names = append(names, builtIn[i].name)
	}
	slices.Sort(names)
	return names
}

// LoadLocale returns a locale by a name such as "de-DE", "de_DE" or "de", in either case.
// The empty name is en-US.
func LoadLocale(name string) (*Locale, error) {
	var us *Locale
	tag := strings.ToLower(strings.ReplaceAll(name, "_", "-"))
	if tag == "" || tag == "en" || tag == "en-us" {
		return us, nil
	}
	language, _, _ := strings.Cut(tag, "-")
	near := ""
	for i := range builtIn {
		b := &builtIn[i]
		if near == "" && strings.HasPrefix(b.name, language+"-") {
			near = b.name
		}
		if strings.EqualFold(b.name, tag) || near != "" && tag == language {
			return us.With(b.definitions())
		}
	}
	if near == "" {
		near, _ = diag.Nearest(name, LocaleNames())
	}
	if near != "" {
		return nil, fmt.Errorf("unknown locale %q; did you mean %q?", name, near)
	}
	return nil, fmt.Errorf("unknown locale %q; use one of %s", name, strings.Join(LocaleNames(), ", "))
}

// packedLocale is a locale as constant text, which costs nothing until it is asked for.
// Lists are separated by "|", and empty fields take the defaults.
type packedLocale struct {
	name string
	// number is decimal|thousands|currency prefix|currency suffix|percent.
	number   string
	grouping []int
	numerals string
	// patterns is dateTime|date|time.
	patterns                                      string
	periods, days, shortDays, months, shortMonths string
}

func (p *packedLocale) definitions() (*NumberLocale, *TimeLocale) {
	list := func(s string) []string {
		if s == "" {
			return nil
		}
		return strings.Split(s, "|")
	}
	number, patterns := list(p.number), list(p.patterns)
	n := &NumberLocale{
		Decimal: number[0], Thousands: number[1], Currency: number[2:4], Percent: number[4],
		Grouping: p.grouping, Numerals: list(p.numerals),
	}
	if n.Grouping == nil {
		n.Grouping = usNumbers.Grouping
	}
	return n, &TimeLocale{
		DateTime: patterns[0], Date: patterns[1], Time: patterns[2], Periods: list(p.periods),
		Days: list(p.days), ShortDays: list(p.shortDays), Months: list(p.months), ShortMonths: list(p.shortMonths),
	}
}
