package plan

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// salesFile has 10 splits of 100 rows, each 73 days long.
func salesFile() *file {
	return &file{rows: sales(1000), splitRows: 100, batchRows: 32, info: source.Info{Name: "sales", Version: "1"}}
}

func salesSource() *dag.Source { return &dag.Source{At: "/data", URL: "sales.parquet"} }

func countOf(in dag.Node, by ...string) *dag.Aggregate {
	return &dag.Aggregate{In: in, At: "/aggregate", GroupBy: fields(by...), Measures: []dag.Measure{{Op: "count", As: "n"}}}
}

// ask evaluates the roots in turn.
func ask(t *testing.T, opts Options, roots ...dag.Node) *Executor {
	t.Helper()
	x := NewExecutor(roots, opts)
	for _, n := range roots {
		if _, err := x.Table(t.Context(), n); err != nil {
			t.Fatal(err)
		}
	}
	return x
}

func TestSourceIsOpenedAndClosedOnce(t *testing.T) {
	f := salesFile()
	x := ask(t, Options{Open: f.open, without: allRules}, countOf(salesSource()), encode(salesSource(), "store"))
	if err := errors.Join(x.Close(), x.Close()); err != nil || f.opens.Load() != 1 || f.closes.Load() != 1 {
		t.Errorf("opened %d times and closed %d: %v", f.opens.Load(), f.closes.Load(), err)
	}
}

func TestSourcesThatPrintAlikeStayApart(t *testing.T) {
	f := salesFile()
	ask(t, Options{Open: f.open}, countOf(&dag.Source{URL: "https://host.test/f?v=1"}), countOf(&dag.Source{URL: "https://host.test/f?v=2"}))
	if f.opens.Load() != 2 {
		t.Errorf("opened %d sources", f.opens.Load())
	}
	check(t, &dag.Join{In: inline(`[{'a':1}]`), From: inline(`[{'a':2}]`), Kind: dag.JoinAnti, On: []dag.JoinKey{{Left: field("a"), Right: field("a")}}}, "a | 1")
}

func TestSourceErrorsPointAtTheSpec(t *testing.T) {
	expectOne(t, failure(t, salesSource(), Options{}), diag.SourceDenied, "/data", "only inline")

	f := salesFile()
	f.onBatch = func(_ context.Context, split int) error {
		if split >= 3 {
			return diag.Errorf(diag.SourceMalformed, "", "split %d is damaged", split)
		}
		return nil
	}
	expectOne(t, failure(t, countOf(salesSource()), Options{Open: f.open, Workers: 8}), diag.SourceMalformed, "/data", "split 3")

	f.onBatch = func(context.Context, int) error { panic("out of range") }
	expectOne(t, failure(t, countOf(salesSource()), Options{Open: f.open, Workers: 8}), diag.InternalError, "/data", "out of range")
}

func TestScanRestarts(t *testing.T) {
	f := salesFile()
	var restarted atomic.Bool
	f.onBatch = func(_ context.Context, split int) error {
		if split == 5 && !restarted.Swap(true) {
			return source.ErrRestart
		}
		return nil
	}
	if got, _ := run(t, countOf(salesSource()), Options{Open: f.open, Workers: 4}); got != "n | 1000" || !restarted.Load() {
		t.Error(got)
	}
}

func TestScansAreShared(t *testing.T) {
	rows := &dag.Resolve{In: salesSource()}
	bin := &dag.Bin{In: rows, Field: field("amount"), As: [2]string{"lo", "hi"}, Options: ticks.BinOptions{MaxBins: 10}}
	for _, c := range []struct {
		name    string
		roots   []dag.Node
		without rules
		scans   int64
	}{
		{"siblings", []dag.Node{countOf(rows, "region"), countOf(where(rows, "datum.amount > 5")), encode(rows, "ts")}, 0, 1},
		{"unshared", []dag.Node{countOf(rows, "region"), countOf(rows, "store")}, shareScans, 2},
		{"equal nodes", []dag.Node{countOf(rows, "region"), countOf(rows, "region")}, shareScans, 1},
		{"extent, then bins", []dag.Node{countOf(bin, "lo"), countOf(bin, "hi"), countOf(rows, "region")}, 0, 2},
	} {
		f := salesFile()
		ask(t, Options{Open: f.open, without: c.without}, c.roots...)
		if got := f.splitsRead.Load(); got != 10*c.scans {
			t.Errorf("%s: read %d splits, want %d", c.name, got, 10*c.scans)
		}
	}
}

