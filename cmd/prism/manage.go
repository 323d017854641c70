package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// manager is one run of a table or catalog command.
type manager struct {
	*app
	ctx     context.Context
	place   place
	catalog source.Catalog
	// native is the same catalog if it is Prism's own, and otherwise nil.
	native *catalog.Catalog
	args   []string

	format      string
	backupAfter bool
}

// What a command can do besides its own work.
const (
	anyCatalog = 1 << iota // it serves catalogs other than Prism's own
	printsJSON             // it takes --format
	commits                // it takes --backup
)

// manage makes a command run on the catalog. The error of run is reported, and is not one of usage.
func (a *app) manage(cmd *cobra.Command, traits int, run func(*manager) error) *cobra.Command {
	m := &manager{app: a, format: "text"}
	var offline bool
	var caps []string
	cmd.Flags().BoolVar(&offline, "offline", false, "never use the network")
	cmd.Flags().StringArrayVar(&caps, "limit", nil, "change a limit, as `NAME=VALUE` (repeatable)")
	if traits&printsJSON != 0 {
		cmd.Flags().StringVar(&m.format, "format", "text", "write `text` or json")
	}
	if traits&commits != 0 {
		cmd.Flags().BoolVar(&m.backupAfter, "backup", false, "back the catalog up afterwards; if that fails, it is only a warning")
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var lim limits.Limits
		if err := eachPair("--limit", caps, func(name, value string) error { return lim.Set(limits.Name(name), value) }); err != nil {
			return err
		}
		if err := choice("--format", m.format, "text", "json"); err != nil {
			return err
		}
		if m.place, err = a.managed(offline, lim); err != nil {
			return err
		}
		m.ctx, m.args = cmd.Context(), args
		if m.catalog, err = a.openCatalog(m.place); err == nil {
			if m.native, _ = m.catalog.(*catalog.Catalog); m.native == nil && traits&anyCatalog == 0 {
				err = badPlace("%s works only on Prism's own catalog, and %s is another kind", cmd.CommandPath(), redact.URL(m.place.where))
			} else {
				err = run(m)
			}
		}
		if a.report(nil, err) && m.backupAfter {
			m.backUp()
		}
		return nil
	}
	return cmd
}

// backUp follows a commit, which stands whatever happens here.
func (m *manager) backUp() {
	b, err := m.native.Backup(m.ctx, catalog.BackupOptions{})
	for _, d := range diag.From(err, diag.CatalogBackup, "") {
		b.Warnings = append(b.Warnings, diag.Warnf(diag.CatalogBackup, "", "the change was committed, but the backup after it failed: %s", d.Message).
			WithHint("do not repeat the change; run prism catalog backup"))
	}
	m.report(b.Warnings, nil)
}

// group returns a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// say reports what was done. Failing to say so must not read as failing to do it.
func (m *manager) say(format string, args ...any) { _, _ = fmt.Fprintf(m.stdout, format+"\n", args...) }

// print writes a value as JSON, or lets text write lines whose cells, separated by tabs, are then aligned.
func (m *manager) print(value any, text func(line func(cells ...any))) error {
	if m.format == "json" {
		out := json.NewEncoder(m.stdout)
		out.SetEscapeHTML(false)
		out.SetIndent("", "  ")
		return out.Encode(value)
	}
	w := tabwriter.NewWriter(m.stdout, 0, 0, 2, ' ', 0)
	text(func(cells ...any) {
		texts := mapped(cells, func(cell any) string { return printable(fmt.Sprint(cell)) })
		_, _ = io.WriteString(w, strings.TrimRight(strings.Join(texts, "\t"), "\t")+"\n") // Flush reports it
	})
	return w.Flush()
}

// printNames writes one name a line.
func (m *manager) printNames(names []string, err error) error {
	if err != nil {
		return err
	}
	return m.print(append([]string{}, names...), func(line func(...any)) {
		for _, name := range names {
			line(name)
		}
	})
}

// counted returns "1 row" or "2 rows".
func counted[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
