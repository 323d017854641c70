package compile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/request"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec"
	"github.com/prism/prism/table"
)

// guided compiles a spec that has no data of its own. In it, Q, N and T stand for the types of field.
func guided(t *testing.T, text string) (*view.View, diag.List) {
	t.Helper()
	text = strings.NewReplacer(", Q", ", type: quantitative", ", N", ", type: nominal", ", T", ", type: temporal").Replace(text)
	doc, problems := spec.Parse("test.yaml", []byte("{data: {values: []}, "+text+"}"), Vocabulary(), limits.Limits{})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	chart, problems := Compile(doc, request.Options{})
	if chart == nil {
		t.Fatal(problems)
	}
	return chart.Root, problems
}

// fixedPanel has every size at its pixels, and gives every expression one value.
type fixedPanel struct {
	view.Env
	result table.Value
}

func (fixedPanel) Size(s *view.Size) float64     { return s.Pixels }
func (p fixedPanel) Eval(*expr.Expr) table.Value { return p.result }

// listAxes gives the side of each axis, with its title or the word "grid".
func listAxes(axes []*view.Axis) string {
	return strings.Join(mapped(axes, func(a *view.Axis) string {
		switch {
		case a.Grid != nil:
			return string(a.Orient) + " grid"
		case a.Title != nil:
			return fmt.Sprintf("%s %q", a.Orient, strings.Join(a.Title.Lines, "/"))
		}
		return string(a.Orient)
	}), "; ")
}

// xAxis returns the axis, less its grid, of a point whose x is given.
func xAxis(t *testing.T, x, rest string) *view.Axis {
	t.Helper()
	v, _ := guided(t, "mark: point, encoding: {x: {field: f, "+x+"}}, "+rest)
	return v.Plot.Axes[len(v.Plot.Axes)-1]
}

func TestAxesOfLayers(t *testing.T) {
	const apart = ", resolve: {scale: {y: independent}}"
	for _, c := range []struct {
		ys         []string
		rest, want string
	}{
		{[]string{"a, Q", "b, Q", "a, Q"}, "", `left grid; left "a, b"`},
		{[]string{"a, Q", "b, Q, title: B"}, "", `left grid; left "B"`},
		{[]string{"a, Q, title: A", "b, Q, title: B"}, "", `left grid; left "A, B"`},
		{[]string{"a, Q, title: A", "b, Q, title: null"}, "", `left grid; left`},
		{[]string{"a, Q", "b, Q"}, ", config: {axis: {title: null}}", `left grid; left`},
		{[]string{"a, Q", "a, Q, axis: {orient: right, grid: false}"}, "", `right "a"`},
		{[]string{"a, Q, axis: {orient: left}", "b, Q, axis: {orient: right}"}, "", `left grid; left "a"; right "b"`},
		{[]string{"a, Q, axis: null", "b, Q"}, "", ``},
		{[]string{"a, Q, axis: {title: A}", "b, Q, axis: null"}, "", ``},
		{[]string{"a, Q, bin: true", "a, Q"}, "", `left "a (binned), a"`},
		{[]string{"a, Q", "b, Q"}, apart, `left grid; left "a"; right "b"`},
		{[]string{"a, Q", "b, Q, axis: {orient: left, grid: true}"}, apart, `left grid; left grid; left "a"; left "b"`},
		{[]string{"a, Q, axis: null", "b, Q"}, apart, `left "b"`},
	} {
		layers := mapped(c.ys, func(y string) string { return "{mark: point, encoding: {y: {field: " + y + "}}}" })
		v, _ := guided(t, "layer: ["+strings.Join(layers, ", ")+"]"+c.rest)
		if got := listAxes(v.Plot.Axes); got != c.want {
			t.Errorf("%q%s: got %s, want %s", c.ys, c.rest, got, c.want)
		}
	}
}

func TestFacetTakesSharedAxesAndLeavesGrids(t *testing.T) {
	v, _ := guided(t, "mark: point, encoding: {x: {field: a, Q}, y: {field: b, Q}, row: {field: c}}, resolve: {axis: {y: independent}}")
	if got, want := listAxes(v.Facet.Axes), `bottom "a"`; got != want {
		t.Errorf("shared: got %s, want %s", got, want)
	}
	if got, want := listAxes(v.Facet.Child.Plot.Axes), `bottom grid; left grid; left "b"`; got != want {
		t.Errorf("in each panel: got %s, want %s", got, want)
	}
}

