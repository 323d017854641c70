package main

import (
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
