package plan

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/table"
)

// columnText prints the rows of one column of a root.
func columnText(t *testing.T, n dag.Node, name string) string {
	t.Helper()
	got, _ := run(t, encode(n, name), Options{})
	return strings.ReplaceAll(strings.TrimPrefix(got, name+" | "), " | ", " ")
}

func TestWindowOperations(t *testing.T) {
	in := inline(`[{'k':1,'v':5},{'k':2,'v':null},{'k':2,'v':3},{'k':3,'v':0},{'k':4,'v':8}]`)
	for _, tc := range []struct {
		op    string
		param float64
		frame *dag.Frame
		want  string
	}{
		{"row_number", 0, nil, "1 2 3 4 5"},
		{"rank", 0, nil, "1 2 2 4 5"},
		{"dense_rank", 0, nil, "1 2 2 3 4"},
		{"percent_rank", 0, nil, "0 0.25 0.25 0.75 1"},
		{"cume_dist", 0, nil, "0.2 0.6 0.6 0.8 1"},
		{"ntile", 2, nil, "1 2 2 2 2"},
		{"lag", 0, nil, "null 5 null 3 0"},
		{"lead", 2, nil, "3 0 8 null null"},
		{"prev_value", 0, nil, "5 5 3 0 8"},
		{"next_value", 0, nil, "5 3 3 0 8"},
		{"last_value", 0, nil, "5 3 3 0 8"},
		{"nth_value", 3, nil, "null 3 3 3 3"},
		{"sum", 0, nil, "5 8 8 8 16"},
		{"count", 0, &dag.Frame{From: -1, To: 1}, "3 3 3 4 2"},
		{"product", 0, &dag.Frame{From: 0, To: 1}, "15 3 0 0 8"}, // a zero that has left does not linger
		{"variancep", 0, &dag.Frame{From: 0, To: 1}, "1 0 2.25 16 0"},
		{"exponentialb", 0.5, nil, "2.5 2.75 2.75 1.375 4.6875"},
		{"max", 0, &dag.Frame{From: -3, To: -3}, "undefined undefined undefined 5 3"},
		{"ci0", 0, &dag.Frame{From: 0, To: 0}, "5 3 3 0 8"},
		{"argmax", 0, &dag.Frame{From: 1, To: 9}, strings.Repeat(`{"k":4,"v":8} `, 4) + "{}"},
		{"values", 0, &dag.Frame{From: 3, To: 3}, `[{"k":3,"v":0}] [{"k":4,"v":8}] [] [] []`},
	} {
		n := &dag.Window{In: in, Sort: []dag.SortKey{{Field: field("k")}}, Frame: tc.frame, Measures: []dag.Measure{{Op: tc.op, Field: field("v"), Param: tc.param, As: "out"}}}
		if got := columnText(t, n, "out"); got != tc.want {
			t.Errorf("%s over %v:\n got %s\nwant %s", tc.op, tc.frame, got, tc.want)
		}
	}
}

func TestWindowOfWords(t *testing.T) {
	n := &dag.Window{In: inline(`[{'s':'b'},{'s':''},{'s':'a'},{'s':'7'}]`), Frame: &dag.Frame{From: -1, To: 0}, Measures: []dag.Measure{measure("min", "s"), measure("valid", "s"), measure("sum", "s")}}
	check(t, n, "s min valid sum | b b 1 NaN |  b 1 NaN | a a 1 NaN | 7 7 2 NaN")
}

func TestWindowRefusesBadMeasures(t *testing.T) {
	for hint, m := range map[string]dag.Measure{
		`did you mean "rank"`: {Op: "rnak"},
		"quartiles":           {Op: "ntile"},
		"the first row is 1":  {Op: "nth_value", Field: field("a")},
		`add "field"`:         {Op: "lag"},
	} {
		expectOne(t, failure(t, &dag.Window{In: inline(`[{'a':1}]`), At: "/w", Measures: []dag.Measure{m}}, Options{}), diag.PlanBadTransform, "/w", hint)
	}
}

