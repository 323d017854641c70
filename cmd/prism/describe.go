package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func (a *app) describeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "describe TABLE",
		Short: "Show a table's columns, and its statistics or snapshots",
		Long:  "Describe takes a name in the catalog or, if it has a slash, the folder or URL of an Iceberg or Paimon table.",
	}
	return a.manage(cmd, anyCatalog|printsJSON|limited, func(m *manager) error {
		if m.native == nil || isLocation(m.args[0]) {
			return m.describeSource()
		}
		d, err := m.native.Describe(m.ctx, m.args[0])
		if err != nil {
			return err
		}
		return m.print(d, func(line func(...any)) { describeNative(d, line) })
	})
}

// describeSource shows what any catalog can tell of a table.
func (m *manager) describeSource() error {
	src, err := m.openDescribed(m.args[0])
	if err != nil {
		return err
	}
	defer src.Close() //nolint:errcheck // it is only read
	name := redact.URL(m.args[0])
	if versioned, ok := src.(source.Versioned); ok {
		return m.describeHistory(name, versioned)
	}
	columns := mapped(src.Schema(), func(f table.Field) catalog.Column { return catalog.Column{Name: f.Name, Type: f.Kind.String()} })
	return m.print(map[string]any{"name": name, "columns": columns}, func(line func(...any)) {
		line("column", "type")
		for _, c := range columns {
			line(c.Name, c.Type)
		}
	})
}

func describeNative(d *catalog.Description, line func(...any)) {
	line(fmt.Sprintf("%s: %s in %s, %s", d.Name, counted(d.Rows, "row"), counted(len(d.Files), "file"), counted(d.Bytes, "byte")))
	if len(d.PartitionBy) > 0 {
		line(counted(d.Partitions, "partition") + " by " + strings.Join(d.PartitionBy, ", "))
	}
	if d.Deleted > 0 {
		line(counted(d.Deleted, "deleted row") + " not yet compacted, and counted below")
	}
	if d.Analyzed < len(d.Files) {
		line(fmt.Sprintf("%d of %s analyzed: run prism table analyze %s", d.Analyzed, counted(len(d.Files), "file"), d.Name))
	}
	known := func(n int64) any {
		if n < 0 {
			return "?"
		}
		return n
	}
	shown := func(v table.Value) string {
		if v.IsNull() {
			return "?"
		} else if text := []rune(v.String()); len(text) > 36 {
			return string(text[:35]) + "…"
		}
		return v.String()
	}
	line()
	line("column", "type", "nulls", "min", "max", "distinct")
	for _, c := range d.Columns {
		if c.Required {
			c.Type += "!"
		}
		line(c.Name, c.Type, known(c.Nulls), shown(c.Min), shown(c.Max), known(c.Distinct))
	}
	for _, c := range d.Columns {
		for i, bin := range c.Histogram {
			if i == 0 {
				line()
				line(c.Name+" from", "to", "about")
			}
			line(shown(bin.From), shown(bin.To), counted(bin.Rows, "row"))
		}
	}
}
