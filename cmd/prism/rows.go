package main

import (
	"bytes"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// rowFormat is a way to print a table.
type rowFormat struct {
	head, tail string
	row        func(dst []byte, i int) []byte
}

func namedColumns(t *table.Table) (names []string, columns []table.Column) {
	names = t.Schema().Names()
	for _, name := range names {
		columns = append(columns, t.Column(name))
	}
	return names, columns
}

func jsonRows(t *table.Table) rowFormat {
	return rowFormat{head: "[", tail: "\n]\n", row: func(dst []byte, i int) []byte {
		if i > 0 {
			dst = append(dst, ',')
		}
		return t.Row(i).AppendJSON(append(dst, '\n'))
	}}
}

// cellText writes a value for a person or a spreadsheet. Null is empty, and what is nested is JSON.
func cellText(v table.Value) string {
	switch {
	case v.IsNull():
		return ""
	case v.Kind() == table.KindList, v.Kind() == table.KindObject:
		return string(v.AppendJSON(nil))
	}
	return v.String()
}

func csvRows(t *table.Table, formulas bool) rowFormat {
	names, columns := namedColumns(t)
	line := func(dst []byte, cell func(column int) table.Value) []byte {
		for k := range names {
			if k > 0 {
				dst = append(dst, ',')
			}
			v := cell(k)
			text := cellText(v)
			if !formulas && v.Kind() == table.KindString && text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0 {
				text = "'" + text
			}
			// A row of one empty cell is quoted, or it would read as a blank line.
			if strings.ContainsAny(text, "\",\r\n") || text == "" && len(names) == 1 {
				text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
			dst = append(dst, text...)
		}
		return append(dst, '\n')
	}
	return rowFormat{
		head: string(line(nil, func(k int) table.Value { return table.String(names[k]) })),
		row: func(dst []byte, i int) []byte {
			return line(dst, func(k int) table.Value { return columns[k].ValueAt(i) })
		},
	}
}

// widestColumn caps the padding, so that one long cell does not spread every row. Longer cells are still printed whole.
const widestColumn = 60

func alignedRows(t *table.Table) rowFormat {
	names, columns := namedColumns(t)
	shown := func(k, i int) string {
		v := columns[k].ValueAt(i)
		if v.IsNull() {
			return "null"
		}
		return printable(cellText(v))
	}
	widths := make([]int, len(names))
	for k, name := range names {
		widths[k] = cells(printable(name))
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
	return rowFormat{
		head: string(line(nil, func(k int) string { return printable(names[k]) })),
		row:  func(dst []byte, i int) []byte { return line(dst, func(k int) string { return shown(k, i) }) },
	}
}

// printable makes text safe to print on a terminal, and keeps it on one line.
func printable(s string) string { return diag.Printable(s) }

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
