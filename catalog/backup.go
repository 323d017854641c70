package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/parallel"
)

const (
	defaultBackups = "catalog/"
	backupTime     = "20060102T150405Z"
	backupIndex    = "manifest.json"
	// backupMark is the first file of a backup that Prism makes, and the last to be deleted. No other backup is ever deleted.
	backupMark = "written-by-prism"
)

// BackupOptions adjust [Catalog.Backup].
type BackupOptions struct {
	// Prefix is the folder in the bucket. The default is "catalog/" for the cluster "local", and "catalog-CLUSTER/" for any other.
	Prefix string
	// Keep is how many of Prism's backups stay there. Zero means 10, and a negative number all.
	Keep int
}

// Backup describes a copy of a cluster's keys.
type Backup struct {
	// Name is its time, such as 20261225T045245Z.
	Name, Prefix string
	Keys         int
	Warnings     diag.List
}

func backupError(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.CatalogBackup, "", format, args...)
}

func (c *Catalog) backupPrefix(given string) string {
	switch {
	case given != "":
		return strings.TrimSuffix(given, "/") + "/"
	case c.cfg.Cluster == "local":
		return defaultBackups
	}
	return "catalog-" + c.cfg.Cluster + "/"
}

func backupFolder(prefix, name string) string { return prefix + "snapshots/" + name + "/" }

// backupNames lists the backups under a prefix, oldest first, with any that is not whole.
func (c *Catalog) backupNames(ctx context.Context, prefix string) (names []string, err error) {
	entries, err := c.cfg.Files.List(ctx, prefix+"snapshots")
	for _, e := range entries {
		if e.Folder {
			names = append(names, path.Base(e.Name))
		}
	}
	return names, unreachable(err)
}

type prefixList struct {
	Prefixes []string `json:"prefixes"`
}

// backupPrefixes returns the folders that collection must search for a cluster's backups.
func (c *Catalog) backupPrefixes(ctx context.Context, cluster string) ([]string, kv.Revision, error) {
	var list prefixList
	text, revision, err := c.get(ctx, cluster+backupsKey)
	if err == nil && revision != 0 {
		if err = json.Unmarshal(text, &list); err != nil {
			err = broken(cluster+backupsKey, err)
		}
	}
	return list.Prefixes, revision, err
}

func (c *Catalog) notePrefix(ctx context.Context, prefix string) error {
	return retry(ctx, func() error {
		prefixes, revision, err := c.backupPrefixes(ctx, c.cfg.Cluster)
		if err != nil || slices.Contains(prefixes, prefix) {
			return err
		}
		text, _, err := c.get(ctx, c.key(backupsKey, ""))
		if err == nil {
			text, err = stored.Overlay(text, prefixList{append(prefixes, prefix)})
		}
		if err == nil {
			_, err = c.cfg.Keys.Swap(ctx, c.key(backupsKey, ""), text, revision)
		}
		return unreachable(err)
	})
}

// Backup copies the cluster's keys to the bucket, and deletes the oldest backups.
// It copies no data, but [Catalog.Collect] keeps every file that a backup lists.
func (c *Catalog) Backup(ctx context.Context, opts BackupOptions) (Backup, error) {
	b := Backup{Prefix: c.backupPrefix(opts.Prefix)}
	if err := bucket.CheckName(strings.TrimSuffix(b.Prefix, "/")); err != nil {
		return b, err
	}
	if _, revision, err := c.meta(ctx, c.cfg.Cluster); err != nil {
		return b, err
	} else if revision == 0 {
		return b, backupError("cluster %q has no catalog to back up", c.cfg.Cluster).WithHint("check --catalog and --cluster")
	}
	lock, err := c.lock(ctx, cleanupLock)
	if err != nil {
		return b, err
	}
	defer lock.Unlock()
	older, err := c.backupNames(ctx, b.Prefix)
	if err == nil {
		b.Name, err = c.nextBackup(ctx, b.Prefix, older)
	}
	if err == nil {
		err = c.notePrefix(ctx, b.Prefix)
	}
	if err == nil {
		b.Keys, err = c.writeBackup(ctx, b, lock)
	}
	if err == nil {
		err = unreachable(c.cfg.Files.Put(ctx, b.Prefix+"latest", []byte(b.Name+"\n")))
	}
	if err != nil {
		return Backup{}, err
	}
	if err := c.prune(ctx, b.Prefix, older, cmp.Or(opts.Keep, 10)-1); err != nil {
		b.Warnings = diag.List{diag.Warnf(diag.CatalogBackup, "", "the backup was made, but older ones could not be deleted: %v", err)}
	}
	return b, nil
}

