package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
)

// CompactOptions adjust [Catalog.Compact].
type CompactOptions struct {
	// Small is the size in bytes under which a file is merged with its neighbours. The default is 32 MiB.
	Small int64
	// All rewrites every file, even a large or lone one with no deleted rows.
	All bool
}

// merge is some neighbouring files of a partition, and those that replace them.
type merge struct {
	inputs, outputs []*stored.File
}

// Compact merges small files and rewrites those with deleted rows, in one commit.
// The table keeps its rows, their order and their exact values. Others may append
// and delete meanwhile. The old files stay, for [Catalog.Collect] to judge.
func (c *Catalog) Compact(ctx context.Context, name string, opts CompactOptions) (change Change, err error) {
	if _, err := c.snapshot(ctx, c.cfg.Cluster, name); err != nil {
		return change, err
	}
	lock, err := c.writeLock(ctx, name)
	if err != nil {
		return change, err
	}
	defer lock.Unlock()
	before, err := c.snapshot(ctx, c.cfg.Cluster, name)
	if err != nil {
		return change, err
	}
	w := c.begin(name)
	defer w.end(ctx)
	forgotten := lastAppend(before.Manifest) - keptAppends
	var merges []merge
	var warnings diag.List
	for _, p := range before.Partitions {
		runs, skipped, err := c.planMerges(ctx, before, p, opts)
		if err != nil {
			return change, err
		}
		for _, run := range runs {
			outputs, err := w.rewrite(ctx, before, p, run, forgotten)
			if err != nil {
				return change, err
			}
			merges = append(merges, merge{run, outputs})
		}
		warnings = append(warnings, skipped...)
	}
	err = w.change(ctx, func(now *snapshot, m *stored.Manifest) error {
		if change = (Change{Warnings: warnings}); !now.def.SameShape(before.def) {
			return errReshaped
		}
		for _, g := range merges {
			if g.apply(before, now, m) {
				change.Files, change.Replaced = change.Files+len(g.outputs), change.Replaced+len(g.inputs)
				for _, f := range g.inputs {
					change.Rows += f.Rows - before.liveRows(f)
				}
			}
		}
		if change.Replaced == 0 {
			return errUnchanged
		}
		m.CompactedAt = lastAppend(now.Manifest)
		return nil
	})
	if err != nil {
		return Change{}, settled(err, name)
	}
	return change, nil
}

// planMerges cuts a partition into runs of files to rewrite together. Only neighbours merge, which keeps the table's order.
func (c *Catalog) planMerges(ctx context.Context, s *snapshot, p stored.Partition, opts CompactOptions) (runs [][]*stored.File, skipped diag.List, err error) {
	schema, small := columnar.NewSchema(s.def.Schema.Columns), cmp.Or(opts.Small, 32<<20)
	due := func(f *stored.File) bool { return opts.All || s.liveRows(f) < f.Rows || f.Rows == 0 }
	var run []*stored.File
	var size int64
	cut := func() {
		if len(run) > 1 || len(run) == 1 && due(run[0]) {
			runs = append(runs, run)
		}
		run, size = nil, 0
	}
	for _, f := range p.Files {
		wanted := due(f) || f.Size < small && len(p.Files) > 1
		if wanted && s.liveRows(f) > 0 {
			src, err := c.openData(ctx, s, f, nil)
			if err != nil {
				return nil, nil, err
			}
			if wanted, _ = schema.Copies(src), src.Close(); !wanted {
				skipped = append(skipped, diag.Warnf(diag.CatalogRounded, "", "%s is left as it is, because the table's own files cannot hold all its values exactly", f.Path).
					WithHint("its deleted rows stay deleted"))
			}
		}
		if !wanted || size+f.Size > max(fileBytes, small) {
			cut()
		}
		if wanted {
			run, size = append(run, f), size+f.Size
		}
	}
	cut()
	return runs, skipped, nil
}

// rewrite copies the live rows of some files, in order, to new ones, which do not name the appends up to the number forgotten.
func (w *work) rewrite(ctx context.Context, s *snapshot, p stored.Partition, inputs []*stored.File, forgotten int64) ([]*stored.File, error) {
	out := newOutput(w, s.def, "compacted_")
	defer out.abort()
	if len(inputs) == 1 {
		out.stem = "rewrite_"
	}
	part := out.part(p)
	var rows []int32
	var missing int64
	var runs []stored.Run
	for _, f := range inputs {
		if s.liveRows(f) == 0 {
			continue
		}
		src, err := w.c.openData(ctx, s, f, nil)
		if err != nil {
			return nil, err
		}
		first := int64(0)
		_, err = out.schema.Read(ctx, src, nil, func(b *columnar.Batch) error {
			rows = surviving(rows[:0], within(s.deleted[f.Path], first, b.Rows), first, b.Rows)
			first += int64(b.Rows)
			return out.add(ctx, part, b, rows)
		})
		if _ = src.Close(); err != nil {
			return nil, inFile(err, src)
		}
		missing, runs = missing+s.liveRows(f), append(runs, s.liveRuns(f, forgotten)...)
	}
	if _, err := out.finish(ctx); err != nil {
		return nil, err
	}
	for _, f := range part.Files {
		missing -= f.Rows
	}
	if missing != 0 {
		return nil, broken(inputs[0].Path, errors.New("it, or a file after it, does not have the rows that it claims"))
	}
	deal(runs, part.Files)
	return part.Files, nil
}

// apply puts the outputs in place of the inputs, and moves to them the markers that were added since they were written.
// It reports false, and changes nothing, if the inputs are no longer what was copied.
func (g merge) apply(before, now *snapshot, m *stored.Manifest) bool {
	same := func(a, b *stored.File) bool {
		return a.Path == b.Path && a.CreatedAt == b.CreatedAt && a.Rows == b.Rows
	}
	var late []int64 // as positions among all the rows copied
	var copied int64
	paths := map[string]bool{}
	for _, f := range g.inputs {
		applied := before.deleted[f.Path]
		if len(without(applied, now.deleted[f.Path])) > 0 {
			return false
		}
		for _, row := range without(now.deleted[f.Path], applied) {
			earlier, _ := slices.BinarySearch(applied, row)
			late = append(late, copied+row-int64(earlier))
		}
		copied, paths[f.Path] = copied+before.liveRows(f), true
	}
	for i := range m.Partitions {
		files := &m.Partitions[i].Files
		at := slices.IndexFunc(*files, func(f *stored.File) bool { return same(f, g.inputs[0]) })
		if at < 0 || !slices.EqualFunc((*files)[at:min(at+len(g.inputs), len(*files))], g.inputs, same) {
			continue
		}
		*files = slices.Replace(*files, at, at+len(g.inputs), g.outputs...)
		m.Markers = slices.DeleteFunc(m.Markers, func(marker stored.Marker) bool { return paths[marker.File] })
		for _, f := range g.inputs {
			if f.Footer != 0 {
				m.Merged = append(m.Merged, stored.Merged{Path: f.Path, Footer: f.Footer})
			}
		}
		first := int64(0)
		for _, f := range g.outputs {
			rows := slices.Clone(within(late, first, int(f.Rows)))
			for i := range rows {
				rows[i] -= first
			}
			m.Mark(f.Path, rows)
			first += f.Rows
		}
		return true
	}
	return false
}
