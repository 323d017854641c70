package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism/catalog"
)

func (a *app) tableCommand() *cobra.Command {
	return group("table", "Make, fill, inspect and clean the catalog's tables",
		a.createCommand(), a.appendCommand(), a.registerCommand(), a.deleteCommand(), a.listCommand(), a.describeCommand(),
		a.analyzeCommand(), a.compactCommand(), a.dropCommand())
}

// columnList reads NAME:TYPE, with a ! after the type of a column that cannot be null.
type columnList []catalog.Column

func (*columnList) String() string { return "" }
func (*columnList) Type() string   { return "stringArray" }

func (l *columnList) Set(text string) error {
	head, _, _ := strings.Cut(text, "<")
	at := strings.LastIndexByte(head, ':')
	if at < 1 {
		return errors.New("NAME:TYPE, such as amount:float64")
	}
	kind, required := strings.CutSuffix(text[at+1:], "!")
	*l = append(*l, catalog.Column{Name: text[:at], Type: kind, Required: required})
	return nil
}

func partitionFlag(flags *pflag.FlagSet, layout *catalog.Layout) {
	flags.StringSliceVar(&layout.PartitionBy, "partition-by", nil, "partition a new table by these `COLUMNS`, with commas between")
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
		PreRunE: func(_ *cobra.Command, args []string) error {
			for _, column := range args[1:] {
				if err := (*columnList)(&layout.Columns).Set(column); err != nil {
					return fmt.Errorf("a column needs %w, not %q", err, column)
				}
			}
			return nil
		},
	}
	partitionFlag(cmd.Flags(), &layout)
	return a.manage(cmd, commits, func(m *manager) error {
		return m.sayIf(m.native.Create(m.ctx, m.args[0], layout), "created %s", m.args[0])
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
	}
	cmd.Flags().StringVar(&where, "where", "", "delete the rows for which this `EXPR` is true")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only count the rows")
	return a.manage(cmd, commits|limited, func(m *manager) error {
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
	return a.manage(&cobra.Command{Use: "list", Short: "Name the tables"}, anyCatalog|printsJSON, func(m *manager) error {
		return m.printNames(m.catalog.Tables(m.ctx, m.cluster))
	})
}

func (a *app) analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "analyze TABLE", Short: "Gather a table's distinct counts and histograms"}
	return a.manage(cmd, commits|limited, func(m *manager) error {
		change, err := m.native.Analyze(m.ctx, m.args[0])
		return m.sayIf(err, "analyzed %s in %s of %s", counted(change.Rows, "row"), counted(change.Files, "new file"), m.args[0])
	})
}

func (a *app) compactCommand() *cobra.Command {
	var opts catalog.CompactOptions
	cmd := &cobra.Command{Use: "compact TABLE", Short: "Merge a table's small files, and drop its deleted rows"}
	cmd.Flags().BoolVar(&opts.All, "all", false, "rewrite every file")
	aSize.define(cmd.Flags(), &opts.Small, "small", "32MiB", "merge files under this `SIZE`")
	return a.manage(cmd, commits|limited, func(m *manager) error {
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
	cmd := &cobra.Command{Use: "drop TABLE", Short: "Remove a table; its files stay until prism catalog gc"}
	return a.manage(cmd, commits|limited, func(m *manager) error {
		return m.sayIf(m.native.Drop(m.ctx, m.args[0]), "dropped %s", m.args[0])
	})
}
