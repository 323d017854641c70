package main

import (
	"context"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/prism/prism/explain"
)

func (a *app) explainCommand() *cobra.Command {
	f := &chartFlags{}
	var analyze bool
	var out textOutput
	cmd := &cobra.Command{
		Use:   "explain SPEC",
		Short: "Show the plan that gives a chart its rows",
		Example: `  prism explain sales.vl.json
  prism explain sales.vl.json --analyze
  prism explain sales.vl.json -o plan.svg`,
		RunE: func(cmd *cobra.Command, specs []string) error {
			s, err := a.session(f)
			if s == nil {
				return err
			}
			if chart := s.chart(specs[0]); chart != nil {
				explain := chart.Explain
				if analyze {
					explain = chart.Analyze
				}
				if steps, warnings, err := explain(cmd.Context(), s.options...); s.report(warnings, err) {
					s.report(nil, s.writeTo(out.path, func(w io.Writer) error { return writePlan(cmd.Context(), w, steps, out.settle()) }))
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&analyze, "analyze", false, "run the plan, and show each step's rows, time, pruning and cache hits")
	out.register(cmd.Flags(), "text", "json", "svg")
	f.register(cmd.Flags())
	a.registerCatalogs(cmd.Flags())
	return cmd
}

func writePlan(ctx context.Context, w io.Writer, steps explain.Plan, format string) error {
	switch format {
	case "json":
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(steps)
	case "svg":
		return drawPlan(ctx, w, steps)
	}
	_, err := io.WriteString(w, steps.String())
	return err
}
