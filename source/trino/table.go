package trino

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/cachekey"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/internal/lower"
	"github.com/prism/prism/internal/private"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

type inEngine = rel.Remote

// remote is a table or view. It holds nothing open.
type remote struct {
	inEngine
	table  *rel.Table
	info   source.Info
	schema table.Schema
}

func (c *Catalog) load(ctx context.Context, path [3]string, at source.Revision) (source.Source, error) {
	t := &rel.Table{Engine: c.client, Path: path[:], Caseless: true}
	var err error
	if t.Version, err = versionOf(at); err != nil {
		return nil, err
	}
	var snapshot int64
	var versioned bool
	var unknown error
	var asking guard.Group
	asking.Go(func() { snapshot, versioned, unknown = c.snapshotOf(ctx, path, at) })
	columns, err := c.client.columnsOf(ctx, t)
	if asking.Wait(); err != nil {
		return nil, err
	}
	config := c.client.config
	r := &remote{table: t, info: source.Info{Name: strings.Join(t.Path, "."), Format: "trino", PerCaller: config.Caller != SharedIdentity}}
	if versioned {
		// A snapshot is read with the columns that it was written with. If they have been altered since, it is not the table.
		pinned := *t
		pinned.Version = rel.Integer(snapshot)
		then, err := c.client.columnsOf(ctx, &pinned)
		switch {
		case err != nil:
			unknown = err
		case !slices.EqualFunc(columns, then, func(a, b column) bool { return a.Name == b.Name && a.Type == b.Type }):
			t.Unpinned = "its columns have changed since its last write"
		default:
			owner := source.Caller{User: config.User, Token: config.Token}
			r.table, r.info.Version = &pinned, fmt.Sprintf("trino %s %q %q %d", config.URL, cachekey.Caller(owner), path, snapshot)
		}
	}
	// A snapshot or a time that the spec gives pins the table by itself. A branch does not.
	if unknown != nil && at.Snapshot == "" && at.AsOf.IsZero() {
		t.Unpinned = "asking for its snapshot failed: " + diag.From(unknown, diag.SourceQueryFailed, "")[0].Message
	}
	for _, col := range columns {
		r.table.Columns = append(r.table.Columns, col.stored())
		r.schema = append(r.schema, table.Field{Name: col.Name, Kind: col.TypeSignature.kind()})
	}
	r.inEngine = private.Hold(r.table)
	return r, ctx.Err()
}

func versionOf(at source.Revision) (*rel.Expr, error) {
	switch {
	case at.Ref != "":
		return rel.String(at.Ref), nil
	case at.Snapshot != "":
		id, err := strconv.ParseInt(at.Snapshot, 10, 64)
		if err != nil {
			return nil, diag.Errorf(diag.SourceNotFound, "", "%q is not the id of a snapshot", at.Snapshot).WithHint(`give a whole number, or name a tag or branch with "ref"`)
		}
		return rel.Integer(id), nil
	case !at.AsOf.IsZero():
		return rel.Literal(rel.Instant, table.Timestamp(at.AsOf.UnixMicro())), nil
	}
	return nil, nil
}

// snapshotOf returns the snapshot of an Iceberg table that a revision stands for. Other tables have none,
// and nor has a view. An error means that there may be one.
func (c *Catalog) snapshotOf(ctx context.Context, path [3]string, at source.Revision) (snapshot int64, found bool, err error) {
	connector, known := c.connectors.Load(path[0])
	if !known {
		rows, err := c.client.texts(ctx, "SELECT connector_name FROM system.metadata.catalogs WHERE catalog_name = "+text(path[0]))
		if len(rows) != 1 {
			return 0, false, err
		}
		connector, _ = c.connectors.LoadOrStore(path[0], rows[0][0])
	}
	if connector != "iceberg" || !at.AsOf.IsZero() {
		return 0, false, nil
	}
	id := at.Snapshot
	if id == "" {
		refs := rel.TableSQL(c.client, &rel.Table{Path: []string{path[0], path[1], path[2] + "$refs"}})
		rows, err := c.client.texts(ctx, "SELECT snapshot_id FROM "+refs+" WHERE name = "+text(cmp.Or(at.Ref, "main")))
		if err != nil && diag.From(err, diag.SourceQueryFailed, "")[0].Code == diag.SourceNotFound { // it is a view
			return 0, false, nil
		}
		if len(rows) != 1 {
			return 0, false, err
		}
		id = rows[0][0]
	}
	snapshot, err = strconv.ParseInt(id, 10, 64)
	return snapshot, err == nil, err
}

func (r *remote) Info() source.Info    { return r.info }
func (r *remote) Schema() table.Schema { return r.schema }
func (r *remote) Close() error         { return nil }

// Scan reads whole columns, for callers other than a chart's plan. The cluster sorts the rows by them, so that they have an order.
func (r *remote) Scan(_ context.Context, req source.Request) (*source.Scan, error) {
	schema, places, err := req.Bind(r.schema)
	if err != nil {
		return nil, err
	}
	values, selected := make([]lower.Value, len(places)), make([]*rel.Expr, len(places))
	var order []string
	for i, place := range places {
		values[i] = lower.Stored(r.table.Columns[place], nil)
		if selected[i] = values[i].Fetched(); selected[i].Type != rel.Opaque {
			order = append(order, strconv.Itoa(i+1)+" NULLS FIRST")
		}
	}
	sql := rel.SQL(r.table.Engine, &rel.Select{From: r.table}, selected)
	if order != nil {
		sql += "\nORDER BY " + strings.Join(order, ", ")
	}
	read := func(ctx context.Context, emit func(*source.Batch) error) error {
		_, err := r.table.Engine.Run(ctx, sql, func(sent []table.Column) error {
			for from, rows := 0, sent[0].Len(); from < rows; from += req.BatchSize() {
				b := &source.Batch{Rows: min(req.BatchSize(), rows-from), Offset: -1}
				for i, v := range values {
					b.Columns = append(b.Columns, v.Column(table.Slice(sent[i], from, from+b.Rows)))
				}
				if err := emit(b); err != nil {
					return err
				}
			}
			return nil
		})
		return err
	}
	return &source.Scan{Schema: schema, Splits: []source.Split{read}, Rows: -1}, nil
}
