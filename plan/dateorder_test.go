package plan

import (
	"context"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/csv"
)

func asDates(in Node) Node {
	return &Resolve{In: in, Parses: []Parse{{Field: field("d"), Type: TypeDate}}}
}

func csvOf(text string) Options {
	return Options{Open: func(ctx context.Context, _ *Source) (source.Source, error) {
		return source.Opener{Formats: []source.Format{csv.Format()}}.OpenBytes(ctx, "t.csv", []byte(text), source.Options{})
	}}
}

func TestDayOrderComesFromTheWholeColumn(t *testing.T) {
	const feb1, jan2, jan13 = "2024-02-01", "2024-01-02", "2024-01-13"
	check(t, asDates(inline(`[{'d':'01/02/2024'},{'d':'13/01/2024'}]`)), "d | "+feb1+" | "+jan13)
	check(t, asDates(inline(`[{'d':'01/02/2024'},{'d':'01/13/2024'}]`)), "d | "+jan2+" | "+jan13)

	late := csvOf("d\n" + strings.Repeat("01/02/2024\n", 100_000) + "13/01/2024\n")
	checkWith(t, countOf(asDates(salesSource()), "d"), late, "d n | "+feb1+" 100000 | "+jan13+" 1")

	_, warnings := run(t, asDates(inline(`[{'d':'01/02/2024'}]`)), Options{})
	expectOne(t, warnings, diag.DataIrregular, "/field/d", "the month was taken to come first")
}

func TestSpreadsheetDayNumberIsNotAYear(t *testing.T) {
	_, warnings := run(t, asDates(salesSource()), csvOf("d\n45296\n"))
	expectOne(t, warnings, diag.Unparsed, "/field/d", `"45296", is not a date`)
}
