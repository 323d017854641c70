package catalog

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// Register adds Parquet files that are in the bucket already to a table, in one
// commit, and makes the table from the first of them if there is none. A name may
// be a folder's. Files that the table lists, or that its compaction has merged into
// others, are skipped. Prism never deletes a registered file, even one that it wrote.
func (c *Catalog) Register(ctx context.Context, name string, opts AddOptions, files ...string) (change Change, err error) {
	var names []string
	for _, file := range files {
		if names, err = c.expand(ctx, names, strings.TrimSuffix(file, "/")); err != nil {
			return change, err
		}
	}
	if len(names) == 0 {
		return change, diag.Errorf(diag.SourceNotFound, "", "there are no Parquet files at %q in %s", files, c.cfg.Files.Location())
	}
	for range 3 {
		if change, err = c.register(ctx, name, opts, names); !errors.Is(err, errReshaped) {
			break
		}
	}
	return change, settled(err, name)
}

// expand appends a file's name, or those of the Parquet files under a folder.
func (c *Catalog) expand(ctx context.Context, names []string, name string) ([]string, error) {
	f, err := c.cfg.Files.Open(ctx, name)
	if err == nil {
		return append(names, name), f.Close()
	} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, source.ErrFolder) {
		return nil, unreachable(err)
	}
	entries, err := c.cfg.Files.List(ctx, name)
	if err == nil && len(entries) == 0 {
		return nil, diag.Errorf(diag.SourceNotFound, "", "there is no file %q in %s", name, c.cfg.Files.Location()).
			WithHint("only files in the catalog's store can be registered; prism table append copies rows from elsewhere")
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		switch e := entries[i]; {
		case strings.ContainsAny(path.Base(e.Name)[:1], "._"): // as writers name what is not data
		case e.Folder:
			names, err = c.expand(ctx, names, e.Name)
		case strings.HasSuffix(e.Name, ".parquet"):
			names = append(names, e.Name)
		}
	}
	return names, unreachable(err)
}

func (c *Catalog) register(ctx context.Context, name string, opts AddOptions, names []string) (change Change, err error) {
	var t *target
	var found stored.Manifest
	seen, read := map[string]bool{}, int64(0)
	for _, file := range names {
		if seen[file] {
			continue
		}
		seen[file] = true
		raw, err := c.cfg.Files.Open(ctx, file)
		if err != nil {
			return change, unreachable(err)
		}
		src, err := c.openParquet(ctx, raw)
		if err != nil {
			return change, err
		}
		if t == nil {
			t, err = c.target(ctx, name, opts, []source.Source{src}, nil)
		}
		var p stored.Partition
		if err == nil {
			p, err = describeFile(ctx, t.def, src, raw.Info(), opts.AllowMissing)
		}
		if _ = src.Close(); err != nil {
			return change, err
		}
		found.Add([]stored.Partition{p})
		if read += p.Files[0].Rows; opts.Progress != nil {
			opts.Progress(read)
		}
	}
	fresh := func(m *stored.Manifest) (partitions []stored.Partition) {
		change = Change{}
		listed, merged := m.Objects(), map[string]uint32{}
		for _, f := range m.Merged {
			merged[f.Path] = f.Footer
		}
		had := func(f *stored.File) bool {
			footer, ok := merged[f.Path]
			if ok && footer != f.Footer {
				change.Warnings = append(change.Warnings, diag.Warnf(diag.CatalogBroken, "", "%s is skipped: it has changed since its rows were compacted into the table", f.Path).
					WithHint("if all its rows are new, append it, or register it under another name"))
			}
			return ok || listed[f.Path]
		}
		for _, p := range found.Clone().Partitions {
			p.Files = slices.DeleteFunc(p.Files, had)
			for _, f := range p.Files {
				change.Rows, change.Files = change.Rows+f.Rows, change.Files+1
			}
			if len(p.Files) > 0 {
				partitions = append(partitions, p)
			}
		}
		return partitions
	}
	if err := c.disown(ctx, seen); err != nil {
		return change, err
	}
	w := c.begin(name)
	defer w.end(ctx)
	created, err := w.add(ctx, t, fresh(&stored.Manifest{}), func(s *snapshot) []stored.Partition { return fresh(s.Manifest) })
	change.Created = created
	return change, err
}

