package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/rows"
	"github.com/prism/prism/table"
)

func (a *app) dataCommand() *cobra.Command {
	f := &chartFlags{}
	follow := &followFlags{}
	var drawn, formulas bool
	var out textOutput
	cmd := &cobra.Command{
		Use:   "data SPEC",
		Short: "Print a chart's rows",
		Long:  "Data prints the rows after the spec's top-level transforms. The spec needs only \"data\".",
		Example: `  prism data sales.vl.json
  prism data sales.vl.json --drawn -o drawn.csv
  echo 'data: {url: sales.parquet}' | prism data - --format json`,
		RunE: func(cmd *cobra.Command, specs []string) error {
			if err := follow.check(cmd, drawn, out.path); err != nil {
				return err
			}
			format := out.settle()
			s, err := a.session(f)
			if s == nil {
				return err
			}
			if chart := s.chart(specs[0]); chart != nil && follow.on {
				s.follow(cmd.Context(), chart, follow, format, formulas)
			} else if chart != nil {
				if rows, warnings, err := s.rows(cmd.Context(), chart, drawn); s.report(warnings, err) {
					s.report(nil, s.writeTo(out.path, func(w io.Writer) error { return writeRows(cmd.Context(), w, rows, format, formulas) }))
				}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&drawn, "drawn", false, "print the rows behind the marks instead; with several marks, a first column numbers them")
	out.register(flags, "table", "csv", "json")
	flags.BoolVar(&formulas, "allow-formulas", false, "in CSV, do not put ' before text that a spreadsheet would run as a formula")
	follow.register(flags)
	f.register(flags)
	a.registerCatalogs(flags)
	return cmd
}

func (s *session) rows(ctx context.Context, chart *prism.Chart, drawn bool) (*table.Table, diag.List, error) {
	if !drawn {
		return chart.Rows(ctx, s.options...)
	}
	marks, warnings, err := chart.DrawnRows(ctx, s.options...)
	if err != nil {
		return nil, warnings, err
	}
	all, err := rows.Stack(marks, s.limits)
	return all, warnings, err
}
