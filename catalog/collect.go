package catalog

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
)

// DefaultGrace is the usual time for which a file that no table lists is kept, for the readers that still have it pinned.
const DefaultGrace = 30 * time.Minute

// CollectOptions adjust [Catalog.Collect].
type CollectOptions struct {
	// Grace is how long a file must have been out of use. Zero means [DefaultGrace], and a negative time none.
	Grace time.Duration
	// DryRun only reports, and writes nothing.
	DryRun bool
}

// Garbage is a file that Prism wrote and that no table lists.
type Garbage struct {
	Path string `json:"path"`
	// Kept says why it stays: "grace", "backup", "writing" or "read lock". It is empty for one that was deleted, or would be.
	Kept string `json:"kept,omitempty"`
}

// Collect deletes the files that this cluster wrote, that have been out of use
// for the grace period, and that no manifest or backup of any cluster lists. If it
// cannot read one of those, it deletes nothing. With an error, it returns what it did before that.
func (c *Catalog) Collect(ctx context.Context, opts CollectOptions) (garbage []Garbage, err error) {
	if _, revision, err := c.meta(ctx, c.cfg.Cluster); err != nil || revision == 0 {
		return nil, err
	}
	g := &collection{c: c, CollectOptions: opts, inBackup: map[string]map[string]bool{}}
	if g.Grace == 0 {
		g.Grace = DefaultGrace
	}
	if !g.DryRun {
		if g.lock, err = c.lock(ctx, cleanupLock); err != nil {
			return nil, err
		}
		defer g.lock.Unlock()
		if err := c.sweepClaims(ctx); err != nil {
			return nil, err
		}
	}
	due, err := g.survey(ctx)
	// Few enough at a time that the last check of each is just before its deletion.
	for batch := range slices.Chunk(due, 128) {
		if err == nil {
			err = g.delete(ctx, batch)
		}
	}
	return g.garbage, err
}

