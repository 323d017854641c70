//go:build integration

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"

	"github.com/prism/prism/catalog/kv/nats"
)

var wadjetSample = flag.String("wadjet", "", "the `folder` of a catalog that Wadjet wrote, with its right answers")

func readJSON[T any](t *testing.T, path ...string) (v T) {
	text, err := os.ReadFile(filepath.Join(path...))
	if err == nil {
		err = json.Unmarshal(text, &v)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// physicalRows returns a file's columns and exact values, as another library reads them.
func physicalRows(t *testing.T, path string) map[string]string {
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close() //nolint:errcheck // it is only read
	r, columns := pq.NewReader(f), map[string]string{}
	rows := make([]pq.Row, r.NumRows())
	if n, err := r.ReadRows(rows); n != len(rows) {
		t.Fatal(err)
	}
	for i, field := range r.Schema().Fields() {
		columns[field.Name()] = fmt.Sprint(field.Type(), field.Type().Kind(), field.Optional())
		for _, row := range rows {
			columns[field.Name()] += fmt.Sprintf(" %t:%x", row[i].IsNull(), row[i].Bytes())
		}
	}
	return columns
}

func TestWadjetOnNATS(t *testing.T) {
	if *wadjetSample == "" {
		t.Skip("it needs -wadjet")
	}
	url := startNATS(t, 0) + "/wadjet_catalog"
	s := site{t, t.TempDir(), []string{"--catalog", url, "--store", "."}}
	keys, err := nats.New(nats.Config{URL: url})
	if err == nil {
		defer keys.Close() //nolint:errcheck // the server goes too
		err = os.CopyFS(s.folder, os.DirFS(filepath.Join(*wadjetSample, "store", "wadjet")))
	}
	for key, value := range readJSON[map[string]json.RawMessage](t, *wadjetSample, "kv.json") {
		if err == nil {
			_, err = keys.Put(t.Context(), key, value)
		}
	}
	if err != nil {
		t.Fatal(err)
	}

	type description struct {
		Files   []string
		Columns []struct {
			Name     string
			Distinct int64
		}
	}
	describe := func(name string) (d description) {
		if err := json.Unmarshal([]byte(s.run("", "table", "describe", name, "--format", "json")), &d); err != nil {
			t.Fatal(err)
		}
		return d
	}
	// Wadjet's sketches give its own estimates, and so do those made from the same rows.
	for _, name := range []string{"sales", "requests", "sales", "requests"} {
		want := readJSON[struct {
			Columns map[string]struct{ NDV int64 }
		}](t, *wadjetSample, "expected", "local", name, "stats.json")
		for _, c := range describe(name).Columns {
			if c.Distinct != want.Columns[c.Name].NDV {
				t.Errorf("%s.%s has about %d values, want %d", name, c.Name, c.Distinct, want.Columns[c.Name].NDV)
			}
		}
		s.run("", "table", "analyze", name)
	}

	exact := physicalRows(t, filepath.Join(s.folder, describe("all_types").Files[0]))
	for _, c := range readJSON[[]struct {
		Cluster, Table, Expected string
		Snapshot                 string `json:"catalog_snapshot"`
	}](t, *wadjetSample, "cases.json") {
		if c.Snapshot != "" {
			continue
		}
		spec := fmt.Sprintf("data: {table: %s, cluster: %s}", c.Table, c.Cluster)
		rows := s.run(spec, "data", "-", "--format", "json")
		if c.Cluster != "local" {
			expected, _ := filepath.Abs(filepath.Join(*wadjetSample, c.Expected))
			sameRows(t, s.run(spec, "data", "-", "--format", "csv", "--allow-formulas"), expected)
		}
		if out := s.run("", "table", "compact", c.Table, "--all", "--cluster", c.Cluster); rows != "[\n]\n" && !strings.HasPrefix(out, "replaced") {
			t.Errorf("compacting %s: %s", c.Table, out)
		}
		s.run("", "catalog", "gc", "--grace", "0", "--cluster", c.Cluster)
		if after := s.run(spec, "data", "-", "--format", "json"); after != rows {
			t.Errorf("compaction changed %s.%s to %s", c.Cluster, c.Table, after)
		}
	}
	name := describe("all_types").Files[0]
	if got := physicalRows(t, filepath.Join(s.folder, name)); !strings.Contains(name, "rewrite_") || !maps.Equal(got, exact) {
		t.Errorf("%s has\n%v\nwant\n%v", name, got, exact)
	}
}

// sameRows compares CSV with a file in Wadjet's spelling of nulls and times.
func sameRows(t *testing.T, got, path string) {
	text, err := os.ReadFile(path)
	spelling := strings.NewReplacer(`\N`, "", ".000Z", "Z", "\r", "")
	if want := spelling.Replace(string(text)); err != nil || spelling.Replace(got) != want {
		t.Errorf("got\n%s\nwant\n%s%v", got, want, err)
	}
}
