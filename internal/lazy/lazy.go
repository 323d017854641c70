// Package lazy computes values on demand, once each, from any goroutine.
//
// Tables, scales, sizes and parameters depend on one another, and a spec can
// close the loop. As long as each lives in a [Cell] and hands on the context
// that it was given, such a loop is an error and never a deadlock.
package lazy

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// ErrCycle is returned by [Cell.Get] to the caller that would close a loop.
var ErrCycle = errors.New("the value depends on itself")

// errAbandoned is what the waiters get when a computation panics.
var errAbandoned = errors.New("the computation of the value did not finish")

// Cell holds the result of one computation. The zero Cell is ready to use, and must not be copied.
type Cell[T any] struct {
	task  task
	value T
	err   error
}

// task is a computation in progress. It is also the context that the computation runs in.
type task struct {
	context.Context
	parent *task
	done   atomic.Bool

	mu      sync.Mutex
	started bool
	wake    chan struct{} // made by the first waiter
}

type taskKey struct{}

// Value finds the innermost task of a context.
func (t *task) Value(key any) any {
	if key == (taskKey{}) {
		return t
	}
	return t.Context.Value(key)
}

// Get returns the cell's result. The first caller computes it, and the others wait.
// Compute must pass its own context to every cell that it asks in turn.
func (c *Cell[T]) Get(ctx context.Context, compute func(context.Context) (T, error)) (T, error) {
	return c.get(ctx, compute, false)
}

// Share is Get for a caller that can do without the cell, by computing the value itself.
// If its wait is ever part of a loop, it is the one that gets [ErrCycle], whichever wait closed the loop.
func (c *Cell[T]) Share(ctx context.Context, compute func(context.Context) (T, error)) (T, error) {
	return c.get(ctx, compute, true)
}

func (c *Cell[T]) get(ctx context.Context, compute func(context.Context) (T, error), optional bool) (T, error) {
	t := &c.task
	if t.done.Load() {
		return c.value, c.err
	}
	asker, _ := ctx.Value(taskKey{}).(*task)
	t.mu.Lock()
	if !t.started {
		t.started, t.Context, t.parent = true, ctx, asker
		if outer, ok := ctx.(*task); ok {
			t.Context = outer.Context // so that a long chain of cells is not a long chain of contexts
		}
		t.mu.Unlock()
		defer t.finish()
		c.err = errAbandoned
		c.value, c.err = compute(t)
		return c.value, c.err
	}
	if t.wake == nil {
		t.wake = make(chan struct{})
	}
	wake := t.wake
	t.mu.Unlock()
	if !t.done.Load() {
		w := wait{asker: asker, target: t}
		if optional {
			w.giveUp = make(chan struct{})
		}
		if err := await(ctx, w, wake); err != nil {
			var zero T
			return zero, err
		}
	}
	return c.value, c.err
}

// Peek returns the result if it has been computed without error.
func (c *Cell[T]) Peek() (T, bool) {
	if c.task.done.Load() && c.err == nil {
		return c.value, true
	}
	var zero T
	return zero, false
}

func (t *task) finish() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done.Store(true)
	if t.wake != nil {
		close(t.wake)
	}
}

// within reports whether outer cannot finish before t does, because it started t.
func (t *task) within(outer *task) bool {
	for ; t != nil; t = t.parent {
		if t == outer {
			return true
		}
	}
	return false
}

// wait says that a task is blocked on one that another goroutine is computing.
type wait struct {
	asker, target *task
	giveUp        chan struct{} // closed to end an optional wait; nil for any other
}

// blocked lists the waits in progress. Only a goroutine that is about to block
// touches it, and only a shared cell lets one graph reach another through it.
var blocked struct {
	sync.Mutex
	waits []wait
}

func await(ctx context.Context, w wait, wake <-chan struct{}) error {
	if !block(w) {
		return ErrCycle
	}
	defer func() {
		blocked.Lock()
		defer blocked.Unlock()
		unblock(w)
	}()
	select {
	case <-wake:
		return nil
	case <-w.giveUp:
		return ErrCycle
	case <-ctx.Done():
		return ctx.Err()
	}
}

// block adds a wait, unless it would close a loop that ending optional waits does not open.
func block(w wait) bool {
	blocked.Lock()
	defer blocked.Unlock()
	for needs(w.target, w.asker, map[*task]bool{}) {
		i := slices.IndexFunc(blocked.waits, func(o wait) bool {
			return o.giveUp != nil && needs(w.target, o.asker, map[*task]bool{}) && needs(o.target, w.asker, map[*task]bool{})
		})
		if i < 0 || w.giveUp != nil {
			return false
		}
		close(blocked.waits[i].giveUp)
		unblock(blocked.waits[i])
	}
	blocked.waits = append(blocked.waits, w)
	return true
}

func unblock(w wait) {
	if i := slices.Index(blocked.waits, w); i >= 0 {
		blocked.waits = slices.Delete(blocked.waits, i, i+1)
	}
}

// needs reports whether target cannot finish before asker does.
func needs(target, asker *task, seen map[*task]bool) bool {
	if seen[target] || target.done.Load() {
		return false
	}
	seen[target] = true
	return asker.within(target) || slices.ContainsFunc(blocked.waits, func(w wait) bool {
		return w.asker.within(target) && needs(w.target, asker, seen)
	})
}
