package plan

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/reduce"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// drawStep puts a random step on top of in, and keeps its columns.
func drawStep(t *rapid.T, in dag.Node, others []dag.Node) dag.Node {
	key := field(rapid.SampledFrom(keyNames).Draw(t, "key"))
	switch rapid.IntRange(0, 11).Draw(t, "step") {
	case 0, 1:
		return where(in, rapid.SampledFrom([]string{
			"datum.id > 12", "datum.id < 30 && datum.f > 0", "datum.i < 1", "!(datum.f >= 1)", "datum.s == 'a'", "isValid(datum.t)",
			"datum.t >= utc(1970, 1, 1)", "random() < 0.5", "false",
		}).Draw(t, "predicate"))
	case 2:
		text := rapid.SampledFrom([]string{"datum.f / 3", "40 - datum.id", "datum.i > 0 ? datum.f : null", "random()"}).Draw(t, "formula")
		return &dag.Calculate{In: in, Expr: formula(text), As: rapid.SampledFrom([]string{"f", "id"}).Draw(t, "as")}
	case 3:
		return &dag.Bin{In: in, Field: field("id"), As: [2]string{"i", "f"}, Options: ticks.BinOptions{MaxBins: 4}}
	case 4:
		return &dag.TimeUnit{In: in, Field: field("t"), Unit: unit("month"), As: [2]string{"t", "m"}}
	case 5:
		return &dag.Resolve{In: in, Parses: []dag.Parse{{Field: field("i"), Type: dag.TypeNumber}, {Field: field("t"), Type: dag.TypeDate}}}
	case 6:
		from := &dag.Aggregate{In: rapid.SampledFrom(others).Draw(t, "from"), GroupBy: []dag.Field{key}, Measures: []dag.Measure{measure("mean", "f")}}
		if rapid.Bool().Draw(t, "lookup") {
			return &dag.Join{In: in, From: from, Kind: dag.JoinLookup, On: []dag.JoinKey{{Left: key, Right: key}}, Columns: []dag.Output{{As: "f", Field: field("mean")}}}
		}
		return &dag.Join{In: in, From: where(from, "datum.mean > 0.5"), Kind: dag.JoinSemi, On: []dag.JoinKey{{Left: key, Right: key}}}
	case 7:
		return &dag.Stack{In: in, Field: field("id"), GroupBy: []dag.Field{key}, Offset: dag.OffsetNormalize, As: [2]string{"m", "f"}}
	case 8:
		return &dag.JoinAggregate{In: in, GroupBy: []dag.Field{key}, Measures: []dag.Measure{{Op: "mean", Field: field("f"), As: rapid.SampledFrom([]string{"f", "i"}).Draw(t, "as")}}}
	case 9:
		return &dag.Fold{In: in, Fields: fields("f", "i"), As: [2]string{"s", "f"}}
	case 10:
		op := rapid.SampledFrom([]string{"rank", "row_number", "dense_rank"})
		ranks := &dag.Window{In: in, Measures: []dag.Measure{{Op: op.Draw(t, "op"), As: "i"}, {Op: op.Draw(t, "other"), As: "f"}}}
		ranks.Sort = []dag.SortKey{{Field: key, Descending: rapid.Bool().Draw(t, "descending")}, {Field: field("f")}}
		if rapid.Bool().Draw(t, "grouped") {
			ranks.GroupBy = fields("s")
		}
		return where(ranks, rapid.SampledFrom([]string{"datum.i <= 2", "datum.i < 3.5 && datum.f > 1", "datum.i == 1 || datum.id > 20", "!(datum.i > 1)", "datum.i != 2"}).Draw(t, "keep"))
	}
	return &dag.Sort{In: in, By: []dag.SortKey{{Field: key}}}
}

func drawRoot(t *rapid.T, in dag.Node) dag.Node {
	names := rapid.SliceOfNDistinct(rapid.SampledFrom(keyNames), 0, 3, rapid.ID).Draw(t, "names")
	switch rapid.IntRange(0, 3).Draw(t, "root") {
	case 0:
		return encode(in, names...)
	case 1:
		return &dag.Extent{In: in, Field: field("f")}
	}
	n := &dag.Aggregate{In: in, GroupBy: fields(names...), Measures: []dag.Measure{measure("sum", "f")}}
	for _, op := range rapid.SliceOfN(rapid.SampledFrom(reduce.Ops()), 0, 2).Draw(t, "ops") {
		n.Measures = append(n.Measures, dag.Measure{Op: op, Field: field("f"), Param: 0.5, As: op})
	}
	return n
}

// showAll evaluates the roots, each on a goroutine of its own, and prints them to the last bit.
func showAll(t rapid.TB, roots []dag.Node, opts Options) string {
	x := NewExecutor(roots, opts)
	shown := make([]string, len(roots))
	var wg sync.WaitGroup
	for i, n := range roots {
		wg.Go(func() {
			if out, err := x.Table(context.Background(), n); err != nil {
				t.Errorf("%v\n%s", err, x.steps())
			} else {
				shown[i] = show(out)
			}
		})
	}
	wg.Wait()
	return strings.Join(shown, "\n")
}

