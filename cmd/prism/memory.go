package main

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/prism/prism/limits"
)

// holdHeap keeps the process close to the memory limit of its one render at a time. The limit
// counts what is in use, and the collector would otherwise let as much again pile up as garbage.
func holdHeap(lim limits.Limits) {
	const program = 64 << 20
	if held := lim.Get(limits.Memory); os.Getenv("GOMEMLIMIT") == "" && held < 1<<60 {
		debug.SetMemoryLimit(held + held/8 + program)
	}
}

// releaseHeap undoes holdHeap, for a process that runs many renders at once and keeps a cache beside them.
func releaseHeap() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(math.MaxInt64)
	}
}
