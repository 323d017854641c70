package main

import (
	"bytes"
	"context"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/rows"
	"github.com/prism/prism/table"
)

// rowFormat returns the format that a --format names.
func rowFormat(t *table.Table, format string, formulas bool) rows.Format {
	switch format {
	case "json":
		return rows.JSON(t)
	case "csv":
		return rows.CSV(t, formulas)
	}
	return alignedRows(t)
}

func writeRows(ctx context.Context, w io.Writer, t *table.Table, format string, formulas bool) error {
	return rowFormat(t, format, formulas).Write(ctx, w, t.Len())
}

// widestColumn caps the padding, so that one long cell does not spread every row. Longer cells are still printed whole.
const widestColumn = 60

func alignedRows(t *table.Table) rows.Format {
	names, columns := rows.Columns(t)
	shown := func(k, i int) string {
		v := columns[k].ValueAt(i)
		if v.IsNull() {
			return "null"
		}
		return diag.Printable(rows.CellText(v))
	}
	widths := make([]int, len(names))
	for k, name := range names {
		widths[k] = cells(diag.Printable(name))
		for i := range t.Len() {
			widths[k] = max(widths[k], min(cells(shown(k, i)), widestColumn))
		}
	}
	line := func(dst []byte, cell func(column int) string) []byte {
		start := len(dst)
		for k := range names {
			text := cell(k)
			padding := strings.Repeat(" ", max(0, widths[k]-cells(text)))
			if columns[k].Kind().IsNumber() {
				text, padding = padding, text
			}
			dst = append(dst, text+padding+"  "...)
		}
		return append(dst[:start+len(bytes.TrimRight(dst[start:], " "))], '\n')
	}
	return rows.Format{
		Head: string(line(nil, func(k int) string { return diag.Printable(names[k]) })),
		Row:  func(dst []byte, i int) []byte { return line(dst, func(k int) string { return shown(k, i) }) },
	}
}

// cells returns how many columns of a terminal some text takes.
func cells(s string) (n int) {
	for _, r := range s {
		switch {
		case r < unicode.MaxASCII:
			n++
		case unicode.Is(unicode.Mn, r):
		case width.LookupRune(r).Kind() == width.EastAsianWide, width.LookupRune(r).Kind() == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
