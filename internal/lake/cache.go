package lake

import (
	"cmp"
	"context"

	"github.com/prism/prism/internal/cachekey"
	"github.com/prism/prism/internal/lru"
	"github.com/prism/prism/source"
)

// defaultCacheBytes bounds a format's cache unless its user says otherwise.
const defaultCacheBytes = 64 << 20

// Cache keeps what is immutable, such as manifests by path and plans by snapshot, between
// renders. It drops the least recently used. It is safe for concurrent use; a nil Cache keeps nothing.
//
// Sharing: per user for a key that says PerCaller, and otherwise shared.
type Cache = lru.Cache[entryKey, any]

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

// NewCache returns a cache of about that many bytes. For 0 it has the usual size, and for less it keeps nothing.
func NewCache(bytes int64) *Cache {
	return lru.New[entryKey, any](max(cmp.Or(bytes, defaultCacheBytes), 0))
}

// Cached returns the value of a key, or calls load for it and its size in bytes. Failures are not kept.
func Cached[T any](ctx context.Context, c *Cache, key Key, load func() (T, int64, error)) (T, error) {
	k := entryKey{Key: key}
	if key.PerCaller {
		k.user = cachekey.Caller(source.CallerOf(ctx))
	}
	kept, _ := c.Get(k)
	if v, ok := kept.(T); ok {
		return v, nil
	}
	v, size, err := load()
	if err == nil {
		const overhead = 200
		c.Put(k, v, size+int64(len(key.Name))+overhead)
	}
	return v, err
}
