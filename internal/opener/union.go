package opener

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/fileerr"
	"github.com/prism/prism/internal/locate"
	"github.com/prism/prism/internal/parallel"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// union is many files as one source. A file's own column outranks a partition
// of the same name, and a column that a file lacks is null there.
type union struct {
	info      source.Info
	members   []member
	keys      []string       // of the partitions
	values    []table.Column // of the partitions, with a row a member
	warnings  diag.List
	restarted atomic.Bool
}

type member struct {
	source.Source
	empty bool // has no rows, so its kinds mean nothing
}

func (o Opener) openUnion(ctx context.Context, store source.Store, name string, files []string, opts source.Options, warnings diag.List) (source.Source, error) {
	const opensAtOnce = 8
	u := &union{members: make([]member, len(files)), warnings: warnings}
	err := parallel.Each(ctx, len(files), opensAtOnce, func(i int) (err error) {
		u.members[i], err = o.openMember(ctx, store, files[i], opts)
		return err
	})
	if err != nil {
		_ = u.Close()
		return nil, err
	}
	u.keys, u.values = partitions(files)
	u.warnings = append(u.warnings, u.checkNames()...)
	u.warnings = append(u.warnings, u.checkOverlap()...)
	u.info = source.Info{Name: name}
	versions, cacheable := sha256.New(), true
	for i, m := range u.members {
		info := m.Info()
		_, _ = fmt.Fprintf(versions, "%q%q", files[i], info.Version)
		cacheable = cacheable && info.Version != ""
		u.info.Format = cmp.Or(u.info.Format, info.Format)
		u.info.PerCaller = u.info.PerCaller || info.PerCaller
		u.info.Schemaless = u.info.Schemaless || info.Schemaless
	}
	if cacheable {
		u.info.Version = fmt.Sprintf("files:%x", versions.Sum(nil))
	}
	return u, nil
}

func (o Opener) openMember(ctx context.Context, store source.Store, name string, opts source.Options) (member, error) {
	f, err := store.Open(ctx, name)
	if err != nil {
		return member{}, fileerr.Wrap(name, err)
	}
	info := opts.Info(f.Info())
	s, err := o.OpenFile(ctx, f, opts)
	if errors.Is(err, errEmpty) { // as a writer's task with no rows leaves
		warning := diag.Warnf(diag.SourceIrregular, "", "%q is empty", info.Name).WithHint("remove it, if it is meant to be")
		return member{source.Loaded(info, table.NoFields(0), warning), true}, nil
	}
	if err != nil {
		return member{}, err
	}
	scan, err := s.Scan(ctx, source.Request{})
	return member{s, err == nil && len(scan.Splits) == 0}, err
}

func (u *union) Info() source.Info { return u.info }

// FindCell searches the files in order.
func (u *union) FindCell(ctx context.Context, column string, matches func(table.Value) bool) (locate.Cell, bool) {
	for _, m := range u.members {
		if cell, ok := locate.In(ctx, m.Source, column, matches); ok {
			return cell, true
		}
	}
	return locate.Cell{}, false
}

// Members returns a source for each file, with its own fields and then those of its
// partition, and the warnings about files left out. They are open until the union is closed.
func (u *union) Members() (members []source.Source, warnings diag.List) {
	for i, m := range u.members {
		one := &union{info: m.Info(), members: u.members[i : i+1], keys: u.keys}
		for _, values := range u.values {
			one.values = append(one.values, table.Take(values, []int32{int32(i)}))
		}
		members = append(members, unionMember{one})
	}
	return members, u.warnings
}

// unionMember is one file of a union.
type unionMember struct{ source.Source }

// File returns the file without the fields of its partition.
func (m unionMember) File() source.Source { return m.Source.(*union).members[0].Source }

func (u *union) Close() error {
	var errs []error
	for _, m := range u.members {
		if m.Source != nil {
			errs = append(errs, m.Close())
		}
	}
	return errors.Join(errs...)
}

