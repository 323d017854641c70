package lazy

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
)

func TestComputesOnce(t *testing.T) {
	var c Cell[int64]
	var runs atomic.Int64
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			if n, err := c.Get(t.Context(), func(context.Context) (int64, error) { return runs.Add(1), nil }); n != 1 || err != nil {
				t.Error(n, err)
			}
		})
	}
	wg.Wait()
	if n, ok := c.Peek(); n != 1 || !ok {
		t.Error(n, ok)
	}
}

func TestCycleAcrossGoroutines(t *testing.T) {
	for _, n := range []int{1, 2, 5} {
		cells := make([]Cell[int], n)
		var started, done sync.WaitGroup
		started.Add(n)
		for i := range cells {
			done.Go(func() {
				_, err := cells[i].Get(t.Context(), func(ctx context.Context) (int, error) {
					started.Done()
					started.Wait()
					return cells[(i+1)%n].Get(ctx, nil)
				})
				if !errors.Is(err, ErrCycle) {
					t.Errorf("cell %d of %d: %v", i, n, err)
				}
			})
		}
		done.Wait()
	}
}

func TestWaiterCanGiveUp(t *testing.T) {
	var c Cell[int]
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := c.Get(t.Context(), func(context.Context) (int, error) { return c.Get(ended, nil) })
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestPanicLeavesAnError(t *testing.T) {
	var c Cell[int]
	func() {
		defer func() { _ = recover() }()
		_, _ = c.Get(t.Context(), func(context.Context) (int, error) { panic("fault") })
	}()
	if _, err := c.Get(t.Context(), nil); err == nil {
		t.Error("the cell has a value")
	}
}
