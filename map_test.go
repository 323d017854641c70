package prism_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
)

const (
	square = `{"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[[0,0],[0,10],[10,10],[10,0],[0,0]]]}}`
	// flat fits shapes to 100 pixels without bending them.
	flat   = `"width": 100, "height": 100, "projection": {"type": "identity"}`
	places = `"longitude": {"field": "a"}, "latitude": {"field": "b"}`
)

func TestMaps(t *testing.T) {
	for _, c := range []struct {
		name, spec string
		want       []string // in the SVG
		warning    diag.Code
	}{
		{name: "a shape fills the view", want: []string{`d="M0,0L0,100L100,100L100,0Z"`},
			spec: `{` + flat + `, "data": {"values": [` + square + `]}, "mark": "geoshape"}`},
		{name: "layers share a fit", want: []string{`d="M0,0L0,50L50,50L50,0Z"`, `cx="100" cy="100"`},
			spec: `{` + flat + `, "layer": [{"data": {"values": [` + square + `]}, "mark": "geoshape"},
				{"data": {"values": [{"a": 20, "b": 20}]}, "mark": "circle", "encoding": {` + places + `}}]}`},
		{name: "the fit includes rows that are not drawn", want: []string{`cx="50" cy="50"`},
			spec: `{` + flat + `, "data": {"values": [{"a": 0, "b": 0, "v": 1}, {"a": 5, "b": 5, "v": 2}, {"a": 10, "b": 10, "v": null}]},
				"mark": "circle", "encoding": {` + places + `, "color": {"field": "v", "type": "quantitative"}}}`},
		{name: "a shape channel may hold bare geometry", want: []string{`d="M0,0L100,100"`},
			spec: `{` + flat + `, "data": {"values": [{"g": {"type": "LineString", "coordinates": [[1,1],[2,2]]}}, {"g": null}]},
				"mark": "geoshape", "encoding": {"shape": {"field": "g", "type": "geojson"}}}`},
		{name: "a map placed by hand is centred and clipped", want: []string{`cx="52" cy="54"`, "clip-path"},
			spec: `{"width": 100, "height": 100, "projection": {"type": "identity", "scale": 2},
				"data": {"values": [{"a": 1, "b": 2}]}, "mark": "circle", "encoding": {` + places + `}}`},
		{name: "expressions measure shapes", want: []string{">50,50 10000 0.030<"},
			spec: `{` + flat + `, "data": {"values": [` + square + `]}, "layer": [{"mark": "geoshape"}, {"mark": "text", "encoding": {"text": {"field": "t"}},
				"transform": [{"as": "t", "calculate": "geoCentroid('projection', datum) + ' ' + geoArea('projection', datum) + ' ' + format(geoArea(null, datum), '.3f')"}]}]}`},
		{name: "a place off the map", warning: diag.ScaleOffMap,
			spec: `{"projection": {"type": "albersUsa", "scale": 400}, "data": {"values": [{"a": 2, "b": 49}]}, "mark": "circle", "encoding": {` + places + `}}`},
		{name: "rows that are not shapes", warning: diag.ScaleNoShapes, spec: `{"data": {"values": [{"a": 1}]}, "mark": "geoshape"}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			var svg bytes.Buffer
			warnings, err := prism.Render(t.Context(), &svg, []byte(c.spec))
			if err != nil {
				t.Fatal(err)
			}
			var got diag.Code
			for _, w := range warnings {
				got += w.Code
			}
			if got != c.warning {
				t.Errorf("got the warnings %v, want %q", warnings, c.warning)
			}
			for _, want := range c.want {
				if !strings.Contains(svg.String(), want) {
					t.Errorf("no %s in %s", want, &svg)
				}
			}
		})
	}
}

func TestUnknownProjection(t *testing.T) {
	_, err := prism.Render(t.Context(), new(bytes.Buffer), []byte(`{"projection": {"type": "mercater"}, "data": {"sphere": true}, "mark": "geoshape"}`))
	if d := (diag.Diagnostic{}); !errors.As(err, &d) || d.Pointer != "/projection/type" || !strings.Contains(d.Hint, `"mercator"`) {
		t.Errorf("got %v", err)
	}
}
