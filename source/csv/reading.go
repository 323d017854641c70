package csv

import (
	"slices"
	"strings"

	"github.com/prism/prism/source/internal/heading"
)

// record is one of the first rows of a file, read with some delimiter.
type record struct {
	cells      []string
	used       int  // cells up to the last that is not empty
	start, end int  // in the text
	afterGap   bool // an empty row comes before it
	spaced     bool // a space follows a delimiter, as in prose
}

// reading is how well a delimiter explains the first rows.
type reading struct {
	delimiter byte
	records   []record
	header    int     // its place in records
	width     int     // of most records
	fit       float64 // the share of records of that width
}

// read parses the first rows of text with one delimiter, and rates the result.
func read(text []byte, d dialect, findHeader bool) reading {
	const maxRecords, usuallyEnough = 64, 16 << 10
	r := reading{delimiter: d.delimiter}
	if _, rest := cutLine(text[min(len(text), usuallyEnough):]); countLines(text[:len(text)-len(rest)]) > 4*maxRecords {
		text = text[:len(text)-len(rest)]
	}
	p := newParser(dialect{delimiter: d.delimiter, quoting: d.quoting, trim: d.delimiter != ' '}, 0, nil)
	p.reset(append(make([]byte, 0, len(text)+padding), text...), 0)
	widths := map[int]int{}
	var cells []span
	for end := 0; len(r.records) < maxRecords && p.nextRow(); end = p.at {
		if cells = p.rest(cells[:0]); p.unclosed {
			break
		}
		rec := record{cells: make([]string, len(cells)), start: p.rowStart, end: p.at, afterGap: end > 0 && countLines(text[end-1:p.rowStart]) > 1}
		row := string(p.buf[p.rowStart:p.at])
		rec.spaced = strings.Contains(row, string(rune(d.delimiter))+" ")
		for i, c := range cells {
			if rec.cells[i] = strings.TrimSpace(row[int(c.start)-p.rowStart : int(c.end)-p.rowStart]); rec.cells[i] != "" {
				rec.used = i + 1
			}
		}
		r.records = append(r.records, rec)
		if widths[len(cells)]++; widths[len(cells)] >= widths[r.width] {
			r.width = len(cells)
		}
	}
	if len(r.records) == 0 {
		return r
	}
	if findHeader {
		r.header = r.findHeader()
	}
	if len(r.records[r.header].cells) > 1 {
		r.fit = float64(widths[max(r.width, 2)]) / float64(len(r.records))
	}
	return r
}

// beats reports whether r explains the text better than a likelier delimiter does.
func (r reading) beats(likelier reading) bool {
	switch {
	case r.fit == 0 || likelier.fit == 0:
		return r.fit > 0 || (likelier.fit == 0 && likelier.width > 1 && likelier.delimiter != ',' && r.width == 1)
	case r.header > likelier.header && len(likelier.records[likelier.header].cells) == likelier.width:
		return false // some column's values hold the character
	case r.fit != likelier.fit:
		return r.fit > likelier.fit
	}
	// Commas turn up in names and numbers far more often than the others do.
	return likelier.delimiter != '\t' && (r.width > likelier.width || (r.width == likelier.width && r.delimiter != ','))
}

