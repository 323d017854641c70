package plan

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
)

func TestHintedPatternReadsTheDates(t *testing.T) {
	for _, text := range []string{"13/01/24", "01.02.2024", "1-2-2024 9:30", "01/02/2024, 9:30:15 PM", "01/02/24 09:30:15.250"} {
		rows := inline(`[{'d':'` + text + `'}]`)
		want, warnings := run(t, asDates(rows), Options{})
		expectOne(t, warnings, diag.SourceIrregular, "/field/d", "more than one order")
		pattern := regexp.MustCompile(`date:'(.*?)'`).FindStringSubmatch(warnings[0].Hint)[1]
		check(t, &dag.Resolve{In: rows, Parses: []dag.Parse{{Field: field("d"), Type: dag.TypeDate, Format: pattern}}}, want)
	}
}

func TestPatternThatReadsAShortYearWarns(t *testing.T) {
	_, warnings := run(t, &dag.Resolve{In: inline(`[{'d':'13/01/24'}]`), Parses: []dag.Parse{{Field: field("d"), Type: dag.TypeDate, Format: "%d/%m/%Y"}}}, Options{})
	expectOne(t, warnings, diag.SourceIrregular, "/field/d", "%d/%m/%y")
}

func TestWeekdaySpeltLikeAMonth(t *testing.T) {
	check(t, asDates(inline(`[{'d':'lun 15/01/2024'},{'d':'mar 16/01/2024'}]`)), "d | 2024-01-15 | 2024-01-16")
}

func TestOrderingDatesAsTextWarns(t *testing.T) {
	for text, want := range map[string]int{"9/28/2024": 1, "28.09.2024": 1, "Sep 28 2024": 1, "2024-09-28": 0, "1.2.10": 0, "September": 0, "Room 101": 0} {
		rows := inline(`[{'d':''},{'d':` + strconv.Quote(text) + `}]`)
		for _, n := range []dag.Node{
			where(rows, "datum.d >= '0'"),
			&dag.Aggregate{In: rows, Measures: []dag.Measure{measure("max", "d")}},
			&dag.Window{In: rows, Measures: []dag.Measure{measure("min", "d")}},
			&dag.Sort{In: rows, By: []dag.SortKey{{Field: field("d")}}},
		} {
			if _, warnings := run(t, n, Options{}); len(warnings) != want {
				t.Errorf("%T of %q: got %v", n, text, warnings)
			}
		}
	}
}
