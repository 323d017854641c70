// Package parallel runs the independent steps of opening or surveying a source.
package parallel

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/diag"
)

// Each calls do(0) to do(n-1) on up to that many workers, and waits for them.
// It starts no more after a failure. Steps start in order and the lowest one's
// error is returned, so which it is does not depend on timing. A panic is an error.
func Each(ctx context.Context, n, workers int, do func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(n, workers) {
		wg.Go(func() {
			for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
				if errs[i] = step(ctx, i, do); errs[i] != nil {
					next.Store(int64(n))
				}
			}
		})
	}
	wg.Wait()
	return cmp.Or(errs...)
}

func step(ctx context.Context, i int, do func(int) error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = diag.Errorf(diag.Internal, "", "reading the data failed: %v", r)
		}
	}()
	if err := ctx.Err(); err != nil {
		return err
	}
	return do(i)
}
