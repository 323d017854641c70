package calendar

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism/internal/allocs"
)

func zone(t testing.TB, name string) *Zone {
	t.Helper()
	z, err := LoadZone(name)
	if err != nil {
		t.Fatal(err)
	}
	return z
}

// show prints a time in UTC, without the fields at its end that are zero.
func show(t float64) string {
	if math.IsNaN(t) {
		return "NaN"
	}
	return strings.TrimSuffix(strings.TrimSuffix(time.UnixMilli(int64(t)).UTC().Format("2006-01-02T15:04:05.999"), ":00"), "T00:00")
}

func TestFieldsAgreeWithTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"UTC", "America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "Africa/Casablanca", "Europe/Dublin"} {
		z, loc := zone(t, name), time.UTC
		if z != nil {
			loc = z.rules
		}
		for i := range 20_000 {
			reach := [...]int64{6e12, maxTime}[i%2]
			ms := r.Int64N(2*reach) - reach
			at := time.UnixMilli(ms).In(loc)
			want := Fields{at.Year(), int(at.Month()) - 1, at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond() / 1e6, int(at.Weekday()), at.YearDay() - 1}
			got := z.Fields(ms)
			if got != want || z.Fields(z.Time(got)) != want {
				t.Fatalf("%s at %d: got %v, want %v", name, ms, got, want)
			}
			year, week := got.ISOWeek()
			if y, w := at.ISOWeek(); y != year || w != week {
				t.Fatalf("%v: ISO week %d %d, want %d %d", at, year, week, y, w)
			}
		}
	}
}

func TestEveryZoneLoads(t *testing.T) {
	db, err := database()
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range db.File {
		if z := zone(t, f.Name); z.Instant(z.Wall(1e12)) != 1e12 {
			t.Errorf("%s does not invert", f.Name)
		}
	}
}

func TestZoneNames(t *testing.T) {
	if got := zone(t, "europe/berlin").Name(); got != "Europe/Berlin" {
		t.Errorf("name = %q", got)
	}
	if got := zone(t, "-03:30").Offset(0); got != -210*MsPerMinute {
		t.Errorf("offset = %d", got)
	}
	for name, want := range map[string]string{
		"Europe/Berln": `mean "Europe/Berlin"`, "New York": `mean "America/New_York"`, "Asia/Berlin": `mean "Europe/Berlin"`, "qqqqqqqq": "use an IANA name",
	} {
		if _, err := LoadZone(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", name, err, want)
		}
	}
}

func TestDateCarries(t *testing.T) {
	for want, got := range map[string]float64{
		"2020-11-30T23:59": UTC.Date(2021, -1, 1, 0, -1, 0, 0),
		"2000-03-01":       UTC.Date(99, 13, 30.9, 0, 0, 0, 0),
		"NaN":              UTC.Date(2020, 0, math.Inf(1), 0, 0, 0, 0),
	} {
		if show(got) != want {
			t.Errorf("got %s, want %s", show(got), want)
		}
	}
}

var parseCases = []struct {
	text, want string // want is in UTC, for a reader in New York
	kind       Kind
}{
	{"2020", "2020-01-01T05:00", DateOnly},
	{"2020-02-31", "2020-03-02T05:00", DateOnly},
	{"2020-01-05T24:00", "2020-01-06T05:00", WallClock},
	{"2020-01-05 10:00:01.23456", "2020-01-05T15:00:01.234", WallClock},
	{"2020-01-05T10:00+0530", "2020-01-05T04:30", Instant},
	{"2020-01-05 10:00+01", "2020-01-05T09:00", Instant},
	{"2021-03-14T02:30", "2021-03-14T07:30", WallClock}, // skipped
	{"2021-11-07T01:30", "2021-11-07T05:30", WallClock}, // repeated
	{"2200-03-09T02:30", "2200-03-09T07:30", WallClock},
	{"2200-11-02T01:30", "2200-11-02T05:30", WallClock},
	{"2020-01-05:10:30", "2020-01-05T15:30", WallClock},
	{"Jan 5", "2001-01-05T05:00", DateOnly},
	{"5-March-68", "1968-03-05T05:00", DateOnly},
	{"2020/1/5", "2020-01-05T05:00", DateOnly},
	{"1/2/49 3:04 pm PST", "2049-01-02T23:04", Instant},
	{"Sun Jan 05 2020 10:00:00.5 GMT+01:30 (a (b))", "2020-01-05T08:30:00.5", Instant},
	{"", "NaN", Invalid},
	{"Q1 2020", "NaN", Invalid},
	{"10:30", "NaN", Invalid},
	{"13/1/2020", "NaN", Invalid},
	{"20200105", "NaN", Invalid},
	{"2020-01-05T10", "NaN", Invalid},
	{"2020-01-05T23:59:60", "NaN", Invalid},
	{"+275760-09-14T00:00Z", "NaN", Invalid},
}

