package drawn

import (
	"strings"
	"testing"

	"github.com/prism/prism"
)

func chart(t *testing.T, spec string) *Picture {
	t.Helper()
	var svg strings.Builder
	if _, err := prism.Render(t.Context(), &svg, []byte(spec)); err != nil {
		t.Fatal(err)
	}
	return read(t, svg.String())
}

const (
	rows = `
data: {values: [{k: A, v: 30, g: north}, {k: B, v: 55, g: north}, {k: C, v: 100, g: south}]}
`
	bars = rows + `title: Sales
mark: {type: bar}
width: 200
encoding:
  x: {field: k}
  y: {field: v, type: quantitative}
`
	coloured = bars + "  color: {field: g}\n"
	faceted  = bars + "  column: {field: g}\n"
	wrapped  = bars + "  facet: {field: g, columns: 1}\n"
	cells    = rows + "mark: rect\nencoding: {x: {field: k}, color: {field: v, type: quantitative}}\n"
	joined   = rows + `hconcat:
  - {mark: tick, encoding: {x: {field: k}}}
  - {title: Values, mark: point, encoding: {x: {field: v, type: quantitative}}}
`
)

func TestSummaries(t *testing.T) {
	for _, c := range []struct {
		specs [2]string
		want  string
	}{
		{edit(bars, "v: 55", "v: 60"), "1 bar moved by 15 px (k: B; v: 55 → 60)"},
		{edit(bars, "v: 100", "v: 120"), "1 bar changed value but not place (k: C; v: 100 → 120) | 2 bars moved by up to 27.5 px (such as k: A; v: 30) | the y axis now ends at 120 (was 100)"},
		{edit(bars, "v: 30", "v: 0"), "1 bar moved by 90 px (k: A; v: 30 → 0)"},
		{edit(bars, "v: 30", "v: -30"), "3 bars moved by up to 69.2 px (such as k: A; v: 30 → −30) | the y axis now starts at −30 (was 0)"},
		{edit(bars, "]}", ", {k: D, v: 9}]}"), `1 bar was added (k: D; v: 9) | 3 bars moved by up to 49.2 px (such as k: A; v: 30) | the x axis gained 1 label: "D"`},
		{edit(bars, "{k: B, v: 55, g: north}, ", ""), `1 bar was removed (k: B; v: 55) | 2 bars moved by up to 31.7 px (such as k: A; v: 30) | the x axis lost 1 label: "B"`},
		{edit(bars, "k: C", "k: D"), `the x axis gained 1 label: "D" | the x axis lost 1 label: "C"`},
		{edit(bars, "{field: k}", "{field: k, sort: descending}"), `2 bars moved by up to 133.3 px (such as k: A; v: 30) | the x axis is in a new order: "C", "B", "A"`},
		{edit(bars, "type: bar", "type: bar, color: red"), "3 bars changed colour (from #4c78a8 to #ff0000)"},
		{edit(bars, "type: bar", "type: bar, opacity: 0.5"), "3 bars changed opacity (from 1 to 0.5)"},
		{edit(bars, "type: bar", "type: bar, cornerRadius: 4"), "3 bars changed corners or clipping"},
		{edit(bars, "type: bar", "type: point"), "3 points were added (such as k: A; v: 30) | 3 bars were removed (such as k: A; v: 30) | the chart is now 249 × 364 px (was 249 × 362)"},
		{edit(bars, "Sales", `"Costs \e[2J"`), `the title now reads "Costs [2J" (was "Sales")`},
		{edit(bars, "title: Sales", ""), `the title "Sales" was removed | the chart is now 249 × 345 px (was 249 × 362)`},
		{edit(bars, "title: Sales", "title: {text: Sales, color: red}"), "the title changed colour (from #000000 to #ff0000)"},
		{edit(bars, "title: Sales", "title: Sales\nbackground: ivory"), "the background changed colour (from #ffffff to #fffff0)"},
		{edit(bars, "title: Sales", "title: Sales\npadding: 10"), "the chart is now 259 × 372 px (was 249 × 362) | the plot moved 5 px right and 5 px down"},
		{edit(bars, "width: 200", "width: 300"), "3 bars moved by up to 98.3 px (such as k: A; v: 30) | the chart is now 349 × 362 px (was 249 × 362)"},
		{edit(bars, "quantitative", "quantitative, title: Units"), `the title of the y axis now reads "Units" (was "v")`},
		{edit(bars, "quantitative", "quantitative, axis: {grid: false}"), "11 grid lines were removed"},
		{edit(bars, "quantitative", "quantitative, axis: {zindex: 1}"), "11 grid lines changed places in the drawing order"},
		{edit(bars, "quantitative", "quantitative, axis: null"), "the y axis was removed | the chart is now 210 × 357 px (was 249 × 362)"},
		{edit(bars, "quantitative", "quantitative, axis: {format: $d}"), "the y axis now runs from $0 to $100 (was 0 to 100) | the chart is now 255 × 362 px (was 249 × 362)"},
		{edit(bars, "quantitative", "quantitative, scale: {type: sqrt}"), "2 bars moved by up to 74.3 px (such as k: A; v: 30) | the y axis now has a sqrt scale (was a linear scale)"},
		{edit(bars, "{field: k}", "{field: k, axis: {labelAngle: 0}}"), "3 labels of the x axis turned (from -90° to 0°) | the chart is now 249 × 364 px (was 249 × 362)"},
		{[2]string{bars, coloured}, `1 bar changed colour (from #4c78a8 to #f58518) | the legend "g" was added | the chart is now 308 × 362 px (was 249 × 362)`},
		{edit(coloured, "55, g: north", "55, g: west"), `1 bar changed colour (from #4c78a8 to #e45756) | the legend "g" gained 1 entry: "west"`},
		{edit(coloured, "{field: g}", "{field: g, legend: {orient: left}}"), `the plot moved 59 px right | the legend "g" moved 257 px left`},
		{edit(faceted, "v: 55", "v: 60"), `1 bar moved by 15 px in panel "north" (k: B; v: 55 → 60)`},
		{edit(faceted, "55, g: north", "55, g: east"), `1 panel was added: "east" | 1 bar was removed in panel "north" (k: B; v: 55) | the chart is now 695 × 410 px (was 473 × 410)`},
		{edit(wrapped, "v: 55", "v: 60"), `1 bar moved by 15 px in panel "north" (k: B; v: 55 → 60)`},
		{edit(joined, "v: 55", "v: 60"), `1 point moved by 15 px in panel "Values" (v: 55 → 60)`},
		{edit(edit(bars, "type: bar", "type: line")[1], "v: 55", "v: 60"), "1 line moved by 15 px (the one that starts at k: A; v: 30)"},
		{edit(edit(bars, "type: bar", "type: point, size: 30")[1], "size: 30", "size: 90"), "3 points changed size (such as k: A; v: 30) | the chart is now 249 × 366 px (was 249 × 364)"},
		{edit(edit(bars, "type: bar", "type: point, shape: circle")[1], "circle", "square"), "3 points changed shape (such as k: A; v: 30)"},
		{edit(bars, "v: 55", "v: 60.123456789"), "1 bar moved by 15.4 px (k: B; v: 55 → 60.123)"},
		{edit(cells, "v: 55", "v: 60"), "1 rectangle changed colour (k: B; v: 55 → 60, from #7bccbc to #5fc0bf)"},
		{edit(bars+"config: {aria: false}", "v: 55", "v: 60"), "1 rectangle moved by 15 px"},
	} {
		d := Compare(chart(t, c.specs[0]), chart(t, c.specs[1]))
		if d == nil {
			t.Errorf("no difference, want %s", c.want)
		} else if got := strings.Join(d.Summary(), " | "); got != c.want {
			t.Errorf("\n got: %s\nwant: %s", got, c.want)
		}
	}
}

func TestTheOrderOfRowsDoesNotShow(t *testing.T) {
	specs := edit(coloured, "{k: A, v: 30, g: north}, ", "", "]}", ", {k: A, v: 30, g: north}]}")
	if d := Compare(chart(t, specs[0]), chart(t, specs[1])); d != nil {
		t.Error(d.Summary())
	}
}
