package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/parallel"
)

// readIndex returns fs.ErrNotExist for a backup that is absent, or was never finished.
func (c *Catalog) readIndex(ctx context.Context, folder string) (*stored.Backup, error) {
	text, err := c.readFile(ctx, folder+backupIndex)
	if err != nil {
		return nil, err
	}
	index := &stored.Backup{}
	if err := json.Unmarshal(text, index); err != nil || index.Version != 1 || index.KeyCount != len(index.Keys) {
		return nil, damagedBackup(folder, backupIndex+" is damaged, or of a later version")
	}
	return index, nil
}

func damagedBackup(folder, why string) error {
	return backupError("the backup %s cannot be trusted: %s", folder, why).WithHint("use another with --at; delete this one's folder to let collection go on")
}

func (c *Catalog) readBackedUp(ctx context.Context, folder string, key stored.BackupKey) ([]byte, error) {
	value, err := c.readFile(ctx, folder+key.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, damagedBackup(folder, key.Path+" is missing")
	} else if err == nil && digest(value) != key.SHA256 {
		return nil, damagedBackup(folder, key.Path+" does not have the recorded SHA-256")
	}
	return value, err
}

// filesOfBackup returns every file that a backup's tables need. It returns nil for one that is not finished.
func (c *Catalog) filesOfBackup(ctx context.Context, folder string) (map[string]bool, error) {
	index, err := c.readIndex(ctx, folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	files := map[string]bool{}
	for _, key := range index.Keys {
		if !isManifestKey(key.Key) {
			continue
		}
		value, err := c.readBackedUp(ctx, folder, key)
		if err != nil {
			return nil, err
		}
		m, spill, err := c.decodeManifest(ctx, value)
		if err != nil {
			return nil, brokenUnlessUnreachable(folder+key.Path, err)
		}
		maps.Copy(files, m.Objects())
		files[spill] = true
	}
	return files, nil
}

func restoring(cluster string, meta *stored.Meta) error {
	prefix, name, _ := strings.Cut(strings.TrimSuffix(meta.Restoring, "/"), "snapshots/")
	return diag.Errorf(diag.CatalogBusy, "", "cluster %q is being restored, or its restore was cut short", cluster).
		WithHint("finish it with prism catalog restore --prefix %s --at %s", prefix, name)
}

// RestoreOptions adjust [Catalog.Restore].
type RestoreOptions struct {
	// Prefix is as in [BackupOptions].
	Prefix string
	// Name is that of a [Backup]. The default is the latest.
	Name string
}

// Restore fills the cluster's catalog, which must be empty, from a backup in the bucket.
// It checks every value first. No table can be seen until all can, and a restore
// that is cut short can be run again.
func (c *Catalog) Restore(ctx context.Context, opts RestoreOptions) (Backup, error) {
	b := Backup{Prefix: c.backupPrefix(opts.Prefix), Name: opts.Name}
	values, err := c.readBackup(ctx, &b)
	if err != nil {
		return Backup{}, err
	}
	folder, key := backupFolder(b.Prefix, b.Name), c.key(metaKey, "")
	restored, err := stored.DecodeMeta(values[key])
	if err != nil {
		return Backup{}, damagedBackup(folder, key+": "+err.Error())
	}
	if b.Warnings, err = c.missingFiles(ctx, values); err != nil {
		return Backup{}, err
	}
	if err := c.beginRestore(ctx, folder); err != nil {
		return Backup{}, err
	}
	for _, k := range slices.Sorted(maps.Keys(values)) {
		if k != key {
			if err := c.restoreKey(ctx, k, values[k]); err != nil {
				return Backup{}, err
			}
		}
	}
	if err := c.notePrefix(ctx, b.Prefix); err != nil {
		return Backup{}, err
	}
	return b, retry(ctx, func() error {
		meta, revision, err := c.rawMeta(ctx, c.cfg.Cluster)
		if err != nil || meta.Restoring != folder { // another process has finished it
			return err
		}
		restored.Commits = meta.Commits
		return c.commitMeta(ctx, restored, revision)
	})
}

// readBackup returns a backup's values by key, and fills in its name and size.
func (c *Catalog) readBackup(ctx context.Context, b *Backup) (map[string][]byte, error) {
	if b.Name == "" {
		latest, err := c.readFile(ctx, b.Prefix+"latest")
		if errors.Is(err, fs.ErrNotExist) {
			return nil, backupError("there is no backup under %s in %s", b.Prefix, c.cfg.Files.Location()).WithHint("check --store, and name the backups' folder with --prefix")
		} else if err != nil {
			return nil, err
		}
		b.Name = strings.TrimSpace(string(latest))
	}
	folder := backupFolder(b.Prefix, b.Name)
	index, err := c.readIndex(ctx, folder)
	if errors.Is(err, fs.ErrNotExist) {
		names, _ := c.backupNames(ctx, b.Prefix)
		return nil, backupError("there is no backup %q under %s", b.Name, b.Prefix).WithHint("the backups there are %q", names)
	}
	if err != nil {
		return nil, err
	} else if index.Cluster != c.cfg.Cluster {
		return nil, backupError("the backup %s is of the cluster %q, not %q", folder, index.Cluster, c.cfg.Cluster).WithHint("pass --cluster %s", index.Cluster)
	}
	read := make([][]byte, len(index.Keys))
	if err := parallel.Each(ctx, len(read), atOnce, func(i int) (err error) {
		read[i], err = c.readBackedUp(ctx, folder, index.Keys[i])
		return err
	}); err != nil {
		return nil, err
	}
	values := map[string][]byte{}
	for i, key := range index.Keys {
		if values[key.Key] = read[i]; !strings.HasPrefix(key.Key, c.cfg.Cluster+".") {
			return nil, damagedBackup(folder, "it has the key "+key.Key+" of another cluster")
		}
	}
	b.Keys = len(values)
	return values, nil
}

// missingFiles warns of each table that lists files which the bucket lacks.
func (c *Catalog) missingFiles(ctx context.Context, values map[string][]byte) (warnings diag.List, err error) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !isManifestKey(key) {
			continue
		}
		m, _, err := c.decodeManifest(ctx, values[key])
		if err = brokenUnlessUnreachable(key, err); m == nil && !hasCode(err, diag.CatalogBroken) {
			return nil, err
		} else if m == nil {
			warnings = append(warnings, diag.Warnf(diag.CatalogBroken, "", "the backup's %s cannot be read", key).WithHint("drop that table"))
			continue
		}
		var names []string
		for _, f := range m.Files() {
			names = append(names, f.Path)
		}
		err = parallel.Each(ctx, len(names), atOnce, func(i int) error {
			f, err := c.cfg.Files.Open(ctx, names[i])
			if errors.Is(err, fs.ErrNotExist) || hasCode(err, diag.SourceDenied) {
				return diag.Warnf(diag.CatalogBroken, "", "the table %q lists %s, which the store lacks", m.Table, names[i]).WithHint("a backup holds no data; try a later one")
			} else if err != nil {
				return unreachable(err)
			}
			return f.Close()
		})
		if hasCode(err, diag.CatalogBroken) {
			warnings = append(warnings, diag.From(err, diag.CatalogBroken, "")...)
		} else if err != nil {
			return nil, err
		}
	}
	return warnings, nil
}