func TestAxisConfigPrecedence(t *testing.T) {
	// From the weakest to the strongest; each test adds the next.
	configs := []string{"axis", "axisX", "axisBottom", "axisDiscrete", "axisPoint", "axisXDiscrete", "axisXPoint"}
	config := "style: {own: {tickSize: 50}, named: {tickSize: 60}}"
	if got := xAxis(t, "type: nominal", "config: {axisX: {style: named}, "+config+"}").TickMarks.Size.Value; got != 60 {
		t.Errorf("a style named by config: got %v", got)
	}
	for i, name := range configs {
		config += fmt.Sprintf(", %s: {tickSize: %d, style: named}", name, i)
		if got := xAxis(t, "type: nominal", "config: {"+config+"}").TickMarks.Size.Value; got != float64(i) {
			t.Errorf("%s: got %v, want %d", name, got, i)
		}
	}
	for axis, want := range map[string]float64{"{style: own}": 50, "{style: own, tickSize: 70}": 70} {
		if got := xAxis(t, "type: nominal, axis: "+axis, "config: {"+config+"}").TickMarks.Size.Value; got != want {
			t.Errorf("%s: got %v, want %v", axis, got, want)
		}
	}
}

func TestNullColourIsTheDefaultOnAnAxisAndNoneInConfig(t *testing.T) {
	if got := xAxis(t, "type: nominal, axis: {domainColor: null}", "").Domain.Color.Value; got != "#888" {
		t.Errorf("on the axis: got %q", got)
	}
	if got := xAxis(t, "type: nominal", "config: {axis: {domainColor: null}}").Domain.Color.Value; got != "" {
		t.Errorf("in config: got %q", got)
	}
}

func TestAxisTickDefaults(t *testing.T) {
	for x, want := range map[string]string{
		"type: quantitative":                     "count 8",
		"type: quantitative, bin: true":          "count 30",
		"type: quantitative, scale: {type: log}": "",
		"type: quantitative, axis: {format: d}":  "count 8 step 1 format d",
		"type: quantitative, stack: normalize":   "count 8 format .0%",
		"type: temporal":                         "count 8",
		"type: temporal, timeUnit: month":        "step 2678400000 format %b",
		"type: ordinal, timeUnit: utcday":        "format %a as utc",
	} {
		ticks, got := xAxis(t, x, "width: 300").Ticks, ""
		if ticks.Count != nil {
			got += fmt.Sprint(" count ", ticks.Count(fixedPanel{}))
		}
		if ticks.MinStep != nil {
			got += fmt.Sprintf(" step %.0f", *ticks.MinStep)
		}
		if ticks.Format != nil {
			got += " format " + *ticks.Format
		}
		if ticks.FormatType != "" {
			got += " as " + ticks.FormatType
		}
		if got = strings.TrimSpace(got); got != want {
			t.Errorf("%s: got %q, want %q", x, got, want)
		}
	}
}

func TestTurnedLabelsStayOutsideTheAxis(t *testing.T) {
	angles := []float64{0, 45, 90, 135, 180, -90, -45}
	for side, want := range map[view.Orient]string{
		view.Bottom: "/top left/top left/middle left/bottom /bottom right/middle right/top",
		view.Top:    "/bottom right/bottom right/middle right/top /top left/middle left/bottom",
		view.Left:   "right/ right/ center/top left/ left/ center/bottom right/",
		view.Right:  "left/ left/ center/bottom right/ right/ center/top left/",
	} {
		got := mapped(angles, func(angle float64) string {
			align, baseline := turnedLabel(angle, side)
			return align + "/" + baseline
		})
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %v, want %s", side, got, want)
		}
	}
}

func TestAxisWaitsForExpressionsOfSize(t *testing.T) {
	if xAxis(t, "type: nominal", "").Resettle != nil {
		t.Error("an axis with no expression is settled again")
	}
	a := xAxis(t, `type: nominal, axis: {labelAngle: {expr: "width < 200 ? 90 : 0"}}`, "")
	labels := a.Resettle(fixedPanel{result: table.Int(90)}).Labels
	if labels.Angle != 90 || labels.Align.Value != "left" || labels.Baseline.Value != "middle" {
		t.Errorf("got %v°, %s, %s", labels.Angle, labels.Align.Value, labels.Baseline.Value)
	}
}

func TestLabelsMarkTheBaseOfOffsetBars(t *testing.T) {
	v, _ := guided(t, "mark: bar, encoding: {y: {field: a, N}, yOffset: {field: b, Q}}")
	if a := v.Plot.Axes[0]; a.BandPosition != 1 || a.Labels.Band == nil || *a.Labels.Band != 1 {
		t.Errorf("ticks at %v of the band, labels at %v", a.BandPosition, a.Labels.Band)
	}
}

func TestUnknownFormatTypeWarns(t *testing.T) {
	v, problems := guided(t, "mark: point, encoding: {x: {field: a, N, axis: {format: x, formatType: mine}}}")
	if len(problems) != 1 || problems[0].Pointer != "/encoding/x/axis/formatType" || v.Plot.Axes[0].Ticks.Format != nil {
		t.Errorf("got %v, and the format %v", problems, v.Plot.Axes[0].Ticks.Format)
	}
}
