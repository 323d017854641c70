package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// eachOutput returns the pattern of the files' names, or nil for one PDF with every page.
func (f *renderFlags) eachOutput(specs []string) (namePattern, prism.Format, error) {
	switch {
	case f.watch || f.split:
		return nil, "", errors.New("--each cannot be used with --watch or --split-facets")
	case f.each == "-" && slices.Contains(specs, "-"):
		return nil, "", errors.New("standard input cannot give both a spec and the rows of --each")
	}
	pattern, err := parsePattern(f.output)
	if err != nil {
		return nil, "", err
	}
	// The last dot may be inside a placeholder.
	plain := *f
	plain.output = pattern.expand(func(string) string { return "{}" })
	folder := plain.isFolder(len(specs) > 1 && !pattern.has(specPlaceholder))
	format, err := plain.outputFormat(folder)
	switch fixed := len(pattern.placeholders()) == 0; {
	case err != nil:
		return nil, "", err
	case fixed && (folder || format != prism.PDF):
		return nil, "", fmt.Errorf("--each needs -o with a column in braces, as in -o 'out/{customer}.%s', or with one PDF for every page", format)
	case fixed:
		f.output = plain.output
		return nil, format, nil
	case folder:
		pattern = append(pattern, namePart{text: string(filepath.Separator)}, namePart{specPlaceholder, true}, namePart{text: "." + string(format)})
	case len(specs) > 1 && format != prism.PDF && !pattern.has(specPlaceholder):
		return nil, "", fmt.Errorf("only a PDF has pages, so several specs need {spec} in -o, as in -o 'out/{customer}-{spec}.%s'", format)
	}
	return pattern, format, nil
}

// renderEach draws the specs for each row of a source.
func (a *app) renderEach(ctx context.Context, f *renderFlags, specs []string) error {
	pattern, format, err := f.eachOutput(specs)
	if err != nil {
		return err
	}
	s, err := a.session(&f.chartFlags)
	if s == nil {
		return err
	}
	s.options = append(s.options, f.outputOptions(format)...)
	defer spareHeap(s.limits.Get(limits.Memory))()
	charts := s.charts(specs)
	rows, warnings, err := s.readRows(ctx, f.each)
	if !s.report(strictly(f.strict, warnings), err) || charts == nil {
		return nil
	}
	batch := prism.Batch{Charts: charts, Rows: rows, Labels: pattern.placeholders()}
	log := &rowLog{session: s, batch: batch, rowsOf: map[diag.Diagnostic][]int{}}
	if pattern == nil {
		defer log.start(rows.Len(), "rows")()
		s.renderDocument(ctx, batch, f.output, log.add)
		return nil
	}
	draw, stems := batch.Render, make([]string, len(specs))
	for i, spec := range specs {
		stems[i] = stem(spec)
	}
	if format == prism.PDF && len(specs) > 1 && (!pattern.has(specPlaceholder) || rows.Column(specPlaceholder) != nil) {
		draw, stems = batch.RenderReports, stems[:1]
	}
	names, err := pattern.names(rows, stems)
	if !s.report(nil, err) {
		return nil
	}
	defer log.start(len(names), "files")()
	s.report(draw(ctx, func(out prism.Output) error {
		log.add(s.save(out, names[out.Row*len(stems)+out.Chart]))
		return nil
	}, s.options...))
	return nil
}

func (s *session) readRows(ctx context.Context, location string) (rows *table.Table, warnings diag.List, err error) {
	from, err := s.engine.OpenSource(ctx, location, source.Settings{})
	if err == nil {
		rows, warnings, err = source.NewRead(from).Within(s.limits).Table(ctx)
		err = errors.Join(err, from.Close())
	}
	problems := diag.From(err, diag.SourceUnreadable, "")
	for i, d := range problems {
		d.Message = "--each: " + d.Message
		problems[i] = fromWorkingFolder(d)
	}
	return rows, warnings, problems.Err()
}

// rowLog reports on rows. An error is printed at once. Warnings wait for the end, so that each is printed once, with the rows that had it.
type rowLog struct {
	*session
	batch    prism.Batch
	warnings diag.List
	rowsOf   map[diag.Diagnostic][]int
}

// start shows progress, and returns the function that ends the log.
func (l *rowLog) start(total int, unit string) (end func()) {
	l.progress.Count(total, unit)
	return func() {
		for _, d := range l.warnings {
			if rows := l.rowsOf[d]; len(rows) < l.batch.Rows.Len() {
				d.Message = l.name(rows...) + ": " + d.Message
			}
			l.report(diag.List{d}, nil)
		}
	}
}

func (l *rowLog) add(out prism.Output) {
	for _, d := range out.Warnings {
		d.Cause = nil // it may not be comparable
		rows := l.rowsOf[d]
		if len(rows) == 0 {
			l.warnings = append(l.warnings, d)
		}
		if len(rows) == 0 || rows[len(rows)-1] != out.Row {
			l.rowsOf[d] = append(rows, out.Row)
		}
	}
	problems := slices.Clone(diag.From(out.Err, diag.RenderWrite, ""))
	for i := range problems {
		problems[i].Message = l.name(out.Row) + ": " + problems[i].Message
	}
	l.progress.Step(l.report(nil, problems.Err()))
}

// name gives rows by their numbers, from 1, and their values in the column that names the files, or else the first.
func (l *rowLog) name(rows ...int) string {
	column := l.batch.Rows.Columns()[0]
	for _, label := range slices.Backward(l.batch.Labels) {
		if c := l.batch.Rows.Column(label); c != nil {
			column = c
		}
	}
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = fmt.Sprintf("%d (%.40q)", row+1, cellText(column, row))
	}
	if len(rows) == 1 {
		return "row " + names[0]
	}
	return "rows " + strings.Join(names, ", ")
}