// disown makes sure that no cluster will ever delete some files, and that none has.
func (c *Catalog) disown(ctx context.Context, names map[string]bool) error {
	clusters, err := c.Clusters(ctx)
	if err != nil {
		return err
	}
	for name := range names {
		if uuidOf(name) == "" {
			continue
		}
		collected := diag.Errorf(diag.CatalogBusy, "", "%s is being collected, and cannot be registered", name).WithHint("if it is still there, append it instead")
		for _, cluster := range clusters {
			if err := retry(ctx, func() error {
				r, err := c.owned(ctx, cluster, name)
				if err != nil || r.revision == 0 {
					return err
				} else if r.Condemned {
					return collected
				}
				return unreachable(c.cfg.Keys.Delete(ctx, r.key, r.revision))
			}); err != nil {
				return err
			}
		}
		// Collection may have deleted both the file and its record since the file was read.
		f, err := c.cfg.Files.Open(ctx, name)
		if errors.Is(err, fs.ErrNotExist) {
			return collected
		} else if err != nil {
			return unreachable(err)
		}
		_ = f.Close()
	}
	return nil
}

// describeFile checks that a file suits a table, and returns its partition with it inside.
func describeFile(ctx context.Context, def *stored.Table, src source.Source, info source.FileInfo, allowMissing bool) (p stored.Partition, err error) {
	if err := checkFields(def, src, allowMissing); err != nil {
		return p, err
	}
	f := &stored.File{Path: info.Name, Size: info.Size, Rows: rowsOf(src), CreatedAt: stored.Now(), Stats: map[string]stored.Stats{}}
	f.Footer = columnar.Physical(src).Checksum
	schema := columnar.NewSchema(def.Schema.Columns)
	var own, unread []stored.Column // the file's own types; the columns of which the footer says too little
	for i, c := range def.Schema.Columns {
		if at := columnar.Find(src.Schema(), def.Schema.Columns, c.Name); at >= 0 && !schema.Matches(src, i) {
			if own == nil {
				if own, _, err = columnar.Infer(ctx, src); err != nil {
					return p, err
				}
			}
			if own[at].TypeName() != c.TypeName() {
				return p, schemaError("column %q of %s is %s, but the table's is %s", c.Name, f.Path, own[at].TypeName(), c.TypeName()).
					WithHint("prism table append converts values, and register cannot")
			}
		}
		r, known := schema.FooterRange(src, i, columnar.Physical(src).RowGroups)
		if slices.Contains(def.PartitionKeys, c.Name) || !known && c.Kind().IsTime() || !c.Nullable && (!known || r.Nulls > 0) {
			unread = append(unread, c)
		} else if known {
			f.Stats[c.Name] = r.Stats(c.Type)
		}
	}
	ranges, err := measure(ctx, src, unread)
	if err != nil {
		return p, inFile(err, src)
	}
	for _, c := range unread {
		r := ranges[c.Name]
		if slices.Contains(def.PartitionKeys, c.Name) && r.Bounded && (r.Min != r.Max || r.Nulls > 0) {
			return p, schemaError("%s has more than one value of the partition key %q", f.Path, c.Name).WithHint("prism table append splits rows by partition")
		} else if !c.IsNested() {
			f.Stats[c.Name] = r.Stats(c.Type)
		}
	}
	p, err = partitionOf(def, func(key int) (columnar.Cell, bool) {
		r := ranges[def.PartitionKeys[key]]
		return r.Min, r.Bounded
	})
	p.Files = []*stored.File{f}
	return p, err
}

// measure reads some columns, and returns the range of each that is not nested.
func measure(ctx context.Context, src source.Source, columns []stored.Column) (map[string]columnar.Range, error) {
	ranges := map[string]columnar.Range{}
	if len(columns) == 0 {
		return ranges, nil
	}
	_, err := columnar.NewSchema(columns).Read(ctx, src, nil, func(b *columnar.Batch) error {
		for i, c := range columns {
			r := ranges[c.Name]
			for row := 0; row < b.Rows && !c.IsNested(); row++ {
				if cell, ok := b.At(i, row); ok {
					r.Include(c.Type, cell)
				} else {
					r.Nulls++
				}
			}
			ranges[c.Name] = r
		}
		return nil
	})
	return ranges, err
}
