package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/table"
)

// The model works a row at a time on values, and shares no code with the kernels.

// drawRows returns a table with a column of every kind, full of ties and nulls.
func drawRows(t *rapid.T, label string, most int) *table.Table {
	n := rapid.IntRange(0, most).Draw(t, label+" rows")
	draw := func(name string, kind table.Kind, choices ...table.Value) table.Column {
		b := table.NewBuilder(kind, n)
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(choices)-1), n, n).Draw(t, label+" "+name) {
			b.Append(choices[i])
		}
		return b.Column()
	}
	null, s, i, f := table.Null(), table.String, table.Int, table.Float
	day := func(d int64) table.Value { return table.Timestamp(d * table.MicrosPerDay) }
	ids := make([]int64, n)
	for row := range ids {
		ids[row] = int64(row)
	}
	text := draw("s", table.KindString, s("a"), s("b"), s("1"), s(""), s("a name longer than sixteen bytes"), null)
	return tableOf("id i f s d t m", &table.IntColumn{Values: ids},
		draw("i", table.KindInt, i(0), i(1), i(2), i(-7), i(1<<53+1), null),
		draw("f", table.KindFloat, f(0.1), f(0.7), f(1), f(-2.5), f(1e9/3), nan, null),
		text, withDictionary(text),
		draw("t", table.KindTimestamp, day(0), day(1), day(40), day(400), null),
		draw("m", table.KindAny, i(1), s("1"), f(2.5), table.Bool(true), null, table.Undefined()))
}

// drawFile returns options under which a Source with a URL streams the rows in small splits.
func drawFile(t *rapid.T, rows *table.Table) Options {
	f := &file{rows: rows, splitRows: rapid.IntRange(1, 20).Draw(t, "split"), batchRows: rapid.IntRange(1, 9).Draw(t, "batch")}
	return Options{Open: f.open, Workers: rapid.IntRange(1, 4).Draw(t, "workers")}
}

var keyNames = []string{"i", "f", "s", "d", "t", "m"}

func mustTable(t *rapid.T, n dag.Node, opts Options) *table.Table {
	out, err := NewExecutor([]dag.Node{n}, opts).Table(t.Context(), n)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func keyText(rows *table.Table, names []string, row int) string {
	var b strings.Builder
	for _, name := range names {
		fmt.Fprintf(&b, "%q", rows.Column(name).ValueAt(row).String())
	}
	return b.String()
}

func modelGroups(rows *table.Table, names []string) [][]int {
	var groups [][]int
	places := map[string]int{}
	for row := range rows.Len() {
		key := keyText(rows, names, row)
		if _, ok := places[key]; !ok {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], row)
	}
	return groups
}

// modelMeasure returns NaN where the result is undefined.
func modelMeasure(op string, values []table.Value) float64 {
	var xs, sorted []float64
	var sum, squares, missing float64
	distinct := map[string]bool{}
	for _, v := range values {
		distinct[v.String()] = true
		if v.IsNull() {
			missing++
		} else if x := v.Float(); !math.IsNaN(x) {
			xs, sum = append(xs, x), sum+x
		}
	}
	n := float64(len(xs))
	for _, x := range xs {
		squares += (x - sum/n) * (x - sum/n)
	}
	sorted = slices.Sorted(slices.Values(xs))
	quantile := func(p float64) float64 {
		at := p * (n - 1)
		lo, hi := sorted[int(at)], sorted[int(math.Ceil(at))]
		return lo + (hi-lo)*(at-math.Floor(at))
	}
	if x, ok := map[string]float64{"count": float64(len(values)), "valid": n, "missing": missing, "distinct": float64(len(distinct))}[op]; ok {
		return x
	}
	if n == 0 {
		return math.NaN()
	}
	return map[string]float64{
		"sum": sum, "mean": sum / n, "stdev": math.Sqrt(squares / (n - 1)),
		"min": quantile(0), "q1": quantile(0.25), "median": quantile(0.5), "max": quantile(1),
	}[op]
}

