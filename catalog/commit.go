package catalog

import (
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"slices"
	"time"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
)

const (
	// patience is how long a commit is tried again while others keep winning.
	patience = 5 * time.Minute
	// settling is how long a commit that has begun, or the tidying after one, may go on once its context has ended.
	settling = 30 * time.Second
	// logLength is the number of commit ids that a value keeps.
	logLength = 32
)

func newID() string { return rand.Text()[:12] }

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d/2 + mathrand.N(d)):
		return nil
	}
}

// outliving returns a context that ends some time after ctx does.
func outliving(ctx context.Context) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(settling, cancel) })
	return longer, func() { stop(); cancel() }
}

// retry calls attempt again for as long as it meets a conflict.
func retry(ctx context.Context, attempt func() error) error {
	var start time.Time
	for wait := time.Millisecond; ; wait = min(2*wait, 100*time.Millisecond) {
		if err := attempt(); !errors.Is(err, kv.ErrConflict) {
			return err
		} else if start.IsZero() {
			start = time.Now()
		} else if time.Since(start) > patience {
			return diag.Errorf(diag.CatalogBusy, "", "other changes kept this one from being committed for %v", patience).WithHint("nothing was changed; try again")
		}
		if err := pause(ctx, wait); err != nil {
			return err
		}
	}
}

// logged returns a log with one more commit.
func logged(log []string) []string {
	return append(slices.Clone(log[max(0, len(log)+1-logLength):]), newID())
}

// commit swaps in a value whose log, given here, ends with a new id.
//
// A write whose answer is lost may have been made, and making it again on top
// of itself would repeat its rows. So the log that current reads decides.
func (c *Catalog) commit(ctx context.Context, key string, value []byte, old kv.Revision, log []string, current func(context.Context) ([]string, kv.Revision, error)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := outliving(ctx)
	defer cancel()
	_, failure := c.cfg.Keys.Swap(ctx, key, value, old)
	if failure == nil || errors.Is(failure, kv.ErrConflict) || errors.Is(failure, kv.ErrTooLarge) {
		return failure
	}
	for try := 0; try < 4 && pause(ctx, time.Millisecond<<(2*try)) == nil; try++ {
		now, revision, err := current(ctx)
		switch n := len(log); {
		case err != nil:
		case slices.Contains(now, log[n-1]):
			return nil
		case revision == old:
			// The first write may still arrive, but only one of the two can be made.
			if _, err := c.cfg.Keys.Swap(ctx, key, value, old); err == nil {
				return nil
			}
		case n > 1 && slices.Contains(now, log[n-2]), n == 1 && len(now) > 0 && len(now) < logLength:
			return kv.ErrConflict // the log reaches back to where ours would be
		}
	}
	return diag.Errorf(diag.CatalogUncertain, "", "the change may or may not have been made, because writing %s failed: %v", key, failure).
		WithHint("it is there whole or not at all; look at the table before you run the command again")
}

// commitMeta writes a meta that was read at a revision.
func (c *Catalog) commitMeta(ctx context.Context, meta *stored.Meta, old kv.Revision) error {
	meta.Commits = logged(meta.Commits)
	text, err := meta.Encode()
	if err != nil {
		return err
	}
	return unreachable(c.commit(ctx, c.key(metaKey, ""), text, old, meta.Commits, func(ctx context.Context) ([]string, kv.Revision, error) {
		now, revision, err := c.rawMeta(ctx, c.cfg.Cluster)
		if err != nil {
			return nil, 0, err
		}
		return now.Commits, revision, nil
	}))
}

// changeMeta edits the meta, as often as it takes.
func (c *Catalog) changeMeta(ctx context.Context, edit func(*stored.Meta) error) error {
	return retry(ctx, func() error {
		meta, revision, err := c.meta(ctx, c.cfg.Cluster)
		if err == nil {
			err = edit(meta)
		}
		if err != nil {
			return err
		}
		return c.commitMeta(ctx, meta, revision)
	})
}

// errUnchanged is returned by an edit that has nothing to commit.
var errUnchanged = errors.New("nothing changed")

// change commits an edit of the table's manifest. On a conflict, edit gets the newer table and a fresh copy.
func (w *work) change(ctx context.Context, edit func(*snapshot, *stored.Manifest) error) error {
	c, key := w.c, w.c.key(manifestKey, w.table)
	err := retry(ctx, func() error {
		s, err := c.snapshot(ctx, c.cfg.Cluster, w.table)
		if err != nil {
			return err
		}
		m := s.Clone()
		if err := edit(s, m); err != nil {
			return err
		}
		m.Commits = logged(m.Commits)
		text, err := m.Encode()
		if err != nil {
			return err
		}
		spill, err := w.store(ctx, text, func(value []byte) error {
			// Collection condemns a file and then moves the manifest's revision. So if none is condemned now, after the
			// revision was read, then either the swap fails or collection will find the files listed.
			if err := w.confirm(ctx); err != nil {
				return err
			}
			return c.commit(ctx, key, value, s.revision, m.Commits, func(ctx context.Context) ([]string, kv.Revision, error) {
				v, err := c.version(ctx, key)
				if err != nil || v == nil {
					return nil, 0, err
				}
				return v.Commits, v.revision, nil
			})
		})
		if err == nil || hasCode(err, diag.CatalogUncertain) {
			w.keep(m, spill)
		}
		if err == nil {
			c.retire(ctx, s.version, m)
		}
		return err
	})
	if errors.Is(err, errUnchanged) {
		return nil
	}
	return err
}

// store passes a manifest to write, or if that finds it too large, a pointer to a new file, whose name it returns.
func (w *work) store(ctx context.Context, text []byte, write func(value []byte) error) (spill string, err error) {
	if err = write(text); !errors.Is(err, kv.ErrTooLarge) {
		return "", err
	}
	if spill, err = w.put(ctx, "manifests", "manifest_", ".json", text); err != nil {
		return "", err
	}
	pointer, err := stored.Pointer{Path: spill, SHA256: digest(text)}.Encode()
	if err != nil {
		return "", err
	}
	return spill, unreachable(write(pointer))
}