func TestResultsDoNotDependOnHowAPlanRuns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t, "data", 60)
		nodes := []dag.Node{&dag.Source{URL: "f"}}
		for range rapid.IntRange(0, 6).Draw(t, "steps") {
			nodes = append(nodes, drawStep(t, nodes[len(nodes)-1-rapid.IntRange(0, len(nodes)-1).Draw(t, "on")], nodes))
		}
		var roots []dag.Node
		for range rapid.IntRange(1, 4).Draw(t, "roots") {
			roots = append(roots, drawRoot(t, nodes[len(nodes)-1-rapid.IntRange(0, len(nodes)-1).Draw(t, "on")]))
		}
		split := rapid.IntRange(1, 20).Draw(t, "split")
		variant := func(opts Options) string {
			f := &file{rows: rows, splitRows: split, batchRows: rapid.IntRange(1, 9).Draw(t, "batch"), info: source.Info{Version: "1"}}
			f.counted, opts.Open = rapid.Bool().Draw(t, "counted"), f.open
			return showAll(t, roots, opts)
		}
		want, cache := variant(Options{without: allRules, Workers: 1}), NewCache(1<<20)
		for i, opts := range []Options{
			{Workers: 1}, {Workers: 8}, {Workers: 8, without: rules(rapid.IntRange(0, 1<<16).Draw(t, "rules"))}, {Cache: cache}, {Cache: cache},
		} {
			if got := variant(opts); got != want {
				t.Fatalf("variant %d:\n%s\nwant\n%s\n%s", i, got, want, NewExecutor(roots, opts).steps())
			}
		}
	})
}

// sales returns made-up rows in time order.
func sales(n int) *table.Table {
	random := rand.New(rand.NewPCG(1, 2))
	ts, store, amount := &table.TimestampColumn{}, &table.IntColumn{}, &table.FloatColumn{}
	region := &table.StringColumn{Values: strings.Fields("north south east west")}
	for i := range n {
		ts.Values = append(ts.Values, int64(i)*(730*table.MicrosPerDay/int64(n)))
		store.Values, region.Codes = append(store.Values, random.Int64N(5000)), append(region.Codes, random.Int32N(4))
		if amount.Values = append(amount.Values, 500*random.Float64()); random.IntN(50) == 0 {
			amount.Nulls.Set(i)
		}
	}
	return tableOf("ts region store amount", ts, region, store, amount)
}

func TestLargeTablesInMemoryGiveTheSameBits(t *testing.T) {
	rows := where(&dag.Calculate{In: &dag.Source{Table: sales(3*cutRows + 5)}, Expr: formula("datum.amount / 3"), As: "third"}, "datum.store > 99")
	measures := []dag.Measure{measure("sum", "third"), measure("stdev", "third"), measure("median", "third"), measure("distinct", "store")}
	roots := []dag.Node{
		&dag.Aggregate{In: rows, GroupBy: fields("region"), Measures: measures},
		&dag.Aggregate{In: &dag.Calculate{In: rows, Expr: formula("datum.store % 3"), As: "k"}, GroupBy: fields("k"), Measures: measures[:1]},
		&dag.Aggregate{In: &dag.Calculate{In: rows, Expr: formula("round(datum.amount * 400)"), As: "k"}, GroupBy: fields("k"), Measures: measures},
		encode(where(rows, "datum.amount > 499.9"), "ts", "third"),
	}
	want := showAll(t, roots, Options{without: allRules, Workers: 1})
	for _, opts := range []Options{{Workers: 1}, {Workers: 8}} {
		if got := showAll(t, roots, opts); got != want {
			t.Errorf("with %d workers:\n%.400s\nwant\n%.400s", opts.Workers, got, want)
		}
	}
}

func TestKeysThatHardlyRepeat(t *testing.T) {
	const keys = 3 * trialRows
	rows := &dag.Calculate{In: &dag.Sequence{Stop: 12 * keys, As: "i"}, Expr: formula("'k' + datum.i % " + strconv.Itoa(keys)), As: "k"}
	totals := &dag.Aggregate{In: rows, GroupBy: fields("k"), Measures: []dag.Measure{{Op: "count", As: "n"}, measure("min", "i"), measure("median", "i")}}
	right := where(totals, "datum.n == 12 && datum.k == 'k' + datum.min && datum.median == datum.min + 5.5 * "+strconv.Itoa(keys))
	check(t, countOf(right), "n | "+strconv.Itoa(keys))

	ids := &table.IntColumn{Values: make([]int64, looseRows+1000)}
	for i := range ids.Values {
		ids.Values[i] = int64(i % keys)
	}
	oneSplit := &file{rows: tableOf("k", ids), splitRows: ids.Len(), batchRows: 5000}
	counts := &dag.Aggregate{In: countOf(salesSource(), "k"), Measures: []dag.Measure{measure("valid", "k"), measure("sum", "n")}}
	checkWith(t, counts, Options{Open: oneSplit.open}, fmt.Sprint("valid sum | ", keys, ids.Len()))
}
