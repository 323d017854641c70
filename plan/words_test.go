package plan

import (
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
)

func TestWordsAmongNumbersAreReported(t *testing.T) {
	in, v := inline(`[{'v':1},{'v':'n.a.'},{'v':'1,200'},{'v':'7'},{'v':''},{'v':null}]`), dag.Field{Name: "v", At: "/y", Number: true}
	_, warnings := run(t, &dag.Aggregate{In: in, Measures: []dag.Measure{{Op: "mean", Field: v, As: "m"}}}, Options{})
	expectOne(t, warnings, diag.ResolveUnparsed, "/y", `2 values that are not numbers, such as "1,200"`)

	numbers := where(in, "datum.v != 'n.a.' && datum.v != '1,200'")
	check(t, &dag.Aggregate{In: numbers, Measures: []dag.Measure{{Op: "sum", Field: v, As: "s"}}}, "s | 8")
}

func TestTheFirstFailureIsGivenWithItsLine(t *testing.T) {
	file := csvOf("d,v\n2024-01-01,1\n\nsoon,x\n2024-02-30,about 2\n")
	_, warnings := run(t, asDates(salesSource()), file)
	expectOne(t, warnings, diag.ResolveUnparsed, "/field/d", `2 values of "d", such as "soon" at line 4 of "t.csv", are not dates`)

	_, warnings = run(t, asDates(where(salesSource(), "datum.v != 'x'")), file)
	expectOne(t, warnings, diag.ResolveUnparsed, "/field/d", `"2024-02-30" at line 5`)

	v := dag.Field{Name: "v", At: "/y", Number: true}
	_, warnings = run(t, &dag.Aggregate{In: salesSource(), GroupBy: []dag.Field{v}}, file)
	expectOne(t, warnings, diag.ResolveUnparsed, "/y", `2 values that are not numbers, such as "x" at line 4`)
}

func TestMissingWordsLeaveTheSumsOfAColumnWithStrays(t *testing.T) {
	sums := &dag.Aggregate{In: salesSource(), GroupBy: []dag.Field{field("k")}, Measures: []dag.Measure{{Op: "sum", Field: field("v"), As: "s"}}}
	if got, _ := run(t, sums, csvOf("k,v\na,1\na,NA\na,2\nb,x\n")); !strings.HasPrefix(got, "k s | a 3 |") {
		t.Errorf("got %s", got)
	}
}

func TestWordsForFalse(t *testing.T) {
	in := inline(`[{'b':'TRUE'},{'b':'FALSE'},{'b':'False'},{'b':'f'},{'b':'no'},{'b':0}]`)
	check(t, &dag.Resolve{In: in, Parses: []dag.Parse{{Field: field("b"), Type: dag.TypeBoolean}}}, "b | true | false | false | false | false | false")
}

func TestExpressionFindsAFieldInAnotherCase(t *testing.T) {
	got, warnings := run(t, countOf(where(salesSource(), "datum.v > 1"), "k"), csvOf("k,V\na,1\nb,2\n"))
	if got != "k n | b 1" || len(warnings) != 1 || warnings[0].Code != diag.ResolveInexactField {
		t.Errorf("got %s and %v", got, warnings)
	}
}
