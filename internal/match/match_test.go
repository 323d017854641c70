package match

import (
	"fmt"
	"testing"

	"github.com/prism/prism/table"
)

func TestMatchesByText(t *testing.T) {
	s := table.String
	right := []table.Column{table.ColumnOf(s("7"), s("007"), table.Undefined(), s("7"), table.Null())}
	left := []table.Column{table.ColumnOf(table.Int(7), table.Int(7).Spelled("007"), table.Null(), table.Int(8))}
	if got := fmt.Sprint(Build(right, 5, false).Prober().All(left, 4)); got != "[[0 3] [1] [] []]" {
		t.Error(got)
	}
	if got := fmt.Sprint(Build(right, 5, true).Prober().Last(nil, left, 4, 9)); got != "[3 1 4 9]" {
		t.Error(got)
	}
}

func TestKeysDoNotRunTogether(t *testing.T) {
	key := func(a, b string) []table.Column {
		return []table.Column{table.ColumnOf(table.String(a)), table.ColumnOf(table.String(b))}
	}
	if got := Build(key("ab", "c"), 1, false).Prober().All(key("a", "bc"), 1); len(got[0]) > 0 {
		t.Error(got)
	}
}

func TestProberForgetsOldKeys(t *testing.T) {
	many := &table.IntColumn{Values: make([]int64, maxSeen+1)}
	for i := range many.Values {
		many.Values[i] = int64(i)
	}
	few := []table.Column{&table.IntColumn{Values: []int64{-1, 5}}}
	p := Build(few, 2, false).Prober()
	p.Last(nil, []table.Column{many}, many.Len(), -1)
	if got := fmt.Sprint(p.Last(nil, few, 2, -1)); got != "[0 1]" || len(p.rows) != 2 {
		t.Error(got, len(p.rows))
	}
}
