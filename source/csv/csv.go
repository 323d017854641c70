// Package csv reads delimited text as people save it.
//
// Opening a file works out its delimiter, header and number formats from its
// first rows. A scan cuts it at fixed byte offsets and parses the pieces on
// every core. If a later row shows a guess to be wrong, the scan restarts, and
// the next one looks at every row first; so a column's kind always comes from
// all its rows.
//
// A column whose cells are all numbers or missing is an Int or Float column
// that keeps their spellings. Any other is text, dates included; but where
// words stray among numbers that are written with separators or a currency, or
// listed as missing, the column is Any, so that every step reads the same numbers.
package csv

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

const (
	// splitSize is the distance in bytes between the offsets at which a file is cut.
	splitSize = 1 << 20
	// sampleSize is how many bytes the first guesses are made from.
	sampleSize = 256 << 10
)

// Format returns the format of the types csv, tsv and dsv. It claims any text,
// so it belongs last in an engine's list.
func Format() source.Format {
	return source.Format{
		Types:      []string{"csv", "tsv", "dsv"},
		Extensions: []string{"psv", "tab"},
		Sniff:      func(head []byte) bool { return bytes.IndexByte(head, 0) < 0 },
		Open: func(ctx context.Context, f source.File, opts source.Options) (source.Source, error) {
			return open(ctx, f, opts, splitSize, sampleSize)
		},
	}
}

// file is an open file of delimited text.
type file struct {
	source.File
	layout
	info      source.Info
	size      int64 // up to the rows that are left out at the end
	lim       limits.Limits
	numbers   numberRules
	splitSize int64
	rowSize   float64 // the sample's mean, in bytes

	wrong atomic.Bool // a guess has failed, so no more are made

	mu      sync.Mutex
	columns []column
	starts  []int64 // of each split and then the end, once they have been checked
}

func open(ctx context.Context, f source.File, opts source.Options, splitSize, sampleSize int64) (source.Source, error) {
	s := &file{File: f, info: opts.Info(f.Info()), size: f.Info().Size, lim: opts.Limits, splitSize: splitSize}
	var err error
	if s.numbers, err = newNumberRules(opts.Settings); err != nil {
		return nil, err
	}
	sample, err := s.readSample(ctx, sampleSize)
	if err != nil {
		return nil, err
	}
	whole := int64(len(sample)) == s.size
	if s.layout, err = findLayout(sample, whole, s.info.Name, opts.Settings); err != nil {
		return nil, err
	}
	if opts.SkipLast > 0 {
		if s.size, err = s.footerStart(ctx, opts.SkipLast); err != nil {
			return nil, err
		}
		if s.size <= int64(len(sample)) {
			sample, whole = sample[:s.size], true
		}
		if whole && s.size > s.start { // the rows that are left out have no say in the layout
			if s.layout, err = findLayout(sample, whole, s.info.Name, opts.Settings); err != nil {
				return nil, err
			}
		}
	}
	if whole && len(bytes.TrimSpace(sample[s.start:])) == 0 {
		s.size = s.start
	}
	// Each column costs a profile, and buffers in every scan.
	if err := s.lim.Check(limits.Memory, 1024*float64(len(s.names)), "", "the columns of "+s.info.Name); err != nil {
		return nil, err
	}
	all := make([]int, len(s.names))
	for i := range all {
		all[i] = i
	}
	p := newParser(s.dialect, len(s.names), all)
	p.reset(sample[s.start:], s.start)
	profiles, rows := s.profile(p, all)
	s.rowSize = float64(int64(len(sample))-s.start) / float64(max(rows, 1))
	s.numbers.learn(profiles, s.delimiter)
	for _, prof := range profiles {
		s.columns = append(s.columns, s.numbers.decide(prof, whole))
	}
	if whole && s.size > s.start {
		s.starts = []int64{s.start, s.size}
	}
	if err := s.checkTotals(ctx, sample, opts.SkipLast); err != nil {
		return nil, err
	}
	return s, nil
}

