package lazy

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
)

func TestOnlyTheOptionalWaitOfALoopFails(t *testing.T) {
	for _, order := range [][2]int{{0, 1}, {1, 0}} {
		synctest.Test(t, func(t *testing.T) {
			var (
				cells   [2]Cell[int]
				errs    [2]error
				running sync.WaitGroup
			)
			gates := [2]chan struct{}{make(chan struct{}), make(chan struct{})}
			for i, ask := range []func(context.Context, func(context.Context) (int, error)) (int, error){cells[1].Share, cells[0].Get} {
				running.Go(func() {
					_, _ = cells[i].Get(t.Context(), func(ctx context.Context) (int, error) {
						<-gates[i]
						_, errs[i] = ask(ctx, nil)
						return 0, nil
					})
				})
			}
			for _, i := range order {
				synctest.Wait()
				close(gates[i])
			}
			if running.Wait(); !errors.Is(errs[0], ErrCycle) || errs[1] != nil {
				t.Errorf("in the order %v: %v", order, errs)
			}
		})
	}
}
