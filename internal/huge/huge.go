// Package huge allocates the few slices that run to many megabytes.
//
// Filling fresh memory takes a page fault every 4 KiB, which costs several times the
// filling itself, and reading it at random misses the address cache every time. So these
// slices ask for huge pages where the system gives them on request. They are ordinary
// slices in every other way.
package huge

import "unsafe"

// least is the size from which a slice is sure to span a whole huge page.
const least = 4 << 20

// Make returns make([]T, n). The caller is expected to touch all of it.
func Make[T any](n int) []T {
	s := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(*new(T)); size >= least {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}

// Buffer returns n bytes that the caller is about to fill. Below the size for huge pages, it has the pages mapped all at once.
func Buffer(n int) []byte {
	const worthACall = 128 << 10
	buf := Make[byte](n)
	if n >= worthACall && n < least {
		populate(buf)
	}
	return buf
}

// Resize returns a slice of length n that starts with the elements of s. Any others hold anything.
// If s has too little room, the result has at least twice as much.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	grown := Make[T](max(n, 2*cap(s)))
	copy(grown, s)
	return grown[:n]
}
