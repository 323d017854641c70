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
		Args: specArgs(true),
		RunE: func(cmd *cobra.Command, specs []string) error { return a.render(cmd.Context(), f, specs) },
	}
	flags := cmd.Flags()
	f.registerOutput(flags)
	flags.StringVar(&f.each, "each", "", "draw for each row of this `source`: a path, glob, URL, table:NAME or -")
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
	flags.StringVar(&f.page, "page", "", "fit each page of a PDF to this `paper`: a4, letter, a4-landscape or letter-landscape")
	flags.Float64Var(&f.scale, "scale", 1, "enlarge the picture by this `factor`")
	flags.Float64Var(&f.ppi, "ppi", 72, "a PNG's `pixels` per inch")
	flags.Float64Var(&f.width, "width", 0, "make the whole chart this many `pixels` wide")
	flags.Float64Var(&f.height, "height", 0, "make the whole chart this many `pixels` high")
}

// outputOptions returns what those flags ask of a render.
func (f *renderFlags) outputOptions(format prism.Format) []prism.Option {
	opts := []prism.Option{format, prism.Scale(f.scale), prism.PPI(f.ppi), prism.Size(f.width, f.height)}
	if f.page != "" {
		opts = append(opts, prism.Paper(strings.ToLower(f.page)))
	}
	return opts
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
		for i := 0; i < len(specs) && s.report(nil, ctx.Err()); i++ {
			s.report(s.renderOne(ctx, specs[i], targets[i], f.split))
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

func (f *renderFlags) toStdout() bool { return f.output == "" || f.output == "-" }

// namedFormat returns the format that the output's extension names, or "".
func (f *renderFlags) namedFormat() string {
	if extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.output), ".")); choice("", extension, "svg", "png", "pdf") == nil {
		return extension
	}
	return ""
}

// isFolder reports whether the output is a folder. If there is to be more than one file, a name with no known extension is one.
func (f *renderFlags) isFolder(several bool) bool {
	if f.toStdout() {
		return false
	}
	info, err := os.Stat(f.output)
	return err == nil && info.IsDir() || os.IsPathSeparator(f.output[len(f.output)-1]) || several && f.namedFormat() == ""
}

// outputFormat checks the output flags, and returns the format that they ask for.
func (f *renderFlags) outputFormat(folder bool) (prism.Format, error) {
	format, named := strings.ToLower(f.format), f.namedFormat()
	switch extension := filepath.Ext(f.output); {
	case !(f.scale > 0 && f.ppi > 0 && f.width >= 0 && f.height >= 0):
		return "", errors.New("--scale, --ppi, --width and --height must be above zero")
	case folder || f.toStdout():
	case named != "" && format != "" && format != named:
		return "", fmt.Errorf("--format %s does not suit the name %s", format, f.output)
	case named != "":
		format = named
	case format == "" && len(extension) > 1:
		return "", fmt.Errorf("%s does not end in .svg, .png or .pdf; rename it, or give --format", f.output)
	}
	format = cmp.Or(format, "svg")
	switch err := choice("--format", format, "svg", "png", "pdf"); {
	case err != nil || f.page == "":
		return prism.Format(format), err
	case format != "pdf":
		return "", errors.New("--page is for PDF; give -o a name that ends in .pdf, or --format pdf")
	}
	return prism.PDF, choice("--page", strings.ToLower(f.page), string(prism.A4), string(prism.Letter), string(prism.A4Landscape), string(prism.LetterLandscape))
}

// targets returns the file for each spec, or the one PDF for them all, and their format.
func (f *renderFlags) targets(specs []string) ([]string, prism.Format, error) {
	folder := f.isFolder(len(specs) > 1 || f.split)
	format, err := f.outputFormat(folder)
	switch pages := len(specs) > 1 && !folder; {
	case err != nil:
		return nil, "", err
	case pages && format != prism.PDF:
		return nil, "", errors.New("several specs need -o with a folder, or with a PDF that gets a page for each")
	case pages && (f.split || f.watch):
		return nil, "", errors.New("with --split-facets or --watch, several specs need -o with a folder")
	case f.split && f.toStdout():
		return nil, "", errors.New("--split-facets needs -o with a folder, or a file name to add the panels' names to")
	case !folder:
		return []string{f.output}, format, nil
	}
	targets, from := make([]string, len(specs)), map[string]string{}
	for i, spec := range specs {
		targets[i] = filepath.Join(f.output, stem(spec)+"."+string(format))
		key := fileKey(targets[i])
		if other, taken := from[key]; taken {
			return nil, "", fmt.Errorf("%s and %s would both be written to %s", other, spec, targets[i])
		}
		from[key] = spec
	}
	return targets, format, nil
}

// stem returns a spec's name without its folder and extensions: "sales" for charts/sales.vl.json.
func stem(spec string) string {
	if spec == "-" {
		return "chart"
	}
	name := filepath.Base(spec)
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".vl"), "chart")
}
