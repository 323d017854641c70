package main

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/server"
)

// delayCollector puts the first collection off from 4 MB to 16 MB, which most runs never reach. Later ones come as usual.
func delayCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// holdHeap keeps the process close to the bytes that its renders may hold. Their limit counts
// what is in use, and the collector would otherwise let as much again pile up as garbage.
func holdHeap(held int64) {
	const program = 64 << 20
	if os.Getenv("GOMEMLIMIT") == "" && held < 1<<60 {
		debug.SetMemoryLimit(held + held/8 + program)
	}
}

// serverHolds returns the most bytes that a server may hold.
func serverHolds(cfg server.Config) int64 {
	// Each render may hold its limit, and so may the bodies in transit.
	holders := 1 + cmp.Or(cfg.Concurrency, 2*runtime.GOMAXPROCS(0))
	return int64(min(float64(float64(holders)*float64(cfg.Limits.Get(limits.Memory)))+float64(cfg.CacheBytes), 1<<59))
}

// spareHeap has the collector run less often until end is called. Hundreds of small charts keep little and
// discard much, and would start it every few charts. The block is never touched, so it takes no memory itself,
// but the collector counts it and so lets that much more garbage gather.
func spareHeap(held int64) (end func()) {
	block := make([]byte, min(48<<20, held/64))
	return func() { runtime.KeepAlive(block) }
}
