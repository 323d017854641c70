package render

import (
	"cmp"
	"sync/atomic"

	"github.com/prism/prism/internal/guard"
)

// each runs tasks 0 to n-1 in any order, on workers of which the first is the
// caller's goroutine. It stops early if the job is cancelled.
func (j *job) each(n, workers int, task func(worker, i int)) {
	var next atomic.Int64
	guard.Workers(workers, func(worker int) {
		for i := next.Add(1) - 1; i < int64(n) && j.ctx.Err() == nil; i = next.Add(1) - 1 {
			task(worker, int(i))
		}
	})
}

// inOrder runs produce for 0 to n-1 on several goroutines and hands the results
// to consume in order, on the caller's. Each worker has a state of its own and
// does not go on until its result is consumed, so the result may live in the state.
func inOrder[State, Result any](j *job, n int, produce func(*State, int) Result, consume func(Result) error) error {
	// One more than can run, since one waits on consume; but a state is only worth making for a few tasks.
	const minTasks = 3
	workers := min(j.Workers+1, n/minTasks)
	if j.Workers == 1 || workers <= 1 {
		var state State
		for i := range n {
			if err := cmp.Or(j.cancelled(), consume(produce(&state, i))); err != nil {
				return err
			}
		}
		return nil
	}
	var (
		running guard.Group
		results = make([]chan Result, workers)
		resume  = make([]chan struct{}, workers)
	)
	for w := range workers {
		results[w], resume[w] = make(chan Result, 1), make(chan struct{}, 1)
		running.Go(func() {
			defer close(results[w])
			var state State
			for i, more := w, true; i < n && more; i += workers {
				results[w] <- produce(&state, i)
				_, more = <-resume[w]
			}
		})
	}
	defer func() {
		for _, c := range resume {
			close(c)
		}
		running.Wait()
	}()
	for i := range n {
		result, ok := <-results[i%workers]
		if !ok {
			return nil // the worker panicked, and Wait passes that on
		}
		if err := cmp.Or(j.cancelled(), consume(result)); err != nil {
			return err
		}
		resume[i%workers] <- struct{}{}
	}
	return nil
}
