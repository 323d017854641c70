package format

import (
	"strings"
	"testing"

	"github.com/prism/prism/internal/calendar"
)

func TestLocales(t *testing.T) {
	at := calendar.UTC.Parse("2020-03-01")
	for name, want := range map[string]string{
		"en": "$1,234,567.50 March", "de_de": "1.234.567,50\u00a0€ März", "en-IN": "₹12,34,567.50 March", "ja": "1,234,567.50円 3月",
	} {
		l := must(LoadLocale(name))
		if got := must(l.Number("$,.2f")).Format(1234567.5) + " " + must(l.Time("%B", nil)).Format(at); got != want {
			t.Errorf("%s = %q, want %q", name, got, want)
		}
	}
	if _, err := LoadLocale("de-LU"); err == nil || !strings.Contains(err.Error(), `mean "de-DE"`) {
		t.Errorf("unknown locale: %v", err)
	}
}

func TestEveryLocaleReadsWhatItWrites(t *testing.T) {
	for _, name := range LocaleNames() {
		l := must(LoadLocale(name))
		f, p := must(l.Time("%A %d %B %Y", nil)), must(l.TimeParser("%A %d %B %Y"))
		for month := range 12 {
			if at := calendar.UTC.Date(2020, float64(month), 9, 0, 0, 0, 0); p.Parse(f.Format(at), nil) != at {
				t.Errorf("%s cannot read %q", name, f.Format(at))
			}
		}
	}
}

func TestCustomLocale(t *testing.T) {
	l := must(us.With(&NumberLocale{Decimal: ",", Minus: "-"}, nil))
	if got := must(l.Number("$,.1f")).Format(-1234.5); got != "-1234,5" || l.Key() == us.Key() {
		t.Errorf("got %q, with key %q", got, l.Key())
	}
	for _, bad := range []TimeLocale{{Months: []string{"one"}}, {DateTime: "%-c"}, {Date: "%x"}} {
		if _, err := us.With(nil, &bad); err == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
	if _, err := us.With(&NumberLocale{Grouping: []int{0}}, nil); err == nil {
		t.Error("an empty group was accepted")
	}
}
