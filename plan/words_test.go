package plan

import (
	"testing"

	"github.com/prism/prism/diag"
)

func TestWordsAmongNumbersAreReported(t *testing.T) {
	in, v := inline(`[{'v':1},{'v':'n.a.'},{'v':'1,200'},{'v':'7'},{'v':''},{'v':null}]`), Field{Name: "v", At: "/y", Number: true}
	_, warnings := run(t, &Aggregate{In: in, Measures: []Measure{{Op: "mean", Field: v, As: "m"}}}, Options{})
	expectOne(t, warnings, diag.Unparsed, "/y", `such as "1,200"`)

	numbers := where(in, "datum.v != 'n.a.' && datum.v != '1,200'")
	check(t, &Aggregate{In: numbers, Measures: []Measure{{Op: "sum", Field: v, As: "s"}}}, "s | 8")
}
