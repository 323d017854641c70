package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/sketch"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/internal/parallel"
)

// Analyze stores, in the bucket, a sketch of each file's distinct values, a
// sample of them, and the ranges of its row groups. [Catalog.Describe] and the
// planner's estimates use them. Only the files that it has not seen are read.
func (c *Catalog) Analyze(ctx context.Context, name string) (change Change, err error) {
	lock, err := c.ReadLock(ctx, name)
	if err != nil {
		return change, err
	}
	defer lock.Unlock()
	s, err := c.snapshot(ctx, c.cfg.Cluster, name)
	if err != nil {
		return change, err
	}
	w := c.begin(name)
	defer w.end(ctx)
	flat := slices.DeleteFunc(slices.Clone(s.def.Schema.Columns), func(c stored.Column) bool { return c.IsNested() || c.Type == stored.Vector })
	schema := columnar.NewSchema(flat)
	known, groups, made := c.rowGroups(ctx, s), map[string][]sketch.Group{}, map[[2]string]string{}
	for _, f := range s.Files() {
		sketches, err := c.sketches(ctx, s, f)
		if err != nil {
			return change, err
		}
		// Another writer's sketches may lack samples.
		if groups[f.Path] = known[f.Path]; sketches != nil && uuidOf(f.Sketches) != "" && (known[f.Path] != nil || f.Rows == 0) {
			continue
		}
		var bundle []byte
		if bundle, groups[f.Path], err = c.analyzeFile(ctx, s, f, schema); err == nil {
			made[[2]string{f.Path, f.CreatedAt}], err = w.put(ctx, "stats", "sketch_", ".sketches", bundle)
		}
		if err != nil {
			return Change{}, err
		}
		change.Rows, change.Files = change.Rows+f.Rows, change.Files+1
	}
	if len(made) == 0 {
		return change, nil
	}
	blob, err := w.put(ctx, "stats", "rgmeta_", ".wrgm", sketch.EncodeGroups(s.def, groups))
	if err == nil {
		err = w.change(ctx, func(now *snapshot, m *stored.Manifest) (err error) {
			if !now.def.SameShape(s.def) {
				return errReshaped
			}
			m.RowGroups = blob
			for _, p := range m.Partitions {
				for i, f := range p.Files {
					if name := made[[2]string{f.Path, f.CreatedAt}]; name != "" && err == nil {
						p.Files[i], err = f.WithSketches(name)
					}
				}
			}
			return err
		})
	}
	if err != nil {
		return Change{}, settled(err, name)
	}
	return change, nil
}

func (c *Catalog) analyzeFile(ctx context.Context, s *snapshot, f *stored.File, schema *columnar.Schema) (bundle []byte, groups []sketch.Group, err error) {
	src, err := c.openData(ctx, s, f, nil)
	if err != nil {
		return nil, nil, err
	}
	defer src.Close() //nolint:errcheck // it was only read
	for _, g := range columnar.Physical(src).RowGroups {
		groups = append(groups, sketch.Group{Rows: g.Rows, Columns: map[string]columnar.Range{}})
	}
	for i, column := range schema.Columns {
		for k := range groups {
			if r, ok := schema.FooterRange(src, i, columnar.Physical(src).RowGroups[k:k+1]); ok {
				groups[k].Columns[column.Name] = r
			}
		}
	}
	sketches := make([]sketch.Column, len(schema.Columns))
	_, err = schema.Read(ctx, src, nil, func(b *columnar.Batch) error {
		for i, column := range schema.Columns {
			for row := range b.Rows {
				if cell, ok := b.At(i, row); ok {
					sketches[i].Add(column.Type, cell)
				}
			}
		}
		return nil
	})
	return sketch.Encode(schema.Columns, sketches), groups, inFile(err, src)
}

// sketches returns a file's by column, or nil if it has none that can be used.
func (c *Catalog) sketches(ctx context.Context, s *snapshot, f *stored.File) (map[string]*sketch.Column, error) {
	if f.Sketches == "" {
		return nil, nil
	}
	data, err := c.readFile(ctx, f.Sketches)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sketches, _ := sketch.Decode(s.def, data) // they only help, so damage means doing without
	return sketches, nil
}

// rowGroups returns those of the files that were analysed, or nil if they cannot be had.
func (c *Catalog) rowGroups(ctx context.Context, s *snapshot) (groups map[string][]sketch.Group) {
	if s.RowGroups != "" {
		data, _ := c.readFile(ctx, s.RowGroups)
		groups, _ = sketch.DecodeGroups(s.def, data)
	}
	return groups
}

// mergedSketches returns the sketch of each column over some files, and how many of those had any.
func (c *Catalog) mergedSketches(ctx context.Context, s *snapshot, files []*stored.File) (merged map[string]*sketch.Column, analysed int, err error) {
	parts := map[string][]*sketch.Column{}
	// A few at a time, since each has kilobytes for each column.
	for files := range slices.Chunk(files, 64) {
		bundles := make([]map[string]*sketch.Column, len(files))
		if err := parallel.Each(ctx, len(files), atOnce, func(i int) (err error) {
			bundles[i], err = c.sketches(ctx, s, files[i])
			return err
		}); err != nil {
			return nil, 0, err
		}
		for _, bundle := range bundles {
			if bundle != nil {
				analysed++
			}
			for name, part := range bundle {
				parts[name] = append(parts[name], part)
			}
		}
		merged = map[string]*sketch.Column{}
		for _, column := range s.def.Schema.Columns {
			if list := parts[column.Name]; list != nil && !column.IsNested() && column.Type != stored.Vector {
				merged[column.Name] = sketch.Merge(column.Type, list)
			}
		}
		clear(parts)
		for name, all := range merged {
			parts[name] = []*sketch.Column{all}
		}
	}
	return merged, analysed, nil
}
