package main

import (
	"runtime"

	"github.com/prism/prism/limits"
)

// spareHeap has the collector run less often until end is called. Hundreds of small charts keep little and
// discard much, and would start it every few charts. The block is never touched, so it takes no memory itself,
// but the collector counts it and so lets that much more garbage gather.
func spareHeap(lim limits.Limits) (end func()) {
	block := make([]byte, min(48<<20, lim.Get(limits.Memory)/64))
	return func() { runtime.KeepAlive(block) }
}
