package huge

import (
	"slices"
	"testing"
)

func TestALargeSliceIsAnOrdinaryOne(t *testing.T) {
	s := Make[int64](least)
	if len(s) != least || slices.Max(s) != 0 {
		t.Fatalf("got %d elements, the greatest %d", len(s), slices.Max(s))
	}
	s[0], s[least-1] = 1, 2
	if s = Resize(s, least+1); len(s) != least+1 || cap(s) < 2*least || s[0] != 1 || s[least-1] != 2 {
		t.Errorf("after growing: length %d, room %d, ends %d and %d", len(s), cap(s), s[0], s[least-1])
	}
}
