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

// Config says where a warehouse is.
type Config struct {
	// Store holds the warehouse. It is required.
	Store source.Store
	// Warehouse is the folder of the store in which the table db.sales is the folder db.db/sales.
	Warehouse string
	// Limits apply to each table that is read.
	Limits limits.Limits
	// CacheBytes is about how much is kept of manifests and scan plans between reads; 0 means 64 MiB, and less than 0 nothing.
	CacheBytes int64
}

// Catalog reads the tables of a warehouse, which it names DATABASE.TABLE.
// It is a [source.Catalog], and is safe for concurrent use.
type Catalog struct {
	reader    *reader
	warehouse *folder
}

// NewCatalog returns a catalog, to give to prism.WithCatalog. It reads nothing until it is used.
func NewCatalog(config Config) (*Catalog, error) {
	if config.Store == nil {
		return nil, diag.Errorf(diag.RenderBadOption, "", "the Paimon warehouse has no store").WithHint("set Config.Store, as to source.Dir or s3.New")
	}
	files := &lake.Files{Store: config.Store, Root: config.Warehouse, Limits: config.Limits}
	return &Catalog{&reader{lake.NewCache(config.CacheBytes)}, &folder{Files: files}}, nil
}

// Open pins a table's current snapshot, or the one that ref asks for. A name with no
// database is in the one called default. The result is a [source.Versioned].
func (c *Catalog) Open(ctx context.Context, ref source.TableRef) (source.Source, error) {
	if err := lake.NoCluster("a Paimon warehouse", ref.Cluster); err != nil {
		return nil, err
	}
	w := c.warehouse
	database, name, ok := strings.Cut(ref.Name, ".")
	if !ok {
		database, name = "default", ref.Name
	}
	if strings.Trim(name, ".") != "" && !strings.ContainsAny(ref.Name, `/\`) {
		opts := source.Options{Settings: source.Settings{At: ref.At}, Limits: w.Limits}
		s, err := c.reader.open(ctx, w.Store, w.path(database+".db/"+name), opts)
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

// Tables lists the tables of every database.
func (c *Catalog) Tables(ctx context.Context, cluster string) (names []string, err error) {
	if err := lake.NoCluster("a Paimon warehouse", cluster); err != nil {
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
