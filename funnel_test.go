package prism_test

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/internal/cachekey"
	"github.com/prism/prism/internal/icetest"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/iceberg"
)

type lakeRow struct {
	City   string `parquet:"city,id(1)"`
	Amount int64  `parquet:"amount,id(2)"`
}

func lakeTable(store *icetest.Store) (commit func(operation, city string)) {
	t := icetest.New("t", store.Under("t"), nil, icetest.Field(1, "city", "string"), icetest.Field(2, "amount", "long"))
	commit = func(operation, city string) {
		t.Commit(operation, icetest.Data(city, []lakeRow{{city, 1}, {city, 20}}))
	}
	commit("append", "Oslo")
	commit("append", "Lima")
	return commit
}

// twelveViews names one table in several ways, with a filter of its own in each view and a lookup in some.
func twelveViews() []byte {
	var views []string
	for i := range 12 {
		data := []string{`{"url": "t"}`, `{"url": "t/", "format": {"type": "iceberg"}}`, `{"url": "./t", "format": {"type": "iceberg"}, "snapshot": "1"}`}[i%3]
		lookup := []string{"", `, {"lookup": "city", "from": {"data": {"url": "t"}, "key": "city", "fields": ["amount"]}, "as": ["last"]}`}[i%2]
		views = append(views, fmt.Sprintf(`{"data": %s, "transform": [{"filter": "datum.amount > %d"}%s], "mark": "bar",
			"encoding": {"x": {"field": "city"}, "y": {"field": "amount", "aggregate": "sum"}}}`, data, i, lookup))
	}
	return []byte(`{"concat": [` + strings.Join(views, ",") + `]}`)
}

func lakeChart(t *testing.T, store source.Store, spec []byte, format source.Format) *prism.Chart {
	t.Helper()
	chart, err := prism.New(prism.WithStore("", store), prism.WithFormat(format), prism.WithCache(1<<20)).Compile(spec)
	if err != nil {
		t.Fatal(err)
	}
	return chart
}

func drawn(ctx context.Context, chart *prism.Chart, opts ...prism.Option) string {
	var svg bytes.Buffer
	if _, err := chart.Render(ctx, &svg, opts...); err != nil {
		return err.Error()
	}
	return svg.String()
}

func TestARenderLoadsATableOnce(t *testing.T) {
	for _, cache := range []int64{-1, 1 << 20} {
		store := new(icetest.Store)
		commit := lakeTable(store)
		chart := lakeChart(t, store, twelveViews(), iceberg.NewFormat(iceberg.FormatConfig{CacheBytes: cache}))
		opened := func(data bool) string {
			counts := store.Opened()
			maps.DeleteFunc(counts, func(name string, _ int) bool { return !data && strings.HasPrefix(name, "t/data/") })
			return strings.ReplaceAll(fmt.Sprint(counts), "t/metadata/", "")
		}
		first := drawn(t.Context(), chart)
		if got := opened(false); got != "map[data-1.avro:1 data-2.avro:1 snap-1.avro:1 snap-2.avro:1 v2.metadata.json:1]" || !strings.Contains(first, ">Lima<") {
			t.Fatalf("the first render opened %s and gave %.300s", got, first)
		}
		var inputs prism.Inputs
		if second, got := drawn(t.Context(), chart, prism.RecordInputs(&inputs)), opened(true); second != first || got != "map[v2.metadata.json:1]" {
			t.Errorf("the second render opened %s", got)
		}
		if inputs.Changed(t.Context()) {
			t.Error("an unchanged table has changed")
		}
		if commit("append", "Pune"); !inputs.Changed(t.Context()) {
			t.Error("a commit is no change")
		}
		store.Opened()
		if third, got := drawn(t.Context(), chart), opened(false); !strings.Contains(third, ">Pune<") || cache > 0 && got != "map[data-3.avro:1 snap-3.avro:1 v3.metadata.json:1]" {
			t.Errorf("after a commit, a render opened %s and gave %.300s", got, third)
		}
	}
}

func TestCachesKeepUsersApart(t *testing.T) {
	store := &icetest.Store{Allow: func(c source.Caller) bool { return c.User != "lister" }}
	lakeTable(store)
	chart := lakeChart(t, store, twelveViews(), iceberg.Format())
	as := func(user string) string {
		return drawn(source.WithCaller(t.Context(), source.Caller{User: user}), chart)
	}
	for _, user := range []string{"ann", "cy"} {
		if svg, opened := as(user), store.Opened(); !strings.Contains(svg, ">Oslo<") || opened["t/data/Oslo"] == 0 || opened["t/metadata/data-1.avro"] != 1 {
			t.Errorf("%s opened %v", user, opened)
		}
	}
	if got := as("lister"); !strings.Contains(got, "PRISM_SOURCE_DENIED") || strings.Contains(got, "Oslo") {
		t.Errorf("someone who may only list got %.300s", got)
	}
}

