package main

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/alert"
	"github.com/prism/prism/internal/codes"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/plot"
	"github.com/prism/prism/internal/theme"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/csv"
	"github.com/prism/prism/source/json"
	"github.com/prism/prism/source/parquet"
	"github.com/prism/prism/source/topojson"
)

// offerCompletions has every argument and flag completed as its placeholder in the help suggests.
// It runs only when a shell is asking.
func (a *app) offerCompletions(cmd *cobra.Command) {
	if s := readUse(cmd); !cmd.HasSubCommands() && cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = func(cmd *cobra.Command, before []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(before) >= len(s.args) && !s.repeats {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return a.complete(cmd.Context(), s.args[min(len(before), len(s.args)-1)], typed)
		}
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		// It fails only for a flag that an earlier command shares.
		_ = cmd.RegisterFlagCompletionFunc(f.Name, func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			if choices := choicesOf(f); choices != nil {
				return choices, cobra.ShellCompDirectiveNoFileComp
			}
			placeholder, _ := pflag.UnquoteUsage(f)
			if f.Name == "limit" || f.Name == "config" { // whose names say more than NAME=VALUE and FILE
				placeholder = strings.ToUpper(f.Name)
			}
			return a.complete(cmd.Context(), placeholder, typed)
		})
	})
	for _, child := range cmd.Commands() {
		a.offerCompletions(child)
	}
}

// complete returns what a placeholder can stand for. The shell keeps those that start with what is typed.
func (a *app) complete(ctx context.Context, placeholder, typed string) (words []string, _ cobra.ShellCompDirective) {
	switch placeholder {
	case "SPEC", "CONFIG":
		return []string{"json", "yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt
	case "DIR", "[NAME=]WHERE":
		return nil, cobra.ShellCompDirectiveFilterDirs
	case "FILE", "PATH":
		return nil, cobra.ShellCompDirectiveDefault
	case "SOURCE":
		if !strings.HasPrefix(typed, "table:") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		words = mapped(a.catalogNames(ctx, "TABLE"), func(name string) string { return "table:" + name })
	case "TABLE", "ALERT", "FUNCTION", "CLUSTER":
		words = a.catalogNames(ctx, placeholder)
	case "LIMIT":
		return mapped(limits.Names(), func(name limits.Name) string { return string(name) + "=" }), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	case "THEME":
		words = theme.Names()
	case "LOCALE":
		words = format.LocaleNames()
	case "MARK":
		words = strings.Fields(plot.Marks)
	case "ORDER":
		words = plot.SortWords()
	case "SNAPSHOT":
		words = []string{"latest", "earliest"}
	case "TYPE":
		for _, f := range append(formats(), csv.Format(), json.Format(), topojson.Format(), parquet.Format()) {
			words = append(words, f.Types...)
		}
	case "CODE":
		entries, _ := codes.All() // prism errors reports a broken table
		words = mapped(entries, func(e codes.Entry) string { return cobra.CompletionWithDesc(string(e.Code), e.Means) })
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

// catalogNames lists the names of one sort in a catalog on this machine. A key press must not wait, so whatever fails or is locked has none.
func (a *app) catalogNames(ctx context.Context, placeholder string) (names []string) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	// Cobra parses the flags twice for a completion, so that each value of a repeatable one is there twice.
	a.catalogs, a.stores, a.offline = slices.Compact(slices.Sorted(slices.Values(a.catalogs))), nil, true
	p, err := a.managed(limits.Limits{})
	if err != nil {
		return nil
	}
	p.store = "" // names are among the keys, even if the files are far away
	var opened source.Catalog
	if opened, err = a.openCatalog(p); err != nil {
		return nil
	}
	switch native, _ := opened.(*catalog.Catalog); {
	case placeholder == "TABLE":
		names, _ = opened.Tables(ctx, a.cluster)
	case native == nil:
	case placeholder == "CLUSTER":
		names, _ = native.Clusters(ctx)
	case placeholder == "FUNCTION":
		functions, _ := native.Functions(ctx)
		names = mapped(functions, func(f catalog.Function) string { return f.Name })
	case placeholder == "ALERT":
		alerts, _ := alert.New(alert.Config{Catalog: native}).List(ctx)
		names = mapped(alerts, func(s alert.Status) string { return s.Name })
	}
	return names
}
