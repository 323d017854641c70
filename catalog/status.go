package catalog

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
)

// Stage is a step in opening a catalog.
type Stage string

// The stages, in order.
const (
	StageKeys   Stage = "keys"   // reach the key-value store
	StageStore  Stage = "store"  // reach the bucket
	StageMeta   Stage = "meta"   // read the list of tables, or find that there is none and that no other catalog was here
	StageTables Stage = "tables" // read every table's definition and manifest
	StageReady  Stage = "ready"
)

// Status is how far a catalog has been opened.
type Status struct {
	// Stage is the first that has not been passed.
	Stage   Stage  `json:"stage"`
	Cluster string `json:"cluster"`
	Store   string `json:"store"`
	// Created is false until the first write. It and the rest are known after [StageMeta].
	Created bool     `json:"created"`
	Tables  []string `json:"tables"`
	// Broken names the tables that cannot be read. The others can.
	Broken []string `json:"broken,omitempty"`
}

// Status opens the catalog as far as it can, and returns the error that stopped
// it. The next call resumes at that stage, or starts again if none failed. It
// writes nothing, and other methods do not wait for it: each needs only its own table.
func (c *Catalog) Status(ctx context.Context) (Status, error) {
	c.opening.Lock()
	defer c.opening.Unlock()
	s := &c.status
	if s.Stage == "" || s.Stage == StageReady {
		*s = Status{Stage: StageKeys, Cluster: c.cfg.Cluster, Store: c.cfg.Files.Location()}
	}
	for s.Stage != StageReady {
		next, err := c.pass(ctx, s)
		if err != nil {
			return *s, err
		}
		s.Stage = next
	}
	return *s, nil
}

// pass runs one stage, and returns the next.
func (c *Catalog) pass(ctx context.Context, s *Status) (Stage, error) {
	switch s.Stage {
	case StageKeys:
		_, err := c.probe(ctx, "local"+metaKey)
		return StageStore, err
	case StageStore:
		_, err := c.cfg.Files.List(ctx, "")
		return StageMeta, unreachable(err)
	case StageMeta:
		var err error
		s.Created, err = c.exists(ctx, false)
		return StageTables, err
	default:
		tables, err := c.Tables(ctx, "")
		if err != nil {
			return "", err
		}
		var errs []error
		s.Tables, s.Broken = append([]string{}, tables...), nil
		for _, name := range tables {
			if _, err := c.snapshot(ctx, c.cfg.Cluster, name); hasCode(err, diag.CatalogBroken) {
				s.Broken, errs = append(s.Broken, name), append(errs, err)
			} else if err != nil && !errors.Is(err, errNoTable) {
				return "", err
			}
		}
		return StageReady, errors.Join(errs...)
	}
}

// InitOptions adjust [Catalog.Init].
type InitOptions struct {
	// Force makes the catalog even where another has left something, which is then never read or deleted.
	Force bool
}

// Init makes the cluster's empty catalog unless it is there, as the first write
// does. It refuses to where another catalog has left keys, tables or backups.
func (c *Catalog) Init(ctx context.Context, opts InitOptions) error {
	return retry(ctx, func() error {
		if exists, err := c.exists(ctx, opts.Force); err != nil || exists {
			return err
		}
		if err := checkName("cluster", c.cfg.Cluster); err != nil {
			return err
		}
		meta, revision, err := c.meta(ctx, c.cfg.Cluster)
		if err != nil {
			return err
		} else if revision != 0 {
			return kv.ErrConflict
		}
		return certain(c.commitMeta(ctx, meta, 0))
	})
}

// exists reports whether the cluster has a meta, and returns an error if it has none but has leftovers.
func (c *Catalog) exists(ctx context.Context, force bool) (bool, error) {
	if _, revision, err := c.meta(ctx, c.cfg.Cluster); err != nil || revision != 0 || force {
		return revision != 0, err
	}
	found, err := c.leftovers(ctx)
	if err != nil || found == "" {
		return false, err
	}
	// A meta comes before all else, so what was found may be the work of a process that has just made one.
	if _, revision, err := c.meta(ctx, c.cfg.Cluster); err != nil || revision != 0 {
		return revision != 0, err
	}
	return false, diag.Errorf(diag.CatalogNotEmpty, "", "cluster %q has no catalog, but another has left %s", c.cfg.Cluster, found).
		WithHint("name that catalog with --catalog, bring it back with prism catalog restore, choose an empty --store, or start afresh with prism catalog init --force")
}

// leftovers describes the first sign of another catalog, or returns "".
func (c *Catalog) leftovers(ctx context.Context) (string, error) {
	keys, err := c.list(ctx, c.cfg.Cluster+".")
	if i := slices.IndexFunc(keys, func(key string) bool { return strings.Contains(key, tableKey) || strings.Contains(key, manifestKey) }); i >= 0 {
		return "the key " + keys[i], nil
	} else if err != nil {
		return "", err
	}
	for _, folder := range []string{c.backupPrefix("") + "snapshots", "tables"} {
		files, err := c.cfg.Files.List(ctx, folder)
		if err != nil {
			return "", unreachable(err)
		} else if len(files) == 0 {
			continue
		}
		// Clusters share the folder of tables.
		if clusters, err := c.Clusters(ctx); err != nil || folder == "tables" && len(clusters) > 0 {
			return "", err
		}
		return files[0].Name + " in " + c.cfg.Files.Location(), nil
	}
	return "", nil
}
