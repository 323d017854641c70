package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/spf13/pflag"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/plot"
	"github.com/prism/prism/internal/profile"
	"github.com/prism/prism/source"
)

type plotFlags struct {
	renderFlags
	request plot.Request
	source  sourceFlags
	order   profile.Order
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
		RunE: func(cmd *cobra.Command, args []string) error { return a.plot(cmd, f, args[0]) },
	}
	flags, r := cmd.Flags(), &f.request
	flags.StringVarP(&r.X, "x", "x", "", "show this `FIELD` from left to right")
	flags.StringVarP(&r.Y, "y", "y", "", "show this `FIELD` from bottom to top")
	flags.StringVar(&r.Color, "color", "", "colour the marks by this `FIELD`")
	flags.StringVar(&r.Size, "size", "", "size the marks by this `FIELD`")
	flags.StringVar(&r.Facet, "facet", "", "draw a panel for each value of this `FIELD`")
	flags.StringVar(&r.Mark, "mark", "", "draw this `MARK`: "+either(strings.Fields(plot.Marks)))
	flags.StringArrayVar(&r.Filters, "filter", nil, "keep the rows for which this `EXPR` is true, such as 'year >= 2020' (repeatable)")
	flags.StringVar(&r.Sort, "sort", "", "put the categories in this `ORDER`: x, y or a field, reversed by a - before it; ascending, descending or none")
	aCount.define(flags, &r.Top, "top", "0", "show `N` values of a category apart (default as many as can be read)")
	flags.StringVar(&r.Title, "title", "", "put this `TEXT` above the chart")
	flags.StringVar(&f.save, "save", "", "keep the chart's spec in this YAML or JSON `FILE`; - prints it in place of the picture")
	flags.BoolVar(&f.force, "force", false, "let --save replace a file")
	f.registerOutput(flags)
	f.source.register(flags)
	oneOf(string(profile.DayFirst), string(profile.MonthFirst)).define(flags, (*string)(&f.order), "date-order", "", "read dates such as 1/2/2025 in this `ORDER`: day-first or month-first")
	f.register(flags, "param", "data") // its spec has neither
	a.registerCatalogs(flags)
	return cmd
}

func (a *app) plot(cmd *cobra.Command, f *plotFlags, location string) error {
	a.reword = f.source.reword
	out, err := f.destination(location)
	if err := cmp.Or(err, f.source.check(location), onlyWith(cmd, "save", "force")); err != nil {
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
	data, err := plot.Open(ctx, f.source.Settings, func(settings source.Settings) (source.Source, error) {
		return s.engine.OpenSource(ctx, location, settings)
	})
	if !s.report(nil, err) {
		return nil
	}
	defer data.Source.Close() //nolint:errcheck // it was only read
	// A zone that is wrong is for the render to report.
	zone, _ := calendar.LoadZone(f.timezone)
	data.Env = expr.Env{Zone: cmp.Or(zone, calendar.UTC), Now: float64(cmp.Or(f.now, time.Now()).UnixMilli()), Seed: f.seed, Limits: s.limits}
	if data.Workers, data.DateOrder = f.threads, f.order; !f.request.HasFields() {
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
		return !strictly(f.strict, problems).HasErrors()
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
		note(nil, s.writeFile(f.save, saved))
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

// listColumns prints what a source holds, and commands that draw it.
func (s *session) listColumns(cmd *cobra.Command, data plot.Data, location string, filters []string) (diag.List, error) {
	columns, err := plot.Describe(cmd.Context(), data, filters)
	if err != nil {
		return nil, err
	}
	listing, err := plot.Listing(columns)
	if err != nil {
		return nil, err
	}
	var kept []string
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if several, ok := f.Value.(pflag.SliceValue); ok {
			values = several.GetSlice()
		}
		if text := f.Value.String(); f.Value.Type() == "stringSlice" { // one value, as a line of CSV in brackets
			values = []string{text[1 : len(text)-1]}
		}
		for _, value := range values {
			kept = append(kept, "--"+f.Name, value)
		}
	})
	var out strings.Builder
	out.WriteString(plot.Heading(data, columns) + "\n\n")
	if err := writeRows(cmd.Context(), &out, listing, "table", false); err != nil {
		return nil, err
	}
	out.WriteString("\n" + plot.Commands(location, kept, plot.Suggest(columns)))
	_, err = io.WriteString(s.stdout, out.String())
	return columns.Warnings, err
}
