package huge

import "unsafe"

// Cached is about the most bytes that stay in a core's own cache.
const Cached = 512 << 10

// Fetch brings some elements into the cache, ahead of a loop that uses them. The processor
// waits for many reads at once only if little lies between them, so that two loops take
// a third of the time of one. The result means nothing, but keeps the reads from being dropped.
//
//go:noinline
func Fetch[T any, I int32 | uint32 | uint64](s []T, at []I) (sum byte) {
	for _, i := range at {
		sum += *(*byte)(unsafe.Pointer(&s[i]))
	}
	return sum
}
