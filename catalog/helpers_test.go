package catalog_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/csv"
	"github.com/prism/prism/source/json"
	"github.com/prism/prism/source/parquet"
)

// lake is a catalog under test, with shorthands that fail the test on an error.
type lake struct {
	*catalog.Catalog
	catalog.Config
	t *testing.T
}

func inMemory(t *testing.T) lake {
	return at(t, catalog.Config{Keys: kv.Memory(), Files: bucket.Memory()})
}

func at(t *testing.T, cfg catalog.Config) lake { return lake{catalog.New(cfg), cfg, t} }

// with returns another process's view of the same stores.
func (l lake) with(change func(*catalog.Config)) lake {
	change(&l.Config)
	return at(l.t, l.Config)
}

func (l lake) ok(results ...any) {
	l.t.Helper()
	if err, _ := results[len(results)-1].(error); err != nil {
		l.t.Fatal(err)
	}
}

func errOf(results ...any) error {
	err, _ := results[len(results)-1].(error)
	return err
}

func hasCode(err error, code diag.Code) bool {
	d, ok := errors.AsType[diag.Diagnostic](err)
	return ok && d.Code == code
}

func (l lake) fails(err error, code diag.Code, says string) {
	l.t.Helper()
	if !hasCode(err, code) || !strings.Contains(err.Error(), says) {
		l.t.Fatalf("got the error %v, want %s saying %q", err, code, says)
	}
}

func (l lake) equal(got, want any) {
	l.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		l.t.Fatalf("got\n%.2000v\nwant\n%.2000v", fmt.Sprint(got), fmt.Sprint(want))
	}
}

// text returns CSV, JSON or Parquet as a source.
func (l lake) text(data string) source.Source {
	l.t.Helper()
	through := opener.Opener{Formats: []source.Format{parquet.Format(), json.Format(), csv.Format()}}
	src, err := through.OpenBytes(l.t.Context(), "input", []byte(data), source.Options{})
	l.ok(err)
	return src
}

func (l lake) add(name, data string, partitionBy ...string) (catalog.Change, error) {
	return l.Append(l.t.Context(), name, catalog.AddOptions{Layout: catalog.Layout{PartitionBy: partitionBy}}, l.text(data))
}

func (l lake) compact() (catalog.Change, error) {
	return l.Compact(l.t.Context(), "t", catalog.CompactOptions{})
}

func (l lake) collect() ([]catalog.Garbage, error) {
	return l.Collect(l.t.Context(), catalog.CollectOptions{Grace: -1})
}

// read returns a table's rows as JSON, or only the values of its one column.
func (l lake) read(ref source.TableRef) ([]string, error) {
	src, err := l.Open(l.t.Context(), ref)
	if err != nil {
		return nil, err
	}
	defer func() { l.ok(src.Close()) }()
	t, _, err := sourcetest.ReadAll(l.t.Context(), src, limits.Limits{})
	var rows []string
	for i := 0; err == nil && i < t.Len(); i++ {
		if row := t.Row(i); row.Len() == 1 {
			rows = append(rows, string(row.Items()[0].AppendJSON(nil)))
		} else {
			rows = append(rows, string(row.AppendJSON(nil)))
		}
	}
	return rows, err
}

func (l lake) rows(name string) []string {
	l.t.Helper()
	rows, err := l.read(source.TableRef{Name: name})
	l.ok(err)
	return rows
}

func (l lake) describe(name string) *catalog.Description {
	l.t.Helper()
	d, err := l.Describe(l.t.Context(), name)
	l.ok(err)
	return d
}

func (l lake) types(name string) (types []string) {
	for _, c := range l.describe(name).Columns {
		types = append(types, c.Type)
	}
	return types
}

// files lists all that is under a folder of the bucket.
func (l lake) files(folder string) (names []string) {
	entries, err := l.Files.List(l.t.Context(), folder)
	l.ok(err)
	for _, e := range entries {
		if e.Folder {
			names = append(names, l.files(e.Name)...)
		} else {
			names = append(names, e.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (l lake) file(name string) string {
	l.t.Helper()
	f, err := l.Files.Open(l.t.Context(), name)
	l.ok(err)
	data := make([]byte, f.Info().Size)
	l.ok(errors.Join(source.ReadRange(f, data, 0), f.Close()))
	return string(data)
}

func (l lake) value(key string) string {
	l.t.Helper()
	value, _, err := l.Keys.Get(l.t.Context(), key)
	l.ok(err)
	return string(value)
}

// edit replaces the first match in a stored value, as another writer might.
func (l lake) edit(key, from, to string) {
	l.t.Helper()
	if !strings.Contains(l.value(key), from) {
		l.t.Fatalf("%s lacks %s: %s", key, from, l.value(key))
	}
	l.ok(l.Keys.Put(l.t.Context(), key, []byte(strings.Replace(l.value(key), from, to, 1))))
}

// expireLocks does what time does to the locks of a process that has died or stalled.
func (l lake) expireLocks() {
	leases, err := l.Keys.Leases(l.t.Context(), 30e9)
	l.ok(err)
	keys, err := leases.List(l.t.Context(), "")
	for _, key := range keys {
		err = errors.Join(err, leases.Delete(l.t.Context(), key, 0))
	}
	l.ok(err)
}
