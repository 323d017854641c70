package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog"
	"github.com/prism/prism/source"
)

func (a *app) tableCommand() *cobra.Command {
	return group("table", "Make, fill, inspect and clean the catalog's tables",
		a.createCommand(), a.appendCommand(), a.registerCommand(), a.deleteCommand(), a.listCommand(), a.describeCommand(),
		a.analyzeCommand(), a.compactCommand(), a.dropCommand())
}

// columnList reads NAME:TYPE, with a ! after the type of a column that cannot be null.
type columnList []catalog.Column

func (*columnList) String() string { return "" }
func (*columnList) Type() string   { return "NAME:TYPE" }

func (l *columnList) Set(text string) error {
	head, _, _ := strings.Cut(text, "<")
	at := strings.LastIndexByte(head, ':')
	if at < 1 {
		return fmt.Errorf("a column is NAME:TYPE, such as amount:float64, not %q", text)
	}
	kind, required := strings.CutSuffix(text[at+1:], "!")
	*l = append(*l, catalog.Column{Name: text[:at], Type: kind, Required: required})
	return nil
}

func layoutFlags(flags *pflag.FlagSet, layout *catalog.Layout) {
	flags.Var((*columnList)(&layout.Columns), "column", "give a column of a new table this type (repeatable)")
	flags.StringSliceVar(&layout.PartitionBy, "partition-by", nil, "partition a new table by these `columns`")
}

func addFlags(flags *pflag.FlagSet, opts *catalog.AddOptions) {
	layoutFlags(flags, &opts.Layout)
	flags.BoolVar(&opts.AllowMissing, "allow-missing", false, "let the data lack columns of the table, which are then null")
}

func (a *app) createCommand() *cobra.Command {
	var layout catalog.Layout
	cmd := &cobra.Command{
		Use:   "create TABLE NAME:TYPE...",
		Short: "Make an empty table",
		Long: `Create makes an empty table. A ! after a type forbids null. The types are bool, int32, int64, float32, float64, string,
bytes, date, timestamp, timestamp_local, duration, uuid, ipv4, ipv6, cidr, mac, port, protocol, decimal(P,S), vector(N),
array<T>, map<K,V> and row<NAME:T,...>.`,
		Example: `  prism table create sales 'id:int64!' day:date region:string 'amount:decimal(12,2)' --partition-by region`,
		Args: cobra.MatchAll(cobra.MinimumNArgs(1), func(_ *cobra.Command, args []string) (err error) {
			for i := 1; i < len(args) && err == nil; i++ {
				err = (*columnList)(&layout.Columns).Set(args[i])
			}
			return err
		}),
	}
	layoutFlags(cmd.Flags(), &layout)
	return a.manage(cmd, commits, func(m *manager) error {
		err := m.native.Create(m.ctx, m.args[0], layout)
		if err == nil {
			m.say("created %s", m.args[0])
		}
		return err
	})
}

func (a *app) appendCommand() *cobra.Command {
	var opts catalog.AddOptions
	var settings source.Settings
	cmd := &cobra.Command{
		Use:   "append TABLE SOURCE...",
		Short: "Add rows to a table, and make it if need be",
		Long:  "Append copies the rows of paths, globs, URLs, table:NAME or - into a table, in one commit.",
		Example: `  prism table append sales sales.csv
  prism table append logs 'logs/*.parquet' --partition-by day
  curl -s https://example.com/rows.json | prism table append events -`,
		Args: cobra.MinimumNArgs(2),
	}
	addFlags(cmd.Flags(), &opts)
	cmd.Flags().StringVar(&settings.Type, "type", "", "read the sources in this `format`, such as csv (default: recognise it)")
	cmd.Flags().StringVar(&settings.Delimiter, "delimiter", "", "the `text` between the cells of delimited text")
	cmd.Flags().StringVar(&settings.Encoding, "encoding", "", "the `name` of the text's encoding")
	cmd.Flags().StringVar(&settings.Property, "property", "", "the `path` to the rows inside a JSON document")
	cmd.Flags().StringVar(&settings.Sheet, "sheet", "", "the `name` of a workbook's sheet")
	return a.manage(cmd, commits, func(m *manager) error {
		s, err := a.session(&chartFlags{offline: m.place.offline}, prism.WithLimits(m.place.limits))
		if err != nil {
			return err
		}
		var sources []source.Source
		for _, location := range m.args[1:] {
			src, err := s.engine.OpenSource(m.ctx, location, settings)
			if err != nil {
				return err
			}
			defer src.Close() //nolint:errcheck // it is only read
			sources = append(sources, src)
		}
		return m.add("appended", opts, func(opts catalog.AddOptions) (catalog.Change, error) {
			return m.native.Append(m.ctx, m.args[0], opts, sources...)
		})
	})
}

