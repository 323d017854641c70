package prism_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/icetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source/iceberg"
	"github.com/prism/prism/table"
)

func batchOf(t *testing.T, engine *prism.Engine, specs ...string) (b prism.Batch) {
	t.Helper()
	for _, spec := range specs {
		chart, err := engine.Compile([]byte(spec))
		if err != nil {
			t.Fatal(err)
		}
		b.Charts = append(b.Charts, chart)
	}
	return b
}

func withColumn(b prism.Batch, column string, values ...string) prism.Batch {
	b.Rows = textRows([]string{column}, slices.Collect(slices.Chunk(values, 1))...)
	return b
}

func TestACommitInMidRunShowsInNoOutput(t *testing.T) {
	for _, test := range []string{"==", "<="} {
		store := new(icetest.Store)
		commit := lakeTable(store)
		engine := prism.New(prism.WithStore("", store), prism.WithFormat(iceberg.Format()), prism.WithWorkers(1))
		batch := batchOf(t, engine, `{data: {url: t}, params: [{name: city, value: ""}], transform: [{filter: datum.city `+test+` city}],
			mark: bar, encoding: {x: {field: city}, y: {field: amount, aggregate: sum}}}`)
		// There are more rows than are ever drawn ahead of the first.
		cities := slices.Repeat([]string{"Oslo", "Lima"}, 12)
		cities = append(cities, "Rome")
		want := map[string]string{}
		for _, city := range cities[len(cities)-3:] {
			want[city] = drawn(t.Context(), batch.Charts[0], prism.Param("city", city))
		}
		_, err := withColumn(batch, "city", cities...).Render(t.Context(), func(out prism.Output) error {
			if out.Row == 0 {
				commit("append", "Rome")
			}
			if string(out.Image) != want[cities[out.Row]] {
				t.Errorf("%s: row %d is not drawn from the first snapshot: %v", test, out.Row, out.Err)
			}
			return nil
		})
		if err != nil || drawn(t.Context(), batch.Charts[0], prism.Param("city", "Rome")) == want["Rome"] {
			t.Errorf("%s: the commit made no difference to a later render, or the batch failed: %v", test, err)
		}
	}
}

func TestEveryRowHasTheSameNow(t *testing.T) {
	batch := batchOf(t, prism.New(prism.WithWorkers(1)), fruit+bars+"params: [{name: n, value: 0}]\ntitle: {text: {expr: \"'at ' + now()\"}}")
	times := map[string]bool{}
	_, err := withColumn(batch, "n", slices.Repeat([]string{"1"}, 14)...).Render(t.Context(), func(out prism.Output) error {
		times[string(regexp.MustCompile(`>at \d+<`).Find(out.Image))] = true
		time.Sleep(time.Millisecond)
		return nil
	})
	if err != nil || len(times) != 1 || times[""] {
		t.Errorf("the rows show %v: %v", times, err)
	}
}

func TestColumnsThatSetNothing(t *testing.T) {
	batch := batchOf(t, prism.New(), fruit+bars+`params: [{name: customer, value: ""}]`)
	for _, c := range []struct {
		columns, labels string
		opts            []prism.Option
		fails           bool
		says            string
	}{
		{columns: "customer locale"},
		{columns: "customer email", labels: "email"},
		{columns: "customer email", says: `"email" sets nothing`},
		{columns: "customer email", opts: []prism.Option{prism.Strict()}, fails: true, says: `"email" sets nothing`},
		{columns: "customer time_zone", says: `did you mean "timezone"`},
		{columns: "Customer locale", labels: "Customer", fails: true, says: `rename the column to "customer"`},
		{columns: "Customer locale", labels: "Customer", opts: []prism.Option{prism.Param("customer", "x")}},
		{columns: "email", labels: "email", fails: true, says: "every row would give the same chart"},
	} {
		names := strings.Fields(c.columns)
		batch.Rows, batch.Labels = textRows(names, make([]string, len(names))), strings.Fields(c.labels)
		drew := false
		warnings, err := batch.Render(t.Context(), func(out prism.Output) error { drew = true; return out.Err }, c.opts...)
		said := append(warnings, diag.From(err, "", "")...).Error()
		if (err != nil) != c.fails || drew == c.fails || !strings.Contains(said, c.says) || c.says == "" && said != "" {
			t.Errorf("%+v: drew %t, and said %q", c, drew, said)
		}
	}
}