// beginRestore marks an empty cluster's meta, which stops every other use of it.
func (c *Catalog) beginRestore(ctx context.Context, folder string) error {
	return retry(ctx, func() error {
		meta, revision, err := c.rawMeta(ctx, c.cfg.Cluster)
		if err != nil || meta.Restoring == folder {
			return err
		} else if meta.Restoring != "" {
			return restoring(c.cfg.Cluster, meta)
		}
		keys, err := c.list(ctx, c.cfg.Cluster+".")
		if err != nil {
			return err
		}
		if keys = slices.DeleteFunc(keys, func(key string) bool { return key == c.key(metaKey, "") }); len(keys)+len(meta.Tables)+len(meta.Claims) > 0 {
			return diag.Errorf(diag.CatalogNotEmpty, "", "the catalog of cluster %q is not empty, so nothing can be restored into it", c.cfg.Cluster).
				WithHint("restore into a new --catalog, with the same --store")
		}
		meta.Restoring = folder
		return certain(c.commitMeta(ctx, meta, revision))
	})
}

// restoreKey writes a key unless an earlier try has.
func (c *Catalog) restoreKey(ctx context.Context, key string, value []byte) error {
	write := func(value []byte) error {
		if _, err := c.cfg.Keys.Swap(ctx, key, value, 0); !errors.Is(err, kv.ErrConflict) {
			return err
		}
		return nil
	}
	name, isManifest := strings.CutPrefix(key, c.key(manifestKey, ""))
	if !isManifest {
		return unreachable(write(value))
	}
	w := c.begin(name)
	defer w.end(ctx)
	spill, err := w.store(ctx, value, write)
	w.keep(&stored.Manifest{}, spill)
	return unreachable(err)
}
