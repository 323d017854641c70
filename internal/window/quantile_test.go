package window

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The operations are tested through dag.Window, against a row-by-row model.

func TestRankSetMatchesASortedList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 2000).Draw(t, "n")
		set, members := newRankSet(n), []int{}
		for _, rank := range rapid.SliceOfN(rapid.IntRange(0, n-1), 1, 200).Draw(t, "toggled") {
			if i, found := slices.BinarySearch(members, rank); found {
				members = slices.Delete(members, i, i+1)
				set.change(int32(rank), -1)
			} else {
				members = slices.Insert(members, i, rank)
				set.change(int32(rank), 1)
			}
		}
		for i, want := range members {
			if got := set.nth(int32(i)); got != want {
				t.Fatalf("member %d is %d, want %d", i, got, want)
			}
		}
	})
}
