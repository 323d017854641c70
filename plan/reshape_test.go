package plan

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/limits"
)

func TestFold(t *testing.T) {
	in := inline(`[{'a':1,'b.c':'x'},{'a':null}]`)
	check(t, &dag.Fold{In: in, Fields: fields("a", `b\.c`), As: [2]string{"k", "v"}},
		"a b.c k v | 1 x a 1 | 1 x b.c x | null undefined a null | null undefined b.c undefined")
	check(t, &dag.Fold{In: inline(`[{'a':1,'b':2.5}]`), Fields: fields("a", "b"), As: [2]string{"a", "b"}}, "a b | a 1 | b 2.5")
	check(t, &dag.Fold{In: inline(`[{'a':1}]`), As: [2]string{"k", "v"}}, "a k v")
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

func TestTransformsThatGrowAreLimited(t *testing.T) {
	in := inline(`[{'a':1,'b':1},{'a':2,'b':2},{'a':3,'b':3}]`)
	long := &dag.Fold{In: in, At: "/t", Fields: fields("a", "b"), As: [2]string{"x", "y"}}
	expectOne(t, failure(t, long, Options{Limits: limits.Limits{Rows: 5}}), diag.ResolveTooManyRows, "/t", "rows")
	wide := &dag.Pivot{In: in, At: "/t", Field: field("a"), Value: field("b")}
	expectOne(t, failure(t, wide, Options{Limits: limits.Limits{Domain: 2}}), diag.LimitExceeded, "/t", "columns")
}

func TestPanelsKeepGroupsApart(t *testing.T) {
	in, p, v := inline(`[{'p':1,'s':'a','k':1,'v':2},{'p':1,'s':'b','k':2,'v':4},{'p':2,'s':'a','k':3,'v':10}]`), fields("p"), field("v")
	check(t, encode(&dag.Impute{In: in, Field: v, Key: field("k"), GroupBy: fields("s", "p"), Panels: p}, "p", "s", "k"), "p s k | 1 a 1 | 1 b 2 | 2 a 3 | 1 a 2 | 1 b 1")
	check(t, encode(&dag.Stack{In: in, Field: v, GroupBy: fields("k", "p"), Panels: p, Offset: dag.OffsetCenter, As: [2]string{"x", "y"}}, "x", "y"), "x y | 1 3 | 0 4 | 0 10")
}