func (u *union) Schema() table.Schema {
	var schema table.Schema
	index := map[string]int{}
	add := func(name string, kind table.Kind) {
		if i, ok := index[name]; ok {
			schema[i].Kind = table.Widen(schema[i].Kind, kind)
		} else {
			index[name], schema = len(schema), append(schema, table.Field{Name: name, Kind: kind})
		}
	}
	for _, m := range u.members {
		for _, f := range m.Schema() {
			if m.empty {
				f.Kind = table.KindNull
			}
			add(f.Name, f.Kind)
		}
	}
	for i, key := range u.keys {
		if slices.ContainsFunc(u.members, func(m member) bool { return m.Schema().Index(key) < 0 }) {
			add(key, u.values[i].Kind())
		}
	}
	for i := range schema {
		if schema[i].Kind == table.KindNull {
			schema[i].Kind = table.KindAny
		}
	}
	return schema
}

// constant returns the value of a column that is not in a member's file.
func (u *union) constant(member int, column string) table.Value {
	if i := slices.Index(u.keys, column); i >= 0 {
		return u.values[i].ValueAt(member)
	}
	return table.Null()
}

func (u *union) Scan(ctx context.Context, req source.Request) (*source.Scan, error) {
	scan := &source.Scan{}
	var parts []*source.Scan
	var read []member
	for i, m := range u.members {
		own := m.Schema()
		scan.Stats.Files++
		if !req.Where.MayMatch(func(column string) source.Bounds {
			if own.Index(column) >= 0 {
				return source.Bounds{}
			}
			return source.Exactly(u.constant(i, column))
		}) {
			scan.Stats.FilesPruned++
			continue
		}
		sub := req
		sub.Exact = req.Exact || u.restarted.Load()
		sub.Columns = slices.DeleteFunc(slices.Clone(req.Columns), func(name string) bool { return own.Index(name) < 0 })
		part, err := m.Scan(ctx, sub)
		if err != nil {
			return nil, err
		}
		parts, read = append(parts, part), append(read, m)
		u.addPart(scan, part, i)
	}
	// Planning the members may have corrected their kinds.
	var err error
	if scan.Schema, _, err = req.Bind(u.Schema()); err != nil {
		return nil, err
	}
	scan.Warnings = func() diag.List {
		warnings := slices.Clone(u.warnings)
		for _, part := range parts {
			if part.Warnings != nil {
				warnings = append(warnings, part.Warnings()...)
			}
		}
		return slices.Concat(warnings, checkDecimals(u.members, req.Columns), checkCurrencies(read, req.Columns))
	}
	return scan, nil
}

// addPart appends the splits of one member's scan.
func (u *union) addPart(scan, part *source.Scan, member int) {
	scan.Stats.RowGroups += part.Stats.RowGroups
	scan.Stats.RowGroupsPruned += part.Stats.RowGroupsPruned
	if scan.Rows += part.Rows; part.Rows < 0 || scan.Rows < part.Rows {
		scan.Rows = -1
	}
	name := u.members[member].Info().Name
	for _, split := range part.Splits {
		scan.Splits = append(scan.Splits, func(ctx context.Context, emit func(*source.Batch) error) error {
			out := &source.Batch{Columns: make([]table.Column, len(scan.Schema)), File: name}
			from := make([]int, len(scan.Schema))
			for i, f := range scan.Schema {
				from[i] = part.Schema.Index(f.Name)
			}
			err := split(ctx, func(b *source.Batch) error {
				for i, f := range scan.Schema {
					if from[i] >= 0 {
						out.Columns[i] = widened(b.Columns[from[i]], f.Kind)
					} else if b.Rows != out.Rows {
						one := widened(table.Repeat(u.constant(member, f.Name), 1), f.Kind)
						out.Columns[i] = table.Take(one, make([]int32, b.Rows))
					}
				}
				out.Rows, out.Offset = b.Rows, b.Offset
				return emit(out)
			})
			scan.Stats.BytesRead.Add(part.Stats.BytesRead.Swap(0))
			if errors.Is(err, source.ErrRestart) {
				u.restarted.Store(true)
			}
			return err
		})
	}
}

// widened returns c as a column of a kind that can hold its values.
func widened(c table.Column, kind table.Kind) table.Column {
	if c.Kind() == kind {
		return c
	}
	b := table.NewBuilder(kind, c.Len())
	for i := range c.Len() {
		b.Append(c.ValueAt(i))
	}
	out := b.Column()
	if ints, ok := c.(*table.IntColumn); ok && kind == table.KindFloat {
		floats := out.(*table.FloatColumn)
		floats.Blanks, floats.Plain = ints.Blanks, ints.Plain
	}
	return out
}
