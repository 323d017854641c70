// Package catalog is Prism's own lakehouse catalog: tables of Parquet files in a
// bucket, with their metadata in a key-value store.
//
// A [Catalog] is a [source.Catalog], so charts can read its tables, and it
// creates, changes and cleans them. Any number of processes may share one. Each
// change takes effect in a single compare-and-swap, so a reader sees it whole or
// not at all, and one that returns an error was not made unless the error's code
// is [diag.CatalogUncertain].
//
// The stored form is that of the Wadjet lakehouse; see docs/catalog-format.md.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/catalog/kv/bolt"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/private"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// Config says where a catalog is.
type Config struct {
	// Keys holds the metadata, and Files the data. Both are required.
	Keys  kv.Store
	Files bucket.Store
	// Cluster is the one that is changed, and that is read unless a chart names another. The default is "local".
	Cluster string
	// Lease is how long a lock outlives a process that dies. All who share Keys must agree on it. The default is 30 seconds.
	Lease time.Duration
	// Limits apply to reading files.
	Limits limits.Limits
	// Waiting, if not nil, is told when an operation starts to wait for a lock.
	Waiting func(lock string)
}

// Folder returns the configuration of a catalog that is all in one folder, which the first write makes.
func Folder(path string) Config {
	return Config{Keys: bolt.New(bolt.Config{Path: filepath.Join(path, "catalog.db")}), Files: bucket.Dir(filepath.Join(path, "store")), Lease: 15 * time.Second}
}

// shared gives package alert the stores, and the settings with their defaults.
type shared = private.Part[Config]

// Catalog is one cluster's view of a catalog. It is safe for concurrent use.
type Catalog struct {
	shared
	cfg Config

	mu       sync.Mutex
	versions map[string]*version // the last read of each manifest, by key

	opening sync.Mutex
	status  Status
}

var (
	_ source.Catalog   = (*Catalog)(nil)
	_ source.Functions = (*Catalog)(nil)
)

// New returns a catalog, without touching its stores.
func New(cfg Config) *Catalog {
	cfg.Cluster, cfg.Lease = cmp.Or(cfg.Cluster, "local"), cmp.Or(cfg.Lease, 30*time.Second)
	return &Catalog{shared: private.Hold(cfg), cfg: cfg, versions: map[string]*version{}}
}

// Close closes the key-value store.
func (c *Catalog) Close() error { return c.cfg.Keys.Close() }

// The keys of a cluster, less its name.
const (
	metaKey     = ".meta"
	tableKey    = ".table."
	manifestKey = ".manifest."
	fileKey     = ".prism.file."
	functionKey = ".prism.function."
	backupsKey  = ".prism.backups"
)

func (c *Catalog) key(kind, name string) string { return c.cfg.Cluster + kind + name }

func checkName(what, name string) error {
	if stored.IsWord(name) {
		return nil
	}
	return diag.Errorf(diag.CatalogName, "", "a %s cannot be named %q", what, name).WithHint("use 1 to 128 ASCII letters, digits, _ and -")
}

// unreachable describes a failure of either store. It never wraps fs.ErrNotExist, which would say that a table is absent.
func unreachable(err error) error {
	var d diag.Diagnostic
	switch {
	case err == nil || errors.Is(err, context.Canceled) || errors.Is(err, kv.ErrConflict):
		return err
	case errors.As(err, &d) && d.Code != diag.SourceUnreadable:
		return err
	}
	d = diag.Errorf(diag.CatalogUnreachable, "", "the catalog cannot be reached: %s", cmp.Or(d.Message, err.Error())).
		WithHint("%s", cmp.Or(d.Hint, "check --catalog and --store; prism catalog status says which fails"))
	if !errors.Is(err, fs.ErrNotExist) {
		d.Cause = err
	}
	return d
}

func broken(what string, err error) error {
	return diag.Errorf(diag.CatalogBroken, "", "%s cannot be used: %v", what, err).
		WithHint("prism catalog status lists what is broken, and prism catalog restore fills a new catalog from a backup")
}

func hasCode(err error, code diag.Code) bool {
	d, ok := errors.AsType[diag.Diagnostic](err)
	return ok && d.Code == code
}

// get returns a zero revision, and no error, for a key that is absent.
func (c *Catalog) get(ctx context.Context, key string) ([]byte, kv.Revision, error) {
	value, revision, err := c.cfg.Keys.Get(ctx, key)
	if errors.Is(err, kv.ErrNotFound) {
		return nil, 0, nil
	}
	return value, revision, unreachable(err)
}

// probe is get without the value.
func (c *Catalog) probe(ctx context.Context, key string) (revision kv.Revision, err error) {
	if prober, ok := c.cfg.Keys.(kv.Prober); !ok {
		_, revision, err = c.get(ctx, key)
	} else if revision, err = prober.Revision(ctx, key); errors.Is(err, kv.ErrNotFound) {
		return 0, nil
	}
	return revision, unreachable(err)
}

func (c *Catalog) list(ctx context.Context, prefix string) ([]string, error) {
	keys, err := c.cfg.Keys.List(ctx, prefix)
	return keys, unreachable(err)
}

// readFile returns a whole file of the bucket. For one that is absent, the error is fs.ErrNotExist.
func (c *Catalog) readFile(ctx context.Context, name string) ([]byte, error) {
	f, err := c.cfg.Files.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, unreachable(err)
	}
	defer f.Close() //nolint:errcheck // it was only read
	if err := c.cfg.Limits.Check(limits.Memory, float64(f.Info().Size), "", name); err != nil {
		return nil, err
	}
	data := make([]byte, f.Info().Size)
	return data, unreachable(source.ReadRange(f, data, 0))
}

// Clusters lists the clusters that share the key-value store, in order of name.
func (c *Catalog) Clusters(ctx context.Context) (clusters []string, err error) {
	keys, err := c.list(ctx, "")
	for _, key := range keys {
		cluster, ok := strings.CutSuffix(key, metaKey)
		if !ok {
			continue
		}
		text, _, err := c.get(ctx, key)
		if err != nil {
			return nil, err
		}
		// A table named "meta" has keys that end the same way.
		if _, err := stored.DecodeMeta(text); err == nil || text != nil && stored.IsWord(cluster) {
			clusters = append(clusters, cluster)
		}
	}
	slices.Sort(clusters)
	return clusters, err
}

// Tables lists a cluster's tables in order of name. The empty cluster is the catalog's own.
func (c *Catalog) Tables(ctx context.Context, cluster string) ([]string, error) {
	meta, _, err := c.meta(ctx, cmp.Or(cluster, c.cfg.Cluster))
	if err != nil {
		return nil, err
	}
	return slices.Sorted(slices.Values(meta.Tables)), nil
}

// atOnce is how many calls to a store are made together, since each may be a round trip.
const atOnce = 8
