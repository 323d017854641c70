package prism_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"log"
	"strings"
	"testing/fstest"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func ExampleRender() {
	spec := `
data: {values: [{fruit: fig, sold: 3}, {fruit: pear, sold: 5}]}
mark: bar
encoding:
  x: {field: fruit}
  y: {field: sold, type: quantitative}`

	var svg strings.Builder
	if _, err := prism.Render(context.Background(), &svg, []byte(spec)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(svg.String(), `aria-roledescription="bar"`), "bars")
	// Output: 2 bars
}

func ExampleEngine_CompileFile() {
	charts := fstest.MapFS{
		"sales/by-day.yaml": {Data: []byte(`
params: [{name: least, value: 0}]
data: {url: sales.csv}
transform: [{filter: datum.sold >= least}]
mark: line
encoding:
  x: {field: day, type: temporal}
  y: {field: sold, type: quantitative}`)},
		"sales/sales.csv": {Data: []byte("day,sold\n2026-03-01,4\n2026-03-02,7\n2026-03-03,5\n")},
	}
	chart, err := prism.New(prism.WithFS(charts), prism.WithCache(64<<20)).CompileFile("sales/by-day.yaml")
	if err != nil {
		log.Fatal(err)
	}

	var out bytes.Buffer
	if _, err := chart.Render(context.Background(), &out, prism.PNG, prism.Size(400, 200), prism.Scale(2), prism.Param("least", 5)); err != nil {
		log.Fatal(err)
	}
	picture, err := png.DecodeConfig(&out)
	fmt.Println(picture.Width, picture.Height, err)
	// Output: 800 400 <nil>
}

func ExampleData() {
	orders, err := table.FromColumns([]string{"region", "amount"}, []table.Column{
		&table.StringColumn{Values: []string{"EU", "US", "EU"}},
		&table.FloatColumn{Values: []float64{10, 25, 5}},
	}, limits.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	chart, err := prism.New().Compile([]byte(`
data: {name: orders}
mark: bar
encoding:
  x: {field: region}
  y: {field: amount, aggregate: sum}`))
	if err != nil {
		log.Fatal(err)
	}

	marks, _, err := chart.DrawnRows(context.Background(), prism.Data("orders", orders))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", marks[0].Row(0).AppendJSON(nil))
	// Output: {"region":"EU","sum_amount":15}
}

func ExampleChart_RenderPanels() {
	chart, err := prism.New().Compile([]byte(`
data: {values: [{shop: Leeds, sold: 3}, {shop: York, sold: 5}]}
mark: bar
encoding:
  column: {field: shop}
  y: {field: sold, type: quantitative}`))
	if err != nil {
		log.Fatal(err)
	}
	_, err = chart.RenderPanels(context.Background(), func(p prism.Panel) error {
		fmt.Println(p.Tag, p.Labels, string(p.Image[:4]))
		return nil
	}, prism.PDF)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// facet::Leeds [Leeds] %PDF
	// facet::York [York] %PDF
}

func Example_diagnostics() {
	spec := `{"data": {"values": [{"revenue": 1}]}, "mark": "tick", "encoding": {"x": {"field": "revnue"}}}`

	_, err := prism.Render(context.Background(), io.Discard, []byte(spec))
	if d, ok := errors.AsType[diag.Diagnostic](err); ok {
		fmt.Println(d.Code, d.Pointer, d.Hint)
	}
	// Output: PRISM_RESOLVE_UNKNOWN_FIELD /encoding/x/field did you mean "revenue"?
}
