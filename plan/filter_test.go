package plan

import (
	"math"
	"testing"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/table"
)

func TestKeepsFiniteChangesNoResult(t *testing.T) {
	one := table.Float(1.5)
	for name, c := range map[string]struct {
		values []table.Value
		finite bool
	}{
		"floats":       {[]table.Value{one, table.Float(-math.MaxFloat64)}, true},
		"integers":     {[]table.Value{table.Int(1), table.Int(2)}, true},
		"null integer": {[]table.Value{table.Int(1), table.Null()}, false},
		"null":         {[]table.Value{one, table.Null()}, false},
		"undefined":    {[]table.Value{one, table.Undefined()}, false},
		"NaN":          {[]table.Value{one, table.Float(math.NaN())}, false},
		"infinity":     {[]table.Value{one, table.Float(math.Inf(-1))}, false},
		"text":         {[]table.Value{table.String("1"), table.String("x")}, false},
	} {
		t.Run(name, func(t *testing.T) {
			rows := tableOf("a b", table.ColumnOf(one, one), table.ColumnOf(c.values...))
			if got := allFinite(rows, fields("a", "b")); got != c.finite {
				t.Errorf("allFinite = %v", got)
			}
			plain := where(&dag.Source{Table: rows}, "isValid(datum.b) && isFinite(+datum.b)")
			plain.Fields = fields("b")
			want, _ := run(t, plain, Options{})
			promised := *plain
			promised.KeepsFinite = true
			if got, _ := run(t, &promised, Options{}); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}