func TestExtentOfABinSkipsRowGroups(t *testing.T) {
	for _, name := range []string{"amount", "store"} {
		bin := &dag.Bin{In: &dag.Resolve{In: salesSource()}, Field: field(name), Options: ticks.BinOptions{Exact: true}}
		find := func(without rules) (ticks.Bins, int64) {
			f := &file{rows: sales(10_000), splitRows: 100, batchRows: 64}
			bins, err := NewExecutor([]dag.Node{bin}, Options{Open: f.open, without: without}).Bins(t.Context(), bin)
			if err != nil {
				t.Fatal(err)
			}
			return bins, f.splitsRead.Load()
		}
		want, _ := find(pruneExtents)
		if got, splits := find(0); got != want || splits > 60 {
			t.Errorf("%s: got %v from %d of 100 splits, want %v", name, got, splits, want)
		}
	}
}

func TestSiblingErrorIsItsOwn(t *testing.T) {
	good, bad := countOf(salesSource(), "region"), countOf(salesSource(), "regoin")
	x := NewExecutor([]dag.Node{good, bad}, Options{Open: salesFile().open})
	if _, err := x.Table(t.Context(), good); err != nil {
		t.Error(err)
	}
	_, err := x.Table(t.Context(), bad)
	expectOne(t, diag.From(err, "", ""), diag.ResolveUnknownField, "/field/regoin", `"region"`)
}

// scope answers names with a function.
type scope struct {
	expr.Values
	value func(name string) (table.Value, error)
}

func (s scope) Value(name string) (table.Value, bool, error) {
	v, err := s.value(name)
	return v, true, err
}

// withExtents returns an executor in which each name is the top of an extent.
func withExtents(opts Options, extents map[string]*dag.Extent, roots ...dag.Node) *Executor {
	var x *Executor
	opts.Scope = func(ctx context.Context) expr.Scope {
		return scope{value: func(name string) (table.Value, error) {
			ends, err := x.Table(ctx, extents[name])
			if err != nil {
				return table.Null(), err
			}
			return ends.Column("max").ValueAt(0), nil
		}}
	}
	for _, e := range extents {
		roots = append(roots, e)
	}
	x = NewExecutor(roots, opts)
	return x
}

func TestValueFromTheSameSource(t *testing.T) {
	rows := salesSource()
	top := countOf(where(rows, "datum.amount == top"))
	x := withExtents(Options{Open: salesFile().open}, map[string]*dag.Extent{"top": {In: rows, Field: field("amount")}}, top)
	if out, err := x.Table(t.Context(), top); err != nil || show(out) != "n | 1" {
		t.Error(out, err)
	}
}

func TestCycleIsADiagnostic(t *testing.T) {
	for _, opts := range []Options{{}, {Cache: NewCache(1 << 20)}, {without: allRules}} {
		a := &dag.Extent{In: where(salesSource(), "datum.amount < b"), Field: field("amount")}
		b := &dag.Extent{In: where(salesSource(), "datum.amount < a"), Field: field("amount")}
		opts.Open = salesFile().open
		x := withExtents(opts, map[string]*dag.Extent{"a": a, "b": b})
		var wg sync.WaitGroup
		for _, e := range []*dag.Extent{a, b} {
			wg.Go(func() {
				_, err := x.Table(t.Context(), e)
				if list := diag.From(err, "", ""); len(list) != 1 || list[0].Code != diag.PlanCycle {
					t.Errorf("got %v", err)
				}
			})
		}
		wg.Wait()
	}
}

