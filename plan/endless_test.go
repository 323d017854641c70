package plan

import (
	"math"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/table"
)

func TestInfiniteTimesAreLeftOut(t *testing.T) {
	for want, col := range map[string]table.Column{
		"d | 1970-01-02 | null | null":           &table.DateColumn{Values: []int32{1, math.MaxInt32, -math.MaxInt32}},
		"d | 1970-01-01T00:00:01Z | null | null": &table.TimestampColumn{Values: []int64{1e6, math.MaxInt64, -math.MaxInt64}, Wall: true},
	} {
		got, warnings := run(t, asDates(&dag.Source{Table: tableOf("d", col)}), Options{})
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		expectOne(t, warnings, diag.ResolveUnparsed, "/field/d", "2 values")
	}
}

func TestInfiniteTimesKeepTheirSignInAnyZone(t *testing.T) {
	rows := &dag.Source{Table: tableOf("d", &table.TimestampColumn{Values: []int64{-math.MaxInt64, 1e15, math.MaxInt64, math.MaxInt64}, Wall: true})}
	for _, name := range []string{"Europe/Berlin", "America/New_York"} {
		zone, err := calendar.LoadZone(name)
		if err != nil {
			t.Fatal(err)
		}
		checkWith(t, countOf(where(rows, "datum.d > '2025-01-01'")), Options{Zone: zone}, "n | 2")
	}
}

func TestExtremesAreExact(t *testing.T) {
	const large = 1714557600000000001
	rows := &dag.Source{Table: tableOf("n", &table.IntColumn{Values: []int64{large + 1, large + 2, large}})}
	check(t, &dag.Aggregate{In: rows, Measures: []dag.Measure{measure("min", "n"), measure("max", "n")}}, "min max | 1714557600000000001 1714557600000000003")
}
