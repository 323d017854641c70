package csv

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// padding is how many bytes past its text a parser writes and reads.
const padding = 16

const byteOrderMark = "\ufeff"

// quoting is what a quote at the start of a cell means.
type quoting uint8

const (
	quotesAssumed   quoting = iota // it opens a quoted cell, which is reported if it seems to hold rows
	quotesConfirmed                // it opens a quoted cell
	quotesOff                      // it is text
)

// dialect is how cells are written.
type dialect struct {
	delimiter byte // a line feed when rows have one cell
	quoting   quoting
	trim      bool // cells are padded with spaces
	// header is the header's line, which comes again where files have been joined end to end. It may be empty.
	header string
}

// span is the place of a cell in a parser's buffer.
type span struct{ start, end uint32 }

// incident counts the rows or cells that have one fault.
type incident struct {
	count int
	first int64 // the offset of the first in the file
}

func (in *incident) add(other incident) {
	if other.count > 0 && (in.count == 0 || other.first < in.first) {
		in.first = other.first
	}
	in.count += other.count
}

// faults are the irregular rows of some text.
type faults struct {
	short, long incident
	headers     incident // repeat the header, and are left out
	looseQuotes incident // have text after a closing quote
	joined      incident // have a quoted cell whose lines look like rows
}

func (f *faults) add(other faults) {
	f.short.add(other.short)
	f.long.add(other.long)
	f.headers.add(other.headers)
	f.looseQuotes.add(other.looseQuotes)
	f.joined.add(other.joined)
}

// parser cuts whole lines of text into cells. Any of LF, CR and CRLF ends a
// line, and rows with nothing in them are skipped. Quotes count only at the
// start of a cell, and are removed in place.
type parser struct {
	dialect
	buf     []byte // the text, then line feeds
	size    int    // of the text
	base    int64  // the offset of the text in the file
	at      int
	lineEnd byte // a line feed, unless the text has none

	slots []int    // for each column, its place in cells, or -1
	cells [][]span // of the last batch

	faults
	// unclosed says that the text ended inside the quotes of the row at rowStart.
	unclosed  bool
	rowStart  int
	multiline bool // the last cell that cell read has a line end
}

// newParser returns a parser of rows of the given width that keeps some of their columns.
func newParser(d dialect, width int, keep []int) *parser {
	p := &parser{dialect: d, slots: make([]int, width)}
	for i := range p.slots {
		p.slots[i] = -1
	}
	for _, at := range keep {
		if p.slots[at] < 0 {
			p.slots[at], p.cells = len(p.cells), append(p.cells, nil)
		}
	}
	return p
}

// reset starts on new text, which it changes, along with its spare capacity.
func (p *parser) reset(text []byte, base int64) {
	p.buf, p.size, p.base = text, len(text), base
	if p.lineEnd = '\n'; bytes.IndexByte(text, '\n') < 0 {
		p.lineEnd = '\r'
	}
	for range padding {
		p.buf = append(p.buf, '\n')
	}
	p.at, p.faults, p.unclosed = 0, faults{}, false
}

// column returns the cells of a kept column in the last batch.
func (p *parser) column(at int) []span { return p.cells[p.slots[at]] }

// batch parses up to limit rows, and returns how many it found. Short rows are
// padded with empty cells, and long ones cut.
func (p *parser) batch(limit int) int {
	// Wide rows come in fewer to a batch, which bounds the cells held.
	const maxCells = 1 << 19
	limit = min(limit, p.size-p.at, max(1, maxCells/max(1, len(p.cells))))
	for i, cells := range p.cells {
		if cap(cells) < limit {
			cells = make([]span, limit)
		}
		p.cells[i] = cells[:max(limit, 0)]
	}
	rows := 0
	var first byte
	if p.header != "" {
		first = p.header[0]
	}
	for rows < limit && p.nextRow() {
		if c := p.buf[p.at]; (c == first || c == byteOrderMark[0]) && p.skipHeader() {
			continue
		}
		if p.row(rows); p.unclosed {
			break
		}
		rows++
	}
	for i := range p.cells {
		p.cells[i] = p.cells[i][:rows]
	}
	return rows
}

// skipHeader moves past a row that repeats the header, and reports whether there was one.
func (p *parser) skipHeader() bool {
	row, n := bytes.TrimPrefix(p.buf[p.at:], []byte(byteOrderMark)), len(p.header)
	if n == 0 || len(row) <= n || row[n] != '\n' && row[n] != '\r' || string(row[:n]) != p.header {
		return false
	}
	p.headers.add(incident{1, p.base + int64(p.at)})
	p.at = len(p.buf) - len(row) + n + 1
	return true
}

// nextRow moves past empty rows, and reports whether there is another.
func (p *parser) nextRow() bool {
	for i := p.at; i < p.size; i++ {
		switch c := p.buf[i]; {
		case c == '\n' || c == '\r':
			p.at = i + 1
		case c == '"' && len(p.slots) > 1 && p.buf[i+1] == '"' && p.buf[i+2] != '"' && p.quoting != quotesOff:
			i++
		case c != p.delimiter && c != ' ' && c != '\t' && c != 0x1a: // DOS ends a file with Ctrl-Z
			p.rowStart = p.at
			return true
		}
	}
	p.at = p.size
	return false
}