func TestCancellationStopsAScan(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f := salesFile()
	f.onBatch = func(context.Context, int) error { cancel(); return nil }
	n := countOf(salesSource())
	_, err := NewExecutor([]dag.Node{n}, Options{Open: f.open, Workers: 2}).Table(ctx, n)
	if !errors.Is(err, context.Canceled) || f.splitsRead.Load() > 2 {
		t.Errorf("read %d splits: %v", f.splitsRead.Load(), err)
	}
}

func TestLimits(t *testing.T) {
	few := Options{Open: salesFile().open, Limits: limits.Limits{Rows: 50}}
	if got, _ := run(t, countOf(where(salesSource(), "datum.store >= 0")), few); got != "n | 1000" {
		t.Errorf("a streamed scan gave %s", got)
	}
	keys := &dag.Calculate{In: &dag.Sequence{Stop: 20, As: "i"}, Expr: formula("1"), As: "k"}
	for name, n := range map[string]dag.Node{
		"held rows": encode(salesSource(), "store"),
		"groups":    countOf(salesSource(), "ts"),
		"sequence":  &dag.Sequence{Stop: 1e18},
		"join":      &dag.Join{In: keys, From: keys, Kind: dag.JoinInner, On: []dag.JoinKey{{Left: field("k"), Right: field("k")}}, Columns: []dag.Output{{As: "j", Field: field("i")}}},
		"impute":    &dag.Impute{In: keys, Field: field("k"), Key: field("i"), GroupBy: fields("i")},
	} {
		if list := failure(t, n, few); list[0].Code != diag.ResolveTooManyRows {
			t.Errorf("%s: %v", name, list)
		}
	}

	tight := Options{Open: salesFile().open, Limits: limits.Limits{Memory: 6000}, Workers: 1}
	median := &dag.Aggregate{In: salesSource(), Measures: []dag.Measure{measure("median", "amount")}}
	for _, n := range []dag.Node{median, encode(salesSource(), "store"), &dag.Sequence{Stop: 1000}} {
		if list := failure(t, n, tight); list[0].Code != diag.LimitExceeded {
			t.Error(list)
		}
	}
	if got, _ := run(t, countOf(countOf(salesSource(), "region")), tight); got != "n | 4" {
		t.Error(got)
	}
}

func TestNoRowsNamesTheStep(t *testing.T) {
	late := where(where(&dag.Resolve{In: salesSource()}, "datum.ts > utc(1999, 0)"), "datum.store > 5")
	late.At = "/second"
	for _, without := range []rules{0, allRules} {
		_, warnings := run(t, encode(countOf(late, "region"), "n"), Options{Open: salesFile().open, without: without})
		expectOne(t, warnings, diag.PlanNoRows, "/filter", "this filter")
	}
	_, warnings := run(t, encode(inline(`[]`)), Options{})
	expectOne(t, warnings, diag.PlanNoRows, "/data", "the data has none")

	rows := inline(`[{'a':1}]`)
	if warnings := ask(t, Options{}, encode(rows, "a"), encode(where(rows, "false"), "a")).Warnings(); len(warnings) > 0 {
		t.Errorf("one empty layer gave %v", warnings)
	}
}

func TestSmallPlansAllocateLittle(t *testing.T) {
	roots := bars()
	if n := testing.AllocsPerRun(20, func() { evaluateAll(t, roots, Options{}) }); n > 260 {
		t.Errorf("%v allocations", n)
	}
}

func TestOnlyRootsCanBeAskedFor(t *testing.T) {
	rows := inline(`[{'a':1,'b':2}]`)
	_, err := NewExecutor([]dag.Node{encode(rows, "a")}, Options{}).Table(t.Context(), rows)
	if err == nil || !strings.Contains(err.Error(), "not a root") {
		t.Error(err)
	}
}
