package layout_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism/compile"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/layout"
	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/request"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/plan"
	"github.com/prism/prism/render"
	"github.com/prism/prism/spec"
)

const rows = `"data": {"values": [
	{"a": "A", "b": 28, "r": "north", "c": "one"}, {"a": "Bb", "b": 55, "r": "south", "c": "one"},
	{"a": "C", "b": 43, "r": "north", "c": "two"}, {"a": "A", "b": 1000, "r": "south", "c": "three"}]}`

// fragments are the words that stand for parts of a spec in the tests. One may use those after it.
var fragments = [...][2]string{
	{"FIVE", `{BOX, "width": 50, "height": 20, "title": {"text": "T", "orient": "left"}},
		{BOX, "width": 81, "height": 40, "title": "T"}, {BOX, "width": 30, "height": 61}, {BOX, "width": 100, "height": 30, "title": "T"},
		{BOX, "width": 41, "height": 10, "title": {"text": "T", "orient": "right"}}`},
	{"BOX", `"mark": {"type": "point", "size": 0}, "view": {"stroke": null}`},
	{"BARS", `"mark": "bar", "width": 80, "height": 60, "encoding": {"x": {"field": "a"}, "y": {"field": "b", "type": "quantitative"}}`},
	{"STEPS", `"mark": "bar", "height": 150, "encoding": {"x": {"field": "a"}, "y": {"field": "b", "type": "quantitative"}}`},
	{"KEYED", `"mark": "point", "width": 200, "height": 120,
		"encoding": {"x": {"field": "b", "type": "quantitative"}, "y": {"field": "a"}, "color": {"field": "r"}, "shape": {"field": "c"}}`},
}

// compiled returns the chart of a spec that is written without its braces and, unless it has its own, its data.
func compiled(t testing.TB, body string) (*view.Chart, diag.List) {
	t.Helper()
	for _, f := range fragments {
		body = strings.ReplaceAll(body, f[0], f[1])
	}
	if !strings.HasPrefix(body, `"data"`) {
		body = rows + ", " + body
	}
	doc, problems := spec.Parse("test.json", []byte("{"+body+"}"), compile.Vocabulary(), limits.Limits{})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return compile.Compile(doc, request.Options{})
}

func start(t testing.TB, body string) (*view.Chart, *scope.Run) {
	t.Helper()
	chart, problems := compiled(t, body)
	if chart == nil {
		t.Fatal(problems)
	}
	return chart, scope.Start(chart, plan.Options{})
}

func laidOut(t testing.TB, body string, env layout.Env) (*scene.Scene, diag.List) {
	t.Helper()
	chart, run := start(t, body)
	page, err := layout.Chart(chart, run.Root(t.Context()), env)
	if err != nil {
		t.Fatal(err)
	}
	return page, run.Diagnostics()
}

// placed is a group with its origin on the page.
type placed struct {
	*scene.Group
	x, y float64
}

// groups returns those whose role starts with one of the prefixes, from the top left. It does not look inside axes and legends.
func groups(page *scene.Scene, prefixes ...string) (found []placed) {
	var walk func(g *scene.Group, x, y float64)
	walk = func(g *scene.Group, x, y float64) {
		x, y = x+g.X, y+g.Y
		if slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(g.Role, p) }) {
			found = append(found, placed{g, tenths(x), tenths(y)})
		}
		for _, child := range g.Children {
			if inner, ok := child.(*scene.Group); ok && g.Role != "axis" && g.Role != "legend" {
				walk(inner, x, y)
			}
		}
	}
	walk(page.Root, page.X, page.Y)
	slices.SortStableFunc(found, func(a, b placed) int { return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.x, b.x)) })
	return found
}

func tenths(x float64) float64 { return math.Floor(x*10+0.5) / 10 }

// titles returns the text of every title and header label, with "/" between its lines, from the top left.
func titles(page *scene.Scene) (texts []string) {
	for _, g := range groups(page, "title") {
		texts = append(texts, strings.Join(g.Children[0].(*scene.Mark).AppendLines(nil, 0, nil), "/"))
	}
	return texts
}

// placement is a spec with the size of its page and the origins of some groups, as Vega-Lite 6.5 lays it out.
type placement struct{ name, spec, want string }

func checkPlaces(t *testing.T, roles []string, cases []placement) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			page, _ := laidOut(t, c.spec, layout.Env{})
			got := []string{fmt.Sprintf("%vx%v:", tenths(page.Width), tenths(page.Height))}
			for _, g := range groups(page, roles...) {
				if got = append(got, fmt.Sprintf("%v,%v", g.x, g.y)); g.Group == page.Root {
					got = append(got, fmt.Sprintf("%vx%v", g.Width, g.Height))
				}
			}
			if got := strings.Join(got, " "); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func hasCode(problems diag.List, code diag.Code) bool {
	return slices.ContainsFunc(problems, func(d diag.Diagnostic) bool { return d.Code == code })
}

func TestSettingsWithoutEffectAreReported(t *testing.T) {
	for body, code := range map[string]diag.Code{
		`"hconcat": [{BARS}], "autosize": "fit"`:                             diag.SpecMisplacedProperty,
		`"facet": {"field": "r"}, "spec": {BARS}, "autosize": "fit-x"`:       diag.SpecMisplacedProperty,
		`STEPS, "autosize": "fit-x"`:                                         diag.SpecMisplacedProperty,
		`KEYED, "config": {"legend": {"layout": {"top": {"ancor": "end"}}}}`: diag.SpecBadValue,
		`BARS, "padding": {"expr": "width / 10"}`:                            diag.CompileUnsupported,
	} {
		if _, problems := compiled(t, body); !hasCode(problems, code) {
			t.Errorf("%s: got %v, want %s", body, problems, code)
		}
	}
}

// manyPanels is 400 panels of 10 points each.
const manyPanels = `"data": {"sequence": {"start": 0, "stop": 4000, "as": "n"}},
	"transform": [{"calculate": "datum.n % 400", "as": "panel"}, {"calculate": "sin(datum.n) * datum.panel", "as": "v"}],
	"facet": {"field": "panel"}, "columns": 20,
	"spec": {"mark": "point", "width": 40, "height": 30, "encoding": {"x": {"field": "n", "type": "quantitative"}, "y": {"field": "v", "type": "quantitative"}}}`

func TestWorkersChangeNothing(t *testing.T) {
	for _, body := range []string{manyPanels, manyPanels + `, "resolve": {"scale": {"y": "independent"}}`} {
		var pictures [2]bytes.Buffer
		for i, workers := range [...]int{1, 8} {
			page, _ := laidOut(t, body, layout.Env{Workers: workers})
			if _, err := render.SVG(t.Context(), &pictures[i], page, output.Options{}); err != nil {
				t.Fatal(err)
			}
			if n := len(groups(page, "scope")); n != 400 {
				t.Fatalf("got %d panels", n)
			}
		}
		if !bytes.Equal(pictures[0].Bytes(), pictures[1].Bytes()) {
			t.Error("1 and 8 workers draw different bytes")
		}
	}
}

func TestCancelled(t *testing.T) {
	chart, run := start(t, manyPanels)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := layout.Chart(chart, run.Root(ctx), layout.Env{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkChart(b *testing.B) {
	for _, c := range [...]struct{ name, spec string }{
		{"bars", `BARS, "title": "Sales"`},
		{"400 panels", manyPanels},
		{"400 panels with their own axes", manyPanels + `, "resolve": {"scale": {"x": "independent", "y": "independent"}}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			chart, _ := start(b, c.spec)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := layout.Chart(chart, scope.Start(chart, plan.Options{}).Root(b.Context()), layout.Env{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
