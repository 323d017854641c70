package compile

import (
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/request"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/plan"
	"github.com/prism/prism/spec"
	"github.com/prism/prism/table"
)

const transformedData = `data: {values: [
  {id: 1, n: 5, s: a, t: "2020-01-15", o: {k: x}},
  {id: 2, n: "7", s: b, t: "2020-03-02", o: {k: y}},
  {id: 3, n: null, s: a, t: "2021-03-09", o: {k: x}}]}
`

// transformed returns the columns that a spec's transforms give, as "1,2|a,b", or else its first error.
// The spec has transformedData unless it starts with its own.
func transformed(t *testing.T, text string, params map[string]table.Value, columns ...string) string {
	t.Helper()
	if !strings.HasPrefix(text, "data") {
		text = transformedData + text
	}
	doc, problems := spec.Parse("test.yaml", []byte(text), Vocabulary(), limits.Limits{})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	describe := func(problems diag.List) string {
		return strings.TrimPrefix(string(problems[0].Code), "PRISM_") + " " + string(problems[0].Pointer)
	}
	chart, problems := Compile(doc, request.Options{RowsOnly: true, Params: params})
	if chart == nil {
		return describe(problems)
	}
	rows, err := plan.NewExecutor(chart.Roots, plan.Options{Zone: chart.Zone}).Table(t.Context(), chart.Rows)
	if err != nil {
		return describe(diag.From(err, diag.InternalError, ""))
	}
	return strings.Join(mapped(columns, func(name string) string {
		column := rows.Column(name)
		if column == nil {
			return "no " + name
		}
		cells := make([]string, column.Len())
		for i := range cells {
			cells[i] = column.ValueAt(i).String()
		}
		return strings.Join(cells, ",")
	}), "|")
}

func TestTransforms(t *testing.T) {
	const other = `{values: [{s: a, v: 1}, {s: a, v: 2}]}`
	for _, c := range []struct{ transform, columns, want string }{
		{`{calculate: "datum.id * 2", as: x}`, "x", "2,4,6"},
		{`{aggregate: [{op: count}, {op: sum, field: id}], groupby: [s]}`, "s count sum_id", "a,b|2,1|4,2"},
		{`{bin: {step: 2}, field: id, as: b}`, "b b_end", "0,2,2|2,4,4"},
		{`{timeUnit: year, field: t, as: y}, {calculate: "year(datum.y_end)", as: x}`, "x", "2021,2021,2022"},
		{`{stack: id, groupby: [s], as: lo}`, "lo lo_end", "0,0,1|1,2,4"},
		{`{lookup: s, from: {data: ` + other + `, key: s, fields: [v]}, as: w, default: 0}`, "w", "2,0,2"},
		{`{lookup: s, from: {data: ` + other + `, key: s}, as: r}, {calculate: datum.r.v, as: x}`, "x", "2,undefined,2"},
		{`{join: inner, from: {data: ` + other + `, transform: [{filter: "datum.v > 1"}], fields: [v]}, on: {s: s}, as: {v: w}}`, "id w", "1,3|2,2"},
		{`{join: inner, from: {data: {values: [{k: b, id: 9}]}}, on: {s: k}, as: {id: other}}`, "id other", "2|9"},
		{`{join: left, from: {data: ` + other + `, fields: [v]}, on: {s: s}, as: {u: w}}`, "", "SPEC_BAD_VALUE /transform/0/as/u"},
		{`{calculate: "datum.id +", as: x}`, "", "EXPR_SYNTAX /transform/0/calculate"},
		{`{calculate: "id", as: x}`, "", "EXPR_UNKNOWN_NAME /transform/0/calculate"},
	} {
		if got := transformed(t, "transform: ["+c.transform+"]", nil, strings.Fields(c.columns)...); got != c.want {
			t.Errorf("%s: got %s, want %s", c.transform, got, c.want)
		}
	}
}

func TestKindsOfData(t *testing.T) {
	for _, c := range []struct{ spec, column, want string }{
		{`data: {sequence: {start: 1, stop: 4}}`, "data", "1,2,3"},
		{`data: {sequence: {start: 1, stop: 4, step: 0, as: x}}`, "x", ""},
		{`data: {values: [3, 4]}`, "data", "3,4"},
		{`data: {sphere: true}`, "type", "Sphere"},
		{`data: {graticule: {step: [90, 90]}}`, "type", "MultiLineString"},
		{"data: {name: d}\ndatasets: {d: [{x: 1}]}", "x", "1"},
		{`data: {values: [{x: "02/01/2020"}], format: {parse: {x: "utc:'%d/%m/%Y'"}}}` + "\ntransform: [{calculate: 'utcdate(datum.x)', as: d}]", "d", "2"},
		{`data: {values: [{x: 1}], format: {parse: {x: float}}}`, "x", "SPEC_BAD_VALUE /data/format/parse/x"},
	} {
		if got := transformed(t, c.spec, nil, c.column); got != c.want {
			t.Errorf("%s: got %s, want %s", c.spec, got, c.want)
		}
	}
}
