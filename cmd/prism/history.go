package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prism/prism/source"
)

// isLocation tells a table's folder or URL from its name in a catalog.
func isLocation(table string) bool { return strings.ContainsAny(table, `/\`) || table == "." }

func (m *manager) openDescribed(table string) (source.Source, error) {
	if !isLocation(table) {
		return m.catalog.Open(m.ctx, source.TableRef{Name: table, Cluster: m.cluster})
	}
	s, err := m.reader()
	if err != nil {
		return nil, err
	}
	return s.engine.OpenSource(m.ctx, table, source.Settings{})
}

// describeHistory shows a table that keeps snapshots. The one that a chart would read has a star.
func (m *manager) describeHistory(name string, table source.Versioned) error {
	d, err := table.Describe(m.ctx)
	if err != nil {
		return err
	}
	named := struct {
		Name string `json:"name"`
		source.Description
	}{name, d}
	return m.print(named, func(line func(...any)) {
		line(fmt.Sprintf("%s: %s, %s", name, d.Format, counted(len(d.Snapshots), "snapshot")))
		if d.Location != name {
			line("at " + d.Location)
		}
		if len(d.PartitionBy) > 0 {
			line("partitioned by " + strings.Join(d.PartitionBy, ", "))
		}
		if len(d.PrimaryKey) > 0 {
			line("primary key " + strings.Join(d.PrimaryKey, ", "))
		}
		line()
		line("column", "type")
		for _, c := range d.Columns {
			line(c.Name, c.Type)
		}
		if len(d.Properties) > 0 {
			line()
			line("property", "value")
		}
		for _, key := range slices.Sorted(maps.Keys(d.Properties)) {
			line(key, d.Properties[key])
		}
		if len(d.Snapshots) > 0 {
			line()
			line("snapshot", "time", "operation", "rows stored", "refs")
		}
		for _, s := range d.Snapshots {
			id, rows := s.ID, "?"
			if s.Current {
				id += " *"
			}
			if s.Rows >= 0 {
				rows = fmt.Sprint(s.Rows)
			}
			line(id, s.Time.UTC().Format("2006-01-02T15:04:05.000Z"), s.Operation, rows, strings.Join(s.Refs, ", "))
		}
	})
}
