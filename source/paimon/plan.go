package paimon

import (
	"context"
	"fmt"
	"slices"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/parallel"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// postponed is the bucket of rows that are not visible until compaction gives them a real one.
const postponed = -2

// bucket holds the visible files of one bucket, in the order that they were added.
type bucket struct{ files []*dataFile }

// dataFile is a live file. It is shared between renders, and never changes.
type dataFile struct {
	entry
	schema          *schema // that it was written with
	partitionKey    string
	partitionValues []table.Value // exact; nil if they could not be decoded
	first, last     []table.Value // exact keys; nil if they are not known
	vector          *vectorRef
}

// buckets returns the snapshot's files, and how many it left out with manifests that cannot match.
func (v *view) buckets(ctx context.Context, where source.Predicate) (_ []*bucket, skipped int, err error) {
	if v.snapshot == nil {
		return nil, 0, nil
	}
	select {
	case v.planning <- struct{}{}:
		defer func() { <-v.planning }()
	case <-ctx.Done():
		return nil, 0, ctx.Err()
	}
	if v.list == nil {
		if v.list, err = v.readLists(ctx); err != nil {
			return nil, 0, err
		}
	}
	var wanted []manifestRef
	choice := make([]byte, len(v.list))
	for i := range v.list {
		// Skipping a removal could leave a file that has since been deleted.
		if m := &v.list[i]; m.removed > 0 || where.MayMatch(v.manifestBounds(m)) {
			wanted, choice[i] = append(wanted, *m), 1
		} else {
			skipped += int(m.added)
		}
	}
	buckets, ok := v.plans[string(choice)]
	if !ok {
		key := lake.Key{Kind: "paimon plan", Name: v.info.Version + string(choice), PerCaller: v.info.PerCaller}
		if buckets, err = lake.Cached(ctx, v.cache, key, func() ([]*bucket, int64, error) { return v.plan(ctx, wanted) }); err == nil {
			v.plans[string(choice)] = buckets
		}
	}
	return buckets, skipped, err
}

func (v *view) readLists(ctx context.Context) ([]manifestRef, error) {
	var deltaRows, baseRows int64
	s := v.snapshot
	if s.Rows != nil && s.DeltaRows != nil && s.Kind == "APPEND" {
		deltaRows, baseRows = *s.DeltaRows, *s.Rows-*s.DeltaRows
	}
	delta, err := v.readList(ctx, s.Delta, s.DeltaSize, deltaRows)
	if err != nil {
		return nil, err
	}
	var base []manifestRef
	if !v.delta {
		if base, err = v.readList(ctx, s.Base, s.BaseSize, baseRows); err != nil {
			return nil, err
		}
	}
	return append(append([]manifestRef{}, base...), delta...), nil
}

func (v *view) readManifests(ctx context.Context, refs []manifestRef) ([][]entry, error) {
	all := make([][]entry, len(refs))
	err := parallel.Each(ctx, len(refs), readers, func(i int) (err error) {
		var ok bool
		if all[i], ok = v.manifests[refs[i].name]; !ok {
			all[i], err = v.readManifest(ctx, refs[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, ref := range refs {
		v.manifests[ref.name] = all[i]
	}
	return all, nil
}

// partition is a decoded partition. Writers may encode one differently, and its key is the same for all of them.
type partition struct {
	key    string
	values []table.Value
}

// partitions decodes each distinct row once.
func (v *view) partitions() func(binaryRow) partition {
	known := map[binaryRow]partition{}
	return func(row binaryRow) partition {
		p, ok := known[row]
		if !ok {
			if p.values = row.values(v.schema.partition); p.values == nil {
				p.key = "?" + string(row)
			}
			for _, value := range p.values {
				p.key += fmt.Sprintf("%t%q", value.IsNull(), value.String())
			}
			known[row] = p
		}
		return p
	}
}

// identity tells files apart. Compaction may remove a file and add it again at another level.
type identity struct {
	partition     string
	bucket, level int64
	name          string
}

// plan replays manifests, and returns the files that are left with an estimate of their size in memory.
func (v *view) plan(ctx context.Context, refs []manifestRef) (buckets []*bucket, size int64, err error) {
	manifests, err := v.readManifests(ctx, refs)
	if err != nil {
		return nil, 0, err
	}
	decode := v.partitions()
	var added []*entry
	live := map[identity]int{}
	for _, entries := range manifests {
		for i := range entries {
			e := &entries[i]
			id := identity{decode(e.partition).key, e.bucket, e.level, e.name}
			if at, ok := live[id]; ok {
				added[at] = nil
			}
			if !e.remove {
				live[id], added = len(added), append(added, e)
			}
		}
	}
	vectors := map[identity]*vectorRef{}
	if name := v.snapshot.IndexManifest; name != "" && !v.delta {
		all, err := v.readIndexManifest(ctx, name)
		if err == nil {
			err = v.checkIndex(ctx, all, added)
		}
		if err != nil {
			return nil, 0, err
		}
		for _, ref := range all {
			if ref.dataFile != "" {
				vectors[identity{partition: decode(ref.partition).key, name: ref.dataFile}] = &ref
			}
		}
	}
	byPlace := map[identity]*bucket{}
	for _, e := range added {
		if e == nil || (!v.delta && (e.bucket == postponed || (e.level == 0 && v.rules.skipLevel0))) {
			continue
		}
		p := decode(e.partition)
		f := &dataFile{entry: *e, partitionKey: p.key, partitionValues: p.values, vector: vectors[identity{partition: p.key, name: e.name}]}
		if f.schema, err = v.schemaOf(ctx, e.schemaID); err != nil {
			return nil, 0, err
		}
		f.first, f.last = v.keyRange(f)
		at := identity{partition: p.key, bucket: e.bucket}
		if byPlace[at] == nil {
			byPlace[at] = new(bucket)
			buckets = append(buckets, byPlace[at])
		}
		byPlace[at].files = append(byPlace[at].files, f)
		size += f.weight()
	}
	return buckets, size, nil
}

func (v *view) keyRange(f *dataFile) (first, last []table.Value) {
	if !slices.EqualFunc(f.schema.key, v.schema.key, func(then, now *field) bool { return then.ID == now.ID && then.Type.widens(&now.Type) }) {
		return nil, nil
	}
	first, last = f.minKey.values(f.schema.key), f.maxKey.values(f.schema.key)
	if first == nil || last == nil || slices.ContainsFunc(last, table.Value.IsNull) || compareRows(first, last) > 0 {
		return nil, nil
	}
	return first, last
}

func (f *dataFile) weight() int64 {
	const fixed, perValue = 600, 32
	size := fixed + len(f.name) + len(f.external) + len(f.partition) + len(f.minKey) + len(f.maxKey) + perValue*(2*len(f.first)+len(f.described))
	for _, s := range []stats{f.keys, f.values} {
		size += len(s.min) + len(s.max) + 8*len(s.nulls)
	}
	return int64(size)
}

// sections groups a bucket's files so that no key is in two groups. They are in order of key, as are the files of each.
func sections(files []*dataFile) (all [][]*dataFile) {
	if slices.ContainsFunc(files, func(f *dataFile) bool { return f.first == nil }) {
		return [][]*dataFile{files}
	}
	slices.SortStableFunc(files, func(a, b *dataFile) int { return compareRows(a.first, b.first) })
	var reach []table.Value
	for i, f := range files {
		if i == 0 || compareRows(f.first, reach) > 0 {
			all = append(all, nil)
		}
		if i == 0 || compareRows(f.last, reach) > 0 {
			reach = f.last
		}
		all[len(all)-1] = append(all[len(all)-1], f)
	}
	return all
}

// sortedRuns chains the files of a section that do not overlap, so that a merge has only one of each chain open.
func sortedRuns(section []*dataFile) (runs [][]*dataFile) {
	for _, f := range section {
		at := slices.IndexFunc(runs, func(run []*dataFile) bool {
			end := run[len(run)-1].last
			return end != nil && f.first != nil && compareRows(end, f.first) < 0
		})
		if at < 0 {
			at, runs = len(runs), append(runs, nil)
		}
		runs[at] = append(runs[at], f)
	}
	return runs
}
