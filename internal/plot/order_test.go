package plot

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/profile"
)

func TestListingKeepsTheColumnsOrder(t *testing.T) {
	const either, shown = "day,n\n01/03/2025,1\n02/03/2025,5\n", "day,n\n01/03/2025,1\n02/03/2025,5\n31/03/2025,9\n"
	for _, c := range []struct {
		rows, filter string
		order        profile.Order
		want         string
		warnings     int
	}{
		{either, "true", "", "2025-01-03 to 2025-02-03", 1},
		{either, "true", profile.DayFirst, "2025-03-01 to 2025-03-02", 0},
		{either, "day > '2025-03-01'", profile.DayFirst, "2025-03-02", 0},
		{shown, "day < '2025-03-10'", "", "2025-03-01 to 2025-03-02", 0},
	} {
		f := open(t, c.rows)
		f.data.DateOrder = c.order
		listed, err := Describe(t.Context(), f.data, []string{c.filter})
		if err != nil {
			t.Fatal(err)
		}
		if got := valueRange(listed.Column("day")); got != c.want || len(listed.Warnings) != c.warnings {
			t.Errorf("%s, %q: got %s and %v", c.filter, c.order, got, listed.Warnings)
		}
	}
}

func TestDateOrderBecomesAPattern(t *testing.T) {
	for layout, want := range map[string]string{
		"0%d/03/2025": "%d/%m/%Y", "%d.3.2025 9:30": "%d.%m.%Y %H:%M", "%d/3/25, 9:30:15 PM": "%d/%m/%y, %I:%M:%S %p",
		"Sat %d-3-2025": "%a %d-%m-%Y", "%d/3/2025 09:30:15.250 +01:00": "%d/%m/%Y %H:%M:%S.%L %Z",
	} {
		f := open(t, csv("n;day", 3, func(i int) string { return "7;" + fmt.Sprintf(layout, i+1) }))
		f.data.DateOrder = profile.DayFirst
		if spec, svg := f.draw("-x", "yearmonth(day)", "-y", "sum(n)"); !strings.Contains(spec, want) || !strings.Contains(svg, "Mar 2025; Sum of n: 21") {
			t.Errorf("%s gives\n%s", layout, spec)
		}
	}
	for rows, want := range map[string]string{"3/31/2025\n": "cannot be day-first", "2/3/2025 9:30\n": "no one pattern"} {
		f := open(t, "day\n1/3/2025\n"+rows)
		f.data.DateOrder = profile.DayFirst
		if _, err := Choose(t.Context(), f.data, request("-x", "day")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRowsWithNoDateDoNotStretchTheAxis(t *testing.T) {
	days := csv("day,amount", 25, func(i int) string { return fmt.Sprintf("2025-01-%02d,%d", i+1, i) })
	_, want := open(t, days).draw("-x", "day", "-y", "sum(amount)")
	for _, last := range []string{"later,90000\n", ",90000\n"} {
		f := open(t, days+last)
		c, err := Choose(t.Context(), f.data, request("-x", "day", "-y", "sum(amount)"))
		if err != nil || len(c.Warnings) != 1 || c.Warnings[0].Code != diag.PlotRowsLeftOut {
			t.Fatalf("%q: got %v and %v", last, c, err)
		}
		spec, _ := c.Spec(f.name)
		chart, err := f.engine.Compile(spec)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		if _, err := chart.Render(t.Context(), &got); err != nil || got.String() != want {
			t.Errorf("%q changes the picture: %v in\n%s", last, err, spec)
		}
	}
}
