// Package kvtest checks that a key-value store keeps the contract of [kv.Store].
package kvtest

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/prism/prism/catalog/kv"
)

// Run runs the tests, in parallel. Each calls open for a new, empty store, and closes it.
func Run(t *testing.T, open func(t *testing.T) kv.Store) {
	for name, test := range map[string]func(checked){
		"values": values, "swap": swap, "delete": deletion, "list": list, "sizes": sizes,
		"contention": contention, "leases": leases, "cancelled": cancelled,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := checked{t, t.Context(), open(t)}
			defer func() { c.is(c.store.Close(), nil) }()
			test(c)
		})
	}
}

type checked struct {
	*testing.T
	ctx   context.Context
	store kv.Store
}

func (c checked) is(got, want error) {
	c.Helper()
	if !errors.Is(got, want) {
		c.Fatalf("got the error %v, want %v", got, want)
	}
}

func (c checked) put(key, value string) kv.Revision {
	c.Helper()
	revision, err := c.store.Put(c.ctx, key, []byte(value))
	c.is(err, nil)
	return revision
}

func (c checked) swap(key, value string, old kv.Revision, want error) kv.Revision {
	c.Helper()
	revision, err := c.store.Swap(c.ctx, key, []byte(value), old)
	c.is(err, want)
	return revision
}

// holds checks a key's value and revision; the zero revision is for an absent key.
func (c checked) holds(key, value string, revision kv.Revision) {
	c.Helper()
	var want error
	if revision == 0 {
		want = kv.ErrNotFound
	}
	got, at, err := c.store.Get(c.ctx, key)
	if c.is(err, want); string(got) != value || at != revision {
		c.Fatalf("%s is %.40q at %d, want %.40q at %d", key, got, at, value, revision)
	}
	clear(got)
	if prober, ok := c.store.(kv.Prober); ok {
		at, err := prober.Revision(c.ctx, key)
		if c.is(err, want); at != revision {
			c.Fatalf("%s is probed at %d, want %d", key, at, revision)
		}
	}
}

func (c checked) lists(prefix string, want ...string) {
	c.Helper()
	got, err := c.store.List(c.ctx, prefix)
	if c.is(err, nil); !slices.Equal(got, want) {
		c.Fatalf("the keys under %q are %q, want %q", prefix, got, want)
	}
}

func values(c checked) {
	const key = "edge-1.table.A_b/c=d"
	c.holds(key, "", 0)
	first := c.put(key, "\x00\xff")
	c.holds(key, "\x00\xff", first)
	c.holds(key, "\x00\xff", first)
	second := c.put(key, "")
	if c.holds(key, "", second); first == second {
		c.Fatal("two writes have one revision")
	}
}

func swap(c checked) {
	c.swap("k", "x", 7, kv.ErrConflict)
	first := c.swap("k", "a", 0, nil)
	c.swap("k", "x", 0, kv.ErrConflict)
	c.put("other", "")
	second := c.swap("k", "b", first, nil)
	c.swap("k", "x", first, kv.ErrConflict)
	c.holds("k", "b", second)
}

func deletion(c checked) {
	c.is(c.store.Delete(c.ctx, "k", 0), nil)
	first, second := c.put("k", "a"), c.put("k", "b")
	c.is(c.store.Delete(c.ctx, "k", first), kv.ErrConflict)
	c.is(c.store.Delete(c.ctx, "k", second), nil)
	c.is(c.store.Delete(c.ctx, "k", second), kv.ErrConflict)
	c.holds("k", "", 0)
	c.swap("k", "x", second, kv.ErrConflict)
	if third := c.swap("k", "c", 0, nil); third == first || third == second {
		c.Fatal("a revision came back after a deletion")
	}
	c.is(c.store.Delete(c.ctx, "k", 0), nil)
	c.lists("")
}

func list(c checked) {
	c.lists("")
	for _, key := range []string{"b.meta", "a.table.y", "a.table.x.z", "a.table.x", "ab.meta", "a.gone"} {
		c.put(key, "v")
	}
	c.is(c.store.Delete(c.ctx, "a.gone", 0), nil)
	c.lists("", "a.table.x", "a.table.x.z", "a.table.y", "ab.meta", "b.meta")
	c.lists("a.", "a.table.x", "a.table.x.z", "a.table.y")
	c.lists("a.table.x", "a.table.x", "a.table.x.z")
	c.lists("ab", "ab.meta")
	c.lists("c.")
}

func sizes(c checked) {
	safe := string(bytes.Repeat([]byte("s"), kv.SafeSize))
	revision := c.put("k", safe)
	large := bytes.Repeat([]byte("l"), 2<<20)
	if at, err := c.store.Swap(c.ctx, "k", large, revision); err == nil {
		c.holds("k", string(large), at)
	} else {
		c.is(err, kv.ErrTooLarge)
		c.holds("k", safe, revision)
	}
}

func contention(c checked) {
	const writers, each = 4, 10
	c.put("n", "0")
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for done := 0; done < each; {
				text, revision, err := c.store.Get(c.ctx, "n")
				if err == nil {
					n, _ := strconv.Atoi(string(text))
					_, err = c.store.Swap(c.ctx, "n", []byte(strconv.Itoa(n+1)), revision)
				}
				if err == nil {
					done++
				} else if !errors.Is(err, kv.ErrConflict) {
					c.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
	if text, _, err := c.store.Get(c.ctx, "n"); string(text) != strconv.Itoa(writers*each) {
		c.Fatalf("counted to %s (%v), want %d", text, err, writers*each)
	}
}

func leases(c checked) {
	const ttl = 2 * time.Second
	store, err := c.store.Leases(c.ctx, ttl)
	c.is(err, nil)
	l := checked{c.T, c.ctx, store}
	taken := l.swap("write.a.t", "locked", 0, nil)
	l.swap("write.a.t", "locked", 0, kv.ErrConflict)
	c.lists("")
	time.Sleep(ttl / 10)
	start := time.Now()
	renewed := l.swap("write.a.t", "locked", taken, nil)
	for err == nil && time.Since(start) < 15*ttl {
		time.Sleep(ttl / 40)
		_, _, err = store.Get(c.ctx, "write.a.t")
	}
	if c.is(err, kv.ErrNotFound); time.Since(start) < ttl {
		c.Fatalf("a lease of %v ended %v after it was renewed", ttl, time.Since(start))
	}
	l.lists("")
	l.swap("write.a.t", "locked", renewed, kv.ErrConflict)
	l.swap("write.a.t", "locked", 0, nil)
}

func cancelled(c checked) {
	ctx, cancel := context.WithCancel(c.ctx)
	cancel()
	_, _, err := c.store.Get(ctx, "k")
	c.is(err, context.Canceled)
	_, err = c.store.Swap(ctx, "k", nil, 0)
	c.is(err, context.Canceled)
}
