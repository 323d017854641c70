package format

import (
	"math"
	"strings"
	"testing"

	"github.com/prism/prism/internal/allocs"
	"github.com/prism/prism/table"
)

// must fails loudly when a test's own specifier does not compile.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var us *Locale

var numberCases = []struct {
	spec  string
	value float64
	want  string
}{
	{"", 0.30000000000000004, "0.3"},
	{"", 1234567, "1234567"},
	{"", 1e21, "1e+21"},
	{",", -1234.5, "−1,234.5"},
	{".0f", 2.5, "3"},
	{".2f", 1.005, "1.00"},
	{".1f", 0.25, "0.3"},
	{".1f", -0.04, "0.0"},
	{"+.1f", -0.04, "−0.0"},
	{".2f", 999.999, "1000.00"},
	{".20f", 0.04, "0.04000000000000000083"},
	{"($,.2f", -1234.5, "($1,234.50)"},
	{"09,d", -255.5, "−0,000,256"},
	{"d", 1e22, "10000000000000000000000"},
	{"#x", 255, "0xff"},
	{"X", 255, "FF"},
	{"*^9.1%", 0.123, "**12.3%**"},
	{"=+6d", 12, "+   12"},
	{".2p", 0.01234, "1.2%"},
	{".2r", 1250, "1300"},
	{".2e", 12345, "1.23e+4"},
	{".3s", 999_999, "1.00M"},
	{"~s", 0.00015, "150µ"},
	{"s", 1e-27, "0.00100y"},
	{"n", 2500, "2,500.00"},
	{"c", -0.04, "-0.04"},
	{"$f", math.NaN(), "$NaN"},
	{"f", math.Inf(-1), "−Infinity"},
}

func TestNumber(t *testing.T) {
	for _, c := range numberCases {
		if got := must(us.Number(c.spec)).Format(c.value); got != c.want {
			t.Errorf("%q of %v = %q, want %q", c.spec, c.value, got, c.want)
		}
	}
	if got := string(must(us.Number(",")).AppendInt(nil, math.MinInt64)); got != "−9,223,372,036,854,775,808" {
		t.Errorf("least integer = %s", got)
	}
}

func TestBadNumberSpecifiers(t *testing.T) {
	for spec, want := range map[string]string{
		".f": "precision", "%Y": "time format", ".2f kg": `unexpected " kg"`, "99999999999999999999d": "width",
	} {
		if _, err := us.Number(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", spec, err, want)
		}
	}
}

func TestAxisFormats(t *testing.T) {
	for _, c := range []struct {
		spec        string
		stop, value float64
		want        string
	}{
		{"", 5000, 2000, "2,000"},
		{"", 0.5, 0, "0.0"},
		{"", 0, 0, "0.000000"},
		{"%", 0.5, 0.1, "10%"},
		{"s", 2000, 500, "0.5k"},
		{".2s", 2000, 500, "500"},
		{"e", 5000, 3000, "3e+3"},
	} {
		if got := must(us.SpanNumber(0, c.stop, 5, c.spec)).Format(c.value); got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
	for spec, want := range map[string]string{"": "1,234.5", "e": "1.2345e+3", "s": "1.2345k", ".2f": "1234.50"} {
		if got := must(us.FloatNumber(spec)).Format(1234.5); got != want {
			t.Errorf("float %q = %q, want %q", spec, got, want)
		}
	}
}

func js(v float64) string { return table.Float(v).String() }

func TestJavaScriptConversions(t *testing.T) {
	// Each is Number, parseFloat and parseInt of the text.
	for text, want := range map[string]string{
		"": "0 NaN NaN", "\t-1.5e3\n": "-1500 -1500 -1", "0x1F": "31 0 31", "12px": "NaN 12 12", "1e": "NaN 1 1",
		".5": "0.5 0.5 NaN", "1_0": "NaN 1 1", "inf": "NaN NaN NaN", "-Infinity": "-Infinity -Infinity NaN",
		"1e21": "1e+21 1e+21 1", "0.00000012": "1.2e-7 1.2e-7 0",
	} {
		if got := js(ToNumber(text)) + " " + js(ParseFloat(text)) + " " + js(ParseInt(text, 0)); got != want {
			t.Errorf("%q = %s, want %s", text, got, want)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, c := range numberCases {
		f.Add(c.spec, c.value)
	}
	locale := must(LoadLocale("ar-EG"))
	f.Fuzz(func(t *testing.T, spec string, v float64) {
		if back := ToNumber(js(v)); back != v && !math.IsNaN(v) {
			t.Errorf("%v reads back as %v", v, back)
		}
		n, err := locale.SpanNumber(0, v, 5, spec)
		if err != nil {
			return
		}
		if got := string(n.Append([]byte("12"), v)); got != "12"+n.Format(v) || textLen([]byte(got)) < 2+n.width && !n.zero {
			t.Errorf("%q of %v appends as %q", spec, v, got)
		}
	})
}

func formatting() (cases []allocs.Case) {
	for _, spec := range []string{"", "$,.2f", "~s"} {
		n, buf := must(us.Number(spec)), make([]byte, 0, 64)
		cases = append(cases, allocs.Case{Name: "format " + spec, Run: func(testing.TB) { n.Append(buf, 1234567.891) }})
	}
	return cases
}

func BenchmarkNumber(b *testing.B) { allocs.Bench(b, formatting()...) }

func TestNumberAllocations(t *testing.T) { allocs.Hold(t, formatting()...) }
