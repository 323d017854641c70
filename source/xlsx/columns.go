package xlsx

import (
	"bytes"
	"slices"
	"strings"

	"github.com/prism/prism/internal/notation"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/csv"
	"github.com/prism/prism/table"
)

// table makes a column of each of the sheet's that has a name or a cell.
func (b *book) table(rows []row) (*table.Table, error) {
	header, body, err := b.split(rows)
	if err != nil {
		return nil, err
	}
	used := usedColumns(header, body, len(b.opts.Header))
	if err := b.take(int64(len(used)) * int64(len(body)) * cellSize); err != nil {
		return nil, err
	}
	names, values := b.names(header, used), make([][]table.Value, len(used))
	for i := range values {
		values[i] = make([]table.Value, len(body))
	}
	sentinels := notation.Sentinels(b.opts.Missing)
	for i, r := range body {
		for _, c := range r.cells {
			if c.value.IsNumber() && slices.Contains(sentinels, c.value.Float()) {
				continue
			}
			at, _ := slices.BinarySearch(used, c.column)
			values[at][i] = c.value
		}
	}
	mixed, err := b.readTextAsNumbers(names, values, body)
	if err != nil {
		return nil, err
	}
	b.checkSums(values, len(body))
	columns := make([]table.Column, len(values))
	for i := range values {
		if slices.Contains(mixed, i) {
			columns[i] = table.ColumnOf(values[i]...)
		} else {
			columns[i] = settle(values[i])
		}
		values[i] = nil
	}
	if len(columns) == 0 {
		return table.NoFields(0), nil
	}
	return table.FromColumns(names, columns, b.opts.Limits)
}

// usedColumns lists the columns that have a cell, and the first few from the leftmost of those, which have been given names.
func usedColumns(header row, body []row, named int) (used []int) {
	var has table.NullBitmap
	for _, rows := range [][]row{{header}, body} {
		for _, r := range rows {
			for _, c := range r.cells {
				has.Set(c.column)
			}
		}
	}
	left := 0
	for left = range has.All {
		break
	}
	for i := range named {
		has.Set(left + i)
	}
	return slices.Collect(has.All)
}

// longestNumber is more bytes than any number has, with its signs and separators.
const longestNumber = 64

// readTextAsNumbers replaces the text cells of each column in which all of them are numbers or stand for
// none. The CSV reader decides, so a sheet and its export agree, and take the same settings.
// It returns the columns in which that reader keeps a few words among the numbers.
func (b *book) readTextAsNumbers(names []string, values [][]table.Value, body []row) (mixed []int, err error) {
	var texts []int
	opts := source.Options{Limits: b.opts.Limits, Settings: source.Settings{
		Type: "csv", Delimiter: "\t", Skip: new(0), Decimal: b.opts.Decimal, Thousands: b.opts.Thousands, Missing: b.opts.Missing,
	}}
	for i, column := range values {
		if slices.ContainsFunc(column, func(v table.Value) bool { return v.Kind() == table.KindString }) {
			texts, opts.Header = append(texts, i), append(opts.Header, names[i])
		}
	}
	if texts == nil {
		return nil, nil
	}
	opts.Header = append(opts.Header, "\x01", "\x02")
	text := asDelimited(values, texts, body)
	if len(body) > 0 { // a line stands for each row that is left out, so that the hint about a total counts them
		text, opts.SkipLast = append(text, strings.Repeat("x\n", b.opts.SkipLast)...), b.opts.SkipLast
	}
	file := source.BytesFile(source.FileInfo{Name: b.name}, text)
	s, err := csv.Format().Open(b.ctx, file, opts)
	if err != nil {
		return nil, err
	}
	parsed, warnings, err := source.NewRead(s).Within(opts.Limits).Table(b.ctx)
	if err != nil {
		return nil, err
	}
	b.warnings = append(b.warnings, warnings...)
	for i, at := range texts {
		numbers := parsed.Columns()[i]
		if numbers.Kind() == table.KindAny {
			mixed = append(mixed, at)
		}
		if numbers.Kind() != table.KindString {
			for row, v := range values[at] {
				if n := numbers.ValueAt(row); v.Kind() == table.KindString && n.Kind() != table.KindString {
					values[at][row] = n
				}
			}
		}
	}
	return mixed, s.Close()
}

// asDelimited writes the text cells of some columns, with 0 for any other cell. A row's line is its number in the sheet.
// Two more columns follow: 0 if the row has a number, which tells a total from a note, and a word that keeps it from being empty.
func asDelimited(values [][]table.Value, columns []int, body []row) []byte {
	var out bytes.Buffer
	line := 1
	for i, r := range body {
		for ; line < min(r.number, 1<<20); line++ {
			out.WriteByte('\n')
		}
		for _, at := range columns {
			switch v := values[at][i]; {
			case v.IsNull():
			case v.Kind() != table.KindString:
				out.WriteByte('0')
			case len(v.Str()) > longestNumber || strings.ContainsFunc(strings.TrimSpace(v.Str()), func(r rune) bool { return r < ' ' || r == '"' || r == '\ufeff' }):
				out.WriteString("text")
			default:
				out.WriteString(strings.TrimSpace(v.Str()))
			}
			out.WriteByte('\t')
		}
		if slices.ContainsFunc(r.cells, func(c cell) bool { return c.value.IsNumber() }) {
			out.WriteByte('0')
		}
		out.WriteString("\tx\n")
		line++
	}
	return out.Bytes()
}

// settle gives a column one kind: dates among times are times, and any other mixture but of numbers is text.
func settle(values []table.Value) table.Column {
	kind := table.KindNull
	for _, v := range values {
		switch k := v.Kind(); {
		case v.IsNull() || k == kind:
		case kind == table.KindNull:
			kind = k
		case k.IsNumber() && kind.IsNumber():
			kind = table.KindFloat
		case k.IsTime() && kind.IsTime():
			kind = table.KindTimestamp
		default:
			kind = table.KindString
		}
	}
	out := table.NewBuilder(kind, len(values))
	for _, v := range values {
		switch {
		case v.IsNull():
			v = table.Null()
		case kind == table.KindString:
			v = table.String(v.String())
		case kind == table.KindTimestamp:
			v = table.WallTimestamp(v.Micros())
		}
		out.Append(v)
	}
	return out.Column()
}
