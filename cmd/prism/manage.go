package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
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
	limitFlags
}

// traits say what a command can do besides its own work.
type traits int

const (
	anyCatalog traits = 1 << iota // it serves catalogs other than Prism's own
	printsJSON                    // it takes --format
	commits                       // it takes --backup
	limited                       // it reads files or expressions, and so takes --limit
)

// manage makes a command run on the catalog. The error of run is reported, and is not one of usage.
func (a *app) manage(cmd *cobra.Command, has traits, run func(*manager) error) *cobra.Command {
	m := &manager{app: a}
	if has&printsJSON != 0 {
		oneOf("text", "json").define(cmd.Flags(), &m.format, "format", "text", "write this `FORMAT`: text or json")
	}
	if has&commits != 0 {
		cmd.Flags().BoolVar(&m.backupAfter, "backup", false, "back the catalog up afterwards; if that fails, it is only a warning")
	}
	if has&limited != 0 {
		m.registerLimits(cmd.Flags())
	}
	a.registerCatalogs(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		lim, err := m.limits()
		if err != nil {
			return err
		}
		if m.place, err = a.managed(lim); err != nil {
			return err
		}
		m.ctx, m.args = cmd.Context(), args
		if m.catalog, err = a.openCatalog(m.place); err == nil {
			if m.native, _ = m.catalog.(*catalog.Catalog); m.native == nil && has&anyCatalog == 0 {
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

// asOwner adds --owner to a command that commits, and runs it as that user.
func (a *app) asOwner(cmd *cobra.Command, has traits, run func(*manager) error) *cobra.Command {
	owner := cmd.Flags().String("owner", "", "act as this `USER` (default $USER)")
	return a.manage(cmd, has|commits, func(m *manager) error {
		m.ctx = source.WithCaller(m.ctx, source.Caller{User: cmp.Or(*owner, os.Getenv("USER"), os.Getenv("USERNAME"))})
		return run(m)
	})
}

// reader returns a session in which to open sources.
func (m *manager) reader() (*session, error) { return m.session(&chartFlags{limitFlags: m.limitFlags}) }

// backUp follows a commit, which stands whatever happens here.
func (m *manager) backUp() {
	b, err := m.native.Backup(m.ctx, catalog.BackupOptions{})
	for _, d := range diag.From(err, diag.CatalogBackup, "") {
		b.Warnings = append(b.Warnings, diag.Warnf(diag.CatalogBackup, "", "the change was committed, but the backup after it failed: %s", d.Message).
			WithHint("do not repeat the change; run prism catalog backup"))
	}
	m.report(b.Warnings, nil)
}

// say reports what was done. Failing to say so must not read as failing to do it.
func (m *manager) say(format string, args ...any) { _, _ = fmt.Fprintf(m.stdout, format+"\n", args...) }

// sayIf says what was done unless there is an error, which it returns.
func (m *manager) sayIf(err error, format string, args ...any) error {
	if err == nil {
		m.say(format, args...)
	}
	return err
}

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
		texts := mapped(cells, func(cell any) string { return diag.Printable(fmt.Sprint(cell)) })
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
