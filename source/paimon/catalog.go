package paimon

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/parallel"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

type catalog struct {
	*reader
	warehouse *folder
}

// NewCatalog returns the catalog of a warehouse: a folder of the store in which the table db.sales is the folder db.db/sales.
// A name with no database is in the one called default. The limits apply to each table that is read.
func NewCatalog(store source.Store, warehouse string, lim limits.Limits, opts ...Option) source.Catalog {
	return &catalog{newReader(opts), &folder{Files: &lake.Files{Store: store, Root: warehouse, Limits: lim}}}
}

func (c *catalog) checkCluster(cluster string) error {
	if cluster == "" {
		return nil
	}
	return diag.Errorf(diag.SourceNotFound, "", "a Paimon warehouse has no cluster %q", cluster).WithHint("leave the cluster out").WithCause(fs.ErrNotExist)
}

func (c *catalog) Open(ctx context.Context, ref source.TableRef) (source.Source, error) {
	if err := c.checkCluster(ref.Cluster); err != nil {
		return nil, err
	}
	w := c.warehouse
	database, name, ok := strings.Cut(ref.Name, ".")
	if !ok {
		database, name = "default", ref.Name
	}
	if strings.Trim(name, ".") != "" && !strings.ContainsAny(ref.Name, `/\`) {
		opts := source.Options{Settings: source.Settings{At: ref.At}, Limits: w.Limits}
		s, err := c.open(ctx, w.Store, w.path(database+".db/"+name), opts)
		if !errors.Is(err, errNoTable) {
			return s, err
		}
	}
	d := diag.Errorf(diag.SourceNotFound, "", "there is no table %q in the Paimon warehouse %q", ref.Name, redact.URL(w.Root)).
		WithHint("name it as database.table").WithCause(fs.ErrNotExist)
	names, _ := c.Tables(ctx, "") // without a listing there is just no suggestion
	if near, ok := diag.Nearest(ref.Name, names); ok {
		d = d.WithHint("did you mean %q?", near)
	}
	return nil, d
}

func (c *catalog) Tables(ctx context.Context, cluster string) (names []string, err error) {
	if err := c.checkCluster(cluster); err != nil {
		return nil, err
	}
	w := c.warehouse
	databases, err := w.subfolders(ctx, "")
	if err != nil {
		return nil, err
	}
	databases = slices.DeleteFunc(databases, func(name string) bool { return !strings.HasSuffix(name, ".db") })
	if len(databases) == 0 {
		return nil, diag.Errorf(diag.SourceNotFound, "", "there is no Paimon warehouse at %q", redact.URL(w.Root)).
			WithHint("name the folder that holds folders such as default.db").WithCause(fs.ErrNotExist)
	}
	for _, database := range databases {
		tables, err := w.subfolders(ctx, database)
		if err != nil {
			return nil, err
		}
		found := make([]bool, len(tables))
		if err := parallel.Each(ctx, len(tables), readers, func(i int) (err error) {
			found[i], err = w.exists(ctx, w.path(database+"/"+tables[i]+"/schema/schema-0"), "schema")
			return err
		}); err != nil {
			return nil, err
		}
		for i, name := range tables {
			if found[i] {
				names = append(names, strings.TrimSuffix(database, "db")+name)
			}
		}
	}
	slices.Sort(names)
	return names, nil
}
