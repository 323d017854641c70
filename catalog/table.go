package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
)

// Column is a column of a table.
type Column struct {
	Name string `json:"name"`
	// Type is bool, int32, int64, float32, float64, string, bytes, date, timestamp, timestamp_local, duration,
	// uuid, ipv4, ipv6, cidr, mac, port, protocol, decimal(P,S), vector(N), array<T>, map<K,V> or row<NAME:T,…>.
	Type string `json:"type"`
	// Required forbids null.
	Required bool `json:"required,omitempty"`
}

// Layout is the shape of a table.
type Layout struct {
	Columns []Column
	// PartitionBy names the columns whose values give rows a folder of their own.
	PartitionBy []string
}

func schemaError(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.CatalogSchema, "", format, args...)
}

func (l Layout) parse() (columns []stored.Column, err error) {
	for _, c := range l.Columns {
		column, err := stored.ParseType(c.Name, c.Type)
		if err != nil {
			return nil, schemaError("column %q: %v", c.Name, err)
		}
		column.Nullable = !c.Required
		columns = append(columns, column)
	}
	return columns, nil
}

// define returns the definition of a new table.
func define(name string, columns []stored.Column, keys []string) (*stored.Table, error) {
	def := &stored.Table{Name: name, CreatedAt: stored.Now(), Version: 1}
	def.UpdatedAt, def.Schema.Columns = def.CreatedAt, columns
	if err := stored.CheckColumns(columns); err != nil {
		return nil, schemaError("the table %q cannot be made: %v", name, err)
	}
	for _, key := range keys {
		at := def.Index(key)
		if at < 0 || slices.Contains(def.PartitionKeys, key) {
			return nil, schemaError("the partition key %q is not a column, or is given twice", key).WithHint("%s", suggest(key, def))
		}
		switch c := columns[at]; c.Type {
		case stored.Float32, stored.Float64, stored.Bytes, stored.Array, stored.Row, stored.Map, stored.Vector:
			return nil, schemaError("a table cannot be partitioned by %q, which is %s", key, c.TypeName()).WithHint("use a column of text, integers or dates")
		default:
			def.PartitionKeys = append(def.PartitionKeys, key)
		}
	}
	return def, checkName("table", name)
}

func suggest(name string, def *stored.Table) string {
	names := schemaOf(def).Names()
	if near, ok := diag.Nearest(name, names); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "the columns are " + strings.Join(names, ", ")
}

// Create makes an empty table. If there is one of that name, the error wraps fs.ErrExist.
func (c *Catalog) Create(ctx context.Context, name string, layout Layout) error {
	columns, err := layout.parse()
	if err != nil {
		return err
	}
	def, err := define(name, columns, layout.PartitionBy)
	if err == nil {
		err = c.Init(ctx, InitOptions{})
	}
	if err != nil {
		return err
	}
	w := c.begin(name)
	defer w.end(ctx)
	return w.createTable(ctx, def, nil)
}

// A table exists while the meta lists it, so creating and dropping commit there.
// The table's two keys are written before that and deleted after it, under a claim
// in the meta. Their revisions are read before the claim is made, and a creation
// commits only if its claim still stands. So an operation that stalls and loses
// its lock to another can neither commit nor touch the keys of a table that exists.

// claim takes over the keys of a table that does not exist, and returns their revisions: the definition's, then the manifest's.
func (c *Catalog) claim(ctx context.Context, name, token string) (revisions [2]kv.Revision, err error) {
	for i, kind := range []string{tableKey, manifestKey} {
		if revisions[i], err = c.probe(ctx, c.key(kind, name)); err != nil {
			return revisions, err
		}
	}
	err = c.changeMeta(ctx, func(meta *stored.Meta) error {
		// Backups keep a file for each table, perhaps where case does not count.
		if i := slices.IndexFunc(meta.Tables, func(t string) bool { return strings.EqualFold(t, name) }); i >= 0 && !meta.Has(name) && token[0] == '+' {
			return diag.Errorf(diag.CatalogName, "", "a table cannot be named %q, because there is one named %q", name, meta.Tables[i]).
				WithHint("names must differ in more than case")
		} else if meta.Has(name) {
			return diag.Errorf(diag.CatalogExists, "", "there is already a table %q", name).WithHint("append to it, or drop it first").WithCause(fs.ErrExist)
		}
		meta.Claims[name] = token
		return nil
	})
	return revisions, certain(err)
}

