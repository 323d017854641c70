package transform

import (
	"math"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/plan"
	"github.com/prism/prism/table"
)

func TestFlatten(t *testing.T) {
	in := inline(`[{'i':0,'a':[1,2],'b':[3]},{'i':1,'a':[],'b':null},{'i':2,'a':'xy','b':5}]`)
	check(t, &Flatten{In: in, Fields: fields("a", "b"), As: []string{"a", "b"}}, "i a b | 0 1 3 | 0 2 null | 2 x null | 2 y null")
	check(t, encode(&Flatten{In: inline(`[{'a':[{'b':1},{'b':2}]}]`), Fields: fields("a"), As: []string{"c"}}, "c.b"), "c.b | 1 | 2")
}

func TestSampleIsEvenAndKeepsOrder(t *testing.T) {
	const rows, size, seeds = 10, 3, 2000
	n := &Sample{In: &dag.Sequence{Stop: rows, As: "i"}, Size: size}
	var chosen [rows]float64
	for seed := range uint64(seeds) {
		out, err := plan.NewExecutor([]dag.Node{n}, plan.Options{Seed: seed}).Table(t.Context(), n)
		if err != nil {
			t.Fatal(err)
		}
		kept := out.Column("i").(*table.FloatColumn).Values
		if len(kept) != size || kept[0] >= kept[1] || kept[1] >= kept[2] {
			t.Fatalf("seed %d keeps %v", seed, kept)
		}
		for _, row := range kept {
			chosen[int(row)]++
		}
	}
	for row, times := range chosen {
		if math.Abs(times/seeds-0.3) > 0.04 {
			t.Errorf("row %d is in %v of %d samples", row, times, seeds)
		}
	}
	check(t, &Sample{In: inline(`[{'a':1},{'a':2}]`), Size: 5}, "a | 1 | 2")
}

func TestTransformsThatGrowAreLimited(t *testing.T) {
	in := inline(`[{'a':1,'l':[1,2,3]},{'a':2,'l':[4,5,6]},{'a':3,'l':[]}]`)
	for _, n := range []dag.Node{
		&Flatten{In: in, At: "/t", Fields: fields("l"), As: xy[:1]},
		&Density{In: in, At: "/t", Field: field("a"), Steps: math.MaxInt32, As: xy},
		&Quantile{In: in, At: "/t", Field: field("a"), Step: 1e-300, As: xy},
	} {
		expectOne(t, failure(t, n, plan.Options{Limits: limits.Limits{Rows: 5}}), diag.ResolveTooManyRows, "/t", "rows")
	}
}
