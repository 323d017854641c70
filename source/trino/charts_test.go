//go:build integration

package trino

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

var (
	corpus    = flag.String("corpus", "", "the `folder` of Vega-Lite's examples")
	generator = flag.String("generator", "../../bin/differential", "the `path` of the program that generates specs")
)

// tally counts how charts compare.
type tally struct{ tried, same, grouped, ordered int }

func (c *tally) report(t *testing.T, least int) {
	t.Logf("%d of %d charts are the same, of which Trino aggregated %d; %d depend on row order, and are repeatable", c.same, c.tried, c.grouped, c.ordered)
	if c.same < least && !strings.Contains(flag.Lookup("test.run").Value.String(), "/") {
		t.Errorf("fewer than %d are the same", least)
	}
}

func draw(t *testing.T, c source.Catalog, files string, spec object) ([]byte, error) {
	text, _ := json.Marshal(spec)
	chart, err := prism.New(prism.WithCatalog(c), prism.WithFS(os.DirFS(files))).Compile(text)
	if err != nil {
		return nil, err
	}
	var svg bytes.Buffer
	_, err = chart.Render(t.Context(), &svg, prism.Now(time.Unix(1.7e9, 0)))
	return svg.Bytes(), err
}

// compare draws a spec from tables in memory and from their copies on the server. The pictures may differ
// only if shuffling the rows changes the local one too, and the server's must then be the same bytes again.
func (c *tally) compare(t *testing.T, p *pair, files string, spec object, names []string) {
	here, err := draw(t, p.tables, files, spec)
	if err != nil {
		t.Skipf("it cannot be drawn from typed columns: %v", err)
	}
	c.tried++
	text, _ := json.Marshal(spec)
	there, err := draw(t, p.cluster, files, spec)
	if err != nil {
		t.Fatalf("%v\n%.3000s", err, text)
	}
	want := pictureOf(here)
	difference := want.differs(pictureOf(there))
	if difference == "" {
		if c.same++; p.aggregated.Swap(false) {
			c.grouped++
		}
		return
	}
	defer p.aggregated.Store(false)
	r := rand.New(rand.NewPCG(3, 3))
	for range 40 {
		shuffled := tables{}
		for _, name := range names {
			rows := make([]int32, p.tables[name].Len())
			for i, row := range r.Perm(len(rows)) {
				rows[i] = int32(row)
			}
			shuffled[name] = p.tables[name].Take(rows)
		}
		if other, err := draw(t, shuffled, files, spec); err == nil && want.differs(pictureOf(other)) != "" {
			if again, err := draw(t, p.cluster, files, spec); err != nil || !bytes.Equal(again, there) {
				t.Fatalf("a second picture from Trino differs from the first: %v\n%.3000s", err, text)
			}
			c.ordered++
			return
		}
	}
	t.Errorf("here and on Trino:\n%s\n%.3000s", difference, text)
}

// rewrite replaces each value in a spec, from the leaves up.
func rewrite(v any, key string, f func(key string, v any) any) any {
	switch v := v.(type) {
	case object:
		for name, item := range v {
			v[name] = rewrite(item, name, f)
		}
	case list:
		for i, item := range v {
			v[i] = rewrite(item, "", f)
		}
	}
	return f(key, v)
}

func TestIntegrationCorpus(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(*corpus, "*.vl.json"))
	p, loaded := newPair(), map[string]string{}
	var counts tally
	defer counts.report(t, 100)
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".vl.json"), func(t *testing.T) {
			var spec object
			if text, err := os.ReadFile(file); err != nil || json.Unmarshal(text, &spec) != nil {
				t.Fatalf("it cannot be read: %v", err)
			}
			var names []string
			rewrite(spec, "", func(key string, v any) any {
				data, _ := v.(object)
				if key != "data" || data["url"] == nil && data["values"] == nil {
					return v
				}
				text, _ := json.Marshal(object{"data": data})
				name, known := loaded[string(text)]
				if !known {
					if rows := typedRows(t, text); rows != nil {
						name = p.load(t, rows)
					}
					loaded[string(text)] = name
				}
				if name == "" {
					return v
				}
				names = append(names, name)
				return object{"table": name}
			})
			if names == nil {
				t.Skip("it has no data that is a small table")
			}
			counts.compare(t, p, *corpus, spec, names)
		})
	}
}

// typedRows returns a spec's data as a warehouse would hold it, with one type a column and dates as dates. It returns nil for nested or large data.
func typedRows(t *testing.T, spec []byte) *table.Table {
	chart, err := prism.New(prism.WithFS(os.DirFS(*corpus))).Compile(spec)
	if err != nil {
		return nil
	}
	rows, _, err := chart.Rows(t.Context())
	if err != nil || rows.Len() == 0 || rows.Len() > 12_000 {
		return nil
	}
	names, cols := rows.Schema().Names(), make([]table.Column, len(rows.Columns()))
	for i, col := range rows.Columns() {
		cols[i] = typedColumn(col)
		if cols[i] == nil || len(names) <= i || names[i] == "" || slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, names[i]) }) != i {
			return nil
		}
	}
	typed, err := table.FromColumns(names, cols, limits.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return typed
}

