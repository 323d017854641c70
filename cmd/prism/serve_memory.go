package main

import (
	"cmp"
	"runtime"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/server"
)

// sizeHeap sets the collector for a server, until the function that it returns is called.
func sizeHeap(cfg server.Config) (release func()) {
	// Each render may hold its limit, and so may the bodies in transit.
	holders := 1 + cmp.Or(cfg.Concurrency, 2*runtime.GOMAXPROCS(0))
	most := float64(holders)*float64(cfg.Limits.Get(limits.Memory)) + float64(cfg.Cache)
	holdHeap(limits.Limits{Memory: int64(min(most, 1<<59))})
	// An almost empty heap is collected after every twenty small charts. This counts as live, but is never touched, so it takes no memory itself.
	ballast := make([]byte, 32<<20)
	return func() { runtime.KeepAlive(ballast) }
}
