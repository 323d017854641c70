// Package parallel runs the independent steps of opening or surveying a source.
package parallel

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/prism/prism/internal/guard"
)

// Each calls do(0) to do(n-1) on up to that many workers, and waits for them.
// It starts no more after a failure. Steps start in order and the lowest one's
// error is returned, so which it is does not depend on timing. A panic is an error.
func Each(ctx context.Context, n, workers int, do func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	guard.Workers(min(n, workers), func(int) {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if errs[i] = ctx.Err(); errs[i] == nil {
				errs[i] = guard.Call(func() error { return do(i) })
			}
			if errs[i] != nil {
				next.Store(int64(n))
			}
		}
	})
	return cmp.Or(errs...)
}
