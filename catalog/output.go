package catalog

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/big"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
)

const (
	// fileBytes is the size at which a file is ended and another begun.
	fileBytes = 128 << 20
	// bufferBytes caps the rows that wait in memory, over all partitions.
	bufferBytes = 32 << 20
	// openFiles caps the files that are being written at once, and mostPartitions the partitions of one append.
	openFiles, mostPartitions = 512, 10_000
	// longestFolder is the most bytes that file systems allow in one part of a path, and longestPartition leaves room in S3's 1,024.
	longestFolder, longestPartition = 255, 800
)

// output writes rows to the files of their partitions.
type output struct {
	w       *work
	def     *stored.Table
	schema  *columnar.Schema
	stem    string
	scratch columnar.Scratch

	parts    []*outputPart // as first seen
	byCells  map[string]*outputPart
	byPath   map[string]*outputPart
	open     []*outputPart // oldest first
	buffered int
	key      []byte
}

type outputPart struct {
	stored.Partition
	writer *columnar.Writer
	rows   []int32 // of the batch at hand
	name   string
	file   bucket.Writer // nil until the first flush
}

func newOutput(w *work, def *stored.Table, stem string) *output {
	return &output{w: w, def: def, schema: columnar.NewSchema(def.Schema.Columns), stem: stem, byCells: map[string]*outputPart{}, byPath: map[string]*outputPart{}}
}

// partitionOf returns a partition with no files. A value is absent for null.
func partitionOf(def *stored.Table, value func(key int) (columnar.Cell, bool)) (stored.Partition, error) {
	p, folders := stored.Partition{Values: map[string]string{}}, []string(nil)
	for i, key := range def.PartitionKeys {
		c, text := &def.Schema.Columns[def.Index(key)], nullText
		switch cell, ok := value(i); {
		case !ok:
		case c.Type == stored.Timestamp:
			text = time.UnixMilli(cell.Number).UTC().Format(time.RFC3339Nano)
		case c.Type == stored.Decimal:
			text = new(big.Rat).SetFrac(big.NewInt(cell.Number), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(c.Scale)), nil)).FloatString(c.Scale)
		default:
			text = columnar.Value(c, cell).String()
		}
		p.Values[key], folders = text, append(folders, folderName(key, text))
		if p.Path = strings.Join(folders, "/"); len(folders[i]) > longestFolder || len(p.Path) > longestPartition {
			return p, diag.Errorf(diag.CatalogName, "", "the value %.60q of the partition key %q is too long for the name of a folder", text, key).
				WithHint("partition by a column of shorter values")
		}
	}
	return p, nil
}

// folderName escapes as a URL does, and also what Windows refuses in a name or drops from its end.
func folderName(key, value string) string {
	name := strings.ReplaceAll(url.PathEscape(key)+"="+url.PathEscape(value), ":", "%3A")
	if stem, ok := strings.CutSuffix(name, "."); ok {
		return stem + "%2E"
	}
	return name
}

// part returns the output of a partition, which it adds if need be.
func (o *output) part(p stored.Partition) *outputPart {
	if o.byPath[p.Path] == nil {
		o.byPath[p.Path] = &outputPart{Partition: stored.Partition{Path: p.Path, Values: p.Values}, writer: o.schema.NewWriter()}
		o.parts = append(o.parts, o.byPath[p.Path])
	}
	return o.byPath[p.Path]
}

// appendKey appends bytes that are equal for rows with equal values in some columns.
func appendKey(key []byte, b *columnar.Batch, columns []int, row int) []byte {
	for _, column := range columns {
		if cell, ok := b.At(column, row); ok {
			key = append(binary.AppendVarint(append(key, 1), cell.Number+int64(len(cell.Bytes))), cell.Bytes...)
		} else {
			key = append(key, 0)
		}
	}
	return key
}

