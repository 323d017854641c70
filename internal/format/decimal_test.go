package format

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestQuickRoundingIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 100_000 {
		v := random.Float64()
		switch i % 4 {
		case 0: // ties, or what prints like one
			v = (math.Floor(v*1e4) + 0.5) / 1e4
		case 1:
			v = math.Nextafter(1, float64(random.IntN(3)))
		}
		v *= math.Pow10(random.IntN(40) - 20)
		keep := 1 + random.IntN(14)
		var quick decimal
		exact := shortest(v)
		quick.setRounded(v, keep)
		exact.round(v, keep)
		if got, want := quick.appendExponent(nil, keep), exact.appendExponent(nil, keep); string(got) != string(want) {
			t.Fatalf("%v to %d digits is %s, want %s", v, keep, got, want)
		}
		exact = shortest(v)
		quick.setPlaces(v, keep-1)
		exact.roundPlaces(v, keep-1)
		if got, want := quick.appendPlain(nil, keep-1), exact.appendPlain(nil, keep-1); string(got) != string(want) {
			t.Fatalf("%v to %d places is %s, want %s", v, keep-1, got, want)
		}
	}
}