func TestParse(t *testing.T) {
	z := zone(t, "America/New_York")
	for _, c := range parseCases {
		if _, kind := Parse(c.text); kind != c.kind || show(z.Parse(c.text)) != c.want {
			t.Errorf("%q = %s (kind %d), want %s (kind %d)", c.text, show(z.Parse(c.text)), kind, c.want, c.kind)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range parseCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, s string) {
		ms, kind := Parse(s)
		if iso, isoKind := ParseISO(s); isoKind != Invalid && (iso != ms || isoKind != kind) {
			t.Errorf("%q: ParseISO gives %d, and Parse %d", s, iso, ms)
		}
		if kind == DateOnly && ms%MsPerDay != 0 {
			t.Errorf("%q: the date %d is not a midnight", s, ms)
		}
	})
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		zone, start, stop string
		count             float64
		utc               bool
		want              string
	}{
		{"UTC", "2021-01-28", "2021-02-04", 4, false, "2021-01-29 2021-01-31 2021-02-01 2021-02-03"},
		{"UTC", "2021-01-28", "2021-02-04", 4, true, "2021-01-29 2021-01-31 2021-02-02 2021-02-04"},
		{"UTC", "2021-12-31", "2021-02-01", 3, false, "2021-10-01 2021-07-01 2021-04-01"},
		{"UTC", "1961", "2020", 3, false, "1980-01-01 2000-01-01 2020-01-01"},
		{"UTC", "2006-01-15", "2009-06-28", 1, false, "2008-01-01"},
		{"UTC", "2020", "2020", 5, false, "2020-01-01"},
		{"America/New_York", "2021-11-07T00:30", "2021-11-07T02:00", 2, false, "2021-11-07T05:00 2021-11-07T06:00 2021-11-07T07:00"},
		{"America/Sao_Paulo", "2018-11-03", "2018-11-05", 2, false, "2018-11-03T03:00 2018-11-04T03:00 2018-11-05T02:00"},
	} {
		z := zone(t, c.zone)
		start, stop := z.Parse(c.start), z.Parse(c.stop)
		v, _ := TickInterval(start, stop, c.count, c.utc)
		ticks, _ := v.Ticks(z, start, stop, 100)
		var got []string
		for _, tick := range ticks {
			got = append(got, show(tick))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%v: got %v", c, got)
		}
	}
	if _, ok := (Interval{Period: Second}).Range(UTC, 0, 1e15, 100); ok {
		t.Error("a range passed its limit")
	}
	if a, b := (Interval{Period: Month}).Nice(UTC, UTC.Parse("2020-05-05"), UTC.Parse("2020-02-02")); show(a) != "2020-06-01" || show(b) != "2020-02-01" {
		t.Errorf("nice = %s, %s", show(a), show(b))
	}
}

func FuzzInterval(f *testing.F) {
	for p := range uint8(epochDay + 1) {
		f.Add(p, 3, 1325239200000.0) // Samoa skips a day
		f.Add(p, math.MaxInt32, -8.64e15)
	}
	z := zone(f, "Pacific/Apia")
	f.Fuzz(func(t *testing.T, p uint8, step int, at float64) {
		v, at := Interval{Period(p) % (epochDay + 1), step}, math.Trunc(at)
		if lo, hi := v.Nice(z, at, at); lo > at || hi < at {
			t.Errorf("%v: %v is outside %v to %v", v, at, lo, hi)
		}
	})
}

