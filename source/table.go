package source

import (
	"context"
	"encoding/hex"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// splitRows is the size of the splits of a table in memory.
const splitRows = 1 << 17

// FromTable returns a source over a table in memory. Its version is the
// table's digest, which is computed if Info is called.
func FromTable(name string, t *table.Table) Source {
	return &tableSource{table: t, info: sync.OnceValue(func() Info {
		digest := t.Digest()
		return Info{Name: name, Format: "table", Version: "sha256:" + hex.EncodeToString(digest[:]), Schemaless: true}
	})}
}

// Loaded returns a source over a table that a format has read whole, with
// the warnings that reading it gave.
func Loaded(info Info, t *table.Table, warnings ...diag.Diagnostic) Source {
	return &tableSource{t, func() Info { return info }, warnings}
}

// TableOf returns the table behind a source made by [FromTable] or [Loaded],
// which saves scanning it, and nil for any other source or one with warnings.
func TableOf(s Source) *table.Table {
	if s, ok := s.(*tableSource); ok && len(s.warnings) == 0 {
		return s.table
	}
	return nil
}

type tableSource struct {
	table    *table.Table
	info     func() Info
	warnings diag.List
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
	scan := &Scan{Schema: schema, Rows: int64(rows), Warnings: func() diag.List { return s.warnings }}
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
