package expr

import (
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// show prints a value in the notation of testdata/vega.tsv.
func show(v table.Value) string {
	var parts []string
	for i, item := range v.Items() {
		parts = append(parts, show(item))
		if v.Keys() != nil {
			parts[i] = v.Keys()[i] + ":" + parts[i]
		}
	}
	_, _, isRegexp := asRegexp(v)
	switch {
	case isRegexp:
		return ToString(v, nil)
	case v.Kind() == table.KindList:
		return "[" + strings.Join(parts, ",") + "]"
	case v.Kind() == table.KindObject:
		return "{" + strings.Join(parts, ",") + "}"
	case v.Kind() == table.KindString:
		return string(v.AppendJSON(nil))
	case v.Kind() == table.KindTimestamp:
		return "Date(" + show(table.Float(ToNumber(v, nil))) + ")"
	}
	return v.String()
}

var fraction = regexp.MustCompile(`-?\d+(\.\d+)?e-\d+|-?\d+\.\d{9,}`)

// rounded hides the last digits of long fractions, in which mathematical libraries differ.
func rounded(s string) string {
	return fraction.ReplaceAllStringFunc(s, func(digits string) string {
		f, _ := strconv.ParseFloat(digits, 64)
		return table.Float(math.Round(f*1e10) / 1e10).String()
	})
}

// vegaCases returns each expression of testdata/vega.tsv with what Vega 6.4 gives for it in UTC.
func vegaCases(t testing.TB) [][2]string {
	text, err := os.ReadFile("testdata/vega.tsv")
	if err != nil {
		t.Fatal(err)
	}
	var cases [][2]string
	for line := range strings.Lines(string(text)) {
		source, want, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		cases = append(cases, [2]string{source, want})
	}
	return cases
}

func TestAgreesWithVega(t *testing.T) {
	for _, c := range vegaCases(t) {
		got, warned := "error", false
		env := &Env{Now: 1e12, Warn: func(d diag.Diagnostic) { warned = d.Code == diag.ExprType }}
		if e, err := Parse(c[0], "", limits.Limits{}); err == nil {
			if v, err := e.Eval(env); err == nil && !warned {
				got = show(v)
			}
		}
		if want := strings.ReplaceAll(c[1], "Date(NaN)", "NaN"); rounded(got) != rounded(want) {
			t.Errorf("%s = %s, want %s", c[0], got, want)
		}
	}
}
