package iceberg

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/source"
)

// Catalog reads the tables of an Iceberg REST catalog, which it names NAMESPACE.TABLE.
// It is a [source.Catalog], and is safe for concurrent use.
//
// Every Open asks the server for the table, as the caller, so what is cached is
// reached only by someone whom the server has just allowed to load it.
type Catalog struct {
	*client
	cache *lake.Cache
}

// NewCatalog returns a catalog, to give to prism.WithCatalog. It makes no request until it is used.
func NewCatalog(config Config) (*Catalog, error) {
	c, err := newClient(config)
	if err != nil {
		return nil, err
	}
	return &Catalog{c, lake.NewCache(config.CacheBytes)}, nil
}

// catalogKey names a table that a render has loaded from a catalog.
type catalogKey struct {
	catalog *Catalog
	name    string
}

// Open pins a table's current snapshot, or the one that ref asks for. The result is a [source.Versioned].
func (c *Catalog) Open(ctx context.Context, ref source.TableRef) (source.Source, error) {
	if err := lake.NoCluster("an Iceberg catalog", ref.Cluster); err != nil {
		return nil, err
	}
	v, err := pin.Get(ctx, catalogKey{c, ref.Name}, func(ctx context.Context) (*version, error) { return c.load(ctx, ref.Name) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, c.suggest(ctx, ref.Name, err)
	} else if err != nil {
		return nil, err
	}
	return v.at(ref.At)
}

func (c *Catalog) suggest(ctx context.Context, name string, err error) error {
	dot := strings.LastIndexByte(name, '.')
	d, ok := errors.AsType[diag.Diagnostic](err)
	if !ok || dot < 0 {
		return err
	}
	names, _ := c.tablesIn(ctx, strings.Split(name[:dot], ".")) // without a listing there is just no suggestion
	if near, ok := diag.Nearest(name, names); ok && near != name {
		return d.WithHint("did you mean %q?", near)
	}
	return err
}

// loaded is the server's answer for a table.
type loaded struct {
	Location    string          `json:"metadata-location"`
	Metadata    json.RawMessage `json:"metadata"`
	Config      properties      `json:"config"`
	Credentials []struct {
		Prefix string     `json:"prefix"`
		Config properties `json:"config"`
	} `json:"storage-credentials"`
}

func (c *Catalog) fetch(ctx context.Context, name string) (*loaded, error) {
	parts := strings.Split(name, ".")
	if len(parts) < 2 || slices.Contains(parts, "") {
		return nil, diag.Errorf(diag.SourceNotFound, "", "there is no table %q: in an Iceberg catalog a name starts with its namespace", name).
			WithHint("write it as db.%s; prism table list shows the names", strings.Trim(name, ".")).WithCause(fs.ErrNotExist)
	}
	r, err := c.routes(ctx)
	if err != nil {
		return nil, err
	}
	answer, last := &loaded{}, len(parts)-1
	return answer, c.get(ctx, "the table "+quoted(name), r.tables(parts[:last])+"/"+escape(parts[last]), nil, answer)
}

func (c *Catalog) load(ctx context.Context, name string) (*version, error) {
	answer, err := c.fetch(ctx, name)
	if err != nil {
		return nil, err
	}
	stores, err := c.stores(ctx, name, answer)
	if err != nil {
		return nil, err
	}
	v := &version{
		name: name, file: c.config.URL + " " + answer.Location, files: lake.Files{Stores: stores, Limits: c.config.Limits}, cache: c.cache,
		// Whether a store of the caller's differs by user is not known until it opens a file.
		perCaller: c.config.PerCaller || c.config.S3.PerCaller || len(c.config.Stores) > 0,
		reload:    func(ctx context.Context) (*version, error) { return c.load(ctx, name) },
	}
	v.metadata, err = parseMetadata(name, answer.Metadata, c.config.Limits)
	return v, v.files.Damaged(name, "metadata of the table", err)
}

// Tables lists the tables of every namespace that the caller may look into.
func (c *Catalog) Tables(ctx context.Context, cluster string) ([]string, error) {
	if err := lake.NoCluster("an Iceberg catalog", cluster); err != nil {
		return nil, err
	}
	r, err := c.routes(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	pending, seen := [][]string{nil}, map[string]bool{}
	for i := 0; i < len(pending); i++ {
		parent, query := pending[i], url.Values{}
		if parent != nil {
			query.Set("parent", strings.Join(parent, r.separator))
			tables, err := c.tablesIn(ctx, parent)
			if names = append(names, tables...); err != nil && !declined(err) {
				return nil, err
			}
		}
		err := c.pages(ctx, "the list of namespaces", r.base+"/namespaces", query, func(p *page) {
			// A server with no nested namespaces may answer with the top ones again.
			for _, child := range p.Namespaces {
				if key := strings.Join(child, "\x00"); len(child) > len(parent) && !seen[key] {
					pending, seen[key] = append(pending, child), true
				}
			}
		})
		if err != nil && (parent == nil || !declined(err)) {
			return nil, err
		}
		if len(pending) > mostPages {
			return nil, diag.Errorf(diag.SourceUnreadable, "", "the catalog lists more than %d namespaces", mostPages)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (c *Catalog) tablesIn(ctx context.Context, namespace []string) (names []string, err error) {
	r, err := c.routes(ctx)
	if err != nil {
		return nil, err
	}
	prefix := strings.Join(namespace, ".")
	err = c.pages(ctx, "the namespace "+quoted(prefix), r.tables(namespace), url.Values{}, func(p *page) {
		for _, id := range p.Identifiers {
			names = append(names, prefix+"."+id.Name)
		}
	})
	return names, err
}

type page struct {
	Namespaces  [][]string
	Identifiers []struct{ Name string }
	Next        string `json:"next-page-token"`
}

// mostPages ends a listing that a server never would.
const mostPages = 100_000

func (c *Catalog) pages(ctx context.Context, what, location string, query url.Values, use func(*page)) error {
	for seen := map[string]bool{}; ; {
		var p page
		if err := c.get(ctx, what, location, query, &p); err != nil {
			return err
		}
		if use(&p); p.Next == "" {
			return nil
		}
		if seen[p.Next] || len(seen) == mostPages {
			return diag.Errorf(diag.SourceUnreadable, "", "the catalog's pages of %s never end", what)
		}
		seen[p.Next] = true
		query.Set("pageToken", p.Next)
	}
}
