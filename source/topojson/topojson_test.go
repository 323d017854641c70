package topojson

import (
	"errors"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// squares holds two squares side by side, which share arc 0.
const squares = `{"type": "Topology", "transform": {"scale": [2, 1], "translate": [10, 0]},
"arcs": [[[1,0],[0,1]], [[1,1],[-1,0],[0,-1],[1,0]], [[1,0],[1,0],[0,1],[-1,0]]],
"objects": {
  "squares": {"type": "GeometryCollection", "geometries": [
    {"type": "Polygon", "id": "a", "arcs": [[0,1]], "properties": {"n": 1}},
    {"type": "MultiPolygon", "arcs": [[[2,-1]]]},
    {"type": "Point", "coordinates": [1,1,7]},
    {"type": null}]},
  "road": {"type": "LineString", "arcs": [-1]},
  "broken": {"type": "LineString", "arcs": [3]}}}`

func read(t *testing.T, text string, opts source.Options) (*table.Table, error) {
	s, err := Format().Open(t.Context(), source.BytesFile(source.FileInfo{Name: "map.json"}, []byte(text)), opts)
	if err != nil {
		return nil, err
	}
	return extra.TableOf(s), nil
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		settings source.Settings
		want     string
	}{
		{source.Settings{Feature: "squares"}, `[
			{"type":"Feature","id":"a","properties":{"n":1},"geometry":{"type":"Polygon","coordinates":[[[12,0],[12,1],[10,1],[10,0],[12,0]]]}},
			{"type":"Feature","properties":{},"geometry":{"type":"MultiPolygon","coordinates":[[[[12,0],[14,0],[14,1],[12,1],[12,0]]]]}},
			{"type":"Feature","properties":{},"geometry":{"type":"Point","coordinates":[12,1,7]}},
			{"type":"Feature","properties":{},"geometry":null}]`},
		{source.Settings{Feature: "road"}, `[{"type":"Feature","properties":{},"geometry":{"type":"LineString","coordinates":[[12,1],[12,0]]}}]`},
		{source.Settings{Mesh: "squares"}, `[{"type":"MultiLineString","coordinates":[[[12,0],[14,0],[14,1],[12,1]],[[12,0],[12,1],[10,1],[10,0],[12,0]]]}]`},
		{source.Settings{Mesh: "squares", Filter: "interior"}, `[{"type":"MultiLineString","coordinates":[[[12,0],[12,1]]]}]`},
		{source.Settings{Mesh: "squares", Filter: "exterior"}, `[{"type":"MultiLineString","coordinates":[[[12,1],[10,1],[10,0],[12,0],[14,0],[14,1],[12,1]]]}]`},
	} {
		got, err := read(t, squares, source.Options{Settings: c.settings})
		if err != nil {
			t.Fatal(err)
		}
		var rows []table.Value
		for i := range got.Len() {
			rows = append(rows, got.Row(i))
		}
		if want, err := table.ParseJSON([]byte(c.want)); err != nil || !want.Equal(table.List(rows...)) {
			t.Errorf("%+v: got %v, %v", c.settings, rows, err)
		}
	}
}

func TestFaults(t *testing.T) {
	repeated := `{"arcs": [[` + strings.Repeat("[0,0],", 999) + `[0,0]]], "objects": {"a": {"type": "LineString", "arcs": [` + strings.Repeat("0,", 999) + `0]}}}`
	for _, c := range []struct {
		text     string
		settings source.Settings
		want     string
	}{
		{squares, source.Settings{}, `the objects include ["squares" "road" "broken"]`},
		{squares, source.Settings{Feature: "square"}, `did you mean "squares"?`},
		{squares, source.Settings{Mesh: "squares", Filter: "inner"}, `no part named "inner"`},
		{squares, source.Settings{Feature: "broken"}, "the arc 3"},
		{squares, source.Settings{Mesh: "broken"}, "the arc 3"},
		{`{"type": "FeatureCollection"}`, source.Settings{Feature: "a"}, "not TopoJSON"},
		{repeated, source.Settings{Feature: "a"}, "positions of the shapes"},
	} {
		_, err := read(t, c.text, source.Options{Settings: c.settings, Limits: limits.Limits{Memory: 1 << 20}})
		if d := (diag.Diagnostic{}); !errors.As(err, &d) || !strings.Contains(d.Error(), c.want) {
			t.Errorf("%+v: got %v, want %s", c.settings, err, c.want)
		}
	}
}
