package plan

import (
	"errors"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/reduce"
	"github.com/prism/prism/table"
)

// grouping is the partial of an Aggregate.
type grouping struct {
	reduction
	c      *call
	node   *dag.Aggregate
	groups *reduce.Aggregator
	taken  int64 // bytes counted against the budget

	// These are for the partial of a split, and are merged after groups, in this order.
	rows    int // so far
	diverse bool
	loose   *reduce.Loose
	rest    *reduce.Aggregator
}

func (g *grouping) fork() partial {
	return &grouping{c: g.c, node: g.node, reduction: g.reduction, groups: reduce.New(g.config), loose: g.groups.Loose(), rest: reduce.New(g.config)}
}

// If the first trialRows rows of a split make more than trialGroups groups,
// there are over 100,000 in all. Grouping the split would then hardly shrink
// it, so its rows up to looseRows go straight to the total. Any after those are
// grouped again, to bound the memory. Each choice depends on the rows alone,
// never on where batches end.
const (
	trialRows   = 1 << 13
	trialGroups = trialRows * 97 / 100
	looseRows   = 1 << 20
)

func (g *grouping) add(in *table.Table) error {
	for _, mark := range [...]int{trialRows, looseRows} {
		if left := mark - g.rows; g.loose != nil && left > 0 && left < in.Len() {
			if err := g.add(in.Slice(0, left)); err != nil {
				return err
			}
			in = in.Slice(left, in.Len())
		}
	}
	keys, keyErr := g.c.Columns(in, g.node.GroupBy)
	inputs, err := g.c.Columns(in, g.inputs)
	if keyErr != nil || err != nil {
		return errors.Join(keyErr, err)
	}
	for _, m := range g.config.Measures {
		if ordersRows(m.Op) {
			g.c.noteOrdered(g.inputs[m.Input], inputs[m.Input])
		}
	}
	switch {
	case !g.diverse:
		g.groups.Add(keys, inputs, in)
	case g.rows < looseRows:
		g.loose.Add(keys, inputs, in.Len())
	default:
		g.rest.Add(keys, inputs, in)
	}
	if g.rows += in.Len(); g.rows == trialRows {
		g.diverse = g.groups.Len() > trialGroups && !g.c.v.ReadsAll
	}
	return g.account()
}

// account applies the limits to the groups so far.
func (g *grouping) account() error {
	const what = "the groups of this aggregate"
	if err := g.c.x.checkRows(float64(g.groups.Len()), g.c.v.At, what); err != nil {
		return err
	}
	more := g.groups.Bytes() - g.taken
	if g.loose != nil {
		more += g.loose.Bytes() + g.rest.Bytes()
	}
	if more <= 0 {
		return nil
	}
	g.taken += more
	return g.c.take(more, what)
}

func (g *grouping) seal() {
	g.groups.Seal()
	g.loose.Seal()
}

func (g *grouping) merge(next partial) error {
	n := next.(*grouping)
	g.groups.Merge(n.groups)
	n.loose.Merge()
	g.groups.Merge(n.rest)
	n.rows, n.diverse = 0, false
	return g.account()
}

func (g *grouping) finish() (*result, error) {
	if g.node.Cross {
		if err := g.cross(); err != nil {
			return nil, err
		}
	}
	measures, err := g.groups.Finish(g.c.ctx)
	if err != nil {
		return nil, err
	}
	var f draft.Table
	for i, key := range g.groups.Keys() {
		f.Set(g.node.GroupBy[i].Column(), key)
	}
	for i, m := range g.node.Measures {
		f.Set(m.As, measures[i])
	}
	return &result{table: f.Finish(g.groups.Len())}, nil
}

// cross adds a group for every combination of keys. The end of a bin goes with its start.
func (g *grouping) cross() error {
	keys, by := g.groups.Keys(), g.node.GroupBy
	firsts, total := make([][]int32, len(keys)), 1.0
	for i, key := range keys {
		if g.config.Derived == nil || !g.config.Derived[i] {
			firsts[i] = group.Rows([]table.Column{key}, key.Len()).First
			total *= float64(len(firsts[i]))
		}
	}
	if err := g.c.Reserve(total, len(keys)+len(g.node.Measures)); err != nil || total <= float64(g.groups.Len()) {
		return err
	}
	all, run := make([]table.Column, len(keys)), int(total)
	for i, first := range firsts {
		if first == nil {
			continue
		}
		run /= len(first)
		rows := make([]int32, int(total))
		for row := range rows {
			rows[row] = first[row/run%len(first)]
		}
		for j := range keys {
			if j == i || firsts[j] == nil && madeTogether(g.c.v.parent(), [2]string{by[i].Column(), by[j].Column()}) {
				all[j] = table.Take(keys[j], rows)
			}
		}
	}
	g.groups.AddGroups(all, int(total))
	return nil
}
