// Package xlsx reads one sheet of an Excel workbook, whole, into memory.
//
// Cells keep the types that the workbook gives them, and a number that is shown
// as a date is one. Numbers stored as text, and words for a missing value, are
// read as they would be in a CSV. Formulas are not run: each has the value that
// was saved with it.
package xlsx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

const (
	zipMagic = "PK\x03\x04"
	// compoundMagic starts an .xls file, and a workbook that has a password.
	compoundMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// Format returns the format of the type xlsx, for prism.WithFormat.
func Format() source.Format {
	return source.Format{
		Types:      []string{"xlsx"},
		Extensions: []string{"xlsm"},
		Binary:     true,
		Sniff: func(head []byte) bool {
			return bytes.HasPrefix(head, []byte(zipMagic)) || bytes.HasPrefix(head, []byte(compoundMagic))
		},
		Open: open,
	}
}

func open(ctx context.Context, f source.File, opts source.Options) (source.Source, error) {
	info := opts.Info(f.Info())
	b := &book{ctx: ctx, name: info.Name, opts: opts, budget: budget.New(opts.Limits)}
	s, err := b.read(f, info)
	switch d := (diag.Diagnostic{}); {
	case err == nil:
		_ = f.Close() // it was only read
		return s, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.As(err, &d):
		return nil, d
	}
	return nil, diag.Errorf(diag.SourceMalformed, "", "cannot read %q as a workbook: %v", info.Name, err).
		WithHint("the file may be cut short or damaged; if it is text, set format.type")
}

func (b *book) read(f source.File, info source.Info) (source.Source, error) {
	if err := b.open(f); err != nil {
		return nil, err
	}
	rows, err := b.chooseSheet()
	if err != nil {
		return nil, err
	}
	t, err := b.table(rows)
	if err != nil {
		return nil, err
	}
	return source.Loaded(info, t, b.warnings...), nil
}

// chooseSheet reads the sheet that the settings name or number, or else the first that is shown and is no cover.
func (b *book) chooseSheet() ([]row, error) {
	want := b.opts.Sheet
	if want == "" {
		return b.firstSheet()
	}
	at := slices.IndexFunc(b.sheets, func(s sheet) bool { return s.name == want })
	if at < 0 {
		at = slices.IndexFunc(b.sheets, func(s sheet) bool { return strings.EqualFold(strings.TrimSpace(s.name), strings.TrimSpace(want)) })
	}
	if n, err := strconv.Atoi(want); at < 0 && err == nil && n >= 1 && n <= len(b.sheets) {
		at = n - 1
	}
	if at < 0 {
		d := diag.Errorf(diag.SourceFormat, "", "%q has no sheet %q", b.name, want).
			WithHint("set format.sheet to one of %s, or to its position from 1", listNames(b.sheets))
		if near, ok := diag.Nearest(want, sheetNames(b.sheets)); ok && len(want) > 2 {
			d = d.WithHint("did you mean %q?", near)
		}
		return nil, d
	}
	rows, err := b.readSheet(b.sheets[at])
	if err == nil && len(rows) == 0 {
		err = diag.Errorf(diag.SourceMalformed, "", "the sheet %q of %q is empty", want, b.name).WithHint("its sheets are %s", listNames(b.sheets))
	}
	return rows, err
}

func (b *book) firstSheet() ([]row, error) {
	shown := slices.DeleteFunc(slices.Clone(b.sheets), func(s sheet) bool { return s.hidden })
	var chosen sheet
	var best []row
	for _, s := range shown {
		before := len(b.warnings)
		rows, err := b.readSheet(s)
		if err != nil {
			return nil, err
		}
		if len(rows) > 0 && (best == nil || !isCover(rows)) {
			chosen, best, b.warnings = s, rows, b.warnings[before:]
		} else {
			b.warnings = b.warnings[:before]
		}
		if best != nil && !isCover(best) {
			break
		}
	}
	if best == nil {
		return nil, diag.Errorf(diag.SourceMalformed, "", "%q has no sheet that is shown and has cells", b.name).WithHint("name a hidden sheet in format.sheet")
	}
	if others := slices.DeleteFunc(shown, func(s sheet) bool { return s.name == chosen.name || b.isBlank(s) }); len(others) > 0 {
		b.warn(fmt.Sprintf("set format.sheet to %q to confirm that, or to one of %s", chosen.name, listNames(others)),
			"%q has more than one sheet, and %q was read", b.name, chosen.name)
	}
	return best, nil
}

// isCover reports whether a sheet is only a few lines of text, such as a title and notes.
func isCover(rows []row) bool {
	const mostLines = 12
	return len(rows) <= mostLines && !slices.ContainsFunc(rows, func(r row) bool {
		return len(r.cells) > 1 || slices.ContainsFunc(r.cells, func(c cell) bool { return c.value.Kind() != table.KindString })
	})
}

func sheetNames(sheets []sheet) []string {
	names := make([]string, len(sheets))
	for i, s := range sheets {
		names[i] = s.name
	}
	return names
}

func listNames(sheets []sheet) string {
	names := sheetNames(sheets[:min(len(sheets), 20)])
	for i, name := range names {
		names[i] = strconv.Quote(name)
	}
	return strings.Join(names, ", ")
}

func (b *book) warn(hint, format string, args ...any) {
	b.warnings = append(b.warnings, diag.Warnf(diag.SourceIrregular, "", format, args...).WithHint("%s", hint))
}
