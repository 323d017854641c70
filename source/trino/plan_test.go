package trino

import (
	"flag"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/explain"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata")

// TestGoldenSQL pins the plan and the queries of each spec in testdata. That they are right is for the integration tests to show.
func TestGoldenSQL(t *testing.T) {
	f := newFake(t, httptest.NewServer, func(string) reply { return reply{failure: "EXPLAIN_READS_NO_ROWS"} })
	e := f.engine(t, prism.WithFS(os.DirFS("testdata")))
	specs, _ := filepath.Glob("testdata/*.yaml")
	for _, spec := range specs {
		chart, err := e.CompileFile(filepath.Base(spec))
		if err != nil {
			t.Fatal(err)
		}
		steps, warnings, err := chart.Explain(t.Context())
		if err != nil || len(warnings) > 0 {
			t.Fatal(spec, warnings, err)
		}
		golden := strings.TrimSuffix(spec, "yaml") + "plan"
		if *update {
			err = os.WriteFile(golden, []byte(steps.String()), 0o644)
		}
		if want, _ := os.ReadFile(golden); err != nil || string(want) != steps.String() {
			t.Errorf("%s has changed (%v); -update rewrites it:\n%s", golden, err, steps)
		}
	}
	if plans, _ := filepath.Glob("testdata/*.plan"); len(plans) != len(specs) || len(specs) == 0 || len(f.queries) > 0 {
		t.Errorf("%d specs have %d plans, and ran %q", len(specs), len(plans), f.queries)
	}
}

func TestTheOrderThatRowsArriveInIsOfNoAccount(t *testing.T) {
	const spec = "{data: {table: sales}, mark: arc, encoding: {color: {field: item, sort: null}, theta: {aggregate: count}}}"
	forwards := newFake(t, httptest.NewServer, counts)
	backwards := newFake(t, httptest.NewServer, func(sql string) reply {
		re := counts(sql)
		slices.Reverse(re.pages)
		return re
	})
	if mustRender(t.Context(), t, forwards.engine(t), spec) != mustRender(t.Context(), t, backwards.engine(t), spec) {
		t.Error("the charts differ")
	}
}

func TestViewsShareAQuery(t *testing.T) {
	f := newFake(t, httptest.NewServer, counts)
	mustRender(t.Context(), t, f.engine(t), `
vconcat:
  - `+byItem+`
  - data: {table: sales}
    transform: [{aggregate: [{op: count, as: n}], groupby: [item]}]
    mark: point
    encoding: {x: {field: item}, y: {field: n, type: quantitative}}`)
	if got := seen(f, &f.queries); len(got) != 1 {
		t.Errorf("ran %q", got)
	}
}

func TestOnlyAVersionIsCached(t *testing.T) {
	f := newFake(t, httptest.NewServer, counts)
	var e *prism.Engine
	expect := func(user, snapshot string, queries int) {
		t.Helper()
		f.mu.Lock()
		f.snapshot, f.queries = snapshot, nil
		f.mu.Unlock()
		mustRender(source.WithCaller(t.Context(), source.Caller{User: user}), t, e, byItem)
		got := seen(f, &f.queries)
		if len(got) != queries || queries > 0 && strings.Contains(got[0], " FOR VERSION AS OF "+snapshot) != (snapshot != "") {
			t.Errorf("%s at snapshot %q ran %q, want %d queries", user, snapshot, got, queries)
		}
	}
	e = f.engine(t, prism.WithCache(1<<20))
	expect("ann", "", 1)
	expect("ann", "", 1)

	e = f.engine(t, prism.WithCache(1<<20))
	expect("ann", "7", 1)
	expect("bob", "7", 0)
	expect("ann", "8", 1)

	e = prism.New(prism.WithCache(1<<20), prism.WithCatalog(f.catalog(t, Config{Caller: CallerUser})))
	expect("ann", "7", 1)
	expect("ann", "7", 0)
	expect("bob", "7", 1)
}

