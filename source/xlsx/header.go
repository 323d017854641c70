package xlsx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source/internal/heading"
	"github.com/prism/prism/table"
)

const (
	sampleRows = 200 // show the shape of the table
	maxTitles  = 30  // rows with cells above the header
)

func isTyped(c cell) bool { return c.value.Kind() != table.KindString }

func (r row) allText() bool { return !slices.ContainsFunc(r.cells, isTyped) }
func (r row) last() int     { return r.cells[len(r.cells)-1].column }

// usual returns the measure that most cells' rows have, or the greater of two that tie.
func usual(rows []row, measure func(row) int) (best int) {
	counts := map[int]int{}
	for _, r := range rows {
		m := measure(r)
		if counts[m] += len(r.cells); counts[m] > counts[best] || (counts[m] == counts[best] && m > best) {
			best = m
		}
	}
	return best
}

// findHeader returns how many rows are titles and notes above the header.
func findHeader(rows []row) int {
	rows = rows[:min(len(rows), sampleRows)]
	width, right := usual(rows, func(r row) int { return len(r.cells) }), usual(rows, row.last)
	gapAfter := func(i int) bool { return rows[i+1].number > rows[i].number+1 }
	// A sure header is a full row of text over one that is not all text.
	sure := func(i int) bool {
		return i+1 < len(rows) && rows[i].allText() && len(rows[i].cells) >= width && !rows[i+1].allText()
	}
	for i := range min(len(rows)-1, maxTitles) {
		filled := len(rows[i].cells)
		short := filled < width && rows[i].last() < right
		switch {
		case short && (2*filled <= width || gapAfter(i) || sure(i+1)):
		case filled < width && 2*filled <= width+1 && sure(i+1): // names for groups of columns
		case filled == 1 && width > 2:
		case filled <= 2 && gapAfter(i) && sure(i+1): // a label and its value
		default:
			return i
		}
	}
	if len(rows) <= maxTitles && len(rows[len(rows)-1].cells) > 1 {
		return len(rows) - 1
	}
	return 0
}

// split returns the header, which is empty if the settings give the names, and the rows under it.
func (b *book) split(rows []row) (header row, body []row, err error) {
	// The rows that are left out have no say in finding the header, but the header is never one of them.
	least := 0
	if b.opts.Header == nil {
		least = 1
		if skip := b.opts.Skip; skip != nil {
			least += slices.IndexFunc(rows, func(r row) bool { return r.number > *skip })
		}
	}
	rows = rows[:max(least, len(rows)-b.opts.SkipLast)]
	switch skip := b.opts.Skip; {
	case skip != nil:
		if rows = slices.DeleteFunc(rows, func(r row) bool { return r.number <= *skip }); len(rows) == 0 && b.opts.Header == nil {
			return header, nil, diag.Errorf(diag.SourceFormat, "", "%q has no cells below row %d", b.name, *skip).WithHint("set format.skip to the number of rows above the header")
		}
	case b.opts.Header == nil:
		titles := findHeader(rows)
		if rows = rows[titles:]; titles > 0 {
			b.warn(fmt.Sprintf("set format.skip to %d to confirm that, or to the number of rows above the header", rows[0].number-1),
				"the header of %q was taken to be row %d, and the text above it left out", b.name, rows[0].number)
		}
		if len(rows) > 1 && rows[0].resembles(rows[1:]) {
			b.warn(fmt.Sprintf("if it is a row, list the names of the columns in format.header; if not, set format.skip to %d to confirm that", rows[0].number-1),
				"row %d of %q looks like a row of data, but was read as the header", rows[0].number, b.name)
		}
		if len(rows) > 3 && isUnits(rows[1], rows[2], rows[3]) {
			b.warn(fmt.Sprintf("if it is, set format.skip to %d to use it as the header; or to %d, with the names in format.header, to leave it out", rows[1].number-1, rows[1].number),
				"row %d of %q looks like units or a second header, but was read as a row", rows[1].number, b.name)
		}
	}
	if b.opts.Header != nil {
		return header, rows, nil
	}
	return rows[0], rows[1:], nil
}

// resembles reports whether a header looks like the first of the rows under it.
func (r row) resembles(rows []row) bool {
	var below [][]heading.Cell
	for _, next := range rows[:min(len(rows), 4)] {
		below = append(below, next.under(r))
	}
	return heading.IsRow(r.under(r), below)
}

// under describes the cells of a row in the columns of a header.
func (r row) under(header row) []heading.Cell {
	cells := make([]heading.Cell, len(header.cells))
	for i, name := range header.cells {
		at, ok := r.find(name.column)
		if !ok {
			continue
		}
		switch v := r.cells[at].value; {
		case v.IsNumber():
			cells[i] = heading.Cell{IsNumber: true, Number: v.Float()}
		case v.Kind() == table.KindString:
			cells[i] = heading.Text(v.Str())
		default:
			cells[i].IsDate = v.Kind().IsTime()
		}
	}
	return cells
}

// isUnits reports whether a row is all text, and has a word over a column in which the next two have numbers.
func isUnits(r, next, after row) bool {
	return r.allText() && slices.ContainsFunc(r.cells, func(c cell) bool {
		i, inNext := next.find(c.column)
		j, inAfter := after.find(c.column)
		word := strings.ToLower(strings.TrimSpace(c.value.Str()))
		return inNext && inAfter && next.cells[i].value.IsNumber() && after.cells[j].value.IsNumber() &&
			!strings.ContainsAny(word, "0123456789#") && !slices.Contains([]string{"na", "n/a", "nan", "null", "none", "-", "?"}, word)
	})
}

// names names the columns of the sheet that are in use, so that none is empty or repeated.
func (b *book) names(header row, columns []int) []string {
	names, taken, uses := make([]string, len(columns)), map[string]bool{}, map[string]int{}
	for i, column := range columns {
		if at, ok := header.find(column); ok {
			names[i] = strings.TrimSpace(header.cells[at].value.String())
		} else if i < len(b.opts.Header) {
			names[i] = strings.TrimSpace(b.opts.Header[i])
		}
		taken[names[i]] = true
	}
	warned := false
	for i, name := range names {
		if uses[name]++; name != "" && uses[name] == 1 {
			continue
		}
		if names[i] = fmt.Sprintf("%s_%d", name, uses[name]); name == "" {
			names[i] = fmt.Sprintf("column%d", i+1)
		}
		for taken[names[i]] {
			names[i] += "_"
		}
		if taken[names[i]] = true; name != "" && !warned {
			warned = true
			b.warn("rename them in the file, or list the names in format.header and set format.skip to the header's row",
				"%q has more than one column named %q; the second is called %q", b.name, name, names[i])
		}
	}
	return names
}
