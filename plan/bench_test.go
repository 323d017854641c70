package plan

import (
	"strconv"
	"testing"

	"github.com/prism/prism/internal/allocs"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

// bars returns the plan of a stacked bar chart of five rows, with its domains.
func bars() []dag.Node {
	rows := &dag.Resolve{In: inline(`[{'a':'A','b':5},{'a':'B','b':15},{'a':'C','b':25},{'a':'D','b':35},{'a':'E','b':45}]`)}
	stack := &dag.Stack{In: rows, Field: field("b"), GroupBy: fields("a"), As: [2]string{"b_start", "b_end"}}
	valid := where(stack, "isValid(datum.b) && isFinite(+datum.b)")
	return []dag.Node{
		encode(valid, "a", "b_start", "b_end"),
		&dag.Sort{In: &dag.Aggregate{In: valid, GroupBy: fields("a")}, By: []dag.SortKey{{Field: field("a")}}},
		&dag.Extent{In: valid, Field: field("b_start")},
		&dag.Extent{In: valid, Field: field("b_end")},
	}
}

func evaluateAll(t testing.TB, roots []dag.Node, opts Options) {
	x := NewExecutor(roots, opts)
	for _, n := range roots {
		if _, err := x.Table(t.Context(), n); err != nil {
			t.Fatal(err)
		}
	}
}

func BenchmarkBars(b *testing.B) {
	roots := bars()
	b.ReportAllocs()
	for b.Loop() {
		evaluateAll(b, roots, Options{})
	}
}

func kernels(n int) (cases []allocs.Case) {
	rows := &dag.Source{Table: sales(n)}
	total := func(in dag.Node, by ...string) dag.Node {
		return &dag.Aggregate{In: in, GroupBy: fields(by...), Measures: []dag.Measure{measure("sum", "amount")}}
	}
	bin := func(in dag.Node, name string, step float64) dag.Node {
		return &dag.Bin{In: in, Field: field(name), As: [2]string{name + "0", name + "1"}, Range: &[2]float64{0, 100 * step}, Options: ticks.BinOptions{Step: step}}
	}
	chains := &dag.Calculate{In: &dag.Sequence{Stop: 5000, As: "id"}, Expr: formula("'chain-' + datum.id % 20"), As: "chain"}
	names := make([]string, n)
	for i := range names {
		names[i] = "user-" + strconv.Itoa(i*7919%200_000)
	}
	month := &dag.TimeUnit{In: where(rows, "datum.store > 1000"), Field: field("ts"), Unit: unit("yearmonth"), As: [2]string{"m0", "m1"}}
	for _, c := range []struct {
		name string
		most float64 // at 65,536 rows
		root dag.Node
	}{
		{"monthly", 900, total(month, "m0", "m1", "region")},
		{"heatmap", 950, total(bin(bin(rows, "store", 50), "amount", 5), "store0", "store1", "amount0", "amount1")},
		{"lookup", 16000, total(&dag.Join{In: rows, From: chains, Kind: dag.JoinLookup, On: []dag.JoinKey{{Left: field("store"), Right: field("id")}}}, "chain")},
		{"quartiles", 400, &dag.Aggregate{In: rows, GroupBy: fields("region"), Measures: []dag.Measure{measure("q1", "amount"), measure("q3", "amount")}}},
		{"many keys", 700, total(&dag.Source{Table: draft.Extend(rows.Table, []string{"name"}, &table.StringColumn{Values: names})}, "name")},
		{"fold", 1000, &dag.Aggregate{In: &dag.Fold{In: rows, Fields: fields("store", "amount"), As: [2]string{"key", "value"}}, GroupBy: fields("key"), Measures: []dag.Measure{measure("mean", "value")}}},
		{"sort", 100, encode(&dag.Sort{In: rows, By: []dag.SortKey{{Field: field("amount")}}}, "store")},
	} {
		cases = append(cases, allocs.Case{Name: c.name, Most: c.most, Run: func(tb testing.TB) { evaluateAll(tb, []dag.Node{c.root}, Options{Workers: 1}) }})
	}
	return cases
}

func BenchmarkMillionRows(b *testing.B) { allocs.Bench(b, kernels(1<<20)...) }

func TestKernelAllocations(t *testing.T) { allocs.Hold(t, kernels(1<<16)...) }