// findHeader returns the first record, unless it is a title or note: narrower
// than the rows below, with something under it that makes a better header.
func (r reading) findHeader() int {
	counts, usual := map[int]int{}, 0
	for _, rec := range r.records {
		if counts[rec.used]++; counts[rec.used] >= counts[usual] {
			usual = rec.used
		}
	}
	at := 0
	for at < len(r.records) && (r.records[at].used < usual || r.isComment(at)) {
		at++
	}
	if at == len(r.records) || usual < 2 {
		return 0
	}
	// A title may hold delimiters, but then it stands apart from a header of words.
	for i := at + 1; i < min(at+4, len(r.records)-1); i++ {
		if rec := r.records[i]; rec.afterGap && rec.used >= usual && !rec.hasNumber() && r.records[i+1].hasNumber() && i*2 < len(r.records) {
			at = i
			break
		}
	}
	if at == 0 {
		return 0
	}
	header := r.records[at]
	notes := !slices.ContainsFunc(r.records[:at], func(rec record) bool { return rec.used > 1 && !strings.HasPrefix(rec.cells[0], "#") })
	words := !header.hasNumber()
	names := words || header.hasYears() || !isNumber(header.cells[0]) && heading.HasSteps(header.contents())
	numbersBelow := slices.ContainsFunc(r.records[at+1:], record.hasNumber)
	if (words && numbersBelow) || (header.afterGap && (words || notes)) || (notes && (usual > 2 || r.isTitleOfTwoColumns(header)) && names) {
		return at
	}
	return 0
}

// isComment reports whether a record that starts with # is a comment, and not a header such as "#,name" or "# x,y".
func (r reading) isComment(at int) bool {
	rec, below := r.records[at], r.records[at+1:]
	if !strings.HasPrefix(rec.cells[0], "#") {
		return false
	}
	return len(rec.cells) != r.width || len(below) > 1 && strings.HasPrefix(rec.cells[0], "# ") &&
		(strings.HasPrefix(below[0].cells[0], "# ") || !below[0].hasNumber() && below[1].hasNumber())
}

// isTitleOfTwoColumns tells a title from the name of one column whose values hold the delimiter.
// A program would have put such values in quotes, if it is a comma or a tab.
func (r reading) isTitleOfTwoColumns(header record) bool {
	title := r.records[0]
	return !isNumber(header.cells[0]) && (len(strings.Fields(title.cells[0])) > 2 ||
		len(title.cells) == 1 && !header.spaced && (r.delimiter == ',' || r.delimiter == '\t'))
}

// resembles reports whether a header looks like the first of the rows under it.
func (r record) resembles(rows []record) bool {
	var below [][]heading.Cell
	for _, row := range rows[:min(len(rows), 4)] {
		below = append(below, row.contents())
	}
	return len(below) > 0 && heading.IsRow(r.contents()[:r.used], below)
}

func (r record) contents() []heading.Cell {
	cells := make([]heading.Cell, len(r.cells))
	for i, cell := range r.cells {
		n, ok := parseNumber([]byte(cell), pointStyle)
		if !ok {
			n, ok = parseNumber([]byte(cell), commaStyle)
		}
		if cells[i] = (heading.Cell{IsNumber: ok, Number: n.float}); !ok {
			cells[i] = heading.Text(cell)
		}
	}
	return cells
}

func (r record) hasNumber() bool { return slices.ContainsFunc(r.cells, isNumber) }

func isNumber(cell string) bool {
	_, point := parseNumber([]byte(cell), pointStyle)
	_, comma := parseNumber([]byte(cell), commaStyle)
	return point || comma
}

// isSecondHeader reports whether the first row has no number, and has a word
// over a column of nothing but numbers.
func isSecondHeader(rows []record) bool {
	if len(rows) < 3 || rows[0].hasNumber() {
		return false
	}
	for i, cell := range rows[0].cells {
		_, infinite := parseInfinity([]byte(cell))
		if cell != "" && !infinite && !usuallyMissing([]byte(cell)) &&
			!slices.ContainsFunc(rows[1:], func(r record) bool { return i >= len(r.cells) || !isNumber(r.cells[i]) }) {
			return true
		}
	}
	return false
}

// isRule reports whether a record is the line that Markdown and database shells draw under a header.
// One of short dashes alone could be a row of missing values.
func (r record) isRule() bool {
	line := strings.Join(r.cells, " ")
	return strings.Contains(line, "---") && strings.Trim(line, "-+=: ") == ""
}

// hasYears reports whether the record ends as the header of a table with a column a year does.
func (r record) hasYears() bool {
	last := r.cells[r.used-1]
	return len(last) == 4 && last >= "1800" && last <= "2200"
}
