package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/internal/redact"
)

func (a *app) catalogCommand() *cobra.Command {
	return group("catalog", "Look after the catalog", a.statusCommand(), a.initCommand(), a.clustersCommand(), a.gcCommand(), a.backupCommand(), a.restoreCommand(),
		group("function", "Store functions that any spec can call", a.setFunctionCommand(), a.listFunctionsCommand(), a.dropFunctionCommand()))
}

func (a *app) statusCommand() *cobra.Command {
	return a.manage(&cobra.Command{Use: "status", Short: "Say how far the catalog can be opened"}, printsJSON|limited, func(m *manager) error {
		s, err := m.native.Status(m.ctx)
		return cmp.Or(m.print(s, func(line func(...any)) {
			line("catalog", redact.URL(m.place.where))
			line("store", s.Store)
			line("cluster", s.Cluster)
			switch {
			case err != nil:
				line("state", "stopped at "+s.Stage)
			case !s.Created:
				line("state", "empty; the first write makes it")
			default:
				line("state", s.Stage)
			}
			if s.Tables != nil {
				line("tables", len(s.Tables))
			}
			if s.Broken != nil {
				line("broken", strings.Join(s.Broken, ", "))
			}
		}), err)
	})
}

func (a *app) initCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{Use: "init", Short: "Make an empty catalog, as the first write would"}
	cmd.Flags().BoolVar(&force, "force", false, "make it even where another catalog has left files or keys")
	return a.manage(cmd, 0, func(m *manager) error {
		return m.sayIf(m.native.Init(m.ctx, catalog.InitOptions{Force: force}), "the catalog is ready at %s", redact.URL(m.place.where))
	})
}

func (a *app) clustersCommand() *cobra.Command {
	return a.manage(&cobra.Command{Use: "clusters", Short: "Name the clusters"}, printsJSON, func(m *manager) error {
		return m.printNames(m.native.Clusters(m.ctx))
	})
}

func (a *app) gcCommand() *cobra.Command {
	var opts catalog.CollectOptions
	cmd := &cobra.Command{
		Use:   "gc",
		Short: "Delete the files that nothing needs",
		Long:  "Gc deletes a file only if Prism wrote it, it has been out of use for the grace period, and no table or backup of any cluster lists it.",
	}
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "only say what would be deleted")
	orNone(aDuration).define(cmd.Flags(), &opts.Grace, "grace", interval(catalog.DefaultGrace), "keep a file for this `DURATION` after its last use, for charts that are still reading it")
	return a.manage(cmd, printsJSON|limited, func(m *manager) error {
		garbage, err := m.native.Collect(m.ctx, opts)
		if err != nil && garbage == nil {
			return err
		}
		return cmp.Or(err, m.print(append([]catalog.Garbage{}, garbage...), func(line func(...any)) {
			verb, kept := "deleted", 0
			if opts.DryRun {
				verb = "would delete"
			}
			for _, g := range garbage {
				if g.Kept == "" {
					line(verb, g.Path)
				} else {
					kept++
					line("kept ("+g.Kept+")", g.Path)
				}
			}
			line(fmt.Sprintf("%s %s; %d pending", verb, counted(len(garbage)-kept, "file"), kept))
		}))
	})
}

const prefixUsage = "keep backups under this `PREFIX` in the store (default catalog/, or catalog-CLUSTER/)"

func (a *app) backupCommand() *cobra.Command {
	var opts catalog.BackupOptions
	cmd := &cobra.Command{Use: "backup", Short: "Copy the cluster's metadata into the store"}
	cmd.Flags().StringVar(&opts.Prefix, "prefix", "", prefixUsage)
	keep := orNone(aCount)
	keep.needs = aCount.needs
	keep.define(cmd.Flags(), &opts.Keep, "keep", "10", "keep `N` backups, or all if it is 0")
	return a.manage(cmd, limited, func(m *manager) error {
		b, err := m.native.Backup(m.ctx, opts)
		if m.report(b.Warnings, nil); err == nil {
			m.say("backed up %s as %s under %s", counted(b.Keys, "key"), b.Name, b.Prefix)
		}
		return err
	})
}

func (a *app) restoreCommand() *cobra.Command {
	var opts catalog.RestoreOptions
	cmd := &cobra.Command{
		Use:     "restore",
		Short:   "Fill an empty catalog from a backup in the store",
		Example: `  prism catalog restore --store /mnt/wadjet --prefix catalog/`,
	}
	cmd.Flags().StringVar(&opts.Prefix, "prefix", "", prefixUsage)
	cmd.Flags().StringVar(&opts.Name, "at", "", "restore the backup of this `NAME`, such as 20261225T045245Z (default the latest)")
	return a.manage(cmd, limited, func(m *manager) error {
		b, err := m.native.Restore(m.ctx, opts)
		if m.report(b.Warnings, nil); err == nil {
			m.say("restored %s from %s", counted(b.Keys, "key"), b.Name)
		}
		return err
	})
}
