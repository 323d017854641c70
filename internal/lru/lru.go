// Package lru is a cache that is bounded in bytes, and drops what was least recently used.
package lru

import (
	"container/list"
	"sync"
)

// Cache is safe for concurrent use. A nil Cache keeps nothing.
//
// Sharing: shared among all who can name a key, so where access differs by user the key must say who is asking.
type Cache[K comparable, V any] struct {
	mu          sync.Mutex
	limit, size int64
	entries     map[K]*list.Element
	order       list.List // of *entry, the most recent first
}

type entry[K comparable, V any] struct {
	key   K
	value V
	size  int64
}

// New returns a cache of that many bytes.
func New[K comparable, V any](bytes int64) *Cache[K, V] {
	return &Cache[K, V]{limit: bytes, entries: map[K]*list.Element{}}
}

// Get returns the value of a key, if it is still there.
func (c *Cache[K, V]) Get(key K) (value V, ok bool) {
	if c == nil {
		return value, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	if e == nil {
		return value, false
	}
	c.order.MoveToFront(e)
	return e.Value.(*entry[K, V]).value, true
}

// Put keeps a value that takes so many bytes, unless it cannot fit or the key has one already.
func (c *Cache[K, V]) Put(key K, value V, size int64) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if size > c.limit || c.entries[key] != nil {
		return
	}
	c.entries[key] = c.order.PushFront(&entry[K, V]{key, value, size})
	for c.size += size; c.size > c.limit; {
		oldest := c.order.Remove(c.order.Back()).(*entry[K, V])
		delete(c.entries, oldest.key)
		c.size -= oldest.size
	}
}

// Size returns the bytes that are held.
func (c *Cache[K, V]) Size() int64 {
	if c == nil {
		return 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.size
}
