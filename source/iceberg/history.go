package iceberg

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

func (t *pinned) Describe(context.Context) (source.Description, error) {
	d := source.Description{
		Format: fmt.Sprint("iceberg ", t.FormatVersion), Location: redact.URL(t.Location), Properties: map[string]string{},
		Snapshots: []source.Snapshot{},
	}
	for name, value := range t.Properties {
		d.Properties[name] = lake.Shown(name, value)
	}
	for _, f := range t.schema.Fields {
		d.Columns = append(d.Columns, source.ColumnType{Name: f.Name, Type: f.Type.String()})
	}
	for _, id := range t.schema.Identifiers {
		d.PrimaryKey = append(d.PrimaryKey, t.fields[id].Name)
	}
	for _, f := range cmp.Or(t.spec(t.SpecID), &partitionSpec{}).Fields {
		switch name := cmp.Or(t.fields[f.Source].Name, f.Name); f.Transform.name {
		case "void":
		case "identity":
			d.PartitionBy = append(d.PartitionBy, name)
		default:
			d.PartitionBy = append(d.PartitionBy, fmt.Sprintf("%s(%s)", f.Transform, name))
		}
	}
	refs := map[int64][]string{}
	for _, name := range slices.Sorted(maps.Keys(t.Refs)) {
		refs[t.Refs[name].ID] = append(refs[t.Refs[name].ID], name)
	}
	for _, s := range t.Snapshots {
		d.Snapshots = append(d.Snapshots, source.Snapshot{
			ID: strconv.FormatInt(s.ID, 10), Time: time.UnixMilli(s.Millis).UTC(), Operation: s.Summary.Operation,
			Rows: total(s.Summary.Records), Refs: refs[s.ID], Current: t.Current != nil && s.ID == *t.Current,
		})
	}
	slices.SortStableFunc(d.Snapshots, func(a, b source.Snapshot) int { return a.Time.Compare(b.Time) })
	return d, nil
}

// Commits takes up again, after a rollback, from the last commit that both lines share.
func (t *pinned) Commits(ctx context.Context, after string) ([]source.Commit, error) {
	now, err := t.reload(ctx)
	if err != nil {
		return nil, err
	}
	broken := func(why string) error {
		return diag.Errorf(diag.SourceChanged, "", "the table %q cannot be followed further: %s", t.name, why).WithHint("follow it again from its latest or earliest snapshot")
	}
	if now.UUID != t.UUID {
		return nil, broken("another table has taken its place")
	}
	head := now.snapshot(now.Current)
	if t.branch != "" {
		if head = now.byID[now.Refs[t.branch].ID]; head == nil {
			return nil, broken(fmt.Sprintf("its branch %q is gone", t.branch))
		}
	}
	line := now.ancestry(head)
	if after != "" {
		id, err := strconv.ParseInt(after, 10, 64)
		seen := map[int64]bool{id: err == nil}
		for _, s := range now.ancestry(now.byID[id]) {
			if s.Parent != nil {
				seen[*s.Parent] = true
			}
		}
		end := slices.IndexFunc(line, func(s *snapshot) bool { return seen[s.ID] || s.Parent != nil && seen[*s.Parent] })
		if end < 0 {
			return nil, broken("the commits after snapshot " + after + " have expired, or do not descend from it")
		}
		if line = line[:end+1]; seen[line[end].ID] {
			line = line[:end]
		}
	}
	var commits []source.Commit
	for _, s := range slices.Backward(line) {
		added := &pinned{version: now.again(), snap: s, schema: t.schema, added: true}
		c := source.Commit{Snapshot: added.Snapshot()}
		if cmp.Or(s.Summary.Operation, "append") == "append" { // only early tables have no summary
			c.Added = added
		}
		commits = append(commits, c)
	}
	return commits, nil
}

// again returns the same version with nothing held, so that a long stream lets go of each commit's manifests.
func (v *version) again() *version {
	return &version{metadata: v.metadata, name: v.name, file: v.file, files: v.files, perCaller: v.perCaller, cache: v.cache, reload: v.reload}
}
