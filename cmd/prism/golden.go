package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prism/prism"
	"github.com/prism/prism/internal/golden"
)

type testFlags struct {
	chartFlags
	update        bool
	report, junit string
}

func (a *app) testCommand() *cobra.Command {
	f := &testFlags{}
	cmd := &cobra.Command{
		Use:   "test DIR",
		Short: "Check a folder of specs against their golden files",
		Long: `Test draws every *.vl.json and *.vl.yaml in and below a folder, and compares it with NAME.svg beside it.
It compares what is drawn, to a tenth of a pixel, and not the markup. Missing and orphaned golden files fail.

An optional NAME.test.yaml lists cases, each of which is compared with NAME.CASE.svg:

  now: 2026-03-31                 # a setting up here holds for every case
  cases:
    - name: west
      params: {region: West}
      data: {orders: fixtures/orders.csv}
    - {name: small-dark, theme: dark, width: 320, height: 200}`,
		Example: `  prism test charts --update
  prism test charts
  prism test charts --report report/ --junit report/junit.xml`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.test(cmd.Context(), f, args[0]) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.update, "update", false, "write the golden files that are missing or differ, and delete those that no spec draws")
	flags.StringVar(&f.report, "report", "", "write index.html, with before, after and difference, into this `DIR`")
	flags.StringVar(&f.junit, "junit", "", "write the results as JUnit XML to this `FILE`")
	// Whatever changes a picture belongs in its cases, where it is kept with the golden file.
	f.register(flags, "param", "data", "theme", "timezone", "locale", "now", "seed")
	a.registerCatalogs(flags)
	return cmd
}

func (a *app) test(ctx context.Context, f *testFlags, folder string) error {
	s, err := a.session(&f.chartFlags, prism.WithCache(sharedCache))
	if s == nil {
		return err
	}
	suite := golden.Suite{Folder: folder, Engine: s.engine, Options: s.options, Files: golden.Files{
		Update: f.update, Mend: "prism test --update", Write: a.writeFile,
	}}
	tests, err := suite.Tests()
	if !a.report(nil, err) {
		return nil
	}
	listing := a.stdout
	if f.junit == "-" {
		listing = io.Discard
	}
	a.progress.Count(len(tests), "tests")
	var results []golden.Result
	for _, test := range tests {
		r := test.Run(ctx)
		if !a.report(nil, ctx.Err()) {
			return nil
		}
		if f.report == "" {
			r.DropPictures()
		}
		results = append(results, r)
		a.printResult(listing, &r)
		a.progress.Step(!r.Status.Failed())
	}
	tally := golden.Tally(results)
	if slices.ContainsFunc(results, func(r golden.Result) bool { return r.Status == golden.Changed }) {
		tally += "; if the changes are right, accept them with --update"
	}
	_, err = fmt.Fprintln(listing, tally)
	a.report(nil, err)
	if f.report != "" {
		page := filepath.Join(f.report, golden.ReportName)
		a.report(nil, a.writeTo(page, func(w io.Writer) error { return golden.WriteReport(w, folder, results) }))
	}
	if f.junit != "" {
		a.report(nil, a.writeTo(f.junit, func(w io.Writer) error {
			return golden.WriteJUnit(w, filepath.ToSlash(filepath.Clean(folder)), results)
		}))
	}
	return nil
}

// printResult prints what changed as the command's output. Errors and warnings are diagnostics, as for any command.
func (a *app) printResult(w io.Writer, r *golden.Result) {
	if r.Status != golden.Passed {
		_, err := fmt.Fprintln(w, strings.Join(append([]string{r.Heading()}, r.Changes...), "\n    "))
		a.report(nil, err)
	}
	problems := r.Problems
	if a.differs = a.differs || r.Status.Failed(); r.Status == golden.Changed && a.style != "json" {
		problems = problems.Warnings() // the error would only repeat the changes
	}
	a.report(problems, nil)
}
