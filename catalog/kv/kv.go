// Package kv defines the key-value store that holds a catalog's metadata.
//
// [Memory] is here; each store with dependencies of its own is a sub-package.
// Package kvtest holds the tests that every implementation must pass.
package kv

import (
	"context"
	"errors"
	"time"
)

// Revision identifies one write to a key. A key never has the same revision
// twice, even if it is deleted in between. The zero Revision stands for no key.
type Revision uint64

// Store maps keys to values. It is safe for concurrent use, and every call sees
// all the writes that were acknowledged before it began, from any process.
//
// A key is words joined by dots, each made of ASCII letters, digits and "-_/=".
// An error that is none of this package's means that the store could not be
// reached, and a write that fails so may or may not have been made.
type Store interface {
	// Get returns a value that the caller may keep and change, or [ErrNotFound].
	Get(ctx context.Context, key string) ([]byte, Revision, error)
	// Put writes a value, whatever was there.
	Put(ctx context.Context, key string, value []byte) (Revision, error)
	// Swap writes a value if the key is at the old revision, which is zero for a
	// key that must be absent. Otherwise it returns [ErrConflict].
	Swap(ctx context.Context, key string, value []byte, old Revision) (Revision, error)
	// Delete removes a key. With a zero revision it succeeds whatever was there;
	// with any other, it returns [ErrConflict] unless the key is at that revision.
	Delete(ctx context.Context, key string, old Revision) error
	// List returns the keys that start with some text, in order. That text may be
	// empty, and need not end at a dot.
	List(ctx context.Context, prefix string) ([]string, error)
	// Leases returns a second store, apart from this one, in which a key vanishes
	// once it has not been written for the given time. Every process that shares
	// this store shares that one, and must ask for the same time. Closing this
	// store closes both.
	Leases(ctx context.Context, ttl time.Duration) (Store, error)
	Close() error
}

// Prober is a [Store] that can tell a key's revision without fetching its value.
type Prober interface {
	// Revision returns what Get would, or [ErrNotFound].
	Revision(ctx context.Context, key string) (Revision, error)
}

// The answers of a store that was reached. Each may be wrapped. A write that
// returns one of them was not made.
var (
	ErrNotFound = errors.New("there is no such key")
	ErrConflict = errors.New("the key has another revision")
	// ErrTooLarge is returned by a store that caps its values. Every store takes [SafeSize] bytes.
	ErrTooLarge = errors.New("the value is too large for the store")
)

// SafeSize is a length of value, in bytes, that every store accepts.
const SafeSize = 32 << 10
