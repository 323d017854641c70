package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// defaultCatalog is the folder of the catalog that no flag names.
const defaultCatalog = ".prism"

// catalogFlags say where tables are, and whether they and other data may be on the network. Every command that reads a spec or a table takes them.
type catalogFlags struct {
	catalogs, stores []string
	cluster          string
	offline          bool
	flags            *pflag.FlagSet
	opened           []*catalog.Catalog
}

func (f *catalogFlags) registerCatalogs(to *pflag.FlagSet) {
	if f.flags == nil {
		f.flags = &pflag.FlagSet{}
		f.flags.StringArrayVar(&f.catalogs, "catalog", nil, "find tables at `[NAME=]WHERE`: "+catalogForms()+" (default $PRISM_CATALOG, or "+defaultCatalog+")")
		f.flags.StringArrayVar(&f.stores, "store", nil, "keep a catalog's files at `[NAME=]WHERE`: a folder or s3://BUCKET/PREFIX (default $PRISM_STORE, or inside the catalog's folder)")
		f.flags.StringVar(&f.cluster, "cluster", "", "use this `CLUSTER` of the catalog (default local)")
		f.flags.BoolVar(&f.offline, "offline", false, "never use the network")
	}
	to.AddFlagSet(f.flags)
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
	where, store, cluster string
	offline               bool
	limits                limits.Limits
	waiting               func(lock string)
}

// places returns the catalogs by name. Its error is one of usage.
func (a *app) places(lim limits.Limits) (map[string]place, error) {
	catalogs, err := byName("--catalog", a.catalogs, cmp.Or(os.Getenv("PRISM_CATALOG"), defaultCatalog))
	if err != nil {
		return nil, err
	}
	stores, err := byName("--store", a.stores, os.Getenv("PRISM_STORE"))
	places := map[string]place{}
	for name, where := range catalogs {
		places[name] = place{where, stores[name], a.cluster, a.offline, lim, func(lock string) { a.note("waiting for the lock %s", lock) }}
	}
	for name := range stores {
		if catalogs[name] == "" {
			return nil, fmt.Errorf("--store names the catalog %q, and no --catalog does", name)
		}
	}
	return places, err
}

// catalogOptions gives an engine the catalogs. None is touched until a chart needs it.
func (a *app) catalogOptions(lim limits.Limits) (opts []prism.EngineOption, err error) {
	places, err := a.places(lim)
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

// openCatalog returns a catalog that lasts until the program ends.
func (a *app) openCatalog(p place) (source.Catalog, error) {
	opened, err := p.open()
	if native, ok := opened.(*catalog.Catalog); ok {
		a.opened = append(a.opened, native)
	}
	return opened, err
}

// closeCatalogs ends their connections.
func (a *app) closeCatalogs() {
	for _, c := range a.opened {
		_ = c.Close() // every change has been acknowledged already
	}
}

// managed returns the place that the table and catalog commands work on: the default one, or the only one named.
func (a *app) managed(lim limits.Limits) (place, error) {
	places, err := a.places(lim)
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
	if name, ok := pathInside(root, file); ok {
		return name
	}
	return file
}

// ownFiles returns where a catalog keeps its files. Read as plain files, they would give up deleted rows and whatever else it holds.
func (p place) ownFiles(served string) (files []string) {
	if p.store != "" {
		files = append(files, p.store)
	}
	_, holdsServed := pathInside(p.where, served)
	warehouse, isPaimon := strings.CutPrefix(p.where, paimonPrefix)
	switch {
	case isPaimon:
		files = append(files, warehouse)
	case schemeOf(p.where) != "":
	case holdsServed:
		files = append(files, filepath.Join(p.where, "catalog.db"), filepath.Join(p.where, "store"))
	default:
		files = append(files, p.where)
	}
	return files
}

// pathInside returns the name, with slashes, that a path has in a folder, if it is that folder or is inside it.
func pathInside(folder, path string) (string, bool) {
	folder, err := filepath.Abs(folder)
	path, otherErr := filepath.Abs(path)
	name, relErr := filepath.Rel(folder, path)
	return filepath.ToSlash(name), cmp.Or(err, otherErr, relErr) == nil && filepath.IsLocal(name)
}

func mapped[From, To any](items []From, f func(From) To) []To {
	out := slices.Grow([]To{}, len(items))
	for _, item := range items {
		out = append(out, f(item))
	}
	return out
}
