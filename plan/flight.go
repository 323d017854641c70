package plan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/prism/prism/internal/lazy"
)

// flight is a run that other renders may wait for. It belongs to the render that
// started it: it runs on that one's goroutine, context, budget and sources, and ends
// with it. So the others take only finished tables, and never a failure.
type flight = lazy.Cell[[]*entry]

// errLeft ends a flight whose render was cancelled.
var errLeft = errors.New("the render that was computing the rows has ended")

// mostWaits is how many cancelled flights a render waits out, so that hasty callers cannot starve a patient one.
const mostWaits = 2

// obtain returns the results of some vertices, whose keys are given: from the cache, from another render's run, or else from compute.
func (x *Executor) obtain(ctx context.Context, vs []*vertex, keys []string, compute func(context.Context) ([]*result, error)) ([]*result, error) {
	cache := x.opts.Cache
	if results := x.adopt(vs, cache.getAll(keys)); results != nil {
		return results, nil
	}
	var (
		results []*result
		failure error
		led     bool
	)
	lead := func(ctx context.Context) ([]*entry, error) {
		led = true
		// A flight may have ended since the first look.
		entries := cache.getAll(keys)
		if results = x.adopt(vs, entries); results != nil {
			return entries, nil
		}
		if results, failure = compute(ctx); failure != nil {
			if ctx.Err() != nil {
				return nil, errLeft
			}
			return nil, failure
		}
		for i, v := range vs {
			entries[i] = x.entryOf(v, keys[i], results[i])
			cache.put(entries[i])
		}
		return entries, nil
	}
	for range mostWaits {
		entries, err := cache.fly(ctx, flightKey(keys), lead)
		if led {
			return results, failure
		}
		if err == nil {
			if results = x.adopt(vs, entries); results != nil {
				return results, nil
			}
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !errors.Is(err, errLeft) {
			break // the fault may be the other render's alone, and its diagnostics point into another spec
		}
	}
	_, _ = lead(ctx) // it leaves its outcome in results and failure
	return results, failure
}

func flightKey(keys []string) string {
	if len(keys) == 1 {
		return keys[0]
	}
	b := []byte{0} // no key of one vertex starts with an empty part
	for _, key := range keys {
		b = appendPart(b, key)
	}
	return string(b)
}

func (c *Cache) getAll(keys []string) []*entry {
	entries := make([]*entry, len(keys))
	for i, key := range keys {
		entries[i] = c.get(key)
	}
	return entries
}

// fly waits for the flight with that key, or starts one. Two renders can each be
// computing what the other needs; the wait then ends in [lazy.ErrCycle].
func (c *Cache) fly(ctx context.Context, key string, lead func(context.Context) ([]*entry, error)) ([]*entry, error) {
	c.mu.Lock()
	f := c.flights[key]
	if f == nil {
		f = new(flight)
		c.flights[key] = f
	}
	c.mu.Unlock()
	return f.Share(ctx, func(ctx context.Context) ([]*entry, error) {
		defer func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.flights, key)
		}()
		return lead(ctx)
	})
}

// runShared is run for a pass that other renders may need too. They may have come
// to it by any of its leaves, and will ask for the rest before this render does.
func (x *Executor) runShared(ctx context.Context, p *pass) error {
	if x.opts.Cache == nil || p.leaves == 1 {
		return x.run(ctx, p.root)
	}
	leaves, keyOf := p.root.appendLeaves(nil), map[*stage]string{}
	for _, leaf := range leaves {
		key, err := x.entryKey(ctx, leaf.v)
		if key == "" || err != nil { // the leaf reports its own error when it is asked for
			return x.run(ctx, p.root)
		}
		keyOf[leaf] = key
	}
	slices.SortFunc(leaves, func(a, b *stage) int { return strings.Compare(keyOf[a], keyOf[b]) })
	vs, keys := make([]*vertex, len(leaves)), make([]string, len(leaves))
	for i, leaf := range leaves {
		vs[i], keys[i] = leaf.v, keyOf[leaf]
	}
	results, err := x.obtain(ctx, vs, keys, func(ctx context.Context) ([]*result, error) {
		err := x.run(ctx, p.root)
		results := make([]*result, len(leaves))
		for i, leaf := range leaves {
			results[i] = leaf.result
		}
		return results, err
	})
	if err != nil {
		return err
	}
	for i, leaf := range leaves {
		leaf.result = results[i]
	}
	return nil
}

func (s *stage) appendLeaves(leaves []*stage) []*stage {
	if s.last {
		leaves = append(leaves, s)
	}
	for _, next := range s.next {
		leaves = next.appendLeaves(leaves)
	}
	return leaves
}

// isWorthKeying reports whether working out keys can pay. A cache that keeps nothing
// only shares runs, and hashing rows that are in memory costs about as much as their steps.
func (x *Executor) isWorthKeying() bool {
	return x.opts.Cache != nil && (x.opts.Cache.capacity > 0 || slices.ContainsFunc(x.vertices, func(v *vertex) bool {
		return v.feed != nil && (v.feed.node.URL != "" || v.feed.node.Ref != nil)
	}))
}
