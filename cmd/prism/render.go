package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
)

type renderFlags struct {
	chartFlags
	watch                     bool
	poll                      time.Duration
	output, format, page      string
	scale, ppi, width, height float64
	split                     bool
	each                      string
}

// sharedCache holds what the renders of one run have in common, such as a parsed file.
const sharedCache = 256 << 20

func (a *app) renderCommand() *cobra.Command {
	f := &renderFlags{}
	cmd := &cobra.Command{
		Use:   "render SPEC...",
		Short: "Draw charts",
		Long: `Render draws each spec. With no -o it writes SVG to standard output.
Several specs go to a folder, or to one PDF with a page for each.

With --each it draws them for every row of a table, from one version of the data. A column sets the
parameter of its name, or the timezone or locale. In -o, {COLUMN} stands for the row's value, {row}
for its number and {spec} for the spec's name. A PDF whose name has none of these gets every page.`,
		Example: `  prism render sales.vl.json > sales.svg
  prism render sales.vl.yaml -o sales.png --scale 2 --theme dark
  prism render sales.vl.json --param region=EU --data orders=orders.parquet -o eu.pdf
  prism render charts/*.vl.json -o out/ --format png
  prism render sales.vl.json costs.vl.json -o report.pdf --page a4
  prism render sales.vl.json --each customers.csv -o 'out/{customer}.pdf'
  prism render by-region.vl.json --split-facets -o panels/`,
		PreRunE: func(cmd *cobra.Command, _ []string) error { return onlyWith(cmd, "watch", "poll") },
		RunE:    func(cmd *cobra.Command, specs []string) error { return a.render(cmd.Context(), f, globbed(specs)) },
	}
	flags := cmd.Flags()
	f.registerOutput(flags)
	flags.StringVar(&f.each, "each", "", "draw for each row of this `SOURCE`: a path, glob, URL, table:NAME or -")
	flags.BoolVar(&f.split, "split-facets", false, "write each panel of a faceted chart to a file of its own")
	flags.BoolVar(&f.watch, "watch", false, "draw again whenever a spec, the config, a data file or a table changes, until interrupted")
	aDuration.define(flags, &f.poll, "poll", "1s", "with --watch, look for changes once in each `DURATION`")
	f.register(flags)
	a.registerCatalogs(flags)
	return cmd
}

func (a *app) render(ctx context.Context, f *renderFlags, specs []string) error {
	if f.each != "" {
		return a.renderEach(ctx, f, specs)
	}
	targets, format, err := f.targets(specs)
	if err != nil {
		return err
	}
	if err := f.checkWatch(specs); err != nil {
		return err
	}
	var more []prism.EngineOption
	if len(targets) > 1 || f.watch {
		more = append(more, prism.WithCache(sharedCache))
	}
	s, err := a.session(&f.chartFlags, more...)
	if s == nil {
		return err
	}
	s.options = append(s.options, f.outputOptions(format)...)
	switch {
	case f.watch:
		s.watch(ctx, f, specs, targets)
	case len(targets) < len(specs):
		if charts := s.charts(specs); charts != nil {
			s.renderDocument(ctx, prism.Batch{Charts: charts}, f.output, func(out prism.Output) { s.report(out.Warnings, out.Err) })
		}
	case len(specs) > 1 && !f.split:
		s.renderFolder(ctx, specs, targets, f.threads)
	default:
		if len(specs) > 1 {
			s.progress.Count(len(specs), "charts")
		}
		for i := 0; i < len(specs) && s.report(nil, ctx.Err()); i++ {
			s.progress.Step(s.report(s.renderOne(ctx, specs[i], targets[i], f.split)))
		}
	}
	return nil
}

func (s *session) renderOne(ctx context.Context, spec, target string, split bool) (warnings diag.List, err error) {
	name, text, err := s.read(spec)
	if err != nil {
		return nil, err
	}
	chart, err := s.engine.Parse(name, text)
	if err != nil {
		return nil, err
	}
	if split {
		return s.renderPanels(ctx, chart, target)
	}
	err = s.writeTo(target, func(w io.Writer) (err error) {
		warnings, err = chart.Render(ctx, w, s.options...)
		return err
	})
	return warnings, err
}

// globbed replaces each argument that is a glob, and no file's name, with its matches. Shells on Windows leave that to the program.
func globbed(args []string) (paths []string) {
	for _, arg := range args {
		var matches []string
		if _, err := os.Lstat(arg); err != nil {
			matches, _ = filepath.Glob(arg) // what is no pattern is reported as a missing file
		}
		if matches == nil {
			matches = []string{arg}
		}
		paths = append(paths, matches...)
	}
	return paths
}