// add runs an append or a registration, with a count of its rows on a terminal.
func (m *manager) add(verb string, opts catalog.AddOptions, run func(catalog.AddOptions) (catalog.Change, error)) error {
	last, shown := time.Now(), 0
	if m.terminal != nil && m.style != "json" {
		opts.Progress = func(rows int64) {
			if time.Since(last) > 200*time.Millisecond {
				last = time.Now()
				shown, _ = fmt.Fprintf(m.terminal, "\r%-*s", shown-1, counted(rows, "row"))
			}
		}
	}
	change, err := run(opts)
	if shown > 0 {
		_, _ = fmt.Fprintf(m.terminal, "\r%*s\r", shown-1, "")
	}
	if m.report(change.Warnings, nil); err != nil {
		return err
	}
	if change.Created {
		m.say("created %s", m.args[0])
	}
	m.say("%s %s in %s to %s", verb, counted(change.Rows, "row"), counted(change.Files, "file"), m.args[0])
	return nil
}

func (a *app) registerCommand() *cobra.Command {
	var opts catalog.AddOptions
	cmd := &cobra.Command{
		Use:     "register TABLE FILE...",
		Short:   "Add Parquet files that are in the store already",
		Long:    "Register lists files, or folders of them, in a table without copying them. They must be inside the catalog's store, and Prism never deletes them.",
		Example: `  prism table register trips exports/2026 --store s3://lake`,
		Args:    cobra.MinimumNArgs(2),
	}
	addFlags(cmd.Flags(), &opts)
	return a.manage(cmd, commits, func(m *manager) error {
		return m.add("registered", opts, func(opts catalog.AddOptions) (catalog.Change, error) {
			return m.native.Register(m.ctx, m.args[0], opts, mapped(m.args[1:], m.place.inStore)...)
		})
	})
}

func (a *app) deleteCommand() *cobra.Command {
	var where string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "delete TABLE --where EXPR",
		Short: "Delete the rows that meet a condition",
		Long:  "Delete marks rows as deleted. A comparison with null is never true, as in SQL; find nulls with !isValid(datum.x).",
		Example: `  prism table delete sales --where "datum.day < '2024-01-01'" --dry-run
  prism table delete sales --where "region == 'test' || !isValid(amount)"`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&where, "where", "", "the `expression` that is true for the rows to delete")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only count the rows")
	_ = cmd.MarkFlagRequired("where") // it exists
	return a.manage(cmd, commits, func(m *manager) error {
		run, verb := m.native.Delete, "deleted"
		if dryRun {
			run, verb, m.backupAfter = m.native.Count, "would delete", false
		}
		change, err := run(m.ctx, m.args[0], where)
		if m.report(change.Warnings, nil); err == nil {
			m.say("%s %s from %s", verb, counted(change.Rows, "row"), m.args[0])
		}
		return err
	})
}

func (a *app) listCommand() *cobra.Command {
	return a.manage(&cobra.Command{Use: "list", Short: "Name the tables", Args: cobra.NoArgs}, anyCatalog|printsJSON, func(m *manager) error {
		return m.printNames(m.catalog.Tables(m.ctx, m.cluster))
	})
}

func (a *app) analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "analyze TABLE", Short: "Gather a table's distinct counts and histograms", Args: cobra.ExactArgs(1)}
	return a.manage(cmd, commits, func(m *manager) error {
		change, err := m.native.Analyze(m.ctx, m.args[0])
		if err == nil {
			m.say("analyzed %s in %s of %s", counted(change.Rows, "row"), counted(change.Files, "new file"), m.args[0])
		}
		return err
	})
}

func (a *app) compactCommand() *cobra.Command {
	var opts catalog.CompactOptions
	cmd := &cobra.Command{Use: "compact TABLE", Short: "Merge a table's small files, and drop its deleted rows", Args: cobra.ExactArgs(1)}
	cmd.Flags().BoolVar(&opts.All, "all", false, "rewrite every file")
	cmd.Flags().Int64Var(&opts.Small, "small", 32<<20, "merge files of fewer than this many `bytes`")
	return a.manage(cmd, commits, func(m *manager) error {
		change, err := m.native.Compact(m.ctx, m.args[0], opts)
		if m.report(change.Warnings, nil); err == nil && change.Replaced == 0 {
			m.say("nothing to compact in %s", m.args[0])
		} else if err == nil {
			m.say("replaced %s of %s with %d, without %s", counted(change.Replaced, "file"), m.args[0], change.Files, counted(change.Rows, "deleted row"))
		}
		return err
	})
}

func (a *app) dropCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "drop TABLE", Short: "Remove a table; its files stay until prism catalog gc", Args: cobra.ExactArgs(1)}
	return a.manage(cmd, commits, func(m *manager) error {
		err := m.native.Drop(m.ctx, m.args[0])
		if err == nil {
			m.say("dropped %s", m.args[0])
		}
		return err
	})
}
