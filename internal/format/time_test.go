package format

import (
	"math"
	"testing"

	"github.com/prism/prism/internal/calendar"
)

func TestTime(t *testing.T) {
	z := must(calendar.LoadZone("America/St_Johns"))
	at := z.Parse("2021-01-03T00:04:05.006")
	for spec, want := range map[string]string{
		"%a %A %b %B":          "Sun Sunday Jan January",
		"%c":                   "1/3/2021, 12:04:05 AM",
		"%d|%e|%-d|%_m|%0e|%j": "03| 3|3| 1|03|003",
		"%G %g %V %U %W %u %w": "2020 20 53 01 00 7 0",
		"%H %L %f %Z %q %y %%": "00 006 006000 -0330 1 21 %",
		"%s %Q":                "1609644845 1609644845006",
	} {
		if f := must(us.Time(spec, z)); f.Format(at) != want || f.Warning() != nil {
			t.Errorf("%q = %q (%v), want %q", spec, f.Format(at), f.Warning(), want)
		}
	}
	if f := must(us.Time("%Y %k", z)); f.Format(math.NaN()) != "0NaN k" || f.Warning() == nil {
		t.Errorf("invalid time and directive = %q, %v", f.Format(math.NaN()), f.Warning())
	}
}

func TestMultiTime(t *testing.T) {
	f := must(us.MultiTime(map[string]string{"quarter": "Q%q"}, nil))
	for text, want := range map[string]string{
		"2020": "2020", "2020-04": "Q2", "2020-02": "February", "2020-02-02": "Feb 02", "2020-02-04": "Tue 04",
		"2020-02-04T15:00": "03 PM", "2020-02-04T15:04": "03:04", "2020-02-04T15:04:05": ":05", "2020-02-04T15:04:05.6": ".600",
	} {
		if got := f.Format(calendar.UTC.Parse(text)); got != want {
			t.Errorf("%s = %q, want %q", text, got, want)
		}
	}
	if must(us.MultiTime(map[string]string{"months": "%b"}, nil)).Warning() == nil {
		t.Error("an unknown scale passed in silence")
	}
}

var timeParseCases = []struct{ spec, text, want string }{
	{"%d/%m/%y", "5/ 3/68", "2068-03-05"},
	{"%Y%m%d", "20200231", "2020-03-02"},
	{"%b %Y", "MAR 1969", "1969-03"},
	{"%I:%M %p", "12:30 am", "1900-01-01T00:30"},
	{"%Y Q%q", "2020 Q3", "2020-07"},
	{"%G-W%V-%u", "2020-W53-7", "2021-01-03"},
	{"%Y %U", "2021 1", "2021-01-03"},
	{"%Y %W %a", "2021 0 Fri", "2021-01-01"},
	{"%Y %j %H%Z", "2020 060 10-03:30", "2020-02-29T13:30Z"},
	{"%s.%f", "86400.250000", "1970-01-02T00:00:00.25Z"},
	{"%Y", "2020 ", ""},
	{"%G %V", "2020 54", ""},
}

func TestTimeParser(t *testing.T) {
	for _, c := range timeParseCases {
		got, kind := must(us.TimeParser(c.spec)).Read(c.text)
		if want, wantKind := calendar.Parse(c.want); got != want || kind != wantKind {
			t.Errorf("%v: got %d (kind %d)", c, got, kind)
		}
	}
	if _, err := us.TimeParser("%Y-%K"); err == nil {
		t.Error("an unknown directive compiled")
	}
}

func FuzzTime(f *testing.F) {
	for _, c := range timeParseCases {
		f.Add(c.spec, c.text)
	}
	f.Fuzz(func(t *testing.T, spec, text string) {
		p, err := us.TimeParser(spec)
		if err != nil {
			return
		}
		at, format := p.Parse(text, nil), must(us.Time(spec, nil))
		if math.Abs(at) > 8.64e15 || format.Warning() != nil || string(format.Append([]byte("x"), at)) != "x"+format.Format(at) {
			t.Errorf("%q reads %q as %v, and writes %q", spec, text, at, format.Format(at))
		}
	})
}
