package alert

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/rows"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// result is what a tick found. It waits in the bucket until it has been delivered, since the spec may not give those rows again.
type result struct {
	Version  int             `json:"version"`
	RowCount int             `json:"row_count"`
	Message  json.RawMessage `json:"message"`
	// Fields and Rows are for the table, which gets every row.
	Fields []field         `json:"fields,omitempty"`
	Rows   json.RawMessage `json:"rows,omitempty"`
}

// field keeps what JSON loses: that 2 is a float, or that a column of nulls is one of numbers.
type field struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func (found *result) keep(t *table.Table, lim limits.Limits) (err error) {
	names, columns := rows.Columns(t)
	for i, name := range names {
		found.Fields = append(found.Fields, field{name, columns[i].Kind().String()})
	}
	found.Rows, err = rowsJSON(t, t.Len(), lim)
	return err
}

func (m *Manager) folder(name string) string { return "alerts/" + m.lake.Cluster + "/" + name }

func (m *Manager) resultPath(name, claim string) string {
	return m.folder(name) + "/" + claim + ".json"
}

func (m *Manager) saveResult(ctx context.Context, r *record, found *result) error {
	ctx, cancel := context.WithTimeout(ctx, m.cfg.Timeout)
	defer cancel()
	text, err := json.Marshal(found)
	if err != nil {
		return err
	}
	return storeError(diag.CatalogUnreachable, m.lake.Files.Put(ctx, m.resultPath(r.Name, r.Tick.Claim), text))
}

// savedResult returns nil if the tick has none, or if it is gone or damaged, as it may be after a restore.
func (m *Manager) savedResult(ctx context.Context, r *record) (*result, error) {
	if r.Tick.Result == "" {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, m.cfg.Timeout)
	defer cancel()
	f, err := m.lake.Files.Open(ctx, m.resultPath(r.Name, r.Tick.Result))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, storeError(diag.CatalogUnreachable, err)
	}
	defer f.Close() //nolint:errcheck // it was only read
	if err := m.lake.Limits.Check(limits.Memory, float64(f.Info().Size), "", "the alert's saved rows"); err != nil {
		return nil, err
	}
	text, found := make([]byte, f.Info().Size), &result{}
	if err := source.ReadRange(f, text, 0); err != nil {
		return nil, storeError(diag.CatalogUnreachable, err)
	}
	if usable := json.Unmarshal(text, found) == nil && found.Version == version; !usable {
		return nil, nil
	}
	return found, nil
}

// discarding makes a change that ends an alert's tick, and then deletes its saved results, with any that a process left as it died.
// They are listed first, because afterwards the next tick may have saved one. What cannot be deleted is left for the next time.
func (m *Manager) discarding(ctx context.Context, name string, change func() error) error {
	var files []source.FileInfo
	if stored.IsWord(name) {
		files, _ = m.lake.Files.List(ctx, m.folder(name))
	}
	if err := change(); err != nil {
		return err
	}
	for _, f := range files {
		_ = m.lake.Files.Delete(ctx, f.Name)
	}
	return nil
}

// tickColumns come before the spec's own in an alert's table.
func tickColumns() []catalog.Column {
	return []catalog.Column{{Name: "alert_name", Type: "string"}, {Name: "alert_tick", Type: "string"}, {Name: "alert_time", Type: "timestamp"}}
}

// appendResult adds a tick's rows to the alert's table, in one commit.
func (m *Manager) appendResult(ctx context.Context, r *record, found *result) (diag.List, error) {
	var schema table.Schema
	for _, f := range found.Fields {
		if kind, ok := table.ParseKind(f.Type); ok {
			schema = append(schema, table.Field{Name: f.Name, Kind: kind})
		}
	}
	t, err := table.FromInline(found.Rows, schema, m.lake.Limits)
	if err != nil {
		return nil, err
	}
	var names []string
	var columns []table.Column
	for i, v := range []table.Value{table.String(r.Name), table.String(r.Tick.ID), table.Timestamp(r.Tick.Time.UnixMicro())} {
		name := tickColumns()[i].Name
		if t.Column(name) != nil {
			return nil, diag.Errorf(diag.CatalogSchema, "", "the spec's rows have a column %q, which the alert would add", name).WithHint("leave it out of them, as with an aggregate")
		}
		names, columns = append(names, name), append(columns, table.Repeat(v, t.Len()))
	}
	ownNames, ownColumns := rows.Columns(t)
	if t, err = table.FromColumns(append(names, ownNames...), append(columns, ownColumns...), m.lake.Limits); err != nil {
		return nil, err
	}
	opts := catalog.AddOptions{Layout: catalog.Layout{Columns: tickColumns()}, AllowMissing: true}
	from := source.FromTable("the spec's result", t)
	if !m.hasTable(ctx, r.Table) {
		first := opts
		first.Columns = append(tickColumns(), roomyColumns(r, ownNames, ownColumns)...)
		// Another alert may make the table meanwhile, with other types.
		if change, err := m.cfg.Catalog.Append(ctx, r.Table, first, from); !hasCode(err, diag.CatalogSchema) {
			return change.Warnings, err
		}
	}
	change, err := m.cfg.Catalog.Append(ctx, r.Table, opts, from)
	return change.Warnings, err
}

func (m *Manager) hasTable(ctx context.Context, name string) bool {
	t, err := m.cfg.Catalog.Open(ctx, source.TableRef{Name: name})
	if err == nil {
		_ = t.Close() // it was not read
	}
	return err == nil
}
