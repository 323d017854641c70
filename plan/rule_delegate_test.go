package plan

import (
	"testing"

	"github.com/prism/prism/internal/dag"
)

func TestAQueryGoesPastAForkOnlyToGiveFewerRows(t *testing.T) {
	rows := salesSource()
	for name, c := range map[string]struct {
		branch  dag.Node
		fetched bool
	}{
		"aggregate": {countOf(rows, "store"), false},
		"extent":    {&dag.Extent{In: rows, Field: field("store")}, false},
		"filter":    {where(rows, "datum.store > 1"), false},
		"calculate": {&dag.Calculate{In: rows, Expr: formula("datum.store + 1"), As: "next"}, true},
	} {
		x := NewExecutor([]dag.Node{countOf(rows, "region"), c.branch}, Options{})
		shares := make([]share, len(x.vertices))
		for i := range shares {
			shares[i].relation = new(relation)
		}
		if got := isFetched(x.vertexOf[rows], shares); got != c.fetched {
			t.Errorf("%s beside an aggregate: the whole table is fetched: %t", name, got)
		}
	}
}
