// Package budget counts what one render holds against its memory limit.
package budget

import (
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

// Budget counts the bytes that one render holds against its memory limit.
// It is safe for concurrent use. A nil Budget grants everything.
type Budget struct {
	limits limits.Limits
	held   atomic.Int64
}

// New returns a budget with nothing taken from it.
func New(l limits.Limits) *Budget { return &Budget{limits: l} }

// Take reserves n bytes for what is about to be allocated, or fails and reserves nothing.
func (b *Budget) Take(n int64, at diag.Pointer, what string) error {
	if b == nil {
		return nil
	}
	for {
		held := b.held.Load()
		if total := float64(held) + float64(n); total > float64(b.limits.Get(limits.Memory)) {
			return b.limits.Check(limits.Memory, total, at, "the memory held with "+what)
		}
		if b.held.CompareAndSwap(held, held+n) {
			return nil
		}
	}
}

// Release gives back n bytes that were taken.
func (b *Budget) Release(n int64) {
	if b != nil {
		b.held.Add(-n)
	}
}
