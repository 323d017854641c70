package csv

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/legacy"
)

// layout is the shape of a file: how its cells are written, what its columns
// are called and where its rows begin.
type layout struct {
	dialect
	names    []string
	start    int64 // of the first row
	notUTF8  bool  // of the header
	warnings diag.List
}

func findLayout(sample []byte, whole bool, name string, settings source.Settings) (layout, error) {
	if head := sample[:min(len(sample), 1024)]; bytes.Count(head, []byte{0}) > 2+len(head)/64 {
		return layout{}, diag.Errorf(diag.SourceMalformed, "", "%q is not text", name).
			WithHint("if it is, set format.encoding; otherwise save it as CSV")
	}
	text, candidates, err := preamble(bytes.TrimLeft(sample, byteOrderMark), settings)
	if err != nil {
		return layout{}, err
	}
	quotes, err := quotingOf(settings)
	if err != nil {
		return layout{}, err
	}
	offset := len(sample) - len(text)
	findHeader := settings.Skip == nil && settings.Header == nil
	best := read(text, dialect{delimiter: candidates[0], quoting: quotes}, findHeader)
	for _, delimiter := range candidates[1:] {
		if r := read(text, dialect{delimiter: delimiter, quoting: quotes}, findHeader); r.beats(best) {
			best = r
		}
	}
	l := layout{dialect: dialect{delimiter: best.delimiter, quoting: quotes}, start: int64(offset)}
	if settings.Header != nil {
		l.setNames(name, settings.Header)
		return l, nil
	}
	if len(best.records) == 0 {
		if len(bytes.Trim(text, " \t\r\n,;|\"\x1a")) > 0 || !whole {
			return l, diag.Errorf(diag.SourceMalformed, "", "cannot find the header of %q", name).
				WithHint("look for a quote that is not closed in its first line, or set format.quote to \"\"")
		}
		l.start = int64(len(sample))
		return l, nil
	}
	header := best.records[best.header]
	l.start = int64(min(offset+header.end, len(sample)))
	line := text[header.start:min(header.end, len(text))]
	l.trim = l.delimiter != ' ' && (bytes.Contains(line, []byte{l.delimiter, ' '}) || bytes.Contains(line, []byte{' ', l.delimiter})) &&
		padded(line, l.dialect)
	if best.header > 0 {
		above := countLines(sample[:offset+header.start])
		l.warn(fmt.Sprintf("set format.skip to %d to confirm that, or to the number of lines above the header", above),
			"the header of %q was taken to be line %d, and the text above it left out", name, above+1)
	}
	if under := best.header + 1; under < len(best.records) && best.records[under].isRule() {
		l.start = int64(min(offset+best.records[under].end, len(sample)))
		best.records = slices.Delete(best.records, under, under+1)
	}
	if len(header.cells) == 1 && len(candidates) > 1 && isQuotedWhole(line, header.cells[0]) {
		l.warn("if each line is a row of several cells, remove the quotes around it; if not, set format.delimiter to confirm that",
			"the header of %q is inside one pair of quotes, so the file was read as one column", name)
	}
	if rows := best.records[best.header+1:]; settings.Skip == nil && isSecondHeader(rows) {
		above := countLines(sample[:offset+rows[0].start])
		l.warn(fmt.Sprintf("if it is, set format.skip to %d to use it as the header; or to %d, with the names in format.header, to leave it out", above, above+1),
			"line %d of %q looks like units or a second header, but was read as a row", above+1, name)
	}
	if rows := best.records[best.header+1:]; settings.Skip == nil && header.resembles(rows) {
		l.warn("if it is a row, list the names of the columns in format.header; if not, set format.skip to confirm that",
			"line %d of %q looks like a row, but was read as the header", countLines(sample[:offset+header.start])+1, name)
	} else if header.used > 1 && !header.hasNumber() {
		l.header = string(bytes.TrimRight(line, "\r\n"))
	}
	// A separator at the end of every line makes no column.
	width := header.used
	for _, r := range best.records[best.header:] {
		width = max(width, min(r.used, len(header.cells)))
	}
	if settings.Skip == nil && header.used == 1 && width > 2 {
		above := countLines(sample[:offset+header.start])
		l.warn(fmt.Sprintf("if it is a title, set format.skip to %d; if not, set it to %d to confirm that", above+1, above),
			"line %d of %q names only the first of %d columns, but was read as the header", above+1, name, width)
	}
	if len(header.cells) == 1 && len(candidates) > 1 {
		l.delimiter = '\n'
	}
	l.setNames(name, header.cells[:width])
	return l, nil
}

