package csv

import (
	"context"
	"slices"

	"github.com/prism/prism/internal/locate"
	"github.com/prism/prism/source/internal/legacy"
	"github.com/prism/prism/table"
)

// FindCell implements [locate.Finder].
func (s *file) FindCell(ctx context.Context, name string, matches func(table.Value) bool) (locate.Cell, bool) {
	at := slices.Index(s.names, name)
	s.mu.Lock()
	defer s.mu.Unlock()
	if at < 0 || s.size <= s.start || s.survey(ctx, nil) != nil {
		return locate.Cell{}, false
	}
	c, p := converter{column: s.columns[at], rules: &s.numbers}, newParser(s.dialect, len(s.names), []int{at})
	var text []byte
	for i, start := range s.starts[:len(s.starts)-1] {
		var err error
		if text, err = s.read(text, start, s.starts[i+1]); err != nil || ctx.Err() != nil {
			break
		}
		p.reset(text, start)
		for c.reset(); p.batch(1024) > 0; {
			cells := p.column(at)
			values, ok := c.convert(p, cells)
			for row := 0; ok && row < len(cells); row++ {
				if cell := cells[row]; matches(values.ValueAt(row)) {
					return locate.Cell{Text: legacy.String(p.buf[cell.start:cell.end]), File: s.info.Name, Line: s.line(start + int64(cell.start))}, true
				}
			}
		}
	}
	return locate.Cell{}, false
}