// sweepClaims finishes the drops, and undoes the creations, whose processes have died.
func (c *Catalog) sweepClaims(ctx context.Context) error {
	meta, _, err := c.meta(ctx, c.cfg.Cluster)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(meta.Claims)) {
		if held, err := c.isLocked(ctx, "write."+c.cfg.Cluster+"."+name); err != nil {
			return err
		} else if !held {
			if err := c.sweep(ctx, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Catalog) isLocked(ctx context.Context, key string) (bool, error) {
	leases, err := c.leases(ctx)
	if err != nil || key == "" {
		return false, err
	}
	if _, _, err = leases.Get(ctx, key); errors.Is(err, kv.ErrNotFound) {
		return false, nil
	}
	return err == nil, unreachable(err)
}

type collection struct {
	CollectOptions
	c        *Catalog
	lock     *Lock
	inBackup map[string]map[string]bool // the files of each backup, which never change
	garbage  []Garbage

	listed, backedUp map[string]bool
	readLocks        []string
}

// look finds what is in use now.
func (g *collection) look(ctx context.Context) error {
	c := g.c
	keys, err := c.list(ctx, "")
	if err != nil {
		return err
	}
	g.listed, g.backedUp = map[string]bool{}, map[string]bool{}
	prefixes := []string{defaultBackups, c.backupPrefix("")}
	for _, key := range keys {
		var more []string
		switch cluster, rest, _ := strings.Cut(key, "."); {
		case "."+rest == metaKey:
			_, _, err = c.meta(ctx, cluster) // it may be half restored, or of a later version
		case "."+rest == backupsKey:
			more, _, err = c.backupPrefixes(ctx, cluster)
			prefixes = append(prefixes, more...)
		case isManifestKey(key):
			var v *version
			if v, err = c.version(ctx, key); err == nil && v != nil {
				maps.Copy(g.listed, v.Objects())
				g.listed[v.spill] = true
			} else if hasCode(err, diag.CatalogBroken) && c.isStray(ctx, key) {
				err = nil
			}
		}
		if err != nil {
			return err
		}
	}
	slices.Sort(prefixes)
	for _, prefix := range slices.Compact(prefixes) {
		names, err := c.backupNames(ctx, prefix)
		if err != nil {
			return err
		}
		for _, name := range names {
			folder := backupFolder(prefix, name)
			if g.inBackup[folder] == nil {
				if g.inBackup[folder], err = c.filesOfBackup(ctx, folder); err != nil {
					return err
				}
			}
			maps.Copy(g.backedUp, g.inBackup[folder])
		}
	}
	leases, err := c.leases(ctx)
	if err == nil {
		g.readLocks, err = leases.List(ctx, "read.")
	}
	return unreachable(err)
}

// isStray reports whether a manifest is surely not that of a table. A creation that fails may leave one that points to nothing.
func (c *Catalog) isStray(ctx context.Context, key string) bool {
	cluster, name, _ := strings.Cut(key, manifestKey)
	meta, revision, err := c.meta(ctx, cluster)
	return err == nil && revision != 0 && !meta.Has(name) && !strings.HasPrefix(meta.Claims[name], "+")
}

func isManifestKey(key string) bool { return strings.Contains(key, manifestKey) }

// reason says why a file that no table lists must stay, apart from its grace period.
func (g *collection) reason(r owned) string {
	switch {
	case g.backedUp[r.Path]:
		return "backup"
	case slices.ContainsFunc(g.readLocks, func(key string) bool { return strings.HasPrefix(key, g.c.readLocks(r.Table)) }):
		return "read lock"
	}
	return ""
}

// survey returns the files that are due, and starts the grace period of those that are newly out of use.
func (g *collection) survey(ctx context.Context) (due []owned, err error) {
	c := g.c
	keys, err := c.list(ctx, c.key(fileKey, ""))
	if err == nil {
		err = g.look(ctx)
	}
	if err != nil {
		return nil, err
	}
	inUse := map[string]bool{}
	for name := range g.listed {
		inUse[c.key(fileKey, uuidOf(name))] = true
	}
	for _, key := range keys {
		if inUse[key] {
			continue
		}
		r, err := c.readOwned(ctx, key)
		if err != nil {
			return nil, err
		} else if r.revision == 0 {
			continue
		}
		kept := g.reason(r)
		if writing, err := c.isLocked(ctx, r.Lock); err != nil {
			return nil, err
		} else if writing {
			kept = "writing"
		} else if r.UnusedSince.IsZero() {
			if r.UnusedSince = time.Now().UTC(); !g.DryRun && g.Grace > 0 {
				if err := c.writeOwned(ctx, &r); err != nil && !errors.Is(err, kv.ErrConflict) {
					return nil, err
				}
				kept = "grace"
			}
		}
		if kept == "" && g.Grace > 0 && time.Since(r.UnusedSince) < g.Grace {
			kept = "grace"
		}
		if kept != "" || g.DryRun {
			g.garbage = append(g.garbage, Garbage{r.Path, kept})
		} else {
			due = append(due, r)
		}
	}
	return due, nil
}

// delete condemns some files, makes sure that no commit under way can still list them, looks again, and deletes those that are not in use.
func (g *collection) delete(ctx context.Context, due []owned) error {
	c := g.c
	var condemned []owned
	tables := map[string]bool{}
	for _, r := range due {
		r.Condemned = true
		if err := c.writeOwned(ctx, &r); err == nil {
			condemned, tables[r.Table] = append(condemned, r), true
		} else if !errors.Is(err, kv.ErrConflict) { // it has been registered, or its grace has begun again
			return err
		}
	}
	// A writer that has lost its lock may have found its files uncondemned a moment ago. Its swap must fail, or have been made.
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		text, revision, err := c.get(ctx, c.key(manifestKey, name))
		if err == nil && revision != 0 {
			_, err = c.cfg.Keys.Swap(ctx, c.key(manifestKey, name), text, revision)
		}
		if err != nil && !errors.Is(err, kv.ErrConflict) {
			return unreachable(err)
		}
	}
	if err := g.look(ctx); err != nil {
		return err
	}
	if err := g.lock.renew(ctx); err != nil {
		return err
	}
	for _, r := range condemned {
		if g.listed[r.Path] {
			continue
		}
		kept := g.reason(r)
		if kept == "" {
			if err := c.erase(ctx, r); err != nil {
				return err
			}
		}
		g.garbage = append(g.garbage, Garbage{r.Path, kept})
	}
	return nil
}
