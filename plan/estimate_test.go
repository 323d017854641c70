package plan

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// analyzed is a file with statistics: a quarter of its rows pass any test.
type analyzed struct{ *file }

func (a analyzed) open(context.Context, *dag.Source) (source.Source, error) { return a, nil }

func (a analyzed) EstimateRows(_ context.Context, where source.Predicate) int64 {
	if where.IsTrue() {
		return 1000
	}
	return 250
}

func (a analyzed) EstimateDistinct(_ context.Context, column string) int64 {
	return map[string]int64{"region": 4, "store": 500, "amount": -1}[column]
}

func TestEstimates(t *testing.T) {
	f := analyzed{salesFile()}
	rows := &dag.Source{Ref: &source.TableRef{Name: "sales"}}
	dear := where(rows, "datum.amount > 375")
	joined := &dag.Join{In: dear, From: rows, Kind: dag.JoinInner, On: []dag.JoinKey{{Left: field("store"), Right: field("store")}}, Columns: []dag.Output{{As: "other", Field: field("ts")}}}
	roots := []dag.Node{countOf(joined, "region"), countOf(rows, "amount"), countOf(salesSource())}
	var got []string
	for _, s := range NewExecutor(roots, Options{Open: f.open}).Explain(t.Context()) {
		got = append(got, fmt.Sprint(s.Kind, " ", s.Estimate))
	}
	want := "Source 1000, Filter 250, Join 500, Aggregate 4, Aggregate 0, Source 0, Aggregate 0"
	if strings.Join(got, ", ") != want || f.splitsRead.Load() > 0 {
		t.Errorf("got %q after reading %d splits", got, f.splitsRead.Load())
	}
}

func TestSmallLeftSideSievesTheRight(t *testing.T) {
	f := salesFile()
	store := f.rows.Column("store").ValueAt(700)
	n := encode(&dag.Join{
		In: column(store), From: &dag.Resolve{In: salesSource()}, Kind: dag.JoinInner, On: []dag.JoinKey{{Left: field("v"), Right: field("store")}},
	}, "v", "amount")
	want, _ := run(t, n, Options{Open: f.open, without: sieveJoins})
	// The right side has more rows than may be held.
	if got, _ := run(t, n, Options{Open: f.open, Limits: limits.Limits{Rows: 10}}); got != want || !strings.Contains(got, "|") {
		t.Errorf("got %s, want %s", got, want)
	}
}
