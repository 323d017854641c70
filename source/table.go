package source

import (
	"context"
	"encoding/hex"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/private"
	"github.com/prism/prism/table"
)

// splitRows is the size of the splits of a table in memory.
const splitRows = 1 << 17

// FromTable returns a source over a table in memory. Its version is the
// table's digest, which is computed if Info is called.
func FromTable(name string, t *table.Table) Source {
	return &tableSource{whole: private.Hold(t), table: t, info: sync.OnceValue(func() Info {
		digest := t.Digest()
		return Info{Name: name, Format: "table", Version: "sha256:" + hex.EncodeToString(digest[:]), Schemaless: true}
	})}
}

// Loaded returns a source over a table that a [Format] has read whole, with
// the warnings that reading it gave. [Options.Info] gives the info.
func Loaded(info Info, t *table.Table, warnings ...diag.Diagnostic) Source {
	s := &tableSource{table: t, info: func() Info { return info }, warnings: warnings}
	if len(warnings) == 0 {
		s.whole = private.Hold(t)
	}
	return s
}

// whole lets a plan take the table without scanning it, where there is no warning to miss.
type whole = private.Part[*table.Table]

type tableSource struct {
	whole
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
