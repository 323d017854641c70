package csv

import (
	"bytes"
	"context"
	"slices"
)

// tailSize is how many bytes at the end of a file are looked at for its last rows.
const tailSize = 4 << 10

// footerStart returns the offset of the first of the last n rows, or of the first row if there are fewer.
func (s *file) footerStart(ctx context.Context, n int) (int64, error) {
	if s.size-s.start > tailSize {
		from, err := s.nextLine(ctx, s.size-tailSize)
		if err != nil {
			return 0, err
		}
		tail, err := s.read(nil, from, s.size)
		if err != nil {
			return 0, err
		}
		// A file ends outside quotes, so the lines after its last quote are rows.
		lines := s.rowStarts(tail, dialect{delimiter: s.delimiter, quoting: quotesOff})
		if at := len(lines) - n; at >= 0 && (s.quoting == quotesOff || bytes.IndexByte(tail[lines[at]:], '"') < 0) {
			return from + int64(lines[at]), nil
		}
	}
	// Only a walk from the top tells whether a quote opens a cell or closes one.
	starts, err := s.findStarts(ctx)
	if err != nil {
		return 0, err
	}
	var text []byte
	for i, start := range slices.Backward(starts[:len(starts)-1]) {
		if text, err = s.read(text, start, starts[i+1]); err != nil {
			return 0, err
		}
		rows := s.rowStarts(text, s.dialect)
		if n <= len(rows) {
			return start + int64(rows[len(rows)-n]), nil
		}
		n -= len(rows)
	}
	return s.start, ctx.Err()
}

// rowStarts returns where in some text the rows start that are not empty.
func (s *file) rowStarts(text []byte, d dialect) (starts []int) {
	p := newParser(d, len(s.names), nil)
	var cells []span
	for p.reset(text, 0); p.nextRow(); cells = p.rest(cells[:0]) {
		starts = append(starts, p.rowStart)
	}
	return starts
}