func quotingOf(settings source.Settings) (quoting, error) {
	switch q := settings.Quote; {
	case q == nil:
		return quotesAssumed, nil
	case *q == `"`:
		return quotesConfirmed, nil
	case *q == "":
		return quotesOff, nil
	default:
		return 0, diag.Errorf(diag.SourceFormat, "", "format.quote cannot be %q", *q).WithHint(`use "\"", or "" for none`)
	}
}

// isQuotedWhole reports whether the only cell of a header looks like several, as when a spreadsheet
// opens a file with the wrong delimiter and saves it again.
func isQuotedWhole(line []byte, cell string) bool {
	return line[0] == '"' && strings.ContainsAny(strings.ReplaceAll(cell, ", ", ""), ",;\t")
}

// padded reports whether a header has spaces around its names, outside any quotes.
func padded(line []byte, d dialect) bool {
	p := newParser(d, 0, nil)
	p.reset(slices.Clone(line), 0)
	for p.at < p.size {
		first := p.buf[p.at]
		_, end := p.cell(p.at)
		if first == ' ' || (end > p.at && line[end-1] == ' ') {
			return true
		}
		p.at = end + 1
	}
	return false
}

// preamble drops the lines to skip and a sep= line, and returns the delimiters
// that the rest may have, likeliest first.
func preamble(text []byte, settings source.Settings) (rest, delimiters []byte, err error) {
	delimiters = []byte(",\t;|")
	if settings.Type == "tsv" {
		delimiters = []byte("\t,;|")
	}
	line, after := cutLine(text)
	sep, declared := strings.CutPrefix(strings.ToLower(strings.Trim(string(line[:min(len(line), 16)]), `"`)), "sep=")
	if declared = declared && sep != "" && strings.Trim(sep, sep[:1]) == "" && sep[0] < utf8.RuneSelf; declared {
		delimiters = []byte(sep[:1])
	}
	if settings.Skip != nil && *settings.Skip > 0 {
		for n := 0; n < *settings.Skip && len(text) > 0; n++ {
			_, text = cutLine(text)
		}
	} else if declared {
		text = after
	}
	switch d := strings.ReplaceAll(settings.Delimiter, `\t`, "\t"); {
	case d == "":
	case len(d) > 1 || strings.ContainsAny(d, "\"\r\n"):
		return nil, nil, diag.Errorf(diag.SourceFormat, "", "format.delimiter cannot be %q", d).
			WithHint("use one ASCII character other than a quote or a line end")
	default:
		delimiters = []byte(d)
	}
	return text, delimiters, nil
}

func cutLine(text []byte) (line, rest []byte) {
	i := bytes.IndexAny(text, "\r\n")
	if i < 0 {
		return text, text[len(text):]
	}
	if bytes.HasPrefix(text[i:], []byte("\r\n")) {
		return text[:i], text[i+2:]
	}
	return text[:i], text[i+1:]
}

// setNames names the columns, so that none is empty or repeated.
func (l *layout) setNames(file string, cells []string) {
	l.names = make([]string, len(cells))
	taken := make(map[string]bool, len(cells))
	for i, name := range cells {
		if !utf8.ValidString(name) {
			name, l.notUTF8 = string(legacy.AppendUTF8(nil, []byte(name))), true
		}
		l.names[i] = strings.TrimSpace(name)
		taken[l.names[i]] = true
	}
	uses, warned := make(map[string]int, len(cells)), false
	for i, name := range l.names {
		if uses[name]++; name != "" && uses[name] == 1 {
			continue
		}
		l.names[i] = fmt.Sprintf("%s_%d", name, uses[name])
		if name == "" {
			l.names[i] = fmt.Sprintf("column%d", i+1)
		}
		for taken[l.names[i]] {
			l.names[i] += "_"
		}
		taken[l.names[i]] = true
		if name != "" && !warned {
			warned = true
			l.warn("rename them in the file, or list the names in format.header and set format.skip to 1",
				"%q has more than one column named %q; the second is called %q", file, name, l.names[i])
		}
	}
}

func (l *layout) warn(hint, format string, args ...any) {
	l.warnings = append(l.warnings, diag.Warnf(diag.SourceIrregular, "", format, args...).WithHint("%s", hint))
}
