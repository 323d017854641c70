package numeric

import (
	"fmt"
	"testing"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/table"
)

func TestFloats(t *testing.T) {
	east, err := calendar.LoadZone("+01:00")
	if err != nil {
		t.Fatal(err)
	}
	for want, col := range map[string]table.Column{
		"[1 NaN]":          table.ColumnOf(table.Int(1), table.Null()),
		"[2.5 NaN NaN 1]":  table.ColumnOf(table.String("2.5"), table.String(""), table.String("x"), table.Bool(true)),
		"[-1 1]":           table.ColumnOf(table.Timestamp(-1), table.Timestamp(1999)),
		"[-3.6e+06]":       table.ColumnOf(table.Date(0)),
		"[-3.599e+06 NaN]": table.ColumnOf(table.WallTimestamp(1e6), table.Null()),
	} {
		if got := fmt.Sprint(Floats(col, east)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
