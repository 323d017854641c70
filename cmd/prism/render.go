package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
)

type renderFlags struct {
	chartFlags
	watch                     bool
	poll                      time.Duration
	output, format            string
	scale, ppi, width, height float64
	split                     bool
}

// sharedCache holds what the specs of one run have in common, such as a parsed file.
const sharedCache = 256 << 20

func (a *app) renderCommand() *cobra.Command {
	f := &renderFlags{}
	cmd := &cobra.Command{
		Use:   "render SPEC...",
		Short: "Draw charts",
		Long:  "Render draws each spec. With no -o it writes SVG to standard output.",
		Example: `  prism render sales.vl.json > sales.svg
  prism render sales.vl.yaml -o sales.png --scale 2 --theme dark
  prism render sales.vl.json --param region=EU --data orders=orders.parquet -o eu.pdf
  prism render charts/*.vl.json -o out/ --format png
  prism render by-region.vl.json --split-facets -o panels/`,
		Args: specArgs(true),
		RunE: func(cmd *cobra.Command, specs []string) error { return a.render(cmd.Context(), f, specs) },
	}
	flags := cmd.Flags()
	f.registerOutput(flags)
	flags.BoolVar(&f.split, "split-facets", false, "write each panel of a faceted chart to a file of its own")
	flags.BoolVar(&f.watch, "watch", false, "draw again whenever a spec, the config, a data file or a table changes, until interrupted")
	flags.DurationVar(&f.poll, "poll", time.Second, "with --watch, look for changes at this `interval`")
	f.register(flags)
	return cmd
}

// registerOutput adds the flags that say where a picture goes, and how large it is.
func (f *renderFlags) registerOutput(flags *pflag.FlagSet) {
	flags.StringVarP(&f.output, "output", "o", "", "write to this `path`: a file, whose extension gives the format, or a folder")
	flags.StringVar(&f.format, "format", "", "write `svg`, png or pdf")
	flags.Float64Var(&f.scale, "scale", 1, "enlarge the picture by this `factor`")
	flags.Float64Var(&f.ppi, "ppi", 72, "a PNG's `pixels` per inch")
	flags.Float64Var(&f.width, "width", 0, "make the whole chart this many `pixels` wide")
	flags.Float64Var(&f.height, "height", 0, "make the whole chart this many `pixels` high")
}

// outputOptions returns what those flags ask of a render.
func (f *renderFlags) outputOptions(format prism.Format) []prism.Option {
	return []prism.Option{format, prism.Scale(f.scale), prism.PPI(f.ppi), prism.Size(f.width, f.height)}
}

func (a *app) render(ctx context.Context, f *renderFlags, specs []string) error {
	targets, format, err := f.targets(specs)
	if err != nil {
		return err
	}
	if err := f.checkWatch(specs); err != nil {
		return err
	}
	var more []prism.EngineOption
	if len(specs) > 1 || f.watch {
		more = append(more, prism.WithCache(sharedCache))
	}
	s, err := a.session(&f.chartFlags, more...)
	if s == nil {
		return err
	}
	s.options = append(s.options, f.outputOptions(format)...)
	if f.watch {
		s.watch(ctx, f, specs, targets)
		return nil
	}
	for i, path := range specs {
		if !s.report(nil, ctx.Err()) {
			break
		}
		switch chart := s.chart(path); {
		case chart == nil:
		case f.split:
			s.report(s.renderPanels(ctx, chart, targets[i]))
		default:
			var warnings diag.List
			err := s.writeTo(targets[i], func(w io.Writer) (err error) {
				warnings, err = chart.Render(ctx, w, s.options...)
				return err
			})
			s.report(warnings, err)
		}
	}
	return nil
}

// targets returns the file for each spec, and their format.
func (f *renderFlags) targets(specs []string) ([]string, prism.Format, error) {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.output), "."))
	named := choice("", extension, "svg", "png", "pdf") == nil
	info, statErr := os.Stat(f.output)
	toStdout := f.output == "" || f.output == "-"
	folder := statErr == nil && info.IsDir() || !toStdout && (os.IsPathSeparator(f.output[len(f.output)-1]) || !named && (len(specs) > 1 || f.split))
	format := strings.ToLower(f.format)
	switch {
	case !(f.scale > 0 && f.ppi > 0 && f.width >= 0 && f.height >= 0):
		return nil, "", errors.New("--scale, --ppi, --width and --height must be above zero")
	case len(specs) > 1 && !folder:
		return nil, "", errors.New("several specs need -o with a folder")
	case f.split && toStdout:
		return nil, "", errors.New("--split-facets needs -o with a folder, or a file name to add the panels' names to")
	case folder || toStdout:
	case named && format != "" && format != extension:
		return nil, "", fmt.Errorf("--format %s does not suit the name %s", format, f.output)
	case named:
		format = extension
	case format == "" && extension != "":
		return nil, "", fmt.Errorf("%s does not end in .svg, .png or .pdf; rename it, or give --format", f.output)
	}
	format = cmp.Or(format, "svg")
	if err := choice("--format", format, "svg", "png", "pdf"); err != nil || !folder {
		return []string{f.output}, prism.Format(format), err
	}
	targets, from := make([]string, len(specs)), map[string]string{}
	for i, spec := range specs {
		targets[i] = filepath.Join(f.output, stem(spec)+"."+format)
		key := strings.ToLower(targets[i])
		if other, taken := from[key]; taken {
			return nil, "", fmt.Errorf("%s and %s would both be written to %s", other, spec, targets[i])
		}
		from[key] = spec
	}
	return targets, prism.Format(format), nil
}

// stem returns a spec's name without its folder and extensions: "sales" for charts/sales.vl.json.
func stem(spec string) string {
	if spec == "-" {
		return "chart"
	}
	name := filepath.Base(spec)
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".vl"), "chart")
}
