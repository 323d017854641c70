package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/plot"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

type plotFlags struct {
	renderFlags
	request plot.Request
	save    string
	force   bool
}

func (a *app) plotCommand() *cobra.Command {
	f := &plotFlags{}
	cmd := &cobra.Command{
		Use:   "plot SOURCE",
		Short: "Draw a chart with no spec, or list a source's columns",
		Long: `Plot draws the columns of a path, a glob, a URL, table:NAME, or - for standard input. With no fields it lists
the columns and suggests some charts.

A field is a column's name, or mean(price), count(), yearmonth(day) or bin(age). Add :Q, :T, :O or :N to take it
as a number, a time, ordered values or names.

With no -o, a terminal shows the picture if it can, and otherwise gets the name of a new PNG. A pipe gets SVG.`,
		Example: `  prism plot sales.csv
  prism plot sales.csv -x 'yearmonth(day)' -y 'sum(amount)' --color region
  prism plot sales.csv -x amount --filter 'region == "EU"' -o amounts.png --save amounts.vl.yaml
  cat sales.csv | prism plot - -y region`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("plot needs one source, not %d: a path, a glob in quotes, a URL, table:NAME, or - for standard input", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.plot(cmd, f, args[0]) },
	}
	flags, r := cmd.Flags(), &f.request
	flags.SortFlags = false
	flags.StringVarP(&r.X, "x", "x", "", "the `field` from left to right")
	flags.StringVarP(&r.Y, "y", "y", "", "the `field` from bottom to top")
	flags.StringVar(&r.Color, "color", "", "the `field` that colours the marks")
	flags.StringVar(&r.Size, "size", "", "the `field` that sizes the marks")
	flags.StringVar(&r.Facet, "facet", "", "draw a panel for each value of this `field`")
	flags.StringVar(&r.Mark, "mark", "", "draw this `mark`: "+strings.ReplaceAll(plot.Marks, " ", ", "))
	flags.StringArrayVar(&r.Filters, "filter", nil, "keep the rows that pass this `expression`, such as 'year >= 2020' (repeatable)")
	flags.StringVar(&r.Sort, "sort", "", "put the categories in this `order`: x, y or a field, reversed by a - before it; ascending, descending or none")
	flags.IntVar(&r.Top, "top", 0, "show this `many` values of a category apart (default: as many as can be read)")
	flags.StringVar(&r.Title, "title", "", "put this `text` above the chart")
	flags.StringVar(&f.save, "save", "", "keep the chart's spec in this YAML or JSON `file`; - prints it in place of the picture")
	flags.BoolVar(&f.force, "force", false, "let --save replace a file")
	f.registerOutput(flags)
	f.register(flags)
	// The spec has no parameters or named data.
	cobra.CheckErr(cmp.Or(flags.MarkHidden("param"), flags.MarkHidden("data")))
	return cmd
}

func (a *app) plot(cmd *cobra.Command, f *plotFlags, location string) error {
	out, err := f.destination(location)
	if err != nil {
		return err
	}
	if !f.request.HasFields() && cmp.Or(f.output, f.save, f.request.Mark, f.request.Sort) != "" {
		return errors.New("a chart needs -x or -y; to list the columns, give only the source")
	}
	// The rows are read twice, and a pipe such as <(command) can be read only as standard input is.
	if info, err := os.Stat(location); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		pipe, err := os.Open(location)
		if !a.report(nil, diag.From(err, diag.SourceUnreadable, "").Err()) {
			return nil
		}
		defer pipe.Close() //nolint:errcheck // it was only read
		a.stdin, location = pipe, "-"
	}
	s, err := a.session(&f.chartFlags)
	if s == nil {
		return err
	}
	ctx := cmd.Context()
	data, err := plot.Open(ctx, func(settings source.Settings) (source.Source, error) {
		return s.engine.OpenSource(ctx, location, settings)
	})
	if !s.report(nil, err) {
		return nil
	}
	defer data.Source.Close() //nolint:errcheck // it was only read
	// A zone or a time that is wrong is for the render to report.
	zone, _ := calendar.LoadZone(f.timezone)
	now, _ := parseNow(f.now)
	data.Env = expr.Env{Zone: cmp.Or(zone, calendar.UTC), Now: float64(cmp.Or(now, time.Now()).UnixMilli()), Seed: f.seed, Limits: s.limits}
	if data.Workers = f.threads; !f.request.HasFields() {
		s.report(s.listColumns(cmd, data, location, f.request.Filters))
		return nil
	}
	f.request.Theme, f.request.Timezone, f.request.Locale = f.theme, f.timezone, f.locale
	if chart, err := plot.Choose(ctx, data, f.request); s.report(nil, err) {
		s.report(chart.InFlagTerms(s.drawPlot(ctx, f, chart, location, out)), nil)
	}
	return nil
}

