package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/kv/nats"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// defaultCatalog is the folder of the catalog that no flag names.
const defaultCatalog = ".prism"

// catalogFlags say where tables are. Every command takes them.
type catalogFlags struct {
	catalogs, stores []string
	cluster          string
	opened           []*catalog.Catalog
}

func (f *catalogFlags) registerCatalogs(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.catalogs, "catalog", nil, "find tables at `[NAME=]WHERE`: a folder, iceberg+https://HOST/PATH, paimon+WAREHOUSE, nats://HOST:PORT/BUCKET or trino://USER@HOST:PORT/CATALOG/SCHEMA (default: $PRISM_CATALOG, or "+defaultCatalog+")")
	flags.StringArrayVar(&f.stores, "store", nil, "keep a catalog's files at `[NAME=]WHERE`: a folder or s3://BUCKET/PREFIX (default: $PRISM_STORE, or inside the catalog's folder)")
	flags.StringVar(&f.cluster, "cluster", "", "use the catalog's cluster of this `name` (default: local)")
}

// byName sorts the values of a flag by their names. The one with none is under "".
func byName(flag string, values []string, fallback string) (map[string]string, error) {
	found := map[string]string{}
	for _, value := range values {
		name, where, ok := strings.Cut(value, "=")
		if !ok || strings.ContainsAny(name, `/\:.`) {
			name, where = "", value
		}
		if where == "" || found[name] != "" {
			return nil, fmt.Errorf("%s needs one place for each name; write the others as NAME=WHERE", flag)
		}
		found[name] = where
	}
	found[""] = cmp.Or(found[""], fallback)
	return found, nil
}

// place is where one catalog is.
type place struct {
	where, store string
	offline      bool
	limits       limits.Limits
}

// places returns the catalogs by name. Its error is one of usage.
func (a *app) places(offline bool, lim limits.Limits) (map[string]place, error) {
	catalogs, err := byName("--catalog", a.catalogs, cmp.Or(os.Getenv("PRISM_CATALOG"), defaultCatalog))
	if err != nil {
		return nil, err
	}
	stores, err := byName("--store", a.stores, os.Getenv("PRISM_STORE"))
	places := map[string]place{}
	for name, where := range catalogs {
		places[name] = place{where, stores[name], offline, lim}
	}
	for name := range stores {
		if catalogs[name] == "" {
			return nil, fmt.Errorf("--store names the catalog %q, and no --catalog does", name)
		}
	}
	return places, err
}

// catalogOptions gives an engine the catalogs. None is touched until a chart needs it.
func (a *app) catalogOptions(offline bool, lim limits.Limits) (opts []prism.EngineOption, err error) {
	places, err := a.places(offline, lim)
	for name, p := range places {
		c, err := a.openCatalog(p)
		if err != nil {
			c = unusable{err}
		}
		opts = append(opts, prism.WithNamedCatalog(name, c))
	}
	return opts, err
}

// unusable keeps what is wrong with a catalog for a chart that needs it.
type unusable struct{ err error }

func (u unusable) Open(context.Context, source.TableRef) (source.Source, error) { return nil, u.err }
func (u unusable) Tables(context.Context, string) ([]string, error)             { return nil, u.err }

func schemeOf(where string) string {
	if scheme, _, ok := strings.Cut(where, "://"); ok {
		return strings.ToLower(scheme)
	}
	return ""
}

func badPlace(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.RenderBadOption, "", format, args...)
}

// openCatalog picks the kind of catalog from its scheme. It must not touch the network or the disk.
func (a *app) openCatalog(p place) (source.Catalog, error) {
	if p.offline && (schemeOf(p.where) != "" || schemeOf(p.store) != "") {
		return nil, diag.Errorf(diag.SourceDenied, "", "the catalog %s needs the network", redact.URL(p.where)).WithHint("leave out --offline").WithCause(fs.ErrPermission)
	}
	if strings.HasPrefix(p.where, paimonPrefix) {
		return openPaimon(p)
	}
	if strings.HasPrefix(p.where, "iceberg+") {
		return openIceberg(p)
	}
	switch schemeOf(p.where) {
	case "", "nats", "tls":
		return a.openNative(p)
	case "trino", "trino+https":
		return openTrino(p)
	case "thrift", "hive": // to be refused by name
		return openIceberg(p)
	default:
		return nil, badPlace("%s is not a kind of catalog that Prism knows", redact.URL(p.where)).WithHint("give a folder, nats://HOST:PORT/BUCKET, iceberg+https://HOST/PATH, paimon+WAREHOUSE or trino://USER@HOST:PORT/CATALOG/SCHEMA")
	}
}

// openNative returns Prism's own catalog.
func (a *app) openNative(p place) (c *catalog.Catalog, err error) {
	var cfg catalog.Config
	switch {
	case schemeOf(p.where) == "":
		cfg = catalog.Folder(p.where)
	case p.store == "":
		return nil, badPlace("the catalog %s has no place for its files", redact.URL(p.where)).WithHint("name a folder or s3://BUCKET with --store or PRISM_STORE")
	default:
		cfg.Keys, err = nats.New(nats.Config{URL: p.where, Getenv: os.Getenv})
	}
	if err == nil && p.store != "" {
		cfg.Files, err = openBucket(p.store)
	}
	if err != nil {
		return nil, diag.From(err, diag.RenderBadOption, "")
	}
	cfg.Cluster, cfg.Limits = a.cluster, p.limits
	if a.style != "json" {
		cfg.Waiting = func(lock string) { _, _ = fmt.Fprintf(a.stderr, "waiting for the lock %s\n", lock) }
	}
	c = catalog.New(cfg)
	a.opened = append(a.opened, c)
	return c, nil
}

func openBucket(where string) (bucket.Store, error) {
	switch schemeOf(where) {
	case "":
		return bucket.Dir(where), nil
	case "s3":
		return s3Store().Bucket(where)
	default:
		return nil, badPlace("%s is not a kind of store that Prism can write to", redact.URL(where)).WithHint("give a folder or s3://BUCKET/PREFIX")
	}
}

// closeCatalogs ends their connections.
func (a *app) closeCatalogs() {
	for _, c := range a.opened {
		_ = c.Close() // every change has been acknowledged already
	}
}

// managed returns the place that the table and catalog commands work on: the default one, or the only one named.
func (a *app) managed(offline bool, lim limits.Limits) (place, error) {
	places, err := a.places(offline, lim)
	if err == nil && len(a.catalogs) > 1 {
		err = fmt.Errorf("this command takes one --catalog, not %d", len(a.catalogs))
	}
	for name, p := range places {
		if name != "" {
			return p, err
		}
	}
	return places[""], err
}

// inStore returns the name in a catalog's store of a file that is given by that name, by its path or by its URL.
func (p place) inStore(file string) string {
	root := cmp.Or(p.store, filepath.Join(p.where, "store"))
	if schemeOf(root) != "" {
		return strings.TrimPrefix(file, strings.TrimSuffix(root, "/")+"/")
	}
	root, _ = filepath.Abs(root)
	if abs, err := filepath.Abs(file); err == nil {
		if inside, err := filepath.Rel(root, abs); err == nil && filepath.IsLocal(inside) {
			return filepath.ToSlash(inside)
		}
	}
	return file
}

func mapped[From, To any](items []From, f func(From) To) []To {
	out := slices.Grow([]To{}, len(items))
	for _, item := range items {
		out = append(out, f(item))
	}
	return out
}
