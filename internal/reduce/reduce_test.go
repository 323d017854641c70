package reduce

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prism/prism/table"
)

func TestSelectorMatchesSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var s Selector
	for name, draw := range map[string]func() float64{
		"uniform":    random.Float64,
		"constant":   func() float64 { return 3 },
		"ties":       func() float64 { return float64(random.IntN(3)) },
		"magnitudes": func() float64 { return math.Pow(10, 600*random.Float64()-300) },
		"overflow":   func() float64 { return math.MaxFloat64 * (2*random.Float64() - 1) },
		"infinite":   func() float64 { return 1 / float64(random.IntN(50)) },
	} {
		xs := make([]float64, 20_001)
		for i := range xs {
			xs[i] = draw()
		}
		s.Load(xs[:7], xs[7:])
		sorted := slices.Sorted(slices.Values(xs))
		for _, p := range []float64{0.5, 0, 0.25, 1, 0.75} {
			if got, want := s.Quantile(p), sorted[int(p*20_000)]; got != want {
				t.Errorf("%s at %v: got %v, want %v", name, p, got, want)
			}
		}
	}
}

func TestEveryOperationMerges(t *testing.T) {
	keys := table.ColumnOf(table.String("a"), table.String("b"), table.String("c"), table.String("b"), table.String("a"), table.String("b"))
	values := table.ColumnOf(table.Float(4), table.Float(1), table.Null(), table.Float(1), table.Float(2), table.Float(4))
	config := Config{Workers: 1}
	for _, op := range Ops() {
		config.Measures = append(config.Measures, Measure{Op: op, Param: 0.5})
	}
	add := func(a *Aggregator, from, to int) *Aggregator {
		a.Add([]table.Column{table.Slice(keys, from, to)}, []table.Column{table.Slice(values, from, to)}, table.NoFields(to-from))
		return a
	}
	merged, spare := New(config), New(config)
	for from := 0; from < 6; from += 2 {
		merged.Merge(add(spare, from, from+2))
	}
	got, err := merged.Finish(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	want, _ := add(New(config), 0, 6).Finish(t.Context())
	for i, op := range Ops() {
		for id := range 3 {
			if a, b := got[i].ValueAt(id), want[i].ValueAt(id); !a.Equal(b) {
				t.Errorf("%s of group %d: got %v, want %v", op, id, a, b)
			}
		}
	}
}

func TestVarianceFarFromZero(t *testing.T) {
	var m moments
	for _, x := range []float64{4, 7, 13, 16} {
		m.add(1e12 + x)
	}
	if got := m.centered().squares; got != 90 {
		t.Error(got)
	}
}

func TestConfidenceIntervalOfManyValues(t *testing.T) {
	var widths []float64
	for _, n := range []int{normalFrom / 4, normalFrom} {
		xs := make([]float64, n)
		for i := range xs {
			xs[i] = float64(i % 10)
		}
		var g sample
		g.load([][]float64{xs})
		interval := g.confidence(0)
		widths = append(widths, (interval[1]-interval[0])*math.Sqrt(float64(n)))
	}
	if math.Abs(widths[0]/widths[1]-1) > 0.1 {
		t.Errorf("the bootstrap and the normal interval disagree: %v", widths)
	}
}

func TestDistinctAndRunsMatchAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct{ groups, values, run int64 }{{3, 5000, 1}, {4000, 70, 1}, {3000, 20_000, 1}, {5, 100, 300}} {
		config := Config{Measures: []Measure{{Op: "distinct"}, {Op: "count"}, {Op: "sum"}}}
		total, part := New(config), New(config)
		seen, want := map[[2]int64]bool{}, map[int64][3]float64{}
		for range 8 {
			keys, values := &table.IntColumn{}, &table.IntColumn{}
			for key := int64(0); len(keys.Values) < 5000; {
				if len(keys.Values)%int(c.run) == 0 {
					key = random.Int64N(c.groups)
				}
				value, w := random.Int64N(c.values), want[key]
				if !seen[[2]int64{key, value}] {
					seen[[2]int64{key, value}], w[0] = true, w[0]+1
				}
				want[key] = [3]float64{w[0], w[1] + 1, w[2] + float64(value)}
				keys.Values, values.Values = append(keys.Values, key), append(values.Values, value)
			}
			part.Add([]table.Column{keys}, []table.Column{values}, table.NoFields(keys.Len()))
			total.Merge(part)
		}
		got, err := total.Finish(t.Context())
		if err != nil || total.Len() != len(want) {
			t.Fatalf("%v: %d groups, %v", c, total.Len(), err)
		}
		for id := range total.Len() {
			key := total.Keys()[0].ValueAt(id).Int()
			if row := [3]float64{got[0].ValueAt(id).Float(), got[1].ValueAt(id).Float(), got[2].ValueAt(id).Float()}; row != want[key] {
				t.Fatalf("%v, group %d: got %v, want %v", c, key, row, want[key])
			}
		}
	}
}
