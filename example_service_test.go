package prism_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// One compiled chart serves every tenant at once, each with its own rows, time zone and locale.
func ExampleChart_Render() {
	chart, err := prism.New().Compile([]byte(`
data: {name: orders}
mark: bar
encoding:
  x: {field: at, timeUnit: yearmonthdate, title: day}
  y: {field: amount, aggregate: sum, title: sold, format: "$,.2f"}`))
	if err != nil {
		log.Fatal(err)
	}
	type order struct {
		At     time.Time `json:"at"`
		Amount float64   `json:"amount"`
	}
	late := time.Date(2026, 3, 1, 23, 30, 0, 0, time.UTC)
	tenants := []struct {
		zone, locale string
		orders       []order
		svg          strings.Builder
	}{
		{zone: "America/New_York", locale: "en-US", orders: []order{{late, 1200}, {late, 34.5}}},
		{zone: "Europe/London", locale: "en-GB", orders: []order{{late.Add(time.Hour), 99}}},
	}

	var renders sync.WaitGroup
	for i := range tenants {
		renders.Go(func() {
			t := &tenants[i]
			rows, err := table.FromStructs(t.orders)
			if err == nil {
				_, err = chart.Render(context.Background(), &t.svg, prism.Data("orders", rows), prism.Timezone(t.zone), prism.Locale(t.locale))
			}
			if err != nil {
				log.Print(err)
			}
		})
	}
	renders.Wait()
	for i := range tenants {
		fmt.Println(regexp.MustCompile(`day: [^"]*`).FindString(tenants[i].svg.String()))
	}
	// Output:
	// day: Mar 01, 2026; sold: $1,234.50
	// day: Mar 02, 2026; sold: £99.00
}

func ExampleHover() {
	spec := `
data: {values: [{week: 1, sold: 3}, {week: 2, sold: 5}]}
mark: {type: line, tooltip: true}
encoding:
  x: {field: week, type: ordinal}
  y: {field: sold, type: quantitative}`

	var svg strings.Builder
	if _, err := prism.Render(context.Background(), &svg, []byte(spec), prism.Hover()); err != nil {
		log.Fatal(err)
	}
	for _, tooltip := range regexp.MustCompile(`data-tooltip="[^"]*"`).FindAllString(svg.String(), -1) {
		fmt.Println(tooltip)
	}
	// Output:
	// data-tooltip="week: 1&#10;sold: 3"
	// data-tooltip="week: 2&#10;sold: 5"
}

// A handler can answer 304 without drawing.
func ExampleFingerprint() {
	chart, err := prism.New().Compile([]byte(`{data: {values: [{n: 1}]}, mark: tick, encoding: {x: {field: n}}}`))
	if err != nil {
		log.Fatal(err)
	}
	var held string // the client's If-None-Match
	for _, theme := range []string{"dark", "dark", "quartz"} {
		var etag string
		var svg strings.Builder
		_, err := chart.Render(context.Background(), &svg, prism.Theme(theme), prism.Fingerprint(func(fingerprint string) bool {
			etag = fingerprint
			return etag == "" || etag != held
		}))
		if err != nil {
			log.Fatal(err)
		}
		held = etag
		fmt.Println(theme, "drawn:", svg.Len() > 0)
	}
	// Output:
	// dark drawn: true
	// dark drawn: false
	// quartz drawn: true
}

func ExampleWithLogger() {
	withoutTime := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}
	engine := prism.New(prism.WithLogger(slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime}))))
	chart, err := engine.CompileNamed("sales.yaml", []byte(`{data: {values: [{n: 1}]}, mark: tick, encoding: {tooltip: {field: price}}}`))
	if err != nil {
		log.Fatal(err)
	}
	ctx := source.WithCaller(context.Background(), source.Caller{User: "acme"})
	if _, err := chart.Render(ctx, io.Discard); err != nil {
		log.Fatal(err)
	}
	// Output: level=WARN msg="chart warning" spec=sales.yaml user=acme code=PRISM_RESOLVE_UNKNOWN_FIELD pointer=/encoding/tooltip/field detail="the data has no field \"price\""
}

func ExampleChart_Parameters() {
	chart, err := prism.New().Compile([]byte(`
params: [{name: least, value: 4, bind: {input: range, max: 10}}]
data: {values: [{sold: 3}, {sold: 5}]}
transform: [{filter: datum.sold >= least}]
mark: tick`))
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range chart.Parameters() {
		fmt.Printf("%s %s %s\n", p.Name, p.Value, p.Bind.AppendJSON(nil))
	}
	// Output: least 4 {"input":"range","max":10}
}

func ExampleChart_Rows() {
	chart, err := prism.New().Compile([]byte(`
params: [{name: least, value: 0}]
data: {values: [{fruit: fig, sold: 3}, {fruit: pear, sold: 5}]}
transform: [{filter: datum.sold >= least}]`))
	if err != nil {
		log.Fatal(err)
	}
	rows, _, err := chart.Rows(context.Background(), prism.Param("least", 4))
	if err != nil {
		log.Fatal(err)
	}
	for i := range rows.Len() {
		fmt.Printf("%s\n", rows.Row(i).AppendJSON(nil))
	}
	// Output: {"fruit":"pear","sold":5}
}
