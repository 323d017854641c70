// Package allocs lets a kernel's benchmark also be a test of how often it allocates,
// which unlike its time is the same on any machine.
package allocs

import "testing"

// Case is some work, and the most allocations that it may make once it is warm.
// Most leaves room for the race detector, under which pools drop what they are given.
type Case struct {
	Name string
	Most float64
	Run  func(testing.TB)
}

// Hold fails the test for each case that allocates more often than it may.
func Hold(t *testing.T, cases ...Case) {
	t.Helper()
	for _, c := range cases {
		if n := testing.AllocsPerRun(2, func() { c.Run(t) }); n > c.Most {
			t.Errorf("%s allocates %v times, and may %v", c.Name, n, c.Most)
		}
	}
}

// Bench times each case.
func Bench(b *testing.B, cases ...Case) {
	for _, c := range cases {
		b.Run(c.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.Run(b)
			}
		})
	}
}