func TestIDsThatAreNumeralsStayApart(t *testing.T) {
	for _, c := range []struct{ file, ids string }{
		{"a.csv", "007 7 0 1234567890123456781 1234567890123456782"},
		{"a.csv", "1.10 1.1 18446744073709551614 18446744073709551615"},
		{"a.json", "7 1234567890123456781 1234567890123456782"},
	} {
		// There are enough rows for the batch to deal them into buckets.
		const copies = 2000
		ids := strings.Fields(c.ids)
		var csv, json string
		for i, id := range ids {
			csv, json = csv+fmt.Sprintf("%s,%d\n", id, 1<<i), json+fmt.Sprintf(`,{"id": %s, "n": %d}`, id, 1<<i)
		}
		engine := prism.New(prism.WithFS(fstest.MapFS{
			"a.csv": {Data: []byte("id,n\n" + strings.Repeat(csv, copies))}, "a.json": {Data: []byte("[" + strings.Repeat(json, copies)[1:] + "]")},
		}))
		spec := `{data: {url: ` + c.file + `}, params: [{name: id, value: ""}], transform: [{filter: datum.id == id}],
			mark: bar, encoding: {x: {field: n, aggregate: sum, format: d}}}`
		batch := withColumn(batchOf(t, engine, spec, strings.Replace(spec, "==", "!=", 1)), "id", ids...)
		_, err := batch.Render(t.Context(), func(out prism.Output) error {
			sum := [...]int{1 << out.Row, 1<<len(ids) - 1 - 1<<out.Row}[out.Chart] * copies
			alone := drawn(t.Context(), batch.Charts[out.Chart], prism.Param("id", ids[out.Row]))
			if !strings.Contains(alone, fmt.Sprintf(`Sum of n: %d"`, sum)) || alone != string(out.Image) {
				t.Errorf("%s: chart %d of %s does not sum to %d", c.file, out.Chart, ids[out.Row], sum)
			}
			return out.Err
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestEachChartNeedsAColumnForItsParameters(t *testing.T) {
	for _, c := range []struct {
		params, columns string // a chart for each word of params
		fails           bool
		says            string
	}{
		{params: "customer", columns: "client timezone", fails: true, says: `no column sets "customer"`},
		{params: "customer Customer", columns: "customer", fails: true, says: `no column sets the parameter "Customer"`},
		{params: "customer buyer", columns: "customer", fails: true, says: `no column sets "buyer"`},
		{params: "customer,year", columns: "client year", says: `"client" only names the files`},
		{params: "customer,year customer", columns: "customer locale"},
	} {
		var specs []string
		for names := range strings.FieldsSeq(c.params) {
			specs = append(specs, fruit+bars+"params: [{name: "+strings.ReplaceAll(names, ",", "}, {name: ")+"}]")
		}
		batch, columns := batchOf(t, prism.New(), append(specs, fruit+bars+"params: [{name: two, expr: 1 + 1}]")...), strings.Fields(c.columns)
		batch.Rows, batch.Labels = textRows(columns, make([]string, len(columns))), columns[:1]
		warnings, err := batch.Render(t.Context(), func(out prism.Output) error { return out.Err })
		said := append(warnings, diag.From(err, "", "")...).Error()
		if (err != nil) != c.fails || !strings.Contains(said, c.says) || c.says == "" && said != "" {
			t.Errorf("%+v: said %q", c, said)
		}
	}
}

func TestASelectionNeedsAValue(t *testing.T) {
	batch := withColumn(batchOf(t, prism.New(), `{data: {values: [{id: 1}, {id: 2}]}, mark: tick, transform: [{filter: {param: id}}],
		params: [{name: id, select: {type: point, fields: [id]}, value: [{id: 1}]}]}`), "id", "2", "NULL", "", "null")
	check := func(out prism.Output) error {
		if (out.Err != nil) != (out.Row > 0) {
			t.Errorf("row %d: %v", out.Row, out.Err)
		}
		return nil
	}
	_, err := batch.Render(t.Context(), check)
	if _, reportsErr := batch.RenderReports(t.Context(), check); errors.Join(err, reportsErr) != nil {
		t.Error(err, reportsErr)
	}
}

func pagesIn(pdf []byte) string {
	_, rest, _ := strings.Cut(string(pdf), "/Type/Pages/Count ")
	count, _, _ := strings.Cut(rest, "/")
	return count
}

func TestARowThatFailsHasNoPages(t *testing.T) {
	batch := withColumn(batchOf(t, prism.New(), fruit+bars, fruit+bars+"params: [{name: n, value: 0}]"), "n", "1", "many", "3")
	var got []string
	note := func(out prism.Output) error {
		got = append(got, fmt.Sprintf("%d:%s:%t", out.Row, pagesIn(out.Image), out.Err != nil))
		return nil
	}
	var document bytes.Buffer
	_, reportsErr := batch.RenderReports(t.Context(), note)
	_, err := batch.RenderDocument(t.Context(), &document, note, prism.Letter)
	if want := "0:2:false 1::true 2:2:false 0::false 1::true 2::false"; strings.Join(got, " ") != want || errors.Join(reportsErr, err) != nil {
		t.Errorf("got %v, want %s: %v", got, want, errors.Join(reportsErr, err))
	}
	if pages := pagesIn(document.Bytes()); pages != "4" || !bytes.Contains(document.Bytes(), []byte("/MediaBox[0 0 612 792]")) {
		t.Errorf("the document has %s pages, or is not on letter paper", pages)
	}
	document.Reset()
	if _, err := withColumn(batch, "n", "many").RenderDocument(t.Context(), &document, note); err == nil || document.Len() > 0 {
		t.Errorf("with no good row, %d bytes were written: %v", document.Len(), err)
	}
}

func TestAPageOfOneChartIsThatChartsPDF(t *testing.T) {
	batch := batchOf(t, prism.New(), fruit+bars+"title: \"\U00013000\"")
	var got, want bytes.Buffer
	warnings, err := batch.Charts[0].Render(t.Context(), &want, prism.PDF, prism.A4)
	_, batchErr := batch.RenderDocument(t.Context(), &got, func(out prism.Output) error {
		if len(warnings) == 0 || out.Warnings.Error() != warnings.Error() {
			t.Errorf("the page warns of %v, want %v", out.Warnings, warnings)
		}
		return out.Err
	}, prism.A4)
	if err := errors.Join(err, batchErr); err != nil || !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Errorf("the two differ: %v", err)
	}
	if _, err := batch.RenderDocument(t.Context(), io.Discard, func(prism.Output) error { return nil }, prism.Strict()); err == nil {
		t.Error("a missing glyph did not fail a strict document")
	}
}

func TestABatchStopsWhenTold(t *testing.T) {
	batch := withColumn(batchOf(t, prism.New(), fruit+bars+"params: [{name: n, value: 0}]"), "n", slices.Repeat([]string{"1"}, 50)...)
	calls, full := 0, errors.New("the disk is full")
	if _, err := batch.Render(t.Context(), func(prism.Output) error { calls++; return full }); !errors.Is(err, full) || calls != 1 {
		t.Errorf("%d calls, and %v", calls, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := batch.Render(ctx, func(prism.Output) error { calls++; cancel(); return nil }); !errors.Is(err, context.Canceled) || calls != 2 {
		t.Errorf("%d calls, and %v", calls, err)
	}
}

func ExampleBatch() {
	chart, err := prism.New().Compile([]byte(`
params: [{name: shop, value: ""}]
data: {values: [{shop: north, sold: 3}, {shop: north, sold: 4}, {shop: south, sold: 9}]}
transform: [{filter: datum.shop == shop}]
mark: bar
encoding: {x: {field: sold, aggregate: sum}}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	shops, _ := table.FromInline([]byte(`[{"shop": "north"}, {"shop": "south"}]`), nil, limits.Limits{})

	batch := prism.Batch{Charts: []*prism.Chart{chart}, Rows: shops}
	_, err = batch.Render(context.Background(), func(out prism.Output) error {
		fmt.Printf("%s: %s\n", shops.Row(out.Row).Get("shop"), regexp.MustCompile(`Sum of sold: \d+`).Find(out.Image))
		return out.Err
	})
	fmt.Println(err)
	// Output:
	// north: Sum of sold: 7
	// south: Sum of sold: 9
	// <nil>
}
