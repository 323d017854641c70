package prism

import (
	"context"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
)

// Results wait for a slow one before them, so only a few for each worker are made ahead. Where they can be
// weighed, many may be, which keeps the other cores busy behind a chart that takes a hundred times as long.
const (
	fewAhead, manyAhead = 8, 256
	bytesAhead          = 32 << 20
)

// inOrder calls produce for 0 to n-1 on that many goroutines, and hands the results to consume in order.
// It stops when consume fails or ctx ends. Weigh gives a result's bytes, and may be nil.
func inOrder[T any](ctx context.Context, n, workers int, weigh func(T) int, produce func(int) T, consume func(T) error) error {
	type task struct {
		i      int
		result chan T
	}
	ahead := manyAhead
	if weigh == nil {
		ahead, weigh = fewAhead, func(T) int { return 0 }
	}
	tasks, order := make(chan task), make(chan task, min(n, ahead*workers))
	stop, consumed := make(chan struct{}), make(chan struct{}, 1)
	var waiting atomic.Int64 // bytes
	var group guard.Group
	defer group.Wait()
	defer close(stop)
	group.Go(func() {
		defer close(tasks)
		defer close(order)
		for i := 0; i < n && ctx.Err() == nil; i++ {
			for waiting.Load() > bytesAhead {
				select {
				case <-consumed:
				case <-stop:
					return
				}
			}
			t := task{i, make(chan T, 1)}
			for _, to := range [...]chan task{order, tasks} {
				select {
				case to <- t:
				case <-stop:
					return
				}
			}
		}
	})
	for range min(workers, n) {
		group.Go(func() {
			for t := range tasks {
				func() {
					defer close(t.result)
					result := produce(t.i)
					waiting.Add(int64(weigh(result)))
					t.result <- result
				}()
			}
		})
	}
	for t := range order {
		result, ok := <-t.result
		if !ok || ctx.Err() != nil { // a panic comes out of Wait
			break
		}
		if err := consume(result); err != nil {
			return err
		}
		waiting.Add(-int64(weigh(result)))
		select {
		case consumed <- struct{}{}:
		default:
		}
	}
	if err := ctx.Err(); err != nil {
		return diag.Errorf(diag.RenderCancelled, "", "stopped before every chart was drawn: %v", err).WithCause(err)
	}
	return nil
}
