package plan

import (
	"container/list"
	"context"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
)

// Cache keeps results between renders, and drops those least recently used. It
// is safe for concurrent use. An entry never goes stale: its key holds the
// version of every source and every value that it was computed from.
//
// Sharing: per user for whatever derives from a source that says PerCaller, and otherwise shared.
type Cache struct {
	capacity int64

	mu      sync.Mutex
	size    int64
	entries map[uint64]*list.Element // by the xxhash of the key
	recent  list.List                // of *entry, the most recently used first
	flights map[string]*flight       // the runs under way, by the keys of what they will give
}

// entry is a result, with what happened on the way to it. It never changes.
type entry struct {
	key    string
	result *result
	trail  []footprint // one for each vertex upstream, in that order
	size   int64
}

// footprint is what one vertex had to report.
type footprint struct {
	rows     int64
	skipped  bool
	warnings diag.List
	places   []diag.Pointer // in the spec that it was computed for; nil without warnings
}

// NewCache returns a cache that holds at most about that many bytes.
// One that holds none still lets concurrent renders of files and tables share their runs.
func NewCache(bytes int64) *Cache {
	return &Cache{capacity: bytes, entries: map[uint64]*list.Element{}, flights: map[string]*flight{}}
}

// Keeps reports whether the cache holds results, and does not only share the runs that are under way.
func (c *Cache) Keeps() bool { return c != nil && c.capacity > 0 }

func (c *Cache) get(key string) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	el := c.entries[xxhash.Sum64String(key)]
	if el == nil || el.Value.(*entry).key != key {
		return nil
	}
	c.recent.MoveToFront(el)
	return el.Value.(*entry)
}

func (c *Cache) put(e *entry) {
	const overhead = 512
	e.size = overhead + int64(len(e.key)+64*len(e.trail)) + e.result.table.ByteSize()
	if e.size > c.capacity/2 { // it would push out everything else
		return
	}
	hash := xxhash.Sum64String(e.key)
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.entries[hash]; old != nil {
		c.remove(old)
	}
	c.entries[hash], c.size = c.recent.PushFront(e), c.size+e.size
	for c.size > c.capacity {
		c.remove(c.recent.Back())
	}
}

func (c *Cache) remove(el *list.Element) {
	e := c.recent.Remove(el).(*entry)
	delete(c.entries, xxhash.Sum64String(e.key))
	c.size -= e.size
}

// throughCache computes v unless the cache has it. A step on the way to another
// is not kept: it is cheap to redo, and may lack rows that a later filter would drop.
func (x *Executor) throughCache(ctx context.Context, v *vertex) (*result, error) {
	cache := x.opts.Cache
	if cache == nil || x.flows(v) || v.feed != nil && v.feed.node.Table != nil {
		return x.compute(ctx, v)
	}
	key, err := x.entryKey(ctx, v)
	if err != nil {
		return nil, err
	}
	if key == "" {
		return x.compute(ctx, v)
	}
	results, err := x.obtain(ctx, []*vertex{v}, []string{key}, func(ctx context.Context) ([]*result, error) {
		r, err := x.compute(ctx, v)
		return []*result{r}, err
	})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// entryOf returns the entry for a result that this executor has computed.
func (x *Executor) entryOf(v *vertex, key string, r *result) *entry {
	upstream := v.upstream()
	e := &entry{key: key, result: r, trail: make([]footprint, len(upstream))}
	for i, u := range upstream {
		e.trail[i] = x.footprintOf(u)
	}
	return e
}

// adopt makes it as if each vertex had computed its entry, and returns their results.
// It returns nil unless every one has an entry from a graph of the same shape.
func (x *Executor) adopt(vs []*vertex, entries []*entry) []*result {
	upstreams := make([][]*vertex, len(vs))
	for i, e := range entries {
		if e == nil {
			return nil
		}
		if upstreams[i] = vs[i].upstream(); len(upstreams[i]) != len(e.trail) {
			return nil
		}
	}
	results := make([]*result, len(vs))
	for i, e := range entries {
		for j, u := range upstreams[i] {
			x.replay(u, e.trail[j])
		}
		vs[i].cached.Store(true)
		results[i] = e.result
	}
	return results
}

func (x *Executor) footprintOf(v *vertex) footprint {
	x.mu.Lock()
	defer x.mu.Unlock()
	f := footprint{rows: v.rows.Load(), skipped: v.feed != nil && v.feed.skipped.Load(), warnings: slices.Clone(v.warnings)}
	if len(f.warnings) > 0 {
		f.places = v.places()
	}
	return f
}

// replay makes it as if v had run, with its warnings pointing into the spec that is asking.
func (x *Executor) replay(v *vertex, f footprint) {
	if v.rows.CompareAndSwap(unknownRows, f.rows) {
		v.recalled.Store(true)
	}
	if f.skipped {
		v.feed.skipped.Store(true)
	}
	for _, d := range f.warnings {
		places, i := v.places(), slices.Index(f.places, d.Pointer)
		if d.Pointer = v.At; i >= 0 && len(places) == len(f.places) {
			d.Pointer = places[i]
		}
		x.warn(v, d)
	}
}

// places lists the pointers that a warning of v can have, in an order that equal nodes share.
func (v *vertex) places() []diag.Pointer {
	places := []diag.Pointer{v.At}
	for _, r := range v.Reads {
		places = append(places, r.At)
	}
	for _, f := range v.Side {
		places = append(places, f.At)
	}
	for _, p := range v.Programs {
		p.Walk(func(e *expr.Expr) bool {
			places = append(places, e.At())
			return true
		})
	}
	return places
}
