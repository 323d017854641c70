// Package pin lets one render load each table once, whatever it then reads of it.
//
// The render puts a Set in the context that it opens sources with, and a table
// format passes its loading through Get. A Set belongs to one render, and so to one caller.
package pin

import (
	"context"
	"sync"

	"github.com/prism/prism/internal/lazy"
)

// Set holds what has been loaded. Its zero value is empty.
type Set struct{ cells sync.Map }

type contextKey struct{}

// With returns a context in which Get uses s.
func With(ctx context.Context, s *Set) context.Context {
	return context.WithValue(ctx, contextKey{}, s)
}

// Get returns what load gave for the key in the context's Set, and calls it if there is no such result.
// The key is comparable, and of a type private to the calling package.
func Get[T any](ctx context.Context, key any, load func(context.Context) (T, error)) (T, error) {
	s, ok := ctx.Value(contextKey{}).(*Set)
	if !ok {
		return load(ctx)
	}
	cell, _ := s.cells.LoadOrStore(key, new(lazy.Cell[T]))
	return cell.(*lazy.Cell[T]).Get(ctx, load)
}
