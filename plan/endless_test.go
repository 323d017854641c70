package plan

import (
	"math"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

func TestInfiniteTimesAreLeftOut(t *testing.T) {
	for want, col := range map[string]table.Column{
		"d | 1970-01-02 | null | null":           &table.DateColumn{Values: []int32{1, math.MaxInt32, -math.MaxInt32}},
		"d | 1970-01-01T00:00:01Z | null | null": &table.TimestampColumn{Values: []int64{1e6, math.MaxInt64, -math.MaxInt64}, Wall: true},
	} {
		got, warnings := run(t, asDates(&Source{Table: tableOf("d", col)}), Options{})
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		expectOne(t, warnings, diag.Unparsed, "/field/d", "2 values")
	}
}