// route adds some rows of a batch, each to its partition.
func (o *output) route(ctx context.Context, b *columnar.Batch, rows []int32) error {
	columns := make([]int, len(o.def.PartitionKeys))
	for i, key := range o.def.PartitionKeys {
		columns[i] = o.def.Index(key)
	}
	var touched []*outputPart
	var part *outputPart
	for i, at := range rows {
		row := int(at)
		if i == 0 || len(columns) > 0 {
			o.key = appendKey(o.key[:0], b, columns, row)
			part = o.byCells[string(o.key)]
		}
		if part == nil {
			p, err := partitionOf(o.def, func(key int) (columnar.Cell, bool) {
				cell, ok := b.At(columns[key], row)
				cell.Bytes = strings.Clone(cell.Bytes) // it is kept, and may be part of a large block
				return cell, ok
			})
			if err != nil {
				return err
			} else if part = o.part(p); len(o.parts) > mostPartitions {
				return schemaError("the rows fall into more than %d partitions", mostPartitions).WithHint("partition by a column with fewer values, or append fewer at a time")
			}
			o.byCells[string(o.key)] = part
		}
		if part.rows = append(part.rows, at); len(part.rows) == 1 {
			touched = append(touched, part)
		}
	}
	for _, part := range touched {
		if err := o.add(ctx, part, b, part.rows); err != nil {
			return err
		}
		if part.rows = part.rows[:0]; len(columns) > 0 {
			part.rows = nil
		}
	}
	return nil
}

func (o *output) add(ctx context.Context, part *outputPart, b *columnar.Batch, rows []int32) (err error) {
	o.buffered -= part.writer.Buffered
	part.writer.Add(b, rows)
	if o.buffered += part.writer.Buffered; part.writer.Full() {
		err = o.flush(ctx, part, false)
	}
	for err == nil && o.buffered > bufferBytes {
		err = o.flush(ctx, slices.MaxFunc(o.parts, func(a, b *outputPart) int { return cmp.Compare(a.writer.Buffered, b.writer.Buffered) }), false)
	}
	return err
}

// flush writes a partition's waiting rows, and ends its file if asked to or if that is full.
func (o *output) flush(ctx context.Context, part *outputPart, end bool) (err error) {
	if part.file == nil {
		if len(o.open) == openFiles {
			if err := o.flush(ctx, o.open[0], true); err != nil {
				return err
			}
		}
		if part.name, part.file, err = o.w.create(ctx, "tables", strings.TrimPrefix(part.Path+"/"+o.stem, "/"), ".parquet"); err != nil {
			return err
		}
		o.open = append(o.open, part)
	}
	w := part.writer
	o.buffered -= w.Buffered
	if err := w.Flush(part.file, &o.scratch); err != nil {
		return unreachable(err)
	}
	if len(o.parts) > 1 {
		w.Release()
	}
	if !end && w.Size < fileBytes {
		return nil
	}
	stats, err := w.Finish(part.file, &o.scratch)
	if err == nil {
		err = part.file.Commit()
	}
	if err != nil {
		return unreachable(err)
	}
	part.Files = append(part.Files, &stored.File{Path: part.name, Size: w.Size, Rows: w.Rows, CreatedAt: stored.Now(), Stats: stats})
	part.file, part.writer = nil, o.schema.NewWriter()
	o.open = slices.DeleteFunc(o.open, func(p *outputPart) bool { return p == part })
	return nil
}

// finish ends every file, and returns the partitions that have any.
func (o *output) finish(ctx context.Context) (partitions []stored.Partition, err error) {
	for _, part := range o.parts {
		if part.writer.Rows > 0 {
			if err := o.flush(ctx, part, true); err != nil {
				return nil, err
			}
		}
		if len(part.Files) > 0 {
			partitions = append(partitions, part.Partition)
		}
	}
	return partitions, nil
}

// abort discards the files that were not finished.
func (o *output) abort() {
	for _, part := range o.open {
		part.file.Abort()
	}
}
