package iceberg

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/parallel"
)

// file is an entry with what it inherits from its manifest.
type file struct {
	*entry
	spec     *partitionSpec
	sequence int64
}

// task is a data file and the deletes that apply to it.
type task struct {
	file
	positions []file // a deletion vector, or position delete files
	equality  []*equalityGroup
}

// equalityGroup is the equality delete files of one partition, or of none, that have the same columns.
type equalityGroup struct {
	ids    []int
	files  []file
	newest int64 // sequence number
}

// plan returns the data files in some of the snapshot's manifests, oldest first.
// It depends on no predicate beyond that choice, so scans share it.
func (t *pinned) plan(ctx context.Context, refs []manifestRef, chosen []int) ([]task, error) {
	name := fmt.Sprint(t.Info().Version, chosen)
	return load(ctx, t.version, "iceberg plan", name, func(ctx context.Context) ([]task, int64, error) {
		const readsAtOnce = 16
		manifests, avro, budget := make([]*manifest, len(chosen)), t.newAvroReader(), budget.New(t.files.Limits)
		err := parallel.Each(ctx, len(chosen), readsAtOnce, func(i int) (err error) {
			if manifests[i], err = t.manifest(ctx, avro, refs[chosen[i]]); err != nil {
				return err
			}
			return budget.Take(manifests[i].size, "", "the manifests of "+t.name)
		})
		if err != nil {
			return nil, 0, err
		}
		p := planner{table: t, byPath: map[string][]file{}, positions: map[string][]file{}, equality: map[string][]*equalityGroup{}}
		var size int64
		for i, m := range slices.Backward(manifests) { // writers list the newest first
			if err := p.add(refs[chosen[i]], m); err != nil {
				return nil, 0, t.files.Damaged(refs[chosen[i]].path, "manifest", err)
			}
			size += m.size // a plan keeps its manifests alive
		}
		slices.SortStableFunc(p.tasks, func(a, b task) int { return cmp.Compare(a.sequence, b.sequence) })
		for i := range p.tasks {
			const taskSize, deleteSize = 80, 24
			p.attach(&p.tasks[i])
			size += int64(taskSize + deleteSize*(len(p.tasks[i].positions)+len(p.tasks[i].equality)))
		}
		return p.tasks, size, nil
	})
}

type planner struct {
	table     *pinned
	tasks     []task
	byPath    map[string][]file           // position deletes that are for one data file
	positions map[string][]file           // the others, by partition
	equality  map[string][]*equalityGroup // by partition, or under "" for all
}

// The field ids of a position delete file.
const pathField, positionField = 2147483546, 2147483545

func (p *planner) add(ref manifestRef, m *manifest) error {
	t := p.table
	if ref.spec < 0 {
		ref.spec = m.spec
	}
	spec := t.spec(ref.spec)
	if spec == nil {
		return fmt.Errorf("its partition spec, %d, is not among the table's", ref.spec)
	}
	for i := range m.entries {
		f := file{&m.entries[i], spec, m.entries[i].sequence}
		if f.sequence == inherited {
			f.sequence = ref.sequence
		}
		if len(f.partition) != len(spec.Fields) {
			return errors.New("its partitions do not match its partition spec")
		}
		switch paths := f.statsOf(pathField); {
		case t.added && (!f.added || f.content != dataRows || f.addedBy != inherited && f.addedBy != t.snap.ID):
		case f.content == dataRows:
			p.tasks = append(p.tasks, task{file: f})
		case f.content == equalityDeletes:
			if len(f.equalityIDs) == 0 {
				return errors.New("an equality delete file has no columns")
			}
			p.addEquality(f)
		case f.referenced != "":
			p.byPath[lake.Normal(f.referenced)] = append(p.byPath[lake.Normal(f.referenced)], f)
		case f.format == "PUFFIN":
			return errors.New("a deletion vector names no data file")
		case paths != nil && paths.lower == paths.upper && strings.HasSuffix(paths.lower, ".parquet"): // so not cut short
			p.byPath[lake.Normal(paths.lower)] = append(p.byPath[lake.Normal(paths.lower)], f)
		default:
			key := p.partitionKey(f)
			p.positions[key] = append(p.positions[key], f)
		}
	}
	return nil
}

func (p *planner) addEquality(f file) {
	key := ""
	if slices.ContainsFunc(f.spec.Fields, func(f partitionField) bool { return f.Transform.name != "void" }) {
		key = p.partitionKey(f)
	}
	at := slices.IndexFunc(p.equality[key], func(g *equalityGroup) bool { return slices.Equal(g.ids, f.equalityIDs) })
	if at < 0 {
		at, p.equality[key] = len(p.equality[key]), append(p.equality[key], &equalityGroup{ids: f.equalityIDs})
	}
	g := p.equality[key][at]
	g.files, g.newest = append(g.files, f), max(g.newest, f.sequence)
}

func (p *planner) partitionKey(f file) string {
	key := binary.AppendVarint(nil, int64(f.spec.ID))
	for i, field := range f.spec.Fields {
		key = appendKey(key, fromAvro(field.Transform.result(p.table.fields[field.Source].Type), f.partition[i]))
	}
	return string(key)
}

// attach finds a data file's deletes. Those by position may be of the same commit; those by equality must be later.
func (p *planner) attach(t *task) {
	if len(p.byPath)+len(p.positions)+len(p.equality) == 0 {
		return
	}
	key := p.partitionKey(t.file)
	for _, f := range slices.Concat(p.byPath[lake.Normal(t.path)], p.positions[key]) {
		if f.sequence < t.sequence {
			continue
		}
		if f.format == "PUFFIN" { // a vector holds all the earlier position deletes
			t.positions = []file{f}
			break
		}
		t.positions = append(t.positions, f)
	}
	for _, g := range slices.Concat(p.equality[""], p.equality[key]) {
		if g.newest > t.sequence {
			t.equality = append(t.equality, g)
		}
	}
}
