package prism_test

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism"
)

func TestHover(t *testing.T) {
	const rows = `data: {values: [{x: 1, y: 2, s: a}, {x: 3, y: 4, s: a}, {x: 2, y: 9, s: a}, {x: 1, y: 5, s: b}, {x: 2, y: null, s: b}, {x: 3, y: 1, s: b}]}` + "\n"
	const xy = "x: {field: x, type: quantitative}, y: {field: y, type: quantitative}"
	targetsLast := regexp.MustCompile(`(?s)hover-targets.*class="mark-(line|area|trail)`)
	tooltips := regexp.MustCompile(`<(\w+) [^>]*data-tooltip="([^"]*)"`)
	for name, c := range map[string]struct {
		spec    string
		targets int
		want    []string
	}{
		"bars": {
			spec: "data: {values: [{a: '<b>\"', n: 1}]}\nmark: {type: bar, tooltip: true}\nencoding: {x: {field: a}, y: {field: n, type: quantitative}}",
			want: []string{"path a: &lt;b&gt;&quot;&#10;n: 1"},
		},
		"lines, in their order and without their gaps": {
			spec:    rows + "mark: line\nencoding: {" + xy + ", color: {field: s}, tooltip: {field: y}}",
			targets: 5, want: []string{"circle 2", "circle 9", "circle 4", "circle 5", "circle 1"},
		},
		"a tooltip that holds for a whole area": {
			spec:    rows + "transform: [{filter: datum.x != 2}]\nmark: area\nencoding: {" + xy + ", color: {field: s}, tooltip: {field: s}}",
			targets: 4, want: []string{"path a", "path b", "circle a", "circle a", "circle b", "circle b"},
		},
		"no tooltip": {spec: rows + "mark: trail\nencoding: {" + xy + ", detail: {field: s}}", targets: 5},
		"clipped points": {
			spec: rows + "transform: [{filter: datum.s == 'a'}]\nmark: {type: line, clip: true}\n" +
				"encoding: {x: {field: x, type: quantitative, scale: {domain: [1, 2]}}, y: {field: y, type: quantitative}, tooltip: {field: y}}",
			targets: 2, want: []string{"circle 2", "circle 9"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			svg, _, err := render(t.Context(), prism.New(), c.spec, prism.Hover())
			if err != nil {
				t.Fatal(err)
			}
			if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil {
				t.Fatal(err)
			}
			plain, _, _ := render(t.Context(), prism.New(), c.spec)
			var got []string
			for _, match := range tooltips.FindAllStringSubmatch(svg, -1) {
				got = append(got, match[1]+" "+match[2])
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("the tooltips are %q, want %q", got, c.want)
			}
			if n := strings.Count(svg, "<circle") - strings.Count(plain, "<circle"); n != c.targets {
				t.Errorf("there are %d targets, want %d", n, c.targets)
			}
			if strings.Contains(svg, "<title>") || targetsLast.MatchString(svg) {
				t.Errorf("a title is left, or a series covers a target: %s", svg)
			}
			if strings.Contains(plain, "data-tooltip") || strings.Contains(plain, "hover-targets") {
				t.Errorf("hover markup was not asked for: %s", plain)
			}
		})
	}
}
