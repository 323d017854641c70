//go:build conformance

package nats

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/hex"
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

var wadjet = flag.String("wadjet", "", "the `folder` of a Wadjet catalog, with kv.json, cases.json and its store")

func readFile(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join(*wadjet, name))
	must(t, err)
	return data
}

// TestWadjet reads every table of every cluster from a bucket that another client filled.
func TestWadjet(t *testing.T) {
	if *wadjet == "" {
		t.Fatal("-wadjet is not set")
	}
	ctx, s := t.Context(), serve(t, server.Options{StoreDir: t.TempDir()})
	theirs, err := client(t, s).CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: "wadjet_catalog"})
	must(t, err)
	var values map[string]json.RawMessage
	must(t, json.Unmarshal(readFile(t, "kv.json"), &values))
	for key, value := range values {
		_, err := theirs.Put(ctx, key, value)
		must(t, err)
	}
	cat := catalog.New(catalog.Config{Keys: open(t, s.ClientURL()+"/wadjet_catalog", Config{}), Files: bucket.Dir(filepath.Join(*wadjet, "store", "wadjet"))})

	var cases []struct {
		Cluster, Table, Expected string
		Backup                   string `json:"catalog_snapshot"`
	}
	must(t, json.Unmarshal(readFile(t, "cases.json"), &cases))
	var clusters []string
	for _, c := range cases {
		if c.Backup != "" {
			continue
		}
		clusters = append(clusters, c.Cluster)
		t.Run(c.Cluster+"/"+c.Table, func(t *testing.T) {
			rows, err := cat.Open(ctx, source.TableRef{Name: c.Table, Cluster: c.Cluster})
			must(t, err)
			got, _, err := sourcetest.ReadAll(ctx, rows, limits.Limits{})
			must(t, cmp.Or(err, rows.Close()))
			want, err := csv.NewReader(bytes.NewReader(readFile(t, c.Expected))).ReadAll()
			must(t, err)
			compare(t, got, want[0], want[1:])
		})
	}
	slices.Sort(clusters)
	if got, err := cat.Clusters(ctx); !slices.Equal(got, slices.Compact(clusters)) {
		t.Errorf("the clusters are %q: %v", got, err)
	}
}

// compare takes the expected rows in order of id.
func compare(t *testing.T, got *table.Table, names []string, want [][]string) {
	if !slices.Equal(got.Schema().Names(), names) || got.Len() != len(want) {
		t.Fatalf("got %d rows of %q, want %d of %q", got.Len(), got.Schema().Names(), len(want), names)
	}
	order, id := make([]int, got.Len()), got.Column("id")
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(id.ValueAt(a).Int(), id.ValueAt(b).Int()) })
	for i, row := range order {
		for j, column := range got.Columns() {
			if v := column.ValueAt(row); !matches(v, want[i][j]) {
				t.Errorf("id %v: %s is %v, want %s", id.ValueAt(row), names[j], v, want[i][j])
			}
		}
	}
}

func matches(v table.Value, want string) bool {
	switch v.Kind() {
	case table.KindNull:
		return want == `\N` || want == "null"
	case table.KindFloat: // single precision is printed short
		f, err := strconv.ParseFloat(want, 64)
		return err == nil && (f == v.Float() || float64(float32(f)) == v.Float() || (math.IsNaN(f) && math.IsNaN(v.Float())))
	case table.KindTimestamp:
		at, err := time.Parse(time.RFC3339, want)
		return err == nil && at.Equal(v.Time())
	case table.KindList, table.KindObject:
		w, err := table.ParseJSON([]byte(want))
		same := err == nil && w.Kind() == v.Kind() && w.Len() == v.Len()
		for i, item := range v.Items() {
			other := w.Index(i)
			if v.Kind() == table.KindObject {
				other = w.Get(v.Keys()[i])
			}
			same = same && matches(item, other.String())
		}
		return same
	}
	return v.String() == want || (v.Kind() == table.KindString && hex.EncodeToString([]byte(v.Str())) == want) // bytes that are UTF-8 read as text
}
