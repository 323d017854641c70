package kv

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
)

// Memory returns an empty store that lasts as long as the process.
func Memory() Store { return &memory{entries: map[string]entry{}} }

type memory struct {
	mu      sync.Mutex
	entries map[string]entry
	last    Revision
	ttl     time.Duration // zero if keys stay
	leases  *memory
}

type entry struct {
	value    []byte
	revision Revision
	written  time.Time
}

// find returns the zero entry for a key that is absent or has expired.
func (m *memory) find(key string) entry {
	if e := m.entries[key]; m.ttl == 0 || time.Since(e.written) < m.ttl {
		return e
	}
	delete(m.entries, key)
	return entry{}
}

func (m *memory) locked(ctx context.Context, do func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return do()
}

func (m *memory) lookUp(ctx context.Context, key string) (e entry, err error) {
	err = m.locked(ctx, func() error {
		if e = m.find(key); e.revision == 0 {
			return ErrNotFound
		}
		return nil
	})
	return e, err
}

func (m *memory) Get(ctx context.Context, key string) ([]byte, Revision, error) {
	e, err := m.lookUp(ctx, key)
	return slices.Clone(e.value), e.revision, err
}

func (m *memory) Revision(ctx context.Context, key string) (Revision, error) {
	e, err := m.lookUp(ctx, key)
	return e.revision, err
}

func (m *memory) Put(ctx context.Context, key string, value []byte) (Revision, error) {
	return m.write(ctx, key, value, nil)
}

func (m *memory) Swap(ctx context.Context, key string, value []byte, old Revision) (Revision, error) {
	return m.write(ctx, key, value, &old)
}

func (m *memory) write(ctx context.Context, key string, value []byte, old *Revision) (revision Revision, err error) {
	err = m.locked(ctx, func() error {
		if old != nil && m.find(key).revision != *old {
			return ErrConflict
		}
		m.last++
		revision, m.entries[key] = m.last, entry{slices.Clone(value), m.last, time.Now()}
		return nil
	})
	return revision, err
}

func (m *memory) Delete(ctx context.Context, key string, old Revision) error {
	return m.locked(ctx, func() error {
		if old != 0 && m.find(key).revision != old {
			return ErrConflict
		}
		delete(m.entries, key)
		return nil
	})
}

func (m *memory) List(ctx context.Context, prefix string) (keys []string, err error) {
	err = m.locked(ctx, func() error {
		for key := range m.entries {
			if strings.HasPrefix(key, prefix) && m.find(key).revision != 0 {
				keys = append(keys, key)
			}
		}
		return nil
	})
	slices.Sort(keys)
	return keys, err
}

func (m *memory) Leases(ctx context.Context, ttl time.Duration) (leases Store, err error) {
	err = m.locked(ctx, func() error {
		if m.leases == nil {
			m.leases = &memory{entries: map[string]entry{}, ttl: ttl}
		}
		leases = m.leases
		return nil
	})
	return leases, err
}

func (m *memory) Close() error { return nil }
