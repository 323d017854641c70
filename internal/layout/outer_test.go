package layout_test

import (
	"math"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/layout"
)

func TestOuterSize(t *testing.T) {
	for name, body := range map[string]string{
		"a plot":             `KEYED, "title": "Sales"`,
		"steps":              `STEPS`,
		"grouped bars":       `"mark": "bar", "encoding": {"x": {"field": "a"}, "xOffset": {"field": "r"}, "y": {"field": "b", "type": "quantitative"}}`,
		"grouped panels":     `"mark": "bar", "encoding": {"y": {"field": "a"}, "yOffset": {"field": "r"}, "x": {"aggregate": "count"}, "row": {"field": "r"}}`,
		"a container":        `STEPS, "width": "container"`,
		"a fixed page":       `KEYED, "autosize": "none"`,
		"a facet":            `"facet": {"row": {"field": "r"}, "column": {"field": "c"}}, "spec": {KEYED}`,
		"own steps":          `"facet": {"field": "c"}, "spec": {STEPS}, "resolve": {"scale": {"x": "independent"}}`,
		"a concatenation":    `"vconcat": [{"hconcat": [{BARS}, {KEYED}]}, {STEPS}]`,
		"steps in the panel": `"facet": {"row": {"field": "r"}}, "spec": {"hconcat": [{STEPS}, {STEPS}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			for _, env := range []layout.Env{{Width: 900, Height: 700}, {Width: 420, Height: 330}} {
				page, problems := laidOut(t, body, env)
				if page.Width != env.Width || page.Height != env.Height || len(problems) > 0 {
					t.Fatalf("got %vx%v, %v", page.Width, page.Height, problems)
				}
				// All is on the page, and only whole pixels that the plots cannot share are left over.
				drawn := page.Root.Bounds(nil).Translate(page.X, page.Y)
				for _, margin := range [...]float64{drawn.X1, drawn.Y1, page.Width - drawn.X2, page.Height - drawn.Y2} {
					if margin < 3 || margin > 10 {
						t.Errorf("%v is drawn on a page of %vx%v", drawn, page.Width, page.Height)
					}
				}
			}
		})
	}
}

func TestOuterWidthAlone(t *testing.T) {
	page, _ := laidOut(t, `"hconcat": [{BARS}, {KEYED}]`, layout.Env{Width: 1000})
	plots := groups(page, "scope")
	if page.Width != 1000 || plots[0].Height != 60 || plots[1].Height != 120 {
		t.Errorf("the page is %v wide, and the plots %v and %v high", page.Width, plots[0].Height, plots[1].Height)
	}
	if ratio := plots[1].Width / plots[0].Width; math.Abs(ratio-2.5) > 0.02 {
		t.Errorf("the widths are in a ratio of %v, and were in one of 2.5", ratio)
	}
}

func TestOuterSizeTooSmall(t *testing.T) {
	if page, problems := laidOut(t, `KEYED`, layout.Env{Width: 40}); page.Width != 40 || !hasCode(problems, diag.LayoutTooSmall) {
		t.Errorf("got a width of %v, and %v", page.Width, problems)
	}
}

func TestDefaultStepsGrowForWrappedLabels(t *testing.T) {
	const (
		data = `"data": {"values": [{"a": "first long label"}, {"a": "other long label"}]}, "mark": "tick", `
		axis = `{"field": "a", "axis": {"labelWrap": true, "labelLimit": 30}}`
	)
	// Three lines are 34 pixels high, and labels are 6 apart.
	for name, c := range map[string]struct {
		body          string
		env           layout.Env
		width, height float64
	}{
		"at the side":     {body: `"encoding": {"y": ` + axis + `}`, width: 20, height: 80},
		"turned":          {body: `"encoding": {"x": ` + axis + `}`, width: 80, height: 20},
		"a written step":  {body: `"height": {"step": 25}, "encoding": {"y": ` + axis + `}`, width: 20, height: 50},
		"an outer width":  {body: `"encoding": {"y": ` + axis + `}`, env: layout.Env{Width: 300}, height: 80},
		"labels that fit": {body: `"encoding": {"y": {"field": "a", "axis": {"labelWrap": true}}}`, width: 20, height: 40},
	} {
		page, _ := laidOut(t, data+c.body, c.env)
		if got := page.Root; c.width != 0 && got.Width != c.width || got.Height != c.height {
			t.Errorf("%s: the plot is %vx%v, want %vx%v", name, got.Width, got.Height, c.width, c.height)
		}
	}
}