func expectNear(t *rapid.T, what string, got, want float64) {
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-6+1e-12*math.Abs(want) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func valuesAt(col table.Column, rows []int) []table.Value {
	values := make([]table.Value, len(rows))
	for i, row := range rows {
		values[i] = col.ValueAt(row)
	}
	return values
}

var modelOps = []string{"count", "valid", "missing", "distinct", "sum", "mean", "stdev", "min", "q1", "median", "max"}

func TestWindowMatchesModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t, "data", 80)
		by := rapid.SliceOfNDistinct(rapid.SampledFrom(keyNames), 0, 2, rapid.ID).Draw(t, "by")
		offset := func(label string, sign int) float64 {
			return rapid.SampledFrom([]float64{math.Inf(sign), -7, -2, -1, 0, 0, 1, 3}).Draw(t, label)
		}
		n := &dag.Window{In: &dag.Source{URL: "f"}, GroupBy: fields(by...), Frame: &dag.Frame{From: offset("from", -1), To: offset("to", 1)}, IgnorePeers: rapid.Bool().Draw(t, "ignorePeers")}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"i", "f", "s", "t"}), 0, 2).Draw(t, "sort") {
			n.Sort = append(n.Sort, dag.SortKey{Field: field(name), Descending: rapid.Bool().Draw(t, "descending")})
		}
		for _, op := range modelOps {
			n.Measures = append(n.Measures, measure(op, "f"))
		}
		n.Measures = append(n.Measures, measure("rank", "id"), measure("lag", "id"), measure("first_value", "id"), measure("last_value", "id"))
		compare := func(a, b int) int {
			for _, k := range n.Sort {
				col := rows.Column(k.Field.Name)
				if c := order.Compare(col.ValueAt(a), col.ValueAt(b)); c != 0 && k.Descending {
					return -c
				} else if c != 0 {
					return c
				}
			}
			return 0
		}
		peers := func(a, b int) bool { return a == b || len(n.Sort) > 0 && compare(a, b) == 0 }

		got := mustTable(t, n, drawFile(t, rows))
		for _, members := range modelGroups(rows, by) {
			slices.SortStableFunc(members, compare)
			for i, row := range members {
				var near, frame []int
				for j, other := range members {
					if d := float64(j - i); n.Frame.From <= d && d <= n.Frame.To {
						near = append(near, other)
					}
				}
				for _, other := range members {
					if slices.ContainsFunc(near, func(in int) bool { return in == other || !n.IgnorePeers && peers(in, other) }) {
						frame = append(frame, other)
					}
				}
				id := func(rows []int, at int) float64 {
					if at < 0 || at >= len(rows) {
						return math.NaN()
					}
					return float64(rows[at])
				}
				want := map[string]float64{
					"rank": float64(1 + slices.IndexFunc(members, func(other int) bool { return peers(row, other) })),
					"lag":  id(members, i-1), "first_value": id(frame, 0), "last_value": id(frame, len(frame)-1),
				}
				for _, op := range modelOps {
					want[op] = modelMeasure(op, valuesAt(rows.Column("f"), frame))
				}
				for _, m := range n.Measures {
					expectNear(t, m.Op, got.Column(m.As).ValueAt(row).Float(), want[m.Op])
				}
			}
		}
	})
}

func TestJoinAggregateMatchesModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t, "data", 40)
		by := rapid.SliceOfNDistinct(rapid.SampledFrom(keyNames), 0, 2, rapid.ID).Draw(t, "by")
		op := rapid.SampledFrom(modelOps).Draw(t, "op")
		got := mustTable(t, &dag.JoinAggregate{In: &dag.Source{URL: "f"}, GroupBy: fields(by...), Measures: []dag.Measure{measure(op, "f")}}, drawFile(t, rows))
		for _, members := range modelGroups(rows, by) {
			for _, row := range members {
				expectNear(t, op, got.Column(op).ValueAt(row).Float(), modelMeasure(op, valuesAt(rows.Column("f"), members)))
			}
		}
	})
}

func BenchmarkWindow(b *testing.B) {
	const rows = 1_000_000
	xs, ys := make([]int64, rows), make([]float64, rows)
	for i := range xs {
		xs[i], ys[i] = int64(i), math.Sin(float64(i))
	}
	in := &dag.Source{Table: tableOf("x y", &table.IntColumn{Values: xs}, &table.FloatColumn{Values: ys})}
	for _, op := range []string{"mean", "max", "median", "row_number"} {
		n := &dag.Window{In: in, Sort: []dag.SortKey{{Field: field("x")}}, Frame: &dag.Frame{From: -999, To: 0}, Measures: []dag.Measure{measure(op, "y")}}
		if op == "row_number" {
			n.Sort[0].Field = field("y")
		}
		b.Run(op, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := NewExecutor([]dag.Node{n}, Options{}).Table(b.Context(), n); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
