package json

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/fileerr"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/legacy"
	"github.com/prism/prism/table"
)

// stream is a file whose rows are decoded a split at a time, and only as far as a scan needs.
type stream struct {
	source.File
	*outline
	info    source.Info
	lim     limits.Limits
	schema  table.Schema
	fieldOf []int     // by key
	buffers sync.Pool // of *buffers
}

type buffers struct{ text, kept []byte }

func (s *stream) Info() source.Info    { return s.info }
func (s *stream) Schema() table.Schema { return s.schema }

func (s *stream) Scan(_ context.Context, req source.Request) (*source.Scan, error) {
	schema, positions, err := req.Bind(s.schema)
	if err != nil {
		return nil, err
	}
	wanted := make([]bool, len(s.schema))
	for _, at := range positions {
		wanted[at] = true
	}
	scan := &source.Scan{Schema: schema, Rows: s.rows}
	if scan.Stats.Files = 1; s.notUTF8 {
		scan.Warnings = func() diag.List { return diag.List{legacy.Warning(s.info.Name)} }
	}
	for i := range len(s.starts) - 1 {
		scan.Splits = append(scan.Splits, func(ctx context.Context, emit func(*source.Batch) error) error {
			scan.Stats.BytesRead.Add(s.starts[i+1] - s.starts[i])
			rows, err := s.decode(s.starts[i], s.starts[i+1], wanted)
			if err != nil {
				return err
			}
			return s.emit(ctx, rows, schema, req.BatchSize(), emit)
		})
	}
	return scan, nil
}

// decode returns the wanted fields of the rows between two offsets. It copies their members
// into rows of their own, so that the values mean just what they would in a file read whole.
func (s *stream) decode(start, end int64, wanted []bool) (_ *table.Table, err error) {
	b, ok := s.buffers.Get().(*buffers)
	if !ok {
		b = &buffers{}
	}
	defer s.buffers.Put(b)
	if b.text, err = read(s.File, b.text, start, end); err != nil {
		return nil, err
	}
	kept, next := b.kept[:0], 0
	kept = append(kept, '{')
	w := walker{
		text: b.text, commas: s.commas,
		member: func(key, value []byte) {
			if next = s.find(key, next) + 1; next > 0 && wanted[s.fieldOf[next-1]] {
				kept = append(append(append(append(kept, key...), ':'), value...), ',')
			}
		},
		endRow: func() { kept, next = append(kept, "}{"...), 0 },
	}
	if w.rows(true) < len(b.text) {
		return nil, fileerr.Changed(s.info.Name)
	}
	if b.kept, kept = kept, kept[:len(kept)-1]; s.notUTF8 {
		kept, _ = legacy.Repair(kept)
	}
	rows, err := table.FromJSONLines(kept, nil, s.lim)
	if d, ok := errors.AsType[diag.Diagnostic](err); ok && d.Code == diag.SourceMalformed {
		_, fault, _ := strings.Cut(d.Message, ": ") // what comes before is a place in the copy
		line, err := s.line(start + int64(s.firstFault(b.text)))
		if err != nil {
			return nil, err
		}
		d.Message = fmt.Sprintf("in %q, invalid JSON at line %d: %s", s.info.Name, line, fault)
		return nil, d
	}
	return rows, err
}

// firstFault returns the position in some rows of the first value that a walk passes but the decoder refuses.
func (s *stream) firstFault(text []byte) int {
	at := -1
	w := walker{text: text, commas: s.commas, endRow: func() {}, member: func(_, value []byte) {
		if at >= 0 {
			return
		}
		if _, err := table.ParseJSON(value); err != nil {
			at = cap(text) - cap(value)
		}
	}}
	w.rows(true)
	return max(at, 0)
}

// line returns the line, from 1, of the byte at an offset. Splits do not know theirs.
func (s *stream) line(offset int64) (line int, err error) {
	var text []byte
	for at := int64(0); at < offset && err == nil; at += splitSize {
		text, err = read(s.File, text, at, min(at+splitSize, offset))
		line += bytes.Count(text, []byte("\n"))
	}
	return line + 1, err
}

func (s *stream) emit(ctx context.Context, rows *table.Table, schema table.Schema, size int, emit func(*source.Batch) error) error {
	batch := &source.Batch{Columns: make([]table.Column, len(schema)), File: s.info.Name, Offset: -1}
	columns := make(map[string]table.Column, len(schema))
	for i, f := range rows.Schema() {
		columns[f.Name] = rows.Columns()[i]
	}
	// A field that this split lacks is made a batch at a time, so wide rows come in fewer to a batch.
	const maxCells = 1 << 19
	size = min(size, max(1, maxCells/max(1, len(schema))))
	for from := 0; from < rows.Len(); from += batch.Rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		batch.Rows = min(size, rows.Len()-from)
		for i, f := range schema {
			batch.Columns[i] = part(columns[f.Name], f.Kind, from, from+batch.Rows)
		}
		if err := emit(batch); err != nil {
			return err
		}
	}
	return nil
}

// part returns some rows of a split's column, which may be nil, in the kind that the whole file's has.
func part(c table.Column, kind table.Kind, from, to int) table.Column {
	if c != nil && c.Kind() == kind {
		return table.Slice(c, from, to)
	}
	b := table.NewBuilder(kind, to-from)
	for row := from; row < to; row++ {
		if c == nil {
			b.Append(table.Undefined())
		} else {
			b.Append(c.ValueAt(row))
		}
	}
	return b.Column()
}

// outlines remembers those of some files by version, so that opening one again reads nothing.
type outlines struct {
	mu    sync.Mutex
	known map[string]*outline
}

func (c *outlines) get(ctx context.Context, version string, s surveyor) (*outline, error) {
	const mostFiles, mostKeys = 256, 1024
	c.mu.Lock()
	o := c.known[version]
	c.mu.Unlock()
	if o != nil {
		return o, nil
	}
	o, err := s.survey(ctx)
	if err == nil && version != "" && len(o.written) <= mostKeys {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.known == nil || len(c.known) == mostFiles {
			c.known = map[string]*outline{}
		}
		c.known[version] = o
	}
	return o, err
}
