// Package rows prints tables as CSV and JSON, for the command and the server alike.
package rows

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Format is a way to print a table.
type Format struct {
	Head, Tail string
	Row        func(dst []byte, i int) []byte
}

// Write prints the head, so many rows, and the tail.
func (f Format) Write(ctx context.Context, w io.Writer, rows int) error {
	out := bufio.NewWriterSize(w, 64<<10)
	_, err := out.WriteString(f.Head)
	for i := 0; i < rows && err == nil; i++ {
		if _, err = out.Write(f.Row(out.AvailableBuffer(), i)); err == nil && i%4096 == 0 {
			err = ctx.Err()
		}
	}
	if err != nil {
		return err
	}
	if _, err := out.WriteString(f.Tail); err != nil {
		return err
	}
	return out.Flush()
}

// Columns returns the columns that a table names.
func Columns(t *table.Table) (names []string, columns []table.Column) {
	names = t.Schema().Names()
	for _, name := range names {
		columns = append(columns, t.Column(name))
	}
	return names, columns
}

// JSON writes an array of objects.
func JSON(t *table.Table) Format {
	return Format{Head: "[", Tail: "\n]\n", Row: func(dst []byte, i int) []byte {
		if i > 0 {
			dst = append(dst, ',')
		}
		return t.Row(i).AppendJSON(append(dst, '\n'))
	}}
}

// CellText writes a value for a person or a spreadsheet. Null is empty, and what is nested is JSON.
func CellText(v table.Value) string {
	switch {
	case v.IsNull():
		return ""
	case v.Kind() == table.KindList, v.Kind() == table.KindObject:
		return string(v.AppendJSON(nil))
	}
	return v.String()
}

// CSV writes a header and the rows. Unless formulas are allowed, ' goes before text that a spreadsheet would run.
func CSV(t *table.Table, formulas bool) Format {
	names, columns := Columns(t)
	line := func(dst []byte, cell func(column int) table.Value) []byte {
		for k := range names {
			if k > 0 {
				dst = append(dst, ',')
			}
			v := cell(k)
			text := CellText(v)
			if !formulas && v.Kind() == table.KindString && looksLikeFormula(text) {
				text = "'" + text
			}
			// A row of one empty cell is quoted, or it would read as a blank line.
			// A spreadsheet may also split at semicolons and tabs, and so find a formula inside a cell.
			if strings.ContainsAny(text, "\",;\t\r\n") || text == "" && len(names) == 1 {
				text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
			dst = append(dst, text...)
		}
		return append(dst, '\n')
	}
	return Format{
		Head: string(line(nil, func(k int) table.Value { return table.String(names[k]) })),
		Row: func(dst []byte, i int) []byte {
			return line(dst, func(k int) table.Value { return columns[k].ValueAt(i) })
		},
	}
}

// looksLikeFormula looks past leading spaces, which a spreadsheet may trim.
func looksLikeFormula(text string) bool {
	text = strings.TrimLeft(text, " \n")
	return text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0
}

// Stack puts the rows of several marks in one table, with the columns of them all.
func Stack(marks []*table.Table, lim limits.Limits) (*table.Table, error) {
	if len(marks) == 1 {
		return marks[0], nil
	}
	names := []string{"mark"}
	for _, t := range marks {
		for _, name := range t.Schema().Names() {
			if !slices.Contains(names[1:], name) {
				names = append(names, name)
			}
		}
	}
	columns := make([]table.Column, len(names))
	for i, name := range names {
		parts := make([]table.Column, len(marks))
		for k, t := range marks {
			if parts[k] = t.Column(name); i == 0 {
				parts[k] = table.Repeat(table.Int(int64(k+1)), t.Len())
			} else if parts[k] == nil {
				parts[k] = table.Repeat(table.Undefined(), t.Len())
			}
		}
		columns[i] = table.Concat(parts...)
	}
	for slices.Contains(names[1:], names[0]) {
		names[0] += "_"
	}
	return table.FromColumns(names, columns, lim)
}
