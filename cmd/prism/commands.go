package main

import (
	"github.com/spf13/cobra"
)

func (a *app) command() *cobra.Command {
	root := group("prism", "Draw Vega-Lite charts as SVG, PNG or PDF")
	root.Long = "Prism draws Vega-Lite charts, written in JSON or YAML, as SVG, PNG or PDF, straight from files and lakehouse tables."
	root.Example = `  prism plot sales.csv                                            # list its columns, and charts to try
  prism plot sales.csv -x month -y revenue --save sales.vl.yaml   # draw one, and keep its spec
  prism render sales.vl.yaml -o sales.png --scale 2               # draw the spec
  prism serve .                                                   # see it in a browser as you edit`
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		if cmd.Name() == cobra.ShellCompRequestCmd {
			a.offerCompletions(root)
		} else {
			a.begin(nameOf(cmd))
		}
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(flagError)
	root.Flags().Bool("version", false, "print the version") // Cobra's own would take -v, which is --verbose
	oneOf("text", "json").define(root.PersistentFlags(), &a.style, "diagnostics", "text", "write errors and warnings in this `FORMAT`: text or json")
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	section("Draw", a.plotCommand(), a.renderCommand(), a.serveCommand())
	section("Check", a.validateCommand(), a.dataCommand(), a.explainCommand(), a.testCommand())
	section("Keep data", a.tableCommand(), a.catalogCommand(), a.alertCommand())
	section("Get help", a.errorsCommand(), a.schemaCommand())
	root.SetHelpCommandGroupID("Get help")
	root.SetCompletionCommandGroupID("Get help")
	finish(root)
	return root
}

// finish gives every command what they all have in common.
func finish(cmd *cobra.Command) {
	cmd.Args, cmd.Flags().SortFlags = checkUse, false
	for _, child := range cmd.Commands() {
		finish(child)
	}
}

// group returns a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}