// readSample returns whole lines from the start of the file: at least size
// bytes, and enough to show the layout of very long rows.
func (s *file) readSample(ctx context.Context, size int64) ([]byte, error) {
	const enoughLines, enoughBytes = 8, 16 << 20
	for ; ; size *= 4 {
		end, err := s.nextLine(ctx, size)
		if err != nil {
			return nil, err
		}
		sample, err := s.read(nil, 0, end)
		if err != nil || end == s.size || end > enoughBytes || countLines(sample) >= enoughLines {
			return sample, err
		}
	}
}

func (s *file) Info() source.Info { return s.info }

func (s *file) Schema() table.Schema {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.schema()
}

func (s *file) schema() table.Schema {
	schema := make(table.Schema, len(s.names))
	for i, name := range s.names {
		schema[i] = table.Field{Name: name, Kind: s.columns[i].kind}
	}
	return schema
}

func (s *file) Scan(ctx context.Context, req source.Request) (*source.Scan, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, positions, err := req.Bind(s.schema())
	if err != nil {
		return nil, err
	}
	if s.size > s.start {
		exact := req.Exact || s.wrong.Load()
		if exact || slices.ContainsFunc(positions, func(at int) bool { return s.columns[at].unsure }) {
			if err := s.survey(ctx, positions); err != nil {
				return nil, err
			}
		}
	}
	return s.newScan(req, positions), nil
}

// read returns the bytes from start up to end, in buf if they fit, with the
// spare capacity that a parser needs.
func (s *file) read(buf []byte, start, end int64) ([]byte, error) {
	const maxPiece = 1<<31 - 1 // a parser's offsets have 32 bits
	n := end - start
	if err := s.lim.Check(limits.Memory, 2*float64(n), "", "a row of "+s.info.Name); err != nil {
		return nil, err
	}
	if n > maxPiece {
		return nil, diag.Errorf(diag.SourceMalformed, "", "%q has a row of more than 2 GiB", s.info.Name).
			WithHint("look for a quote that is not closed")
	}
	buf = slices.Grow(buf[:0], int(n)+padding)[:n]
	return buf, source.ReadRange(s.File, buf, start)
}

// nextLine returns the first offset at or after the given one that follows a
// line end, or the size of the file.
func (s *file) nextLine(ctx context.Context, offset int64) (int64, error) {
	for at, step := offset-1, int64(512); offset < s.size && at < s.size; at, step = at+step, min(step*8, splitSize) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		buf, err := s.read(nil, at, min(at+step, s.size))
		if err != nil {
			return 0, err
		}
		if i := bytes.IndexAny(buf, "\r\n"); i >= 0 {
			return at + int64(i) + 1, nil
		}
	}
	return s.size, nil
}

// line returns the line, from 1, of the byte at an offset. Splits do not know
// their lines, so it counts them when a message needs one.
func (s *file) line(offset int64) int {
	line, afterReturn := 1, false
	var buf []byte
	for at := int64(0); at < offset; at += splitSize {
		var err error
		if buf, err = s.read(buf, at, min(at+splitSize, offset)); err != nil {
			break
		}
		if line += countLines(buf); afterReturn && buf[0] == '\n' {
			line--
		}
		afterReturn = buf[len(buf)-1] == '\r'
	}
	return line
}

func countLines(text []byte) int {
	n := bytes.Count(text, []byte("\r"))
	if n > 0 {
		n -= bytes.Count(text, []byte("\r\n"))
	}
	return n + bytes.Count(text, []byte("\n"))
}

func (s *file) unclosedQuote(offset int64) error {
	return diag.Errorf(diag.SourceMalformed, "", "in %q, a quote in the row at line %d is never closed", s.info.Name, s.line(offset)).
		WithHint(`the file may be cut short; a quote inside a quoted cell is written twice, as ""; if quotes are part of the text, set format.quote to ""`)
}