func TestCachesKeepApartThoseWhoMayReadOnlyTheMetadata(t *testing.T) {
	for _, pair := range [][2]source.Caller{{{User: "ann"}, {User: "bob"}}, {{Token: "ann's"}, {Token: "bob's"}}, {{}, {Token: "bob's"}}} {
		open, guarded := new(icetest.Store), &icetest.Store{Allow: func(c source.Caller) bool { return c == pair[0] }}
		table := icetest.New("mem://lake/t", guarded.Under("mem://lake/t"), nil, icetest.Field(1, "city", "string"), icetest.Field(2, "amount", "long"))
		table.Commit("append", icetest.Data("", []lakeRow{{"Oslo", 1}}))
		open.Put("v1.metadata.json", table.JSON())
		engine := prism.New(prism.WithStore("", open), prism.WithStore("mem", guarded), prism.WithFormat(iceberg.Format()), prism.WithCache(1<<20))
		chart, err := engine.Compile([]byte(`{"data": {"url": "v1.metadata.json"}, "mark": "bar", "encoding": {"x": {"field": "city"}}}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := drawn(source.WithCaller(t.Context(), pair[0]), chart); !strings.Contains(got, ">Oslo<") {
			t.Fatalf("the reader got %.300s", got)
		}
		if got := drawn(source.WithCaller(t.Context(), pair[1]), chart); !strings.Contains(got, "PRISM_SOURCE_DENIED") {
			t.Errorf("after %q, %q got %.100s", cachekey.Caller(pair[0]), cachekey.Caller(pair[1]), got)
		}
	}
}

func TestFollowTransformsEachAppend(t *testing.T) {
	store := new(icetest.Store)
	commit := lakeTable(store)
	chart := lakeChart(t, store, []byte(`{"data": {"url": "t"}, "transform": [{"filter": "datum.amount > 1"}]}`), iceberg.Format())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got := ""
	err := chart.Follow(ctx, source.Follow{After: "1", Poll: time.Millisecond}, func(a prism.Appended) error {
		if got += fmt.Sprint(a.Snapshot, " ", a.Rows.Len(), " ", a.Rows.Row(0), "; "); a.Snapshot != "2" {
			cancel()
		}
		commit("overwrite", "Rome")
		commit("append", "Pune")
		return nil
	})
	if want := `2 1 {"city":"Lima","amount":20}; 4 1 {"city":"Pune","amount":20}; `; got != want || err == nil {
		t.Errorf("got %s, %v", got, err)
	}
}

// eachGoFile parses the module's code, less its tests.
func eachGoFile(t *testing.T, visit func(path string, file *ast.File)) {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err == nil {
			visit(filepath.ToSlash(path), file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// opensTable reports whether a call has the shape of Opener.Open, Catalog.Open or Format.OpenTable.
// Opening a store's file has the shape of the second, so that is told by its receiver's name.
func opensTable(call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	switch method.Sel.Name {
	case "OpenTable", "OpenSource", "openTable", "locate":
		return len(call.Args) > 1
	case "Open":
		isStore := regexp.MustCompile(`(^|\.)store$`).MatchString(types.ExprString(method.X)) // which opens files
		return len(call.Args) > 1 && regexp.MustCompile(`(?i)ctx|context`).MatchString(types.ExprString(call.Args[0])) && !isStore
	}
	return false
}

func TestTablesAreOpenedOnlyInTheFunnel(t *testing.T) {
	// Sources and catalogs open their own files, the table commands draw nothing, and plot looks at a source to write a spec, which it then renders.
	// The rows of --each are parameters, and no chart's data.
	exempt := regexp.MustCompile(`^(source|catalog|bench|internal/(lake|icetest|opener))/|^cmd/prism/(table|table_add|describe|history|plot|each)\.go$`)
	const funnel, executor = "open.go", "plan/feed.go" // which calls the funnel through Options.Open
	const batch = "batch_sources.go"                   // which calls it too, with one set of pins for all its rows
	found := map[string]int{}
	eachGoFile(t, func(path string, file *ast.File) {
		ast.Inspect(file, func(n ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok && opensTable(call) && !exempt.MatchString(path) {
				found[path]++
			}
			return true
		})
	})
	if found[funnel] == 0 || found[executor] != 1 || found[batch] != 1 || len(found) != 3 {
		t.Errorf("tables are opened in %v; a render must open them through job.open, which pins them", found)
	}
}

func TestEveryCacheSaysWhoSharesIt(t *testing.T) {
	cache, declared := regexp.MustCompile(`[cC]ache$|LRU|^lru`), regexp.MustCompile(`(?m)^Sharing: (per user|shared)`)
	var caches int
	eachGoFile(t, func(path string, file *ast.File) {
		for _, decl := range file.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok != token.TYPE && group.Tok != token.VAR {
				continue
			}
			for _, spec := range group.Specs {
				name, doc := "", group.Doc.Text()
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					name, doc = spec.Name.Name, doc+spec.Doc.Text()
				case *ast.ValueSpec:
					name, doc = spec.Names[0].Name, doc+spec.Doc.Text()
				}
				if cache.MatchString(name) {
					if caches++; !declared.MatchString(doc) {
						t.Errorf(`%s: the comment on %s needs a line that starts "Sharing: per user" or "Sharing: shared"`, path, name)
					}
				}
			}
		}
	})
	if caches == 0 {
		t.Error("no cache was found")
	}
}
