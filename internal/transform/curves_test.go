package transform

import (
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/plan"
)

// The expected numbers in this file are Vega's.

var xy = [2]string{"x", "y"}

func TestDensity(t *testing.T) {
	in := inline(`[{'g':'a','v':1},{'g':'a','v':2},{'g':'b','v':4},{'g':'a','v':7}]`)
	checkNumbers(t, &Density{In: in, Field: field("v"), GroupBy: fields("g"), Shared: true, MaxSteps: 2, As: xy},
		"g x y | a 1 0.1311164987 | a 4 0.0806318537 | a 7 0.0725237134 | b 1 0.0732546684 | b 4 0.0940901605 | b 7 0.0732546684")
	checkNumbers(t, &Density{In: in, Field: field("v"), GroupBy: fields("g"), Steps: 1, As: xy},
		"g x y | a 1 0.1311164987 | a 7 0.0725237134 | b 4 0.0940901605 | b 4 0.0940901605")
	checkNumbers(t, &Density{In: in, Field: field("v"), Bandwidth: 1, Counts: true, Cumulative: true, Extent: &[2]float64{0, 4}, Steps: 2, As: xy},
		"x y | 0 0.1814370571 | 2 1.3640951647 | 4 2.4772498681")
	checkNumbers(t, &Density{In: inline(`[{'v':1},{'v':2},{'v':null}]`), Field: field("v"), Steps: 1, As: xy}, "x y | 1 0.4247089217 | 2 0.4217714914")

	if got, _ := run(t, &Density{In: in, Field: field("v"), As: xy}, plan.Options{}); strings.Count(got, "|") != 73 {
		t.Errorf("the adaptive curve has %d points, want 73", strings.Count(got, "|"))
	}
	_, warnings := run(t, &Density{In: inline(`[{'v':1},{}]`), At: "/d", Field: field("v"), As: xy}, plan.Options{})
	expectOne(t, warnings, diag.PlanNotFitted, "/d", `"valid": true`)
}

const trendRows = `[{'x':1,'y':2},{'x':2,'y':3.5},{'x':4,'y':4},{'x':3,'y':7},{'x':6,'y':9},{'x':null,'y':1},{'x':7,'y':null},{'x':2,'y':1}]`

func TestRegression(t *testing.T) {
	for _, tc := range []struct{ method, want string }{
		{"linear", "0.1979166667 1.40625 0.6847385032"},
		{"constant", "4.4166666667 undefined 0"},
		{"log", "0.8111861722 3.8200660313 0.6174702827"},
		{"exp", "2.0495381045 0.2519191317 0.6585299513"},
		{"pow", "1.4512637834 0.9254401025 0.6471622330"},
		{"quad", "0.5960674157 1.1140449438 0.6860882868"},
		{"poly", "-1.4694201747 3.6958564999 0.6941107883"},
	} {
		n := &Regression{In: inline(trendRows), X: field("x"), Y: field("y"), Method: tc.method, Params: true}
		out := &dag.Encode{In: n, Columns: []dag.Output{{As: "a", Field: field("coef[0]")}, {As: "b", Field: dag.Field{Name: "coef[1]", Optional: true}}, {As: "r", Field: field("rSquared")}}}
		checkNumbers(t, out, "a b r | "+tc.want)
	}
	checkNumbers(t, &Regression{In: inline(trendRows), X: field("x"), Y: field("y"), As: xy}, "x y | 1 1.6041666667 | 7 10.0416666667")

	in := inline(`[{'g':'a','x':1,'y':1},{'g':'a','x':2,'y':3},{'g':'b','x':2,'y':1},{'g':'c','x':2,'y':1},{'g':'c','x':2,'y':3}]`)
	got, warnings := run(t, &Regression{In: in, At: "/r", X: field("x"), Y: field("y"), GroupBy: fields("g"), Extent: &[2]float64{0, 5}, As: xy}, plan.Options{})
	if want := "g x y | a 0 -1 | a 5 9 | c 0 2 | c 5 2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	expectOne(t, warnings, diag.PlanNotFitted, "/r", "at least 2")
}

func TestLoess(t *testing.T) {
	checkNumbers(t, &Loess{In: inline(trendRows), X: field("x"), Y: field("y"), Bandwidth: 1, As: xy},
		"x y | 1 1.7644690923 | 2 2.9914813871 | 3 4.0743956877 | 4 5.5840323349 | 6 8.6252817069")
	checkNumbers(t, &Loess{In: inline(trendRows), X: field("x"), Y: field("y"), As: xy}, "x y | 1 2 | 2 2.25 | 3 7 | 4 4 | 6 9")
}

func TestQuantile(t *testing.T) {
	in := inline(`[{'g':'a','v':1},{'g':'a','v':2},{'g':'b','v':null},{'g':'a','v':7},{'g':'a','v':null}]`)
	checkNumbers(t, &Quantile{In: in, Field: field("v"), GroupBy: fields("g"), Probs: []float64{0.3, 2}, As: xy},
		"g x y | a 0.3 1.6 | a 2 7 | b 0.3 undefined | b 2 undefined")
	checkNumbers(t, &Quantile{In: in, Field: field("v"), Step: 0.4, As: xy}, "x y | 0.2 1.4 | 0.6 3")
}

func TestCurvesRefuseBadSettings(t *testing.T) {
	in, x, y := inline(trendRows), field("x"), field("y")
	for text, n := range map[string]dag.Node{
		"bandwidth cannot":  &Density{In: in, At: "/t", Field: x, Bandwidth: -1},
		"negative number":   &Density{In: in, At: "/t", Field: x, Steps: -1},
		`"cubic"`:           &Regression{In: in, At: "/t", X: x, Y: y, Method: "cubic"},
		"from 0 to 100":     &Regression{In: in, At: "/t", X: x, Y: y, Method: "poly", Order: new(-1)},
		"from 0 to 1, not":  &Loess{In: in, At: "/t", X: x, Y: y, Bandwidth: 2},
		"between quantiles": &Quantile{In: in, At: "/t", Field: x, Step: -0.1},
	} {
		expectOne(t, failure(t, n, plan.Options{}), diag.PlanBadTransform, "/t", text)
	}
}

func TestPanelsKeepDensitiesApart(t *testing.T) {
	in, p, v := inline(`[{'p':1,'s':'a','v':2},{'p':1,'s':'b','v':4},{'p':2,'s':'a','v':10}]`), fields("p"), field("v")
	check(t, encode(&Density{In: in, Field: v, GroupBy: fields("s", "p"), Panels: p, Shared: true, Steps: 1, As: xy}, "x"), "x | 2 | 4 | 2 | 4 | 10 | 10")
}
