package main

import (
	"github.com/spf13/cobra"

	"github.com/prism/prism/spec/schema"
)

func (a *app) schemaCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a spec, for an editor",
		Example: "  prism schema -o prism.schema.json",
		Run:     func(*cobra.Command, []string) { a.report(nil, a.writeFile(output, schema.JSON())) },
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `FILE`")
	return cmd
}
