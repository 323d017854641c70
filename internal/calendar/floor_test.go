package calendar

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestColumnsAgreeWithSingleTimes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	units := []Parts{PartYear | PartMonth, PartDay, PartHours, PartYear | PartMonth | PartDate | PartHours | PartMinutes, PartSeconds, PartMilliseconds}
	for name, change := range map[string]string{
		"UTC": "1970-01-01", "Europe/Berlin": "2021-10-31T01:00", "America/Sao_Paulo": "2018-11-04T03:00",
		"Australia/Lord_Howe": "2021-04-03T15:00", "Pacific/Apia": "2011-12-30T10:00", "Europe/Paris": "1911-03-10T23:50:39", "America/New_York": "2100-03-14T07:00",
	} {
		z := zone(t, name)
		for _, step := range []int64{100, 50_000, 5e6, 2e8, 5e9, 1e13} {
			times, got := make([]int64, 500), make([]int64, 500)
			for i := range times {
				times[i] = int64(UTC.Parse(change))*1000 + int64(i-250)*step + random.Int64N(step)
			}
			z.InstantsMicros(got, times)
			for i, wall := range times {
				if ms := floorDiv(wall, 1000); got[i] != wall+(z.Instant(ms)-ms)*1000 {
					t.Fatalf("%s: the wall-clock time %d became %d", name, wall, got[i])
				}
			}
			for _, parts := range units {
				u := Unit{Parts: parts}
				u.Floorer(z).FloorMicros(got, times)
				for i, at := range times {
					if want := u.Floor(z, float64(floorDiv(at, 1000))); float64(got[i]/1000) != want {
						t.Fatalf("%s, %v: the floor of %d is %d, want %v", name, u, at, got[i], want)
					}
				}
			}
		}
	}
}

func TestAFloorBeforeTheFirstTimeIsInvalid(t *testing.T) {
	for _, v := range []Interval{{Day, 31}, {Month, 12}} {
		if got := v.Floor(zone(t, "Pacific/Apia"), -maxTime); !math.IsNaN(got) {
			t.Errorf("%v: got %v", v, got)
		}
	}
}
