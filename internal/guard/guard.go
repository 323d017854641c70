// Package guard starts the library's goroutines, so that a panic on one cannot end the program.
//
// A [Group] hands a panic to the goroutine that waits for it, as if the work had run there.
// [Call] and [Go] turn one into an error.
package guard

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/diag"
)

// fault is a recovered panic, with the stack of the goroutine where it began.
type fault struct {
	value any
	stack []byte
}

func (f *fault) Error() string { return fmt.Sprint(f.value) }

func faultOf(recovered any) *fault {
	if f, ok := recovered.(*fault); ok {
		return f
	}
	return &fault{recovered, debug.Stack()}
}

// Error returns the diagnostic for what recover gave. Its cause holds the stack.
func Error(recovered any) diag.Diagnostic {
	f := faultOf(recovered)
	return diag.Errorf(diag.InternalError, "", "Prism failed: %v", f.value).
		WithHint("this is a fault in Prism; please report it, with the spec").
		WithCause(fmt.Errorf("%v\n%s", f.value, f.stack))
}

// Call runs work, and returns its error or its panic.
func Call(work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = Error(r)
		}
	}()
	return work()
}

// Go runs work on a goroutine that nobody has to wait for, and then gives done its error or its panic.
// Done should only pass the result on, since nothing guards it.
func Go(work func() error, done func(error)) {
	go func() { done(Call(work)) }()
}

// Group is a [sync.WaitGroup] whose goroutines' panics reach the one that waits.
type Group struct {
	running sync.WaitGroup
	first   atomic.Pointer[fault]
}

// Go runs work on a new goroutine. Whatever others wait for, work must release with defer.
func (g *Group) Go(work func()) {
	g.running.Go(func() {
		defer func() {
			if r := recover(); r != nil {
				g.first.CompareAndSwap(nil, faultOf(r))
			}
		}()
		work()
	})
}

// Wait returns when all the work has ended. If any of it panicked, Wait does.
func (g *Group) Wait() {
	g.running.Wait()
	if f := g.first.Load(); f != nil {
		panic(f)
	}
}

// Workers calls work with 0 on the caller's goroutine, and with 1 to n-1 on others.
// All have ended before it returns or panics.
func Workers(n int, work func(worker int)) {
	var others Group
	defer others.Wait()
	for worker := 1; worker < n; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
}
