package plan

import (
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/table"
)

type resolveOp struct{ *dag.Resolve }

func (n resolveOp) start(c *call) (func() kernel, error) {
	parsers := make([]parser, len(n.Parses))
	for i, p := range n.Parses {
		if err := parsers[i].init(c, p); err != nil {
			return nil, err
		}
	}
	c.atEnd = func() {
		for i := range parsers {
			parsers[i].report(c)
		}
	}
	run := func(in *table.Table) (*table.Table, error) {
		out := inZone(in, c.x.opts.Zone)
		for i, p := range n.Parses {
			col, nested := c.find(c.v.parent(), out, p.Field)
			// Batches must agree on their columns, so one that lacks a nested field still gets it.
			if col == nil || nested && !c.batched && in.Len() > 0 && !isPresent(col) {
				continue
			}
			if err := parsers[i].learnOrder(c, col); err != nil {
				return nil, err
			}
			if col = parsers[i].parse(col); col != out.Column(p.Field.Column()) {
				out = draft.Extend(out, []string{p.Field.Column()}, col)
			}
		}
		return out, nil
	}
	return func() kernel { return run }, nil
}

// inZone returns t with each wall-clock time as the instant that it is in the zone.
func inZone(t *table.Table, z *calendar.Zone) *table.Table {
	for i, col := range t.Columns() {
		wall, ok := col.(*table.TimestampColumn)
		if !ok || !wall.Wall {
			continue
		}
		instants := *wall
		instants.Wall = false
		if z != nil {
			instants.Values = make([]int64, len(wall.Values))
			z.InstantsMicros(instants.Values, wall.Values)
		}
		t = draft.Extend(t, []string{t.Schema()[i].Name}, &instants)
	}
	return t
}
