package plan

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

func expectPlan(t *testing.T, x *Executor, want string) {
	t.Helper()
	got := regexp.MustCompile(`; [\d.]+ ms`).ReplaceAllString(x.steps().String(), "")
	if want = strings.TrimLeft(strings.ReplaceAll(want, "\t", ""), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestExplainMergesAndProjects(t *testing.T) {
	histogram := func() dag.Node {
		rows := &dag.Calculate{In: salesSource(), Expr: formula("datum.amount * 2"), As: "my value"}
		return countOf(&dag.Bin{In: rows, Field: field("my value"), As: [2]string{"lo", "hi"}, Options: ticks.BinOptions{MaxBins: 10}}, "lo", "hi")
	}
	expectPlan(t, NewExecutor([]dag.Node{encode(histogram(), "lo", "n"), &dag.Extent{In: histogram(), Field: field("n")}}, Options{}), `
		#1 Source sales.parquet  [columns: amount]
		#2 Calculate(#1) {datum.amount * 2} -> "my value"
		#3 Extent(#2) "my value"
		#4 Boundaries(#3) maxbins=10
		#5 Bin(#2, #4) "my value" -> lo hi
		#6 Aggregate(#5) count -> n by: lo, hi
		#7 Encode(#6) lo, n
		#8 Extent(#6) n
	`)
}

func TestExplainAnalyzed(t *testing.T) {
	chains := &dag.Calculate{In: &dag.Sequence{Stop: 5000, As: "id"}, Expr: formula("datum.id % 2"), As: "chain"}
	recent := where(&dag.Resolve{In: salesSource()}, "datum.ts >= since")
	joined := &dag.Join{In: recent, From: chains, Kind: dag.JoinLeft, On: []dag.JoinKey{{Left: field("store"), Right: field("id")}}}
	root := encode(countOf(joined, "chain"), "n")
	opts := Options{
		Open: salesFile().open, Analyze: true, Cache: NewCache(1 << 20),
		Scope: func(context.Context) expr.Scope {
			return expr.Values{"since": table.Timestamp(584 * table.MicrosPerDay)}
		},
		Settled: func(string) bool { return true },
	}
	expectPlan(t, ask(t, opts, root), `
		#1 Source sales.parquet  [200 rows; streamed; 2 of 4 columns: ts, store; where ts >= "1971-08-08T00:00:00Z"; 8 of 10 row groups pruned]
		#2 Resolve(#1)  [200 rows; streamed]
		#3 Filter(#2) {datum.ts >= since}  [200 rows; streamed]
		#4 Sequence range=0,5000 -> id  [5000 rows]
		#5 Calculate(#4) {datum.id % 2} -> chain  [5000 rows]
		#6 Join(#3, #5) left on: store = id  [200 rows; streamed]
		#7 Aggregate(#6) count -> n by: chain  [2 rows]
		#8 Encode(#7) n  [2 rows]
	`)
	expectPlan(t, ask(t, opts, root), `
		#1 Source sales.parquet  [200 rows; cache hit]
		#2 Resolve(#1)  [200 rows; cache hit]
		#3 Filter(#2) {datum.ts >= since}  [200 rows; cache hit]
		#4 Sequence range=0,5000 -> id  [5000 rows; cache hit]
		#5 Calculate(#4) {datum.id % 2} -> chain  [5000 rows; cache hit]
		#6 Join(#3, #5) left on: store = id  [200 rows; cache hit]
		#7 Aggregate(#6) count -> n by: chain  [2 rows; cache hit]
		#8 Encode(#7) n  [2 rows; cache hit]
	`)
}

func TestPredicatesStopAtStepsThatReadOtherRows(t *testing.T) {
	const early = "datum.ts < utc(1970, 0, 30)"
	rows := salesSource()
	for name, c := range map[string]struct {
		roots  []dag.Node
		splits int64
	}{
		"direct":      {[]dag.Node{countOf(where(rows, early))}, 1},
		"either":      {[]dag.Node{countOf(where(rows, early)), countOf(where(rows, "datum.ts > utc(1971, 11, 1)"))}, 2},
		"one for all": {[]dag.Node{countOf(where(rows, early)), countOf(rows)}, 10},
		"rewritten":   {[]dag.Node{countOf(where(&dag.Calculate{In: rows, Expr: formula("0"), As: "ts"}, early))}, 10},
		"stacked":     {[]dag.Node{countOf(where(&dag.Stack{In: rows, Field: field("amount"), As: [2]string{"a", "b"}}, early))}, 10},
		"random":      {[]dag.Node{countOf(where(where(rows, "random() < 0.5"), early))}, 10},
	} {
		f := salesFile()
		if ask(t, Options{Open: f.open}, c.roots...); f.splitsRead.Load() != c.splits {
			t.Errorf("%s: read %d splits, want %d", name, f.splitsRead.Load(), c.splits)
		}
	}
}

func TestPruningKeepsDaysInTheChartsZone(t *testing.T) {
	f := &file{rows: tableOf("day", &table.DateColumn{Values: []int32{9, 10, 11}}), splitRows: 1, batchRows: 1}
	for _, name := range []string{"Pacific/Auckland", "America/Los_Angeles"} {
		checkWith(t, where(salesSource(), "time(datum.day) == time(datetime(1970, 0, 11))"), Options{Open: f.open, Zone: zone(name)}, "day | 1970-01-11")
		checkWith(t, where(salesSource(), "datum.day >= datetime(1970, 0, 11) && datum.day <= datetime(1970, 0, 11)"),
			Options{Open: f.open, Zone: zone(name)}, "day | 1970-01-11")
	}
}