// certain is for a step before the commit, which has changed nothing that can be seen however it ended.
func certain(err error) error {
	if d, ok := errors.AsType[diag.Diagnostic](err); ok && d.Code == diag.CatalogUncertain {
		return unreachable(errors.New("a write to it failed"))
	}
	return err
}

var errClaimLost = errors.New("another operation has claimed the table")

// createTable commits a table together with its first files.
func (w *work) createTable(ctx context.Context, def *stored.Table, partitions []stored.Partition) error {
	c, name := w.c, w.table
	lock, err := c.writeLock(ctx, name)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	m := &stored.Manifest{Table: name, Partitions: partitions, Commits: logged(nil)}
	manifest, err := m.Encode()
	if err != nil {
		return err
	}
	definition, err := json.Marshal(def)
	if err != nil {
		return err
	}
	err = retry(ctx, func() error {
		token := "+" + newID()
		revisions, err := c.claim(ctx, name, token)
		if err != nil {
			return err
		}
		if _, err := c.cfg.Keys.Swap(ctx, c.key(tableKey, name), definition, revisions[0]); err != nil {
			return unreachable(err)
		}
		spill, err := w.store(ctx, manifest, func(value []byte) error {
			_, err := c.cfg.Keys.Swap(ctx, c.key(manifestKey, name), value, revisions[1])
			return err
		})
		// From here on collection finds the files listed, so any that it means to take is condemned already.
		if err = unreachable(err); err == nil {
			err = w.confirm(ctx)
		}
		if err != nil {
			return err
		}
		err = c.changeMeta(ctx, func(meta *stored.Meta) error {
			if meta.Claims[name] != token || meta.Has(name) {
				return errClaimLost
			}
			delete(meta.Claims, name)
			meta.Tables = append(meta.Tables, name)
			return nil
		})
		if errors.Is(err, errClaimLost) {
			return kv.ErrConflict
		} else if err == nil || hasCode(err, diag.CatalogUncertain) {
			w.keep(m, spill)
		}
		return err
	})
	if hasCode(err, diag.CatalogBusy) {
		_ = c.sweep(ctx, name) // collection may have finished with the claim before the keys were written
	}
	return err
}

// Drop removes a table's metadata. Its files stay, for [Catalog.Collect] to judge.
func (c *Catalog) Drop(ctx context.Context, name string) error {
	// A table that is broken can still be dropped.
	listed := func(meta *stored.Meta) error {
		if !meta.Has(name) {
			return c.noTable(ctx, c.cfg.Cluster, name, meta, 1)
		}
		return nil
	}
	meta, _, err := c.meta(ctx, c.cfg.Cluster)
	if err != nil {
		return err
	}
	if meta.Claims[name] == "" && !meta.Has(name) {
		return listed(meta)
	}
	lock, err := c.writeLock(ctx, name)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	err = c.changeMeta(ctx, func(meta *stored.Meta) error {
		if strings.HasPrefix(meta.Claims[name], "-") && !meta.Has(name) {
			return errUnchanged // an earlier drop was cut short
		}
		err := listed(meta)
		meta.Tables, meta.Claims[name] = slices.DeleteFunc(meta.Tables, func(t string) bool { return t == name }), "-"+newID()
		return err
	})
	if err != nil && !errors.Is(err, errUnchanged) {
		return err
	}
	_ = c.sweep(ctx, name) // the table is gone, and collection finishes what this does not
	return nil
}

// sweep deletes the keys of a table that was dropped, or whose creation was cut short.
func (c *Catalog) sweep(ctx context.Context, name string) error {
	err := retry(ctx, func() error {
		token := "-" + newID()
		revisions, err := c.claim(ctx, name, token)
		if err != nil {
			return err
		}
		if last, err := c.version(ctx, c.key(manifestKey, name)); err == nil && last != nil {
			c.retire(ctx, last, &stored.Manifest{})
		}
		for i, kind := range []string{tableKey, manifestKey} {
			if revisions[i] != 0 {
				if err := c.cfg.Keys.Delete(ctx, c.key(kind, name), revisions[i]); err != nil {
					return unreachable(err)
				}
			}
		}
		return c.changeMeta(ctx, func(meta *stored.Meta) error {
			if meta.Claims[name] != token {
				return errClaimLost
			}
			delete(meta.Claims, name)
			return nil
		})
	})
	if errors.Is(err, errClaimLost) || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return certain(err)
}
