package paimon

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/parallel"
	"github.com/prism/prism/source"
)

var _ source.Versioned = (*view)(nil)

// readers is how many metadata files are fetched at once.
const readers = 16

// snapshots returns those of the ids that are still there, since a writer may be expiring the oldest.
func (b *branch) snapshots(ctx context.Context, ids []int64) ([]*snapshot, error) {
	all := make([]*snapshot, len(ids))
	err := parallel.Each(ctx, len(ids), readers, func(i int) (err error) {
		if all[i], err = b.snapshotOf(ctx, ids[i]); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return slices.DeleteFunc(all, func(s *snapshot) bool { return s == nil }), err
}

// Commits gives rows for APPEND alone. Those of a table with a primary key are its inserts and updates, unmerged.
func (v *view) Commits(ctx context.Context, after string) ([]source.Commit, error) {
	ids, last, err := v.idsAfter(ctx, after)
	if err != nil {
		return nil, err
	}
	all, err := v.snapshots(ctx, ids)
	if err != nil {
		return nil, err
	}
	commits := make([]source.Commit, len(all))
	for i, s := range all {
		if (i > 0 || after != "") && s.ID != last+1 {
			return nil, v.notFound("no longer has snapshot %d, so the rows that it added are not known", last+1).
				WithHint("it expired before it was read; follow the table again from its latest snapshot")
		}
		if last, commits[i].Snapshot = s.ID, strconv.FormatInt(s.ID, 10); s.Kind == "APPEND" {
			commits[i].Added = newView(v.branch, v.schema, v.rules, s, true)
		}
	}
	return commits, nil
}

func (v *view) idsAfter(ctx context.Context, after string) (ids []int64, last int64, err error) {
	if after != "" {
		if last, err = strconv.ParseInt(after, 10, 64); err != nil {
			return nil, 0, v.notFound("has no snapshot %s", after).WithHint("a snapshot's id is a number")
		}
		// Most polls find nothing new, which takes no listing.
		latest, err := v.latest(ctx)
		if err != nil || (latest != nil && latest.ID == last) {
			return nil, last, err
		}
		if latest == nil || latest.ID < last {
			return nil, 0, v.notFound("has no snapshot %s", after).WithHint("it may have been rolled back; follow it again from its latest snapshot")
		}
	}
	ids, err = v.ids(ctx, "snapshot")
	return slices.DeleteFunc(ids, func(id int64) bool { return id <= last }), last, err
}

// Describe lists the snapshots that are kept, and those that only a tag keeps.
func (v *view) Describe(ctx context.Context) (source.Description, error) {
	d := source.Description{
		Format: "paimon " + strconv.Itoa(max(v.schema.Version, 1)), Location: v.info.Name, Snapshots: []source.Snapshot{},
		PartitionBy: slices.Clone(v.schema.PartitionKeys), PrimaryKey: slices.Clone(v.schema.PrimaryKeys), Properties: map[string]string{},
	}
	for name := range v.schema.Options {
		d.Properties[name] = lake.Shown(name, v.schema.option(name))
	}
	for _, f := range v.schema.Fields {
		d.Columns = append(d.Columns, source.ColumnType{Name: f.Name, Type: f.Type.name})
	}
	ids, err := v.ids(ctx, "snapshot")
	if err != nil {
		return d, err
	}
	all, err := v.snapshots(ctx, ids)
	if err != nil {
		return d, err
	}
	refs := map[int64][]string{}
	if len(all) > 0 {
		name := strings.TrimSuffix(strings.TrimPrefix(v.prefix, "branch/branch-"), "/")
		refs[all[len(all)-1].ID] = []string{cmp.Or(name, "main")}
	}
	tags, err := v.names(ctx, v.prefix+"tag", "tag-")
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return d, err
	}
	for _, tag := range tags {
		s, err := v.readSnapshot(ctx, v.path(v.prefix+"tag/tag-"+tag), "tag")
		if err != nil {
			return d, err
		}
		all, refs[s.ID] = append(all, s), append(refs[s.ID], tag)
	}
	slices.SortStableFunc(all, func(a, b *snapshot) int { return cmp.Compare(a.ID, b.ID) })
	for _, s := range slices.CompactFunc(all, func(a, b *snapshot) bool { return a.ID == b.ID }) {
		out := source.Snapshot{
			ID: strconv.FormatInt(s.ID, 10), Time: time.UnixMilli(s.Millis).UTC(), Operation: strings.ToLower(s.Kind), Rows: -1, Refs: refs[s.ID],
		}
		if out.Current = out.ID == v.Snapshot(); s.Rows != nil {
			out.Rows = *s.Rows
		}
		d.Snapshots = append(d.Snapshots, out)
	}
	return d, nil
}
