package source

import (
	"context"
	"encoding/hex"
	"sync"

	"github.com/prism/prism/table"
)

// splitRows is the size of the splits of a table in memory.
const splitRows = 1 << 17

// FromTable returns a source over a table in memory. Its version is the
// table's digest, which is computed if Info is called.
func FromTable(name string, t *table.Table) Source {
	return &tableSource{t, sync.OnceValue(func() Info {
		digest := t.Digest()
		return Info{Name: name, Format: "table", Version: "sha256:" + hex.EncodeToString(digest[:]), Schemaless: true}
	})}
}

// Loaded returns a source over a table that a format has read whole.
func Loaded(info Info, t *table.Table) Source {
	return &tableSource{t, func() Info { return info }}
}

// TableOf returns the table behind a source made by [FromTable] or [Loaded],
// which saves scanning it, and nil for any other source.
func TableOf(s Source) *table.Table {
	if s, ok := s.(*tableSource); ok {
		return s.table
	}
	return nil
}

type tableSource struct {
	table *table.Table
	info  func() Info
}

func (s *tableSource) Info() Info   { return s.info() }
func (s *tableSource) Close() error { return nil }

func (s *tableSource) Schema() table.Schema {
	if schema := s.table.Schema(); len(schema) > 1 || schema[0].Name != table.Hidden {
		return schema
	}
	return nil
}

func (s *tableSource) Scan(_ context.Context, req Request) (*Scan, error) {
	schema, positions, err := req.Bind(s.table.Schema())
	if err != nil {
		return nil, err
	}
	rows := s.table.Len()
	scan := &Scan{Schema: schema, Rows: int64(rows)}
	for start := 0; start < rows; start += splitRows {
		scan.Splits = append(scan.Splits, func(ctx context.Context, emit func(*Batch) error) error {
			batch := &Batch{Columns: make([]table.Column, len(positions))}
			for from, end := start, min(start+splitRows, rows); from < end; from += batch.Rows {
				if err := ctx.Err(); err != nil {
					return err
				}
				batch.Rows, batch.Offset = min(req.BatchSize(), end-from), int64(from)
				for i, at := range positions {
					batch.Columns[i] = table.Slice(s.table.Columns()[at], from, from+batch.Rows)
				}
				if err := emit(batch); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return scan, nil
}
