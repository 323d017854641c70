// Package trino reads the tables of a Trino cluster, and lets the cluster do a chart's heavy work.
//
// Give a [Catalog] to prism.WithCatalog. Each step of a chart that means the same in SQL then runs
// on the cluster, and the rest runs in Prism on the rows that come back. Ending a render's context cancels its queries.
package trino

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/retry"
	"github.com/prism/prism/table"
)

// Catalog is the tables and views of a cluster. It is safe for concurrent use.
type Catalog struct {
	client *client
	// connectors holds the connector behind each of the cluster's catalogs that has been asked about.
	connectors sync.Map
}

// NewCatalog returns a catalog, to give to prism.WithCatalog. It makes no request until it is used.
func NewCatalog(config Config) (*Catalog, error) {
	config.URL = strings.TrimRight(config.URL, "/")
	u, err := url.Parse(config.URL)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || config.URL != u.Scheme+"://"+u.Host:
		return nil, diag.Errorf(diag.RenderBadOption, "", "Trino's URL is not http:// or https:// with a host and nothing else")
	case !config.Caller.known():
		return nil, diag.Errorf(diag.RenderBadOption, "", "there is no way %q to tell Trino of a caller", config.Caller)
	case config.Password != "" && config.Token != "":
		return nil, diag.Errorf(diag.RenderBadOption, "", "Trino has been given both a password and a token").WithHint("leave out one")
	case u.Scheme == "http" && (config.Password != "" || config.Token != "" || config.Caller == CallerToken):
		return nil, diag.Errorf(diag.RenderBadOption, "", "a password or token is sent to Trino only over TLS").WithHint("use trino+https://, or https:// in trino.Config")
	}
	config.Catalog, config.Schema = strings.ToLower(config.Catalog), strings.ToLower(config.Schema)
	return &Catalog{client: &client{config: config, base: u, http: &http.Client{Transport: retry.Watch(config.Transport, config.Timeout), CheckRedirect: retry.Stay}}}, nil
}

// Open finds TABLE, SCHEMA.TABLE or CATALOG.SCHEMA.TABLE. It pins an Iceberg table to one snapshot. Any
// other has no version: nothing read from it is cached, and two queries may see different rows.
func (c *Catalog) Open(ctx context.Context, ref source.TableRef) (source.Source, error) {
	path, err := c.pathOf(ref.Name)
	if err = cmp.Or(noClusters(ref.Cluster), err); err != nil {
		return nil, err
	}
	type key struct {
		catalog *Catalog
		path    [3]string
		at      source.Revision
	}
	return pin.Get(ctx, key{c, path, ref.At}, func(ctx context.Context) (source.Source, error) { return c.load(ctx, path, ref.At) })
}

func noClusters(name string) error {
	if name == "" {
		return nil
	}
	return diag.Errorf(diag.SourceNotFound, "", "a Trino catalog has no cluster %q", name).WithHint("name another cluster with another --catalog").WithCause(fs.ErrNotExist)
}

// pathOf returns the catalog, schema and table that a name stands for.
func (c *Catalog) pathOf(name string) (path [3]string, _ error) {
	path = [3]string{c.client.config.Catalog, c.client.config.Schema}
	parts := strings.SplitN(strings.ToLower(name), ".", len(path))
	copy(path[len(path)-len(parts):], parts)
	if slices.Contains(path[:], "") || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return path, diag.Errorf(diag.SourceNotFound, "", "%q is not the whole name of a table on Trino", name).WithCause(fs.ErrNotExist).
			WithHint("write CATALOG.SCHEMA.TABLE, or end the catalog's address with /CATALOG/SCHEMA")
	}
	return path, nil
}

// Tables lists the tables and views of the configured schema. Without one it lists those of the catalog as
// SCHEMA.TABLE, and without that those of the cluster as CATALOG.SCHEMA.TABLE.
func (c *Catalog) Tables(ctx context.Context, cluster string) ([]string, error) {
	if err := noClusters(cluster); err != nil {
		return nil, err
	}
	config := c.client.config
	sql := "SELECT table_cat, table_schem, table_name FROM system.jdbc.tables WHERE table_cat <> 'system' AND table_schem <> 'information_schema'"
	switch {
	case config.Catalog != "" && config.Schema != "":
		sql = fmt.Sprintf("SHOW TABLES FROM %s.%s", c.client.Name(config.Catalog), c.client.Name(config.Schema))
	case config.Catalog != "":
		sql = fmt.Sprintf("SELECT table_schema, table_name FROM %s.information_schema.tables WHERE table_schema <> 'information_schema'", c.client.Name(config.Catalog))
	}
	rows, err := c.client.texts(ctx, sql)
	names := make([]string, len(rows))
	for i, parts := range rows {
		names[i] = strings.Join(parts, ".")
	}
	slices.Sort(names)
	return names, err
}

// texts returns the rows of a small result.
func (c *client) texts(ctx context.Context, sql string) ([][]string, error) {
	var rows [][]string
	_, err := c.Run(ctx, sql, func(columns []table.Column) error {
		for i := range columns[0].Len() {
			row := make([]string, len(columns))
			for j, col := range columns {
				row[j] = col.ValueAt(i).String()
			}
			rows = append(rows, row)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// columnsOf also proves that the caller may read the table.
func (c *client) columnsOf(ctx context.Context, t *rel.Table) ([]column, error) {
	_, columns, err := c.run(ctx, "SELECT * FROM "+rel.TableSQL(c, t)+" LIMIT 0", func([]table.Column) error { return nil })
	return columns, err
}