func TestAggregateMatchesModel(t *testing.T) {
	ops := []string{"count", "valid", "missing", "distinct", "sum", "mean", "stdev", "min", "q1", "median", "max"}
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t, "data", 60)
		by := rapid.SliceOfNDistinct(rapid.SampledFrom(keyNames), 0, 3, rapid.ID).Draw(t, "by")
		n := &dag.Aggregate{In: &dag.Source{URL: "f"}, GroupBy: fields(by...)}
		for _, op := range ops {
			n.Measures = append(n.Measures, measure(op, "f"))
		}
		got, groups := mustTable(t, n, drawFile(t, rows)), modelGroups(rows, by)
		if got.Len() != len(groups) {
			t.Fatalf("got %d groups, want %d", got.Len(), len(groups))
		}
		for id, members := range groups {
			if a, b := keyText(got, by, id), keyText(rows, by, members[0]); a != b {
				t.Fatalf("group %d is %s, want %s", id, a, b)
			}
			var values []table.Value
			for _, row := range members {
				values = append(values, rows.Column("f").ValueAt(row))
			}
			for _, op := range ops {
				a, b := got.Column(op).ValueAt(id).Float(), modelMeasure(op, values)
				if math.IsNaN(a) != math.IsNaN(b) || math.Abs(a-b) > 1e-6+1e-12*math.Abs(b) {
					t.Fatalf("%s of %v is %v, want %v", op, values, a, b)
				}
			}
		}
	})
}

func TestJoinMatchesModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		left, right := drawRows(t, "left", 25), drawRows(t, "right", 10)
		kind := rapid.SampledFrom([]dag.JoinKind{dag.JoinInner, dag.JoinLeft, dag.JoinFull, dag.JoinSemi, dag.JoinAnti, dag.JoinLookup}).Draw(t, "kind")
		n := &dag.Join{In: &dag.Source{URL: "f"}, From: &dag.Source{Table: right}, Kind: kind, Columns: []dag.Output{{As: "other", Field: field("id")}}}
		streamed := left
		if rapid.Bool().Draw(t, "right side streams") {
			n.In, n.From, streamed = &dag.Source{Table: left}, n.In, right
		}
		for range rapid.IntRange(1, 2).Draw(t, "keys") {
			name := rapid.SampledFrom(keyNames)
			n.On = append(n.On, dag.JoinKey{Left: field(name.Draw(t, "left key")), Right: field(name.Draw(t, "right key"))})
		}
		matches := func(l, r int) bool {
			return !slices.ContainsFunc(n.On, func(k dag.JoinKey) bool {
				a, b := left.Column(k.Left.Name).ValueAt(l), right.Column(k.Right.Name).ValueAt(r)
				if a.IsNull() || b.IsNull() {
					return kind != dag.JoinLookup || a.IsNull() != b.IsNull()
				}
				return a.String() != b.String()
			})
		}
		want, out, used := []string{"id other"}, encode(n, "id", "other"), map[int]bool{}
		if kind == dag.JoinSemi || kind == dag.JoinAnti {
			want, out = []string{"id"}, encode(n, "id")
		}
		for l := range left.Len() {
			var found []string
			for r := range right.Len() {
				if matches(l, r) {
					found, used[r] = append(found, fmt.Sprint(l, r)), true
				}
			}
			switch {
			case kind == dag.JoinSemi || kind == dag.JoinAnti:
				if len(found) > 0 == (kind == dag.JoinSemi) {
					want = append(want, fmt.Sprint(l))
				}
			case len(found) == 0 && kind != dag.JoinInner:
				want = append(want, fmt.Sprint(l, " null"))
			case kind == dag.JoinLookup:
				want = append(want, found[len(found)-1])
			default:
				want = append(want, found...)
			}
		}
		for r := range right.Len() {
			if kind == dag.JoinFull && !used[r] {
				want = append(want, fmt.Sprint("null ", r))
			}
		}
		if got, want := show(mustTable(t, out, drawFile(t, streamed))), strings.Join(want, " | "); got != want {
			t.Fatalf("\n got %s\nwant %s", got, want)
		}
	})
}

func TestSortMatchesModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t, "data", 40)
		n := &dag.Sort{In: &dag.Source{Table: rows}}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(keyNames[:5]), 1, 3).Draw(t, "by") {
			n.By = append(n.By, dag.SortKey{Field: field(name), Descending: rapid.Bool().Draw(t, "descending")})
		}
		want := identity(rows.Len())
		slices.SortStableFunc(want, func(a, b int32) int {
			for _, k := range n.By {
				col := rows.Column(k.Field.Name)
				if c := expr.Ascending(col.ValueAt(int(a)), col.ValueAt(int(b)), nil); c != 0 && k.Descending {
					return -c
				} else if c != 0 {
					return c
				}
			}
			return 0
		})
		if got, want := show(mustTable(t, n, Options{})), show(rows.Take(want)); got != want {
			t.Fatalf("\n got %s\nwant %s", got, want)
		}
	})
}
