package json

import (
	"bytes"
	"context"
	"runtime"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/source/internal/parallel"
	"github.com/prism/prism/table"
)

// pieceSize is about how many bytes of JSON Lines one core decodes at a time.
const pieceSize = 1 << 20

// decodeLines decodes JSON Lines on every core.
func decodeLines(ctx context.Context, data []byte, lim limits.Limits) (*table.Table, error) {
	var pieces [][]byte
	for rest := data; len(rest) > 0; {
		_, after, _ := bytes.Cut(rest[min(pieceSize, len(rest)):], []byte("\n"))
		pieces, rest = append(pieces, rest[:len(rest)-len(after)]), after
	}
	if len(pieces) < 2 {
		return table.FromJSONLines(data, nil, lim)
	}
	tables, budget := make([]*table.Table, len(pieces)), limits.NewBudget(lim)
	err := parallel.Each(ctx, len(pieces), runtime.GOMAXPROCS(0), func(i int) (err error) {
		if tables[i], err = table.FromJSONLines(pieces[i], nil, lim); err != nil {
			return err
		}
		return budget.Take(tables[i].ByteSize(), "", "the data")
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		// Read in one piece, a row may span lines, and an error has its true line.
		return table.FromJSONLines(data, nil, lim)
	}
	return concat(tables, lim)
}

// concat joins tables whose fields may differ.
func concat(tables []*table.Table, lim limits.Limits) (*table.Table, error) {
	var names []string
	rows, seen := 0, map[string]bool{}
	for _, t := range tables {
		rows += t.Len()
		for _, name := range t.Schema().Names() {
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return table.NoFields(rows), nil
	}
	if err := lim.Check(limits.Memory, 16*float64(rows)*float64(len(names)), "", "the data's cells"); err != nil {
		return nil, err
	}
	cols, parts := make([]table.Column, len(names)), make([]table.Column, len(tables))
	for i, name := range names {
		for j, t := range tables {
			if parts[j] = t.Column(name); parts[j] == nil {
				parts[j] = table.Repeat(table.Undefined(), t.Len())
			}
		}
		cols[i] = table.Concat(parts...)
	}
	return table.FromColumns(names, cols, lim)
}