func (p *parser) row(row int) {
	buf, at, more := p.buf, p.at, true
	delimiters := ones * uint64(p.delimiter)
	for i, slot := range p.slots {
		var cell span
		if buf[at] == '"' || p.trim {
			if cell, at = p.cell(at); p.multiline && p.holdsRows(cell, i) {
				p.joined.add(incident{1, p.base + int64(p.rowStart)})
			}
		} else {
			cell.start = uint32(at)
			at = cellEnd(buf, at, delimiters)
			cell.end = uint32(at)
		}
		if slot >= 0 {
			p.cells[slot][row] = cell
		}
		more = buf[at] != '\n' && buf[at] != '\r'
		at++
		if !more {
			if i+1 < len(p.slots) {
				p.pad(row, i+1)
			}
			break
		}
	}
	if p.at = at; more {
		for _, cell := range p.rest(nil) {
			if len(bytes.TrimSpace(buf[cell.start:cell.end])) > 0 {
				p.long.add(incident{1, p.base + int64(p.rowStart)})
				break
			}
		}
	}
}

// holdsRows reports whether each line of a quoted cell would be a whole row if its quotes were text.
// A doubled quote shows that they are not, and a space after the delimiter that the cell is prose.
func (p *parser) holdsRows(cell span, column int) bool {
	text, delimiter, last := p.buf[cell.start:cell.end], []byte{p.delimiter}, len(p.slots)-1
	if p.quoting != quotesAssumed || last < 1 {
		return false
	}
	line, rest := cutLine(text)
	if column+bytes.Count(line, delimiter) != last {
		return false
	}
	for bytes.ContainsAny(rest, "\r\n") {
		if line, rest = cutLine(rest); len(line) > 0 && bytes.Count(line, delimiter) != last {
			return false
		}
	}
	prose := !p.trim && bytes.Count(text, []byte{p.delimiter, ' '}) == bytes.Count(text, delimiter)
	return bytes.Count(rest, delimiter) == column && !prose && bytes.IndexByte(text, '"') < 0
}

func (p *parser) pad(row, from int) {
	p.short.add(incident{1, p.base + int64(p.rowStart)})
	for _, slot := range p.slots[from:] {
		if slot >= 0 {
			p.cells[slot][row] = span{}
		}
	}
}

// rest appends the cells from here to the end of the row.
func (p *parser) rest(cells []span) []span {
	for {
		cell, end := p.cell(p.at)
		cells, p.at = append(cells, cell), end+1
		if c := p.buf[end]; c == '\n' || c == '\r' {
			return cells
		}
	}
}

// cell reads any cell, and returns it with the position of the byte that ends it.
func (p *parser) cell(at int) (span, int) {
	buf := p.buf
	for p.trim && buf[at] == ' ' {
		at++
	}
	start, out := at, at // out is the end of the unquoted text so far
	p.multiline = false
	if buf[at] == '"' && p.quoting != quotesOff {
		start, out, at = at+1, at+1, at+1
		for {
			n := nearQuote(buf, at)
			if n < 0 {
				if n = bytes.IndexByte(buf[at:p.size], '"'); n < 0 {
					p.unclosed, p.multiline = true, false
					return span{}, p.size
				}
				p.multiline = p.multiline || bytes.IndexByte(buf[at:at+n], p.lineEnd) >= 0
			}
			if out != at {
				copy(buf[out:], buf[at:at+n])
			}
			out, at = out+n, at+n+1
			if buf[at] != '"' {
				break
			}
			buf[out] = '"'
			out, at = out+1, at+1
		}
	}
	// Text after a closing quote is kept, as spreadsheets keep it.
	end := cellEnd(buf, at, ones*uint64(p.delimiter))
	tail := buf[at:end]
	if at > start && len(tail) > 0 && len(bytes.TrimSpace(tail)) > 0 {
		p.looseQuotes.add(incident{1, p.base + int64(p.rowStart)})
	}
	if p.trim {
		tail = bytes.TrimRight(tail, " ")
	}
	out += copy(buf[out:], tail)
	return span{uint32(start), uint32(out)}, end
}

const ones, highs = 0x0101010101010101, 0x8080808080808080

// nearQuote returns the distance to a quote in the next 16 bytes, or -1 if
// there is none before a control character. It searches as cellEnd does.
func nearQuote(buf []byte, at int) int {
	for n := 0; n < 16; n += 8 {
		w := binary.LittleEndian.Uint64(buf[at+n:])
		q := w ^ ones*'"'
		if found := ((q-ones)&^q | (w-ones*('\r'+1))&^w) & highs; found != 0 {
			if n += bits.TrailingZeros64(found) >> 3; buf[at+n] == '"' {
				return n
			}
			break
		}
	}
	return -1
}

// cellEnd finds the next delimiter or line end, eight bytes at a time.
// Subtracting from each byte of a word borrows from the top bit of the first
// one that is smaller, which finds control characters and, after an exclusive
// or, the delimiter.
func cellEnd(buf []byte, at int, delimiters uint64) int {
	for {
		w := binary.LittleEndian.Uint64(buf[at:])
		d := w ^ delimiters
		found := ((d-ones)&^d | (w-ones*('\r'+1))&^w) & highs
		if found == 0 {
			at += 8
			continue
		}
		at += bits.TrailingZeros64(found) >> 3
		if c := buf[at]; c == byte(delimiters) || c == '\n' || c == '\r' {
			return at
		}
		at++
	}
}
