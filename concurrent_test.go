package prism_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/table"
)

const dashboardSpec = `
params: [{name: least, value: 0}]
data: {name: orders}
transform:
  - filter: datum.amount >= least
  - {calculate: "format(datum.amount, ',.1f')", as: label}
vconcat:
  - mark: {type: line, tooltip: true}
    encoding:
      x: {field: at, timeUnit: yearmonthdate}
      y: {field: amount, aggregate: sum}
      color: {field: shop}
  - mark: text
    encoding:
      y: {field: shop}
      x: {field: at, timeUnit: hours, aggregate: max}
      text: {field: label, aggregate: max}`

func orders(t *testing.T, rows int) *table.Table {
	t.Helper()
	type order struct {
		At     time.Time `json:"at"`
		Shop   string    `json:"shop"`
		Amount float64   `json:"amount"`
	}
	list := make([]order, rows)
	for i := range list {
		list[i] = order{time.Date(2026, 3, 1, 5*i, 0, 0, 0, time.UTC), fmt.Sprint("shop ", i%3), float64(i * 370 % 2900)}
	}
	out, err := table.FromStructs(list)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// Run this with the race detector.
func TestOneChartRendersConcurrently(t *testing.T) {
	usual := prism.Data("orders", orders(t, 40))
	variants := [][]prism.Option{
		{},
		{prism.Param("least", 1500)},
		{prism.Data("orders", orders(t, 25))},
		{prism.Size(500, 700)},
		{prism.Theme("dark")},
		{prism.Timezone("Asia/Tokyo")},
		{prism.Timezone("America/Los_Angeles")},
		{prism.Locale("de-DE")},
		{prism.Config("config", []byte("font: serif"))},
		{prism.Hover()},
		{prism.PNG},
		{prism.PDF},
		{prism.Param("least", 900), prism.Theme("dark"), prism.Locale("fr-FR"), prism.Timezone("Europe/Paris"), prism.PDF},
	}
	draw := func(ctx context.Context, chart *prism.Chart, variant int) (string, error) {
		var out bytes.Buffer
		_, err := chart.Render(ctx, &out, append([]prism.Option{usual}, variants[variant]...)...)
		return out.String(), err
	}
	compile := func(opts ...prism.EngineOption) *prism.Chart {
		chart, err := prism.New(opts...).Compile([]byte(dashboardSpec))
		if err != nil {
			t.Fatal(err)
		}
		return chart
	}
	alone, seen := make([]string, len(variants)), map[string]bool{}
	for i := range variants {
		var err error
		if alone[i], err = draw(t.Context(), compile(), i); err != nil || seen[alone[i]] {
			t.Fatalf("variant %d fails, or changes nothing: %v", i, err)
		}
		seen[alone[i]] = true
	}
	// The smallest cache keeps dropping what it has just been given.
	for _, cache := range []int64{0, 16 << 10, 16 << 20} {
		chart := compile(prism.WithCache(cache))
		var running sync.WaitGroup
		for n := range 4 * len(variants) {
			running.Go(func() {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				variant, hasty := n/4, n%4 == 0
				if hasty {
					defer time.AfterFunc(time.Duration(n)*20*time.Microsecond, cancel).Stop()
				}
				got, err := draw(ctx, chart, variant)
				if (err != nil || got != alone[variant]) && (!hasty || !errors.Is(err, context.Canceled)) {
					t.Errorf("with a cache of %d, variant %d is not as it is alone: %v", cache, variant, err)
				}
			})
		}
		running.Wait()
	}
}
