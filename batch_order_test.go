package prism

import (
	"sync/atomic"
	"testing"
)

func TestWorkGoesOnBehindASlowResultWithinABoundOfBytes(t *testing.T) {
	const n, workers, fit = 200, 2, 50
	var started atomic.Int64
	filled, next := make(chan struct{}), 0
	err := inOrder(t.Context(), n, workers, func(int) int { return bytesAhead / fit }, func(i int) int {
		switch started.Add(1); i {
		case 0:
			<-filled
		case fit:
			close(filled)
		}
		return i
	}, func(i int) error {
		if ahead := int(started.Load()) - i; i != next || ahead > fit+2*workers+1 {
			t.Errorf("result %d came in place %d, with %d made ahead", i, next, ahead)
		}
		next++
		return nil
	})
	if err != nil || next != n {
		t.Errorf("%d results: %v", next, err)
	}
}