// nextBackup returns a name that is after all the others, which must be of this cluster.
func (c *Catalog) nextBackup(ctx context.Context, prefix string, older []string) (string, error) {
	at := time.Now().UTC()
	for _, name := range older {
		if t, err := time.Parse(backupTime, name); err == nil && t.Add(time.Second).After(at) {
			at = t.Add(time.Second)
		}
	}
	for _, name := range slices.Backward(older) {
		index, err := c.readIndex(ctx, backupFolder(prefix, name))
		if err == nil && index.Cluster == c.cfg.Cluster {
			break
		}
		if err == nil {
			return "", backupError("%s holds backups of the cluster %q", prefix, index.Cluster).WithHint("give each cluster a --prefix of its own")
		} else if !errors.Is(err, fs.ErrNotExist) && !hasCode(err, diag.CatalogBackup) {
			return "", err
		}
	}
	return at.Format(backupTime), nil
}

// values returns the cluster's keys, read while no table was created or dropped.
func (c *Catalog) values(ctx context.Context) (values map[string][]byte, err error) {
	err = retry(ctx, func() error {
		values = map[string][]byte{}
		meta, before, err := c.meta(ctx, c.cfg.Cluster)
		if err != nil {
			return err
		}
		keys, err := c.list(ctx, c.cfg.Cluster+".")
		keys = slices.DeleteFunc(keys, func(key string) bool {
			name, isManifest := strings.CutPrefix(key, c.key(manifestKey, ""))
			return isManifest && !meta.Has(name)
		})
		for i := 0; i < len(keys) && err == nil; i++ {
			var revision kv.Revision
			if values[keys[i]], revision, err = c.get(ctx, keys[i]); revision == 0 {
				delete(values, keys[i])
			}
		}
		if err != nil {
			return err
		}
		after, err := c.probe(ctx, c.key(metaKey, ""))
		if err == nil && after != before {
			return kv.ErrConflict
		}
		return err
	})
	return values, err
}

// backupPath returns where in a backup a key goes, less its cluster.
func backupPath(key string) string {
	kind, name, ok := strings.Cut(key, ".")
	if kind == "manifest" {
		kind = "manifest_data"
	}
	if !ok {
		return url.PathEscape(kind) + ".json"
	}
	return url.PathEscape(kind) + "/" + url.PathEscape(name) + ".json"
}

func (c *Catalog) writeBackup(ctx context.Context, b Backup, lock *Lock) (int, error) {
	values, err := c.values(ctx)
	if err != nil {
		return 0, err
	}
	folder := backupFolder(b.Prefix, b.Name)
	index := stored.Backup{Version: 1, Timestamp: b.Name, Cluster: c.cfg.Cluster, KeyCount: len(values)}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		// Collection stops at a backup that it cannot read, so none is made.
		if isManifestKey(key) {
			if _, _, err := c.decodeManifest(ctx, values[key]); err != nil {
				return 0, brokenUnlessUnreachable(key, err)
			}
		}
		index.Keys = append(index.Keys, stored.BackupKey{Key: key, Path: backupPath(key[len(c.cfg.Cluster)+1:]), SHA256: digest(values[key])})
	}
	text, err := json.MarshalIndent(index, "", "  ")
	if err == nil {
		err = c.cfg.Files.Put(ctx, folder+backupMark, []byte("1\n"))
	}
	if err == nil {
		err = parallel.Each(ctx, len(index.Keys), atOnce, func(i int) error { return c.cfg.Files.Put(ctx, folder+index.Keys[i].Path, values[index.Keys[i].Key]) })
	}
	if err == nil {
		err = lock.renew(ctx) // so nothing that the backup lists has been collected
	}
	if err == nil {
		err = c.cfg.Files.Put(ctx, folder+backupIndex, text)
	}
	return len(values), unreachable(err)
}

// prune deletes Prism's backups that are not whole, and all but the newest few that are. A negative number keeps all.
func (c *Catalog) prune(ctx context.Context, prefix string, names []string, keep int) error {
	for _, name := range slices.Backward(names) {
		folder := backupFolder(prefix, name)
		entries, err := c.cfg.Files.List(ctx, folder)
		if err != nil {
			return err
		}
		has := map[string]bool{}
		for _, e := range entries {
			has[path.Base(e.Name)] = true
		}
		if !has[backupMark] {
			continue
		} else if has[backupIndex] && keep != 0 {
			keep--
			continue
		}
		if err := c.cfg.Files.Delete(ctx, folder+backupIndex); err != nil {
			return err
		}
		if err := c.deleteUnder(ctx, folder, folder+backupMark); err != nil {
			return err
		}
		if err := c.cfg.Files.Delete(ctx, folder+backupMark); err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) deleteUnder(ctx context.Context, folder, except string) error {
	entries, err := c.cfg.Files.List(ctx, folder)
	for i := 0; i < len(entries) && err == nil; i++ {
		if e := entries[i]; e.Folder {
			err = c.deleteUnder(ctx, e.Name, except)
		} else if e.Name != except {
			err = c.cfg.Files.Delete(ctx, e.Name)
		}
	}
	return err
}
