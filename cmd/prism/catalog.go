package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

func (a *app) catalogCommand() *cobra.Command {
	return group("catalog", "Look after the catalog", a.statusCommand(), a.initCommand(), a.clustersCommand(), a.gcCommand(), a.backupCommand(), a.restoreCommand(),
		group("function", "Store functions that any spec can call", a.setFunctionCommand(), a.listFunctionsCommand(), a.dropFunctionCommand()))
}

func (a *app) statusCommand() *cobra.Command {
	return a.manage(&cobra.Command{Use: "status", Short: "Say how far the catalog can be opened", Args: cobra.NoArgs}, printsJSON, func(m *manager) error {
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
	cmd := &cobra.Command{Use: "init", Short: "Make an empty catalog, as the first write would", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&force, "force", false, "make it even where another catalog has left files or keys")
	return a.manage(cmd, 0, func(m *manager) error { return m.native.Init(m.ctx, catalog.InitOptions{Force: force}) })
}

func (a *app) clustersCommand() *cobra.Command {
	return a.manage(&cobra.Command{Use: "clusters", Short: "Name the clusters", Args: cobra.NoArgs}, printsJSON, func(m *manager) error {
		return m.printNames(m.native.Clusters(m.ctx))
	})
}

func (a *app) gcCommand() *cobra.Command {
	var opts catalog.CollectOptions
	cmd := &cobra.Command{
		Use:   "gc",
		Short: "Delete the files that nothing needs",
		Long:  "Gc deletes a file only if Prism wrote it, it has been out of use for the grace period, and no table or backup of any cluster lists it.",
		Args: cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error {
			if opts.Grace < 0 {
				return fmt.Errorf("--grace cannot be negative, as %v is", opts.Grace)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "only say what would be deleted")
	cmd.Flags().DurationVar(&opts.Grace, "grace", catalog.DefaultGrace, "keep a file for this `time` after its last use, for charts that are still reading it")
	return a.manage(cmd, printsJSON, func(m *manager) error {
		opts.Grace = cmp.Or(opts.Grace, -time.Nanosecond)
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

const prefixUsage = "the backups' `folder` in the store (default: catalog/, or catalog-CLUSTER/)"

func (a *app) backupCommand() *cobra.Command {
	var opts catalog.BackupOptions
	cmd := &cobra.Command{Use: "backup", Short: "Copy the cluster's metadata into the store", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&opts.Prefix, "prefix", "", prefixUsage)
	cmd.Flags().IntVar(&opts.Keep, "keep", 10, "keep this `number` of backups, or all if it is 0")
	return a.manage(cmd, 0, func(m *manager) error {
		opts.Keep = cmp.Or(opts.Keep, -1)
		b, err := m.native.Backup(m.ctx, opts)
		if m.report(b.Warnings, nil); err == nil {
			m.say("backed up %s as %s under %s", counted(b.Keys, "key"), b.Name, b.Prefix)
		}
		return err
	})
}

func (a *app) restoreCommand() *cobra.Command {
	var prefix, name string
	cmd := &cobra.Command{
		Use:     "restore",
		Short:   "Fill an empty catalog from a backup in the store",
		Example: `  prism catalog restore --store /mnt/wadjet --prefix catalog/`,
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringVar(&prefix, "prefix", "", prefixUsage)
	cmd.Flags().StringVar(&name, "at", "", "the backup's `name`, such as 20261225T045245Z (default: the latest)")
	return a.manage(cmd, 0, func(m *manager) error {
		b, err := m.native.Restore(m.ctx, catalog.RestoreOptions{Prefix: prefix, Name: name})
		if m.report(b.Warnings, nil); err == nil {
			m.say("restored %s from %s", counted(b.Keys, "key"), b.Name)
		}
		return err
	})
}

// asOwner adds --owner to a command, and runs it as that user.
func (a *app) asOwner(cmd *cobra.Command, run func(*manager) error) *cobra.Command {
	owner := cmd.Flags().String("owner", "", "act as this `user` (default: $USER)")
	return a.manage(cmd, commits, func(m *manager) error {
		m.ctx = source.WithCaller(m.ctx, source.Caller{User: cmp.Or(*owner, os.Getenv("USER"), os.Getenv("USERNAME"))})
		return run(m)
	})
}

func (a *app) setFunctionCommand() *cobra.Command {
	var f catalog.Function
	cmd := &cobra.Command{
		Use:     "set NAME(PARAM,...) BODY",
		Short:   "Store a function, or replace one",
		Example: `  prism catalog function set 'with_tax(net, rate)' 'net * (1 + rate)' --lock`,
		Args:    cobra.ExactArgs(2),
	}
	cmd.Flags().BoolVar(&f.Locked, "lock", false, "let only the owner change or drop it")
	return a.asOwner(cmd, func(m *manager) error {
		name, params, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(m.args[0]), ")"), "(")
		f.Name, f.Body = strings.TrimSpace(name), m.args[1]
		f.Params = strings.Fields(strings.ReplaceAll(params, ",", " "))
		return m.native.SetFunction(m.ctx, f)
	})
}

func (a *app) dropFunctionCommand() *cobra.Command {
	return a.asOwner(&cobra.Command{Use: "drop NAME", Short: "Remove a function", Args: cobra.ExactArgs(1)}, func(m *manager) error {
		return m.native.DropFunction(m.ctx, m.args[0])
	})
}

func (a *app) listFunctionsCommand() *cobra.Command {
	return a.manage(&cobra.Command{Use: "list", Short: "Show the functions", Args: cobra.NoArgs}, printsJSON, func(m *manager) error {
		functions, err := m.native.Functions(m.ctx)
		if err != nil {
			return err
		}
		return m.print(append([]catalog.Function{}, functions...), func(line func(...any)) {
			for _, f := range functions {
				if f.Locked {
					f.Owner += " (locked)"
				}
				line(f.Name+"("+strings.Join(f.Params, ", ")+")", f.Body, f.Owner)
			}
		})
	})
}
