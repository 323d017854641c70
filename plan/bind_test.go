package plan

import (
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
)

func TestFieldsBindNestedThenLiteral(t *testing.T) {
	rows := inline(`[{'a':{'b':1,'list':[7,8]},'a.b':2,'a.c':3,'ms [p50]':4,'x\\y':5}]`)
	check(t, encode(rows, "a.b", "a.list[1]", "a.c", "ms [p50]"), "a.b a.list[1] a.c ms [p50] | 1 8 3 4")
	check(t, encode(rows, `a\.b`, dag.Literal(`x\y`, "").Name), `a.b x\y | 2 5`)
	check(t, encode(&dag.Aggregate{In: rows, GroupBy: fields("a.b")}, "a.b"), "a.b | 1")
}

func TestInexactFieldWarns(t *testing.T) {
	got, warnings := run(t, encode(where(inline(`[{' Cafe\u0301':1,'n':1},{'n':2}]`), "datum.n < 2"), "café"), Options{})
	if got != "café | 1" {
		t.Error(got)
	}
	expectOne(t, warnings, diag.ResolveInexactField, "/field/café", "is used")
	expectOne(t, failure(t, encode(inline(`[{'ab':1,'AB':2}]`), "Ab"), Options{}), diag.ResolveUnknownField, "/field/Ab", "")
}

func TestUnknownField(t *testing.T) {
	rows := inline(`[{'revenue':1,'n':1,'a':{'b':1}},{'revenue':1,'n':2}]`)
	filtered := where(rows, "datum.n > 1")
	expectOne(t, failure(t, encode(filtered, "revnue"), Options{}), diag.ResolveUnknownField, "/field/revnue", `did you mean "revenue"?`)
	expectOne(t, failure(t, encode(rows, "a.c"), Options{}), diag.ResolveUnknownField, "/field/a.c", `no field "a.c"`)
	if list := failure(t, encode(rows, "x", "y"), Options{}); len(list) != 2 {
		t.Errorf("got %v, want both fields", list)
	}

	tooltip := &dag.Encode{In: rows, Columns: []dag.Output{{As: "t", Field: dag.Field{Name: "revnue", At: "/tooltip", Optional: true}}}}
	got, warnings := run(t, tooltip, Options{})
	if got != "t | null | null" {
		t.Error(got)
	}
	expectOne(t, warnings, diag.ResolveUnknownField, "/tooltip", `did you mean "revenue"?`)

	_, warnings = run(t, encode(where(rows, "!datum.revnue"), "n"), Options{})
	expectOne(t, warnings, diag.ResolveUnknownField, "/expr", `did you mean "revenue"?`)

	// With no rows, JSON cannot say which fields it has.
	_, warnings = run(t, &dag.Extent{In: inline(`[]`), Field: field("v")}, Options{})
	expectOne(t, warnings, diag.ResolveUnknownField, "/field/v", "no fields")
}

func TestUnknownFieldPointsAtTheRowsInsideADocument(t *testing.T) {
	rows := inline(`{'total':1,'results':[{'n':1}]}`)
	list := failure(t, encode(rows, "n"), Options{})
	if len(list) != 1 || !strings.Contains(list[0].Hint, `data.format.property to "results"`) {
		t.Errorf("got %v", list)
	}
}