func TestTooManyRowsBlameTheStepThatStayed(t *testing.T) {
	f := newFake(t, httptest.NewServer, func(string) reply {
		return reply{columns: "a double", pages: []string{"[[1], [2], [3]]", "[[4], [5], [6]]", "[[7]]"}}
	})
	e := f.engine(t, prism.WithLimits(limits.Limits{Rows: 5}))
	for _, c := range []struct{ transforms, words, at string }{
		{"{filter: datum.paid}, {window: [{op: sum, field: amount, as: v}]}", "this window step cannot run on Trino", "/transform/1"},
		{"{calculate: log(datum.amount), as: v}, {filter: datum.v > 0}", "this calculate step cannot run on Trino, because it calls log", "/transform/0"},
		{"{calculate: datum.amount * 2, as: v}", "no step aggregates these rows", "/"},
	} {
		_, err := render(t.Context(), e, "{data: {table: sales}, transform: ["+c.transforms+"], mark: tick, encoding: {x: {field: v, type: quantitative}}}")
		if at, _ := wantError(t, err, diag.ResolveTooManyRows, c.words); !strings.HasPrefix(at, c.at) {
			t.Errorf("%v is at %s", err, at)
		}
	}
	if got := seen(f, &f.cancelled); len(got) != 3 {
		t.Errorf("cancelled %q", got)
	}
}

func TestAWrongFieldRunsNoQuery(t *testing.T) {
	f := newFake(t, httptest.NewServer, counts)
	for _, spec := range []string{
		strings.Replace(byItem, "item", "itme", 1),
		"{data: {table: sales}, mark: tick, encoding: {x: {field: itme}, y: {field: day}}}",
	} {
		_, err := render(t.Context(), f.engine(t), spec)
		if _, hint := wantError(t, err, diag.ResolveUnknownField, `"itme"`); !strings.Contains(hint, `"item"`) || len(seen(f, &f.queries)) > 0 {
			t.Errorf("%v, after %q", hint, f.queries)
		}
	}
}

func TestAWrongFieldAfterAnAggregateRunsNoQuery(t *testing.T) {
	f := newFake(t, httptest.NewServer, counts)
	_, err := render(t.Context(), f.engine(t), "{data: {table: sales}, transform: [{aggregate: [{op: count, as: n}], groupby: [item]}], mark: tick, encoding: {x: {field: itme}}}")
	if _, hint := wantError(t, err, diag.ResolveUnknownField, `"itme"`); !strings.Contains(hint, `"item"`) || len(seen(f, &f.queries)) > 0 {
		t.Errorf("%v, after %q", hint, f.queries)
	}
}

func TestAnEmptyResultNamesItsFilter(t *testing.T) {
	f := newFake(t, httptest.NewServer, func(sql string) reply {
		if strings.Contains(sql, `"store"`) {
			return reply{columns: "a varchar, b bigint"}
		}
		return reply{columns: "a boolean", pages: []string{"[[true]]"}}
	})
	chart, _ := f.engine(t).Compile([]byte("{transform: [{filter: datum.paid}, {filter: datum.store > 9}, {filter: datum.amount > 0}], " + byItem[1:]))
	_, warnings, err := chart.DrawnRows(t.Context())
	if err != nil || len(warnings) != 1 || warnings[0].Code != diag.PlanNoRows || !strings.HasPrefix(string(warnings[0].Pointer), "/transform/1") {
		t.Errorf("got %v and %v", warnings, err)
	}
}

func TestAnalyzeShowsEachQuery(t *testing.T) {
	f := newFake(t, httptest.NewServer, counts)
	chart, _ := f.engine(t).Compile([]byte(byItem))
	steps, _, err := chart.Analyze(t.Context())
	i := slices.IndexFunc(steps, func(s explain.Step) bool { return s.Query != "" })
	if err != nil || i < 0 || steps[i].Query != f.queries[0] || steps[i].Run == nil || steps[i].Run.Rows != 2 || steps[i].Run.QueryID == "" {
		t.Errorf("%v\n%s", err, steps)
	}
}
