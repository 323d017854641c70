package layout_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/layout"
)

func TestHeaderTexts(t *testing.T) {
	columns := func(def string) string { return `"facet": {"column": {` + def + `}}, "spec": {BARS}` }
	for name, c := range map[string]struct{ spec, want string }{
		"plain":               {columns(`"field": "r"`), "r|north|south"},
		"no labels":           {columns(`"field": "r", "title": ["Side", "of town"], "header": {"labels": false}`), "Side/of town"},
		"no title by config":  {columns(`"field": "r"`) + `, "config": {"header": {"title": null}}`, "north|south"},
		"a format by config":  {columns(`"field": "b", "type": "quantitative"`) + `, "config": {"headerColumn": {"format": "$d"}}`, "b|$28|$43|$55|$1000"},
		"an expression":       {columns(`"field": "r", "header": {"labelExpr": "upper(datum.label) + '!'"}`), "r|NORTH!|SOUTH!"},
		"lines":               {columns(`"field": "r", "header": {"labelExpr": "[datum.value, parent.r[0]]"}`), "r|north/n|south/s"},
		"an unbracketed text": {columns(`"field": "r", "header": {"labelExpr": "datum.label + '!'"}`), "r|north|south"},
		"cut":                 {columns(`"field": "r", "header": {"labelExpr": "datum.value + ' of town'", "labelLimit": 40}`), "r|north …|south …"},
		"wrapped": {
			columns(`"field": "r", "header": {"labelExpr": "datum.value + ' of town'", "labelLimit": 40, "labelWrap": true}`),
			"r|north of/town|south of/town",
		},
		"nested titles join":         {`"facet": {"column": {"field": "r"}}, "spec": {` + columns(`"field": "c"`) + `}`, "r / c|north|south|one|two|one|three"},
		"a label replaces the title": {`"facet": {"field": "r"}, "spec": {BARS, "title": "Sales"}`, "r|north|south"},
	} {
		t.Run(name, func(t *testing.T) {
			page, _ := laidOut(t, c.spec, layout.Env{})
			if got := strings.Join(titles(page), "|"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// Vega puts all the panels of such an inner facet in one row, under the wrong labels.
func TestInnerFacetKeepsItsRows(t *testing.T) {
	page, _ := laidOut(t, `"facet": {"row": {"field": "r"}},
		"spec": {"facet": {"row": {"field": "a"}, "column": {"field": "c"}}, "spec": {BARS}}`, layout.Env{})
	var ys []float64
	for _, g := range groups(page, "scope") {
		if g.Height > 0 {
			ys = append(ys, g.y)
		}
	}
	if panels, rows := len(ys), len(slices.Compact(ys)); panels != 8 || rows != 4 {
		t.Errorf("got %d panels in %d rows, want 8 in 4", panels, rows)
	}
}

func TestPanels(t *testing.T) {
	chart, run := start(t, `"title": "All", "facet": {"row": {"field": "r"}, "column": {"field": "c"}}, "spec": {KEYED}`)
	panels, err := layout.Panels(chart, run.Root(t.Context()), layout.Env{Width: 400, Height: 300})
	if err != nil {
		t.Fatal(err)
	}
	var tags []string
	for _, p := range panels {
		tags = append(tags, p.Tag)
		if want := "facet:" + strings.Join(p.Labels, ":"); p.Tag != want {
			t.Errorf("%s has the labels %q", p.Tag, p.Labels)
		}
		got, want := titles(p.Scene), append([]string{"All", "r", "c"}, p.Labels...)
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("%s has the titles %q, want %q", p.Tag, got, want)
		}
		// The grid, and the two axes that the panels shared.
		if axes, legends := len(groups(p.Scene, "axis")), len(groups(p.Scene, "legend")); axes != 3 || legends != 2 {
			t.Errorf("%s has %d axes and %d legends", p.Tag, axes, legends)
		}
		plot, first := groups(p.Scene, "scope")[0], groups(panels[0].Scene, "scope")[0]
		if p.Scene.Width != 400 || p.Scene.Height != 300 || plot.Width != first.Width || plot.Height != first.Height {
			t.Errorf("%s is a %vx%v plot on a %vx%v page", p.Tag, plot.Width, plot.Height, p.Scene.Width, p.Scene.Height)
		}
	}
	if want := []string{"facet:north:one", "facet:north:two", "facet:south:one", "facet:south:three"}; !slices.Equal(tags, want) {
		t.Errorf("got %q, want %q", tags, want)
	}
}

func TestPanelsNeedAFacet(t *testing.T) {
	chart, run := start(t, `BARS`)
	_, err := layout.Panels(chart, run.Root(t.Context()), layout.Env{})
	if d, ok := errors.AsType[diag.Diagnostic](err); !ok || d.Code != diag.LayoutNotFaceted {
		t.Errorf("got %v", err)
	}
}
