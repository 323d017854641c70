package csv

import (
	"bytes"
	"context"
	"runtime"
	"slices"

	"github.com/prism/prism/internal/parallel"
)

// survey replaces the guesses about where splits start, and about the given
// columns, by looking at every row. The caller holds s.mu.
func (s *file) survey(ctx context.Context, columns []int) error {
	if s.starts == nil {
		starts, err := s.findStarts(ctx)
		if err != nil {
			return err
		}
		s.starts = starts
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(at int) bool { return s.columns[at].exact })
	if len(columns) == 0 {
		return nil
	}
	parts := make([][]profile, len(s.starts)-1)
	err := parallel.Each(ctx, len(parts), runtime.GOMAXPROCS(0), func(i int) error {
		text, err := s.read(nil, s.starts[i], s.starts[i+1])
		if err == nil {
			p := newParser(s.dialect, len(s.names), columns)
			p.reset(text, s.starts[i])
			parts[i], _ = s.profile(p, columns)
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, at := range columns {
		var all profile
		for _, part := range parts {
			all.add(part[i])
		}
		s.columns[at] = s.numbers.decide(all, true)
	}
	return nil
}

// findStarts walks the file to find where its splits really start: at the line
// after each fixed offset, or, if that is inside quotes, at the row that holds it.
func (s *file) findStarts(ctx context.Context) ([]int64, error) {
	starts := []int64{s.start}
	p := newParser(s.dialect, len(s.names), nil)
	var text []byte
	for start, cut := s.start, s.start+s.splitSize; start < s.size; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		end, err := s.nextLine(ctx, cut)
		if err != nil {
			return nil, err
		}
		if text, err = s.read(text, start, end); err != nil {
			return nil, err
		}
		cut += s.splitSize
		if bytes.IndexByte(text, '"') >= 0 {
			p.reset(text, start)
			for p.at < p.size {
				p.batch(len(text))
			}
			if p.unclosed {
				if end == s.size {
					return nil, s.unclosedQuote(start + int64(p.rowStart))
				}
				if p.rowStart == 0 { // one long row: look twice as far
					cut += (end - start) / s.splitSize * s.splitSize
				}
				end = start + int64(p.rowStart)
			}
		}
		if end > start {
			start, starts = end, append(starts, end)
		}
	}
	return starts, nil
}
