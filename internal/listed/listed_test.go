package listed

import (
	"slices"
	"testing"
)

func TestFindAgreesWithASearch(t *testing.T) {
	var x Index[int]
	var list []int
	for i := range 4 * Short {
		list = append(list, i*i%41)
		for want := range 41 {
			if got := x.Of(list, want); got != slices.Index(list, want) {
				t.Fatalf("%d is at %d in %v", want, got, list)
			}
		}
	}
}
