package plan

import (
	"context"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/csv"
)

func asDates(in dag.Node) dag.Node {
	return &dag.Resolve{In: in, Parses: []dag.Parse{{Field: field("d"), Type: dag.TypeDate}}}
}

func csvOf(text string) Options {
	return Options{Open: func(ctx context.Context, _ *dag.Source) (source.Source, error) {
		return opener.Opener{Formats: []source.Format{csv.Format()}}.OpenBytes(ctx, "t.csv", []byte(text), source.Options{})
	}}
}

func TestDayOrderComesFromTheWholeColumn(t *testing.T) {
	const feb1, jan2, jan13 = "2024-02-01", "2024-01-02", "2024-01-13"
	check(t, asDates(inline(`[{'d':'01/02/2024'},{'d':'13/01/2024'}]`)), "d | "+feb1+" | "+jan13)
	check(t, asDates(inline(`[{'d':'01/02/2024'},{'d':'01/13/2024'}]`)), "d | "+jan2+" | "+jan13)

	late := csvOf("d\n" + strings.Repeat("01/02/2024\n", 100_000) + "13/01/2024\n")
	checkWith(t, countOf(asDates(salesSource()), "d"), late, "d n | "+feb1+" 100000 | "+jan13+" 1")

	_, warnings := run(t, asDates(inline(`[{'d':'01/02/2024'}]`)), Options{})
	expectOne(t, warnings, diag.SourceIrregular, "/field/d", "the month was taken to come first")
}

func TestSpreadsheetDayNumberIsNotAYear(t *testing.T) {
	_, warnings := run(t, asDates(salesSource()), csvOf("d\n45296\n"))
	expectOne(t, warnings, diag.ResolveUnparsed, "/field/d", `"45296", is not a date`)
}

func TestNumbersThatAreNotMilliseconds(t *testing.T) {
	for number, want := range map[string]string{
		"648": "counts", "2024": "years", "45296.5": "day numbers", "20240131": "dates without", "202401310930": "times without", "1705311000": "like seconds", "1705311000000000": "microseconds",
	} {
		_, warnings := run(t, asDates(inline(`[{'d':`+number+`}]`)), Options{})
		expectOne(t, warnings, diag.ResolveYearNumbers, "/field/d", want)
	}
	for _, rows := range []string{`[{'d':1705311000000}]`, `[{'d':45296},{'d':95000}]`} {
		if _, warnings := run(t, asDates(inline(rows)), Options{}); len(warnings) > 0 {
			t.Errorf("%s: got %v", rows, warnings)
		}
	}
	checkWith(t, asDates(salesSource()), csvOf("d\n20240131\n"), "d | 2024-01-31")
}

func TestExpressionSaysThatItReadsTheMonthFirst(t *testing.T) {
	for text, want := range map[string]int{"d\n01/02/2024\n13/02/2024\n": 1, "d\n01/02/2024\n": 1, "d\n01/02/2024\n01/13/2024\n": 0} {
		if _, warnings := run(t, where(salesSource(), "month(datum.d) == 0"), csvOf(text)); len(warnings) != want {
			t.Errorf("%q: got %v", text, warnings)
		}
	}
}
