package catalog

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
)

// cleanupLock is held by whatever deletes files or adds a backup, for all clusters at once, since they share the bucket.
const cleanupLock = "prism.cleanup"

var lockValue = []byte("locked")

// Lock is held until it is unlocked. It is renewed meanwhile, and so ends one lease after its process does.
type Lock struct {
	leases kv.Store
	key    string
	stop   context.CancelFunc
	done   chan struct{}

	mu       sync.Mutex
	revision kv.Revision
}

// ReadLock keeps [Catalog.Collect] from deleting any file of a table, for a read that may outlast the grace period. It excludes no one.
func (c *Catalog) ReadLock(ctx context.Context, table string) (*Lock, error) {
	if _, err := c.snapshot(ctx, c.cfg.Cluster, table); err != nil {
		return nil, err
	}
	return c.lock(ctx, c.readLocks(table)+newID())
}

func (c *Catalog) readLocks(table string) string { return "read." + c.cfg.Cluster + "." + table + "." }

// WriteLock waits for the lock that creating, compacting and dropping a table take. Appends, deletions and reads go on without it.
func (c *Catalog) WriteLock(ctx context.Context, table string) (*Lock, error) {
	if err := checkName("table", table); err != nil {
		return nil, err
	}
	return c.writeLock(ctx, table)
}

func (c *Catalog) writeLock(ctx context.Context, table string) (*Lock, error) {
	return c.lock(ctx, "write."+c.cfg.Cluster+"."+table)
}

func (c *Catalog) leases(ctx context.Context) (kv.Store, error) {
	leases, err := c.cfg.Keys.Leases(ctx, c.cfg.Lease)
	return leases, unreachable(err)
}

func (c *Catalog) lock(ctx context.Context, key string) (*Lock, error) {
	leases, err := c.leases(ctx)
	if err != nil {
		return nil, err
	}
	l := &Lock{leases: leases, key: key, done: make(chan struct{})}
	start, told := time.Now(), c.cfg.Waiting == nil
	err = retry(ctx, func() (err error) {
		if !told && time.Since(start) > time.Second {
			c.cfg.Waiting(key)
			told = true
		}
		l.revision, err = leases.Swap(ctx, key, lockValue, 0)
		return unreachable(err)
	})
	if hasCode(err, diag.CatalogBusy) {
		err = diag.Errorf(diag.CatalogBusy, "", "another process has held the lock %s for %v", key, patience).WithHint("nothing was changed; try again when it has finished")
	}
	if err != nil {
		return nil, err
	}
	ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	// Should renewing fail for good, the lease runs out, and the holder's next renewal says so.
	guard.Go(func() error {
		for pause(ctx, c.cfg.Lease/4) == nil {
			// A renewal is not cut short, or its revision would be unknown to Unlock.
			renewal, cancel := outliving(ctx)
			err := l.renew(renewal)
			if cancel(); hasCode(err, diag.CatalogBusy) {
				return err
			}
		}
		return nil
	}, func(error) { close(l.done) })
	return l, nil
}

// renew extends the lease, and so shows that the lock has been held all along.
func (l *Lock) renew(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	revision, err := l.leases.Swap(ctx, l.key, lockValue, l.revision)
	if err == nil {
		l.revision = revision
	} else if errors.Is(err, kv.ErrConflict) {
		return diag.Errorf(diag.CatalogBusy, "", "the lock %s expired while this process was held up", l.key).WithHint("run the command again")
	}
	return unreachable(err)
}

// Unlock gives the lock up. If the store cannot be told, the lease runs out instead.
func (l *Lock) Unlock() {
	l.stop()
	<-l.done
	ctx, cancel := context.WithTimeout(context.Background(), settling)
	defer cancel()
	_ = l.leases.Delete(ctx, l.key, l.revision)
}