func typedColumn(col table.Column) table.Column {
	convert := func(kind table.Kind, f func(table.Value) (table.Value, bool)) table.Column {
		b := table.NewBuilder(kind, col.Len())
		for i := range col.Len() {
			v, ok := table.Null(), true
			if !col.IsNull(i) {
				v, ok = f(col.ValueAt(i))
			}
			if !ok {
				return nil
			}
			b.Append(v)
		}
		return b.Column()
	}
	switch kind := col.Kind(); kind {
	case table.KindInt:
		return convert(kind, func(v table.Value) (table.Value, bool) { return table.Int(v.Int()), true })
	case table.KindFloat:
		return convert(kind, func(v table.Value) (table.Value, bool) { return table.Float(v.Float()), true })
	case table.KindBool, table.KindDate, table.KindTimestamp:
		return convert(kind, func(v table.Value) (table.Value, bool) { return v, true })
	}
	for _, layout := range []string{time.DateOnly, "Jan 2 2006", "2006/01/02", "2006/01/02 15:04", "2006-01-02T15:04:05", time.RFC3339} {
		dates := convert(table.KindNull, func(v table.Value) (table.Value, bool) {
			at, err := time.Parse(layout, v.String())
			switch {
			case layout == time.RFC3339:
				return table.Timestamp(at.UnixMicro()), err == nil
			case strings.Contains(layout, "15"):
				return table.WallTimestamp(at.UnixMicro()), err == nil
			}
			return table.Date(int32(at.UnixMicro() / table.MicrosPerDay)), err == nil
		})
		if dates != nil && dates.Kind().IsTime() {
			return dates
		}
	}
	return convert(table.KindString, func(v table.Value) (table.Value, bool) { return table.String(v.String()), v.Kind() < table.KindAny })
}

// quoted stands in for the generator's field "price".
const quoted = `It's "dear"`

// sales has the generator's columns, with nulls, NaN, quotes and the changes of the clocks in 2021.
func sales(t *testing.T, number int) *table.Table {
	r := rand.New(rand.NewPCG(uint64(number), 9))
	word := func(words ...string) func() table.Value {
		return func() table.Value { return table.String(pick(r, words...)) }
	}
	micros := func() int64 {
		near := pick(r, time.Date(2021, 3, 28, 1, 0, 0, 0, time.UTC), time.Date(2021, 10, 31, 1, 0, 0, 0, time.UTC))
		return near.Add(time.Duration(r.IntN(13)-6) * pick(r, 30*time.Minute, 13*time.Hour, 21*24*time.Hour)).UnixMicro()
	}
	when := [...]maker{
		{"when", table.KindTimestamp, func() table.Value { return table.Timestamp(micros()) }},
		{"when", table.KindTimestamp, func() table.Value { return table.WallTimestamp(micros()) }},
		{"when", table.KindDate, func() table.Value { return table.Date(int32(micros() / table.MicrosPerDay)) }},
	}[number%3]
	return tableOf(t, r, 12+8*number,
		maker{"units", table.KindInt, func() table.Value { return table.Int(r.Int64N(8)) }},
		maker{"level", table.KindInt, func() table.Value { return table.Int(1 + r.Int64N(4)) }},
		maker{"amount", table.KindFloat, func() table.Value {
			if number%2 == 0 && r.IntN(8) == 0 {
				return table.Float(math.NaN())
			}
			return table.Float(float64(r.IntN(1000)-100*(number%4)) / 8)
		}},
		maker{quoted, table.KindFloat, func() table.Value { return table.Float(float64(10+r.IntN(900)) / 10) }},
		maker{"item", table.KindString, word("A", "apples", "Pears", "it's", `say "hi"`, "x'); --", "é")},
		maker{"team", table.KindString, word("north", "south", "west")}, maker{"kind", table.KindString, word("new", "used")},
		maker{"active", table.KindBool, func() table.Value { return table.Bool(r.IntN(3) > 0) }}, when)
}

func TestIntegrationGenerated(t *testing.T) {
	const specs, variety = 560, 6
	lines, err := exec.Command(*generator, "-print", "-n", fmt.Sprint(specs)).Output()
	if err != nil {
		t.Fatal(err)
	}
	p := newPair()
	var counts tally
	defer counts.report(t, 300)
	asPath, asOperand := strings.NewReplacer(`'`, `\'`, `"`, `\"`).Replace(quoted), fmt.Sprintf("datum[%q]", quoted)
	for number, d := 0, json.NewDecoder(bytes.NewReader(lines)); ; number++ {
		var spec object
		if err := d.Decode(&spec); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		t.Run(fmt.Sprint(number), func(t *testing.T) {
			names := []string{p.load(t, sales(t, number%variety))}
			delete(spec, "datasets")
			spec["data"] = object{"table": names[0]}
			rewrite(spec, "", func(key string, v any) any {
				switch v := v.(type) {
				case string:
					if v == "price" {
						return asPath
					}
					return strings.ReplaceAll(v, "datum.price", asOperand)
				case object:
					if key == "data" && v["name"] == "rows" {
						return object{"table": names[0]}
					}
				}
				return v
			})
			config, _ := spec["config"].(object)
			if config == nil {
				config = object{}
			}
			spec["config"], config["timezone"] = config, []string{"Europe/Berlin", "UTC", "Europe/Berlin", "America/New_York", "+05:30"}[number%5]
			counts.compare(t, p, ".", spec, names)
		})
	}
}
