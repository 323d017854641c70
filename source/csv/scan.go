package csv

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/legacy"
	"github.com/prism/prism/table"
)

// scan reads some columns of a file.
type scan struct {
	source.Scan
	file      *file
	req       source.Request
	positions []int
	columns   []column // as they were when the scan was planned
	starts    []int64  // nil while splits assume that they start outside quotes
	found     []findings

	mu   sync.Mutex
	idle []*worker
}

// findings are the irregularities in one split.
type findings struct {
	faults
	strays  []incident // by column
	notUTF8 bool
}

// worker holds the buffers for reading one split at a time.
type worker struct {
	text       []byte
	parser     *parser
	converters []converter
	batch      source.Batch
}

func (s *file) newScan(req source.Request, positions []int) *source.Scan {
	sc := &scan{file: s, req: req, positions: positions, starts: s.starts}
	for _, at := range positions {
		sc.columns = append(sc.columns, s.columns[at])
		sc.Schema = append(sc.Schema, table.Field{Name: s.names[at], Kind: s.columns[at].kind})
	}
	count := int((s.size - s.start + s.splitSize - 1) / s.splitSize)
	if s.starts != nil {
		count = len(s.starts) - 1
	}
	sc.found = make([]findings, count)
	for i := range count {
		sc.Splits = append(sc.Splits, func(ctx context.Context, emit func(*source.Batch) error) error {
			w := sc.worker()
			defer sc.release(w)
			return sc.read(ctx, w, i, emit)
		})
	}
	if count > 0 {
		sc.Rows = int64(float64(s.size-s.start)/max(s.rowSize, 1) + 0.5)
	}
	sc.Stats.Files, sc.Warnings = 1, sc.warnings
	return &sc.Scan
}

func (sc *scan) worker() *worker {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	if n := len(sc.idle); n > 0 {
		w := sc.idle[n-1]
		sc.idle = sc.idle[:n-1]
		return w
	}
	w := &worker{parser: newParser(sc.file.dialect, len(sc.file.names), sc.positions)}
	w.batch = source.Batch{Columns: make([]table.Column, len(sc.columns)), File: sc.file.info.Name, Offset: -1}
	var unspelt listed.Index[string]
	for i, c := range sc.columns {
		valuesOnly := unspelt.Of(sc.req.ValuesOnly, sc.Schema[i].Name) >= 0
		w.converters = append(w.converters, converter{column: c, rules: &sc.file.numbers, valuesOnly: valuesOnly})
	}
	return w
}

func (sc *scan) release(w *worker) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.idle = append(sc.idle, w)
}

// bounds returns the bytes of a split. If every split that guesses its start
// ends outside quotes, then, from the first on, every guess was right.
func (sc *scan) bounds(ctx context.Context, i int) (start, end int64, err error) {
	if sc.starts != nil {
		return sc.starts[i], sc.starts[i+1], nil
	}
	s := sc.file
	if start = s.start; i > 0 {
		if start, err = s.nextLine(ctx, s.start+int64(i)*s.splitSize); err != nil {
			return 0, 0, err
		}
	}
	end, err = s.nextLine(ctx, s.start+int64(i+1)*s.splitSize)
	return start, end, err
}

func (sc *scan) read(ctx context.Context, w *worker, split int, emit func(*source.Batch) error) error {
	s, p := sc.file, w.parser
	start, end, err := sc.bounds(ctx, split)
	if err != nil {
		return err
	}
	if w.text, err = s.read(w.text, start, end); err != nil {
		return err
	}
	sc.Stats.BytesRead.Add(end - start)
	p.reset(w.text, start)
	for i := range w.converters {
		w.converters[i].reset()
	}
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.batch.Rows = p.batch(sc.req.BatchSize())
		if p.unclosed && sc.starts != nil {
			return s.unclosedQuote(start + int64(p.rowStart))
		}
		ok := !p.unclosed
		for i := 0; ok && i < len(w.converters) && w.batch.Rows > 0; i++ {
			w.batch.Columns[i], ok = w.converters[i].convert(p, p.column(sc.positions[i]))
		}
		if !ok {
			s.wrong.Store(true)
			return source.ErrRestart
		}
		if w.batch.Rows == 0 {
			break
		}
		if err := emit(&w.batch); err != nil {
			return err
		}
	}
	found := findings{faults: p.faults}
	for i := range w.converters {
		c := &w.converters[i]
		found.strays, found.notUTF8 = append(found.strays, c.strays), found.notUTF8 || c.notUTF8
	}
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.found[split] = found
	return nil
}

func (sc *scan) warnings() diag.List {
	s := sc.file
	all := findings{strays: make([]incident, len(sc.columns)), notUTF8: s.notUTF8}
	sc.mu.Lock()
	for _, f := range sc.found {
		all.add(f.faults)
		all.notUTF8 = all.notUTF8 || f.notUTF8
		for i, in := range f.strays {
			all.strays[i].add(in)
		}
	}
	sc.mu.Unlock()
	list := slices.Clone(s.warnings)
	report := func(in incident, one, many, hint string) {
		if in.count == 1 {
			list = append(list, diag.Warnf(diag.SourceIrregular, "", "in %q, 1 %s, at line %d", s.info.Name, one, s.line(in.first)).WithHint("%s", hint))
		} else if in.count > 1 {
			list = append(list, diag.Warnf(diag.SourceIrregular, "", "in %q, %d %s, the first at line %d", s.info.Name, in.count, many, s.line(in.first)).WithHint("%s", hint))
		}
	}
	report(all.short, "row has fewer cells than the header", "rows have fewer cells than the header",
		"the cells at the end were read as empty; remove any notes from the file, or check format.delimiter")
	report(all.long, "row has more cells than the header", "rows have more cells than the header",
		"the extra cells were left out; put quotes around a cell that holds the delimiter, or check format.delimiter and format.skip")
	report(all.headers, "row repeats the header and was left out", "rows repeat the header and were left out",
		"remove them; or, if the file was joined from several, read those with a glob")
	report(all.looseQuotes, "cell has text after its closing quote", "cells have text after their closing quote",
		`a stray quote joins the lines up to the next one; put the whole cell in quotes, and write a quote inside it as "", or set format.quote to ""`)
	report(all.joined, "quoted cell holds lines that look like rows", "quoted cells hold lines that look like rows",
		`if the quotes are part of the text, set format.quote to ""; if not, set it to "\"" to confirm that`)
	for i, c := range sc.columns {
		name := sc.Schema[i].Name
		report(all.strays[i], fmt.Sprintf("value of %q is not a number", name), fmt.Sprintf("values of %q are not numbers", name),
			"correct the file, or list what stands for no value in format.missing")
		if c.assumed {
			list = append(list, diag.Warnf(diag.SourceIrregular, "", "in %q, the numbers of %q can be read two ways; %q was taken as the decimal mark",
				s.info.Name, name, string(c.style.decimal)).WithHint(`set format.decimal to "." or ","`))
		}
	}
	if all.notUTF8 {
		list = append(list, legacy.Warning(s.info.Name))
	}
	return list
}
