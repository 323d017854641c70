package plan

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/transform"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func TestFold(t *testing.T) {
	in := inline(`[{'a':1,'b.c':'x'},{'a':null}]`)
	check(t, &dag.Fold{In: in, Fields: fields("a", `b\.c`), As: [2]string{"k", "v"}},
		"a b.c k v | 1 x a 1 | 1 x b.c x | null undefined a null | null undefined b.c undefined")
	check(t, &dag.Fold{In: inline(`[{'a':1,'b':2.5}]`), Fields: fields("a", "b"), As: [2]string{"a", "b"}}, "a b | a 1 | b 2.5")
	check(t, &dag.Fold{In: inline(`[{'a':1}]`), As: [2]string{"k", "v"}}, "a k v")
}

func TestFlatten(t *testing.T) {
	in := inline(`[{'i':0,'a':[1,2],'b':[3]},{'i':1,'a':[],'b':null},{'i':2,'a':'xy','b':5}]`)
	check(t, &transform.Flatten{In: in, Fields: fields("a", "b"), As: []string{"a", "b"}}, "i a b | 0 1 3 | 0 2 null | 2 x null | 2 y null")
	check(t, encode(&transform.Flatten{In: inline(`[{'a':[{'b':1},{'b':2}]}]`), Fields: fields("a"), As: []string{"c"}}, "c.b"), "c.b | 1 | 2")
}

func TestPivot(t *testing.T) {
	in := inline(`[{'g':'a','k':'y','v':1},{'g':'a','k':'x','v':2},{'g':'b','k':'x','v':null},{'g':'a','k':'x','v':7},{'g':'c','k':null,'v':6}]`)
	for op, want := range map[string]string{
		"":         "g null x y | a undefined 9 1 | b undefined undefined undefined | c 6 undefined undefined",
		"count":    "g null x y | a 0 2 1 | b 0 1 0 | c 1 0 0",
		"distinct": "g null x y | a 1 3 2 | b 1 1 1 | c 1 1 1",
	} {
		check(t, &dag.Pivot{In: in, Field: field("k"), Value: field("v"), GroupBy: fields("g"), Op: op}, want)
	}
	check(t, &dag.Pivot{In: in, Field: field("k"), Value: field("v"), Op: "max", Limit: 2}, "null x | 6 7")
	check(t, encode(&dag.Pivot{In: in, Field: field("k"), Value: field("v"), Op: "argmax"}, "x.g"), "x.g | a")
}

func TestPivotMatchesModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t, "data", 50)
		by := rapid.SliceOfNDistinct(rapid.SampledFrom(keyNames), 0, 2, rapid.ID).Draw(t, "by")
		op := rapid.SampledFrom([]string{"sum", "valid", "median", "min"}).Draw(t, "op")
		got := mustTable(t, &dag.Pivot{In: &dag.Source{URL: "f"}, Field: field("i"), Value: field("f"), GroupBy: fields(by...), Op: op}, drawFile(t, rows))
		groups := modelGroups(rows, by)
		if got.Len() != len(groups) {
			t.Fatalf("got %d rows, want %d", got.Len(), len(groups))
		}
		for id, members := range groups {
			for _, column := range modelGroups(rows, []string{"i"}) {
				cell := slices.DeleteFunc(slices.Clone(members), func(row int) bool { return !slices.Contains(column, row) })
				name := rows.Column("i").ValueAt(column[0]).String()
				expectNear(t, name, got.Column(name).ValueAt(id).Float(), modelMeasure(op, valuesAt(rows.Column("f"), cell)))
			}
		}
	})
}

func TestSampleIsEvenAndKeepsOrder(t *testing.T) {
	const rows, size, seeds = 10, 3, 2000
	n := &transform.Sample{In: &dag.Source{Table: tableOf("i", &table.IntColumn{Values: []int64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}})}, Size: size}
	var chosen [rows]float64
	for seed := range uint64(seeds) {
		out, err := NewExecutor([]dag.Node{n}, Options{Seed: seed}).Table(t.Context(), n)
		if err != nil {
			t.Fatal(err)
		}
		kept := out.Column("i").(*table.IntColumn).Values
		if len(kept) != size || kept[0] >= kept[1] || kept[1] >= kept[2] {
			t.Fatalf("seed %d keeps %v", seed, kept)
		}
		for _, row := range kept {
			chosen[row]++
		}
	}
	for row, times := range chosen {
		if math.Abs(times/seeds-0.3) > 0.04 {
			t.Errorf("row %d is in %v of %d samples", row, times, seeds)
		}
	}
	check(t, &transform.Sample{In: inline(`[{'a':1},{'a':2}]`), Size: 5}, "a | 1 | 2")
}

func TestTransformsThatGrowAreLimited(t *testing.T) {
	in := inline(`[{'a':1,'b':1,'l':[1,2,3]},{'a':2,'b':2,'l':[4,5,6]},{'a':3,'b':3,'l':[]}]`)
	as := [2]string{"x", "y"}
	for _, n := range []dag.Node{
		&dag.Fold{In: in, At: "/t", Fields: fields("a", "b"), As: as},
		&transform.Flatten{In: in, At: "/t", Fields: fields("l"), As: as[:1]},
		&transform.Density{In: in, At: "/t", Field: field("a"), Steps: math.MaxInt32, As: as},
		&transform.Quantile{In: in, At: "/t", Field: field("a"), Step: 1e-300, As: as},
	} {
		expectOne(t, failure(t, n, Options{Limits: limits.Limits{Rows: 5}}), diag.ResolveTooManyRows, "/t", "rows")
	}
	wide := &dag.Pivot{In: in, At: "/t", Field: field("a"), Value: field("b")}
	expectOne(t, failure(t, wide, Options{Limits: limits.Limits{Domain: 2}}), diag.LimitExceeded, "/t", "columns")
}
