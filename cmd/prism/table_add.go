package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/source"
)

func addFlags(flags *pflag.FlagSet, opts *catalog.AddOptions) {
	flags.Var((*columnList)(&opts.Columns), "column", "set the type of a new table's column, as `NAME:TYPE` (repeatable)")
	partitionFlag(flags, &opts.Layout)
	flags.BoolVar(&opts.AllowMissing, "allow-missing", false, "let the data lack columns of the table, which are then null")
}

func (a *app) appendCommand() *cobra.Command {
	var opts catalog.AddOptions
	var settings sourceFlags
	cmd := &cobra.Command{
		Use:   "append TABLE SOURCE...",
		Short: "Add rows to a table, and make it if need be",
		Long:  "Append copies the rows of paths, globs, URLs, table:NAME or - into a table, in one commit.",
		Example: `  prism table append sales sales.csv
  prism table append logs 'logs/*.parquet' --partition-by day
  curl -s https://example.com/rows.json | prism table append events -`,
		PreRunE: func(_ *cobra.Command, args []string) error { return settings.check(args[1:]...) },
	}
	addFlags(cmd.Flags(), &opts)
	oneOf(string(catalog.DayFirst), string(catalog.MonthFirst)).define(cmd.Flags(), (*string)(&opts.DateOrder), "date-order", "", "read dates such as 1/2/2025 in this `ORDER`: day-first or month-first")
	settings.register(cmd.Flags())
	return a.manage(cmd, commits|limited, func(m *manager) error {
		a.reword = settings.reword
		s, err := m.reader()
		if err != nil {
			return err
		}
		var sources []source.Source
		for _, location := range m.args[1:] {
			src, err := s.engine.OpenSource(m.ctx, location, settings.Settings)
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

func (a *app) registerCommand() *cobra.Command {
	var opts catalog.AddOptions
	cmd := &cobra.Command{
		Use:     "register TABLE FILE...",
		Short:   "Add Parquet files that are in the store already",
		Long:    "Register lists files, or folders of them, in a table without copying them. They must be inside the catalog's store, and Prism never deletes them.",
		Example: `  prism table register trips exports/2026 --store s3://lake`,
	}
	addFlags(cmd.Flags(), &opts)
	return a.manage(cmd, commits|limited, func(m *manager) error {
		return m.add("registered", opts, func(opts catalog.AddOptions) (catalog.Change, error) {
			return m.native.Register(m.ctx, m.args[0], opts, mapped(m.args[1:], m.place.inStore)...)
		})
	})
}

// add runs an append or a registration, and counts its rows.
func (m *manager) add(verb string, opts catalog.AddOptions, run func(catalog.AddOptions) (catalog.Change, error)) error {
	m.progress.Count(0, "rows")
	opts.Progress = m.progress.Reach
	change, err := run(opts)
	if m.report(change.Warnings, nil); err != nil {
		return err
	}
	if change.Created {
		m.say("created %s", m.args[0])
	}
	m.say("%s %s in %s to %s", verb, counted(change.Rows, "row"), counted(change.Files, "file"), m.args[0])
	return nil
}
