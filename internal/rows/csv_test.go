package rows

import (
	"testing"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func TestCSVGuardsAgainstFormulas(t *testing.T) {
	for _, c := range []struct {
		cell           table.Value
		guarded, plain string
	}{
		{table.String("=A1"), "'=A1", "=A1"},
		{table.String("  @A1"), "'  @A1", "  @A1"},
		{table.String("\t+1"), "\"'\t+1\"", "\"\t+1\""},
		{table.String("a;=A1"), `"a;=A1"`, `"a;=A1"`},
		{table.Int(-1), "-1", "-1"},
	} {
		cells, err := table.FromColumns([]string{"-a"}, []table.Column{table.ColumnOf(c.cell)}, limits.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		for formulas, want := range map[bool]string{false: "'-a\n" + c.guarded + "\n", true: "-a\n" + c.plain + "\n"} {
			if f := CSV(cells, formulas); f.Head+string(f.Row(nil, 0)) != want {
				t.Errorf("got %q and %q, want %q", f.Head, f.Row(nil, 0), want)
			}
		}
	}
}
