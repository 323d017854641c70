package lake

import (
	"container/list"
	"context"
	"sync"

	"github.com/prism/prism/source"
)

// DefaultCacheBytes bounds a format's cache unless its user says otherwise.
const DefaultCacheBytes = 64 << 20

// Cache keeps what is immutable, such as manifests by path and plans by snapshot, between
// renders. It drops the least recently used. It is safe for concurrent use; a nil Cache keeps nothing.
//
// Sharing: per user for a key that says PerCaller, and otherwise shared.
type Cache struct {
	mu          sync.Mutex
	limit, size int64
	entries     map[entryKey]*list.Element
	order       list.List // of *entry, the most recent first
}

// Key names a cached value.
type Key struct {
	// Kind tells apart values of different types, as in "iceberg manifest".
	Kind, Name string
	// PerCaller says that access to the table differs by caller, each of whom then has an entry of their own.
	PerCaller bool
}

type entryKey struct {
	Key
	user string
}

type entry struct {
	key   entryKey
	value any
	size  int64
}

// NewCache returns a cache of about that many bytes.
func NewCache(bytes int64) *Cache {
	return &Cache{limit: bytes, entries: map[entryKey]*list.Element{}}
}

// Cached returns the value of a key, or calls load for it and its size in bytes. Failures are not kept.
func Cached[T any](ctx context.Context, c *Cache, key Key, load func() (T, int64, error)) (T, error) {
	k := entryKey{Key: key}
	if key.PerCaller {
		k.user = source.CallerOf(ctx).Key()
	}
	if v, ok := c.get(k).(T); ok {
		return v, nil
	}
	v, size, err := load()
	if err == nil && c != nil {
		const overhead = 200
		c.put(&entry{k, v, size + int64(len(key.Name)) + overhead})
	}
	return v, err
}

func (c *Cache) get(k entryKey) any {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[k]
	if e == nil {
		return nil
	}
	c.order.MoveToFront(e)
	return e.Value.(*entry).value
}

func (c *Cache) put(e *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.size > c.limit || c.entries[e.key] != nil {
		return
	}
	c.entries[e.key] = c.order.PushFront(e)
	for c.size += e.size; c.size > c.limit; {
		oldest := c.order.Remove(c.order.Back()).(*entry)
		delete(c.entries, oldest.key)
		c.size -= oldest.size
	}
}