// drawPlot draws the chart and then saves its spec. If the spec may not be saved, it draws nothing.
func (s *session) drawPlot(ctx context.Context, f *plotFlags, chart *plot.Chart, location string, out destination) diag.List {
	problems := chart.Warnings
	note := func(warnings diag.List, err error) bool {
		problems = append(append(problems, warnings...), diag.From(err, diag.RenderWrite, "")...)
		for i := range problems {
			if f.strict {
				problems[i].Severity = diag.Error
			}
		}
		return !problems.HasErrors()
	}
	var saved []byte
	if f.save != "" {
		text, warnings, err := chart.Saved(f.save, location)
		if saved = text; !note(warnings, cmp.Or(err, f.checkSave(saved))) {
			return problems
		}
	}
	text, err := chart.Spec(location)
	if !note(nil, err) {
		return problems
	}
	compiled, err := s.engine.CompileNamed(plot.Name, text)
	if note(nil, err) && (f.save != "-" || f.output != "") {
		note(s.deliver(ctx, compiled, &f.renderFlags, out))
	}
	if saved != nil && !problems.HasErrors() {
		note(nil, s.writeTo(f.save, func(w io.Writer) error { _, err := w.Write(saved); return err }))
	}
	return problems
}

// checkSave keeps --save from replacing a spec that someone may have worked on since.
func (f *plotFlags) checkSave(spec []byte) error {
	info, err := os.Stat(f.save)
	if err != nil || f.save == "-" || f.force || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // writing reports a path that cannot be used
	}
	if info.Size() == int64(len(spec)) {
		if old, err := os.ReadFile(f.save); err == nil && bytes.Equal(old, spec) {
			return nil
		}
	}
	return diag.Errorf(diag.RenderWrite, "", "--save: %s exists, and holds something else", f.save).WithHint("choose another name, or replace it with --force")
}

// destination is where a plot's picture goes.
type destination struct {
	path   string // or "" for standard output
	format prism.Format
	// stem names the file that is made when the picture cannot be shown. It is empty unless a person is watching.
	stem string
}

func (f *plotFlags) destination(location string) (destination, error) {
	name := plot.Stem(location)
	targets, format, err := f.targets([]string{name + ".vl"})
	if err != nil {
		return destination{}, err
	}
	out := destination{path: targets[0], format: format}
	switch {
	case f.request.Top < 0:
		return out, errors.New("--top must be above zero")
	case f.save != "" && sameFile(f.save, out.path):
		return out, errors.New("--save and -o need different places")
	case location != "-" && (sameFile(f.save, location) || sameFile(out.path, location)):
		return out, fmt.Errorf("%s is the source, and cannot be written", redact.URL(location))
	case f.output == "" && isTerminal(os.Stdout) && (f.format == "" || format != prism.SVG):
		if out.stem = name; f.format == "" {
			out.format = prism.PNG
		}
		return out, choice(graphicsVariable, cmp.Or(os.Getenv(graphicsVariable), "none"), "kitty", "iterm2", "sixel", "none")
	}
	return out, nil
}
