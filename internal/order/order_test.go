package order

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prism/prism/table"
)

func TestCompare(t *testing.T) {
	for _, ascending := range [][]table.Value{
		{table.Null(), table.Float(math.NaN()), table.Float(math.Inf(-1)), table.String(""), table.Bool(true), table.String("1.5"), table.Int(1 << 53), table.Int(1<<53 + 1)},
		{table.String("10"), table.String("9"), table.String("Z"), table.String("a"), table.String("é"), table.String("😀"), table.String("\uFFFD")},
		{table.Date(-1), table.Timestamp(1), table.Date(1)},
	} {
		for i := 1; i < len(ascending); i++ {
			if a, b := ascending[i-1], ascending[i]; Compare(a, b) >= 0 || Compare(b, a) <= 0 || Compare(a, a) != 0 {
				t.Errorf("%v does not come before %v", a, b)
			}
		}
	}
}

func TestRadixMatchesComparisons(t *testing.T) {
	const n = 20 * radixRows
	random := rand.New(rand.NewPCG(1, 1))
	floats, ints := &table.FloatColumn{}, &table.IntColumn{}
	for i := range n {
		special := []float64{math.NaN(), math.Inf(1), 0, math.Copysign(0, -1), random.NormFloat64(), random.ExpFloat64() * 1e9}
		floats.Values, ints.Values = append(floats.Values, special[random.IntN(len(special))]), append(ints.Values, random.Int64N(9)-4)
		if i%97 == 0 {
			floats.Nulls.Set(i)
		}
	}
	want := identity(n)
	slices.SortStableFunc(want, func(a, b int32) int {
		if c := Compare(ints.ValueAt(int(b)), ints.ValueAt(int(a))); c != 0 {
			return c
		}
		return Compare(floats.ValueAt(int(a)), floats.ValueAt(int(b)))
	})
	if got := Rows([]Key{KeyOf(ints, true), KeyOf(floats, false)}, n); !slices.Equal(got, want) {
		t.Error("the orders differ")
	}
}