func TestUnits(t *testing.T) {
	at := UTC.Parse("2021-08-18T13:47:29.123")
	for _, c := range []struct {
		name             string
		step             int
		start, end, spec string
	}{
		{"year", 2, "2020-01-01", "2022-01-01", "%Y"},
		{"quarter", 0, "2012-07-01", "2012-10-01", "Q%q"},
		{"week", 0, "2012-08-12", "2012-08-19", "W%U"},
		{"day", 0, "2012-01-04", "2012-01-05", "%a"},
		{"dayofyear", 2, "2012-08-16", "2012-08-18", "%j"},
		{"binnedutcyearmonth", 0, "2021-08-01", "2021-09-01", "%b %Y"},
		{"yearweekday", 0, "2021-08-18", "2021-08-19", "%Y W%U %a"},
		{"yearmonthdatehoursminutes", 15, "2021-08-18T13:45", "2021-08-18T14:00", "%b %d, %Y %H:%M"},
		{"secondsmilliseconds", 0, "2012-01-01T00:00:29.123", "2012-01-01T00:00:29.124", ":%S.%L"},
		{"isoweek", 0, "2015-08-10", "2015-08-17", "W%V"},
		{"isoyearweek", 0, "2021-08-16", "2021-08-23", "%G W%V"},
	} {
		u, err := ParseUnit(c.name)
		u.Step = c.step
		start := u.Floor(UTC, at)
		if end := u.End(UTC, start); err != nil || show(start) != c.start || show(end) != c.end || u.Specifier() != c.spec {
			t.Errorf("%v: got %s, %s, %q, %v", c, show(start), show(end), u.Specifier(), err)
		}
	}
	if u := UnitForExtent(0, 400*MsPerDay, 5); u.String() != "yearmonth" || u.Step != 3 {
		t.Errorf("unit for an extent = %v, step %d", u, u.Step)
	}
	if _, err := ParseUnit("yearmonht"); err == nil || !strings.Contains(err.Error(), `"yearmonth"`) {
		t.Errorf("misspelt unit: %v", err)
	}
	if _, err := UnitSpecifier([]string{"month", "day"}, nil); err == nil {
		t.Error("month and day were combined")
	}
}

func randomMicros(n int) []int64 {
	r := rand.New(rand.NewPCG(3, 4))
	micros := make([]int64, n)
	for i := range micros {
		micros[i] = r.Int64N(4e14) - 1e14
	}
	return micros
}

func TestKernelAgreesWithFloor(t *testing.T) {
	micros := randomMicros(2000)
	for _, z := range []*Zone{UTC, zone(t, "America/New_York")} {
		for _, name := range UnitNames() {
			u, err := ParseUnit(name)
			if err != nil || u.String() != name {
				t.Fatalf("%s reads as %v, %v", name, u, err)
			}
			got, f := slices.Clone(micros), u.Floorer(z)
			f.FloorMicros(got, got)
			for i, us := range micros {
				if want := u.Floor(z, math.Floor(float64(us)/1000)); got[i] != int64(want)*1000 {
					t.Fatalf("%s in %s of %d = %d, want %v", name, z.Name(), us, got[i], want)
				}
			}
			if start := got[0] / 1000; float64(f.End(start)) != u.End(z, float64(start)) {
				t.Errorf("%s: the kernel's end differs", name)
			}
		}
	}
}

func flooring(tb testing.TB) (cases []allocs.Case) {
	src := randomMicros(1 << 16)
	dst := make([]int64, len(src))
	for _, z := range []*Zone{UTC, zone(tb, "Europe/Berlin")} {
		for _, u := range []Unit{{Parts: PartYear | PartMonth}, {Parts: PartHours}} {
			f := u.Floorer(z)
			cases = append(cases, allocs.Case{Name: z.Name() + "/" + u.String(), Run: func(testing.TB) { f.FloorMicros(dst, src) }})
		}
	}
	return cases
}

func BenchmarkFloorMicros(b *testing.B) { allocs.Bench(b, flooring(b)...) }

func TestFloorAllocations(t *testing.T) { allocs.Hold(t, flooring(t)...) }

func BenchmarkParseISO(b *testing.B) {
	for b.Loop() {
		Parse("2020-01-05T10:00:01.234Z")
	}
}
