package expr

import (
	"testing"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func mustParse(t testing.TB, text string) *Expr {
	t.Helper()
	e, err := Parse(text, "/test", limits.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func mustTable(t testing.TB, names []string, columns ...table.Column) *table.Table {
	t.Helper()
	rows, err := table.FromColumns(names, columns, limits.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func newYork(t testing.TB) *calendar.Zone {
	t.Helper()
	z, err := calendar.LoadZone("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	return z
}

// cells prints a column as a list.
func cells(c table.Column) string {
	values := make([]table.Value, c.Len())
	for i := range values {
		values[i] = c.ValueAt(i)
	}
	return show(table.List(values...))
}
