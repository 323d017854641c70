package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/internal/match"
	"github.com/prism/prism/table"
)

// rightOf returns the rows that a join indexes. If its left side is in memory
// and far the smaller, the left keys are hashed first, and the right side streams
// past them so that only rows with a match are held. Those keep their order, and
// so the result is the same whether or not the guess of sizes was good.
func (c *call) rightOf(n *dag.Join) (*table.Table, error) {
	origin, err := c.sieveOrigin(n)
	if err != nil {
		return nil, err
	}
	if origin == nil {
		return c.side()
	}
	s := &sieve{at: n.At, from: n.From}
	var leftKeys []dag.Field
	for _, k := range n.On {
		leftKeys, s.keys = append(leftKeys, k.Left), append(s.keys, k.Right)
	}
	keys, err := c.Columns(c.whole, leftKeys)
	if err == nil {
		err = c.Reserve(float64(c.whole.Len()), match.WordsPerRow)
	}
	if err != nil {
		return nil, err
	}
	s.left = match.Build(keys, c.whole.Len(), n.Kind == dag.JoinLookup)
	side := c.v.in[1]
	v := &vertex{node: s, operator: operator{mapper: s}, in: []*vertex{side}, held: true, need: side.need}
	s.Describe(&v.Description)
	p := &pass{root: &stage{v: origin}}
	leaf := p.add(v)
	if err := c.x.run(c.ctx, p.root); err != nil {
		return nil, err
	}
	side.sieved.Store(true)
	return leaf.result.table, nil
}

// sieveOrigin returns the source to stream a join's right side from, or nil if that side is best held whole.
func (c *call) sieveOrigin(n *dag.Join) (*vertex, error) {
	origin := c.v.in[1]
	if !c.x.uses(sieveJoins) || c.whole == nil || n.Kind == dag.JoinFull || origin.root || len(origin.out) > 1 || c.x.engineBehind(c.ctx, origin) != nil {
		return nil, nil
	}
	if origin.isRowwise() {
		if origin = origin.origin; origin.held {
			return nil, nil
		}
	}
	if origin.feed == nil || origin.feed.node.Inline != nil {
		return nil, nil
	}
	s, err := c.x.open(c.ctx, origin)
	if err != nil || extra.TableOf(s) != nil {
		return nil, err
	}
	whole, err := c.x.wholeScan(c.ctx, origin, s)
	if err != nil {
		return nil, err
	}
	rows := whole.Rows
	if e, ok := s.(extra.Estimator); ok {
		rows = e.EstimateRows(c.ctx, whole.request.Where)
	}
	const farSmaller = 8
	if left := int64(c.whole.Len()); rows > max(smallRows, farSmaller*left) || rows < 0 && left <= smallRows {
		return origin, nil
	}
	return nil, nil
}

// sieve is the step that keeps the right rows whose keys are among the left ones.
type sieve struct {
	at   diag.Pointer
	from dag.Node
	keys []dag.Field
	left *match.Table
}

func (n *sieve) Describe(d *dag.Description) {
	d.Step("Join", n.at, n.from)
	d.Fields("on:", n.keys)
	d.Selective = true
}

func (n *sieve) start(c *call) (func() kernel, error) {
	return func() kernel {
		prober := n.left.Prober()
		var g gatherer
		var rows []int32
		return func(in *table.Table) (*table.Table, error) {
			keys, err := c.Columns(in, n.keys)
			if err != nil {
				return nil, err
			}
			rows = prober.Alike(rows, keys, in.Len()) // the join warns of a near miss, so it must see that row
			f := g.rows(in, c.need, rows)
			return f.Finish(len(rows)), nil
		}
	}, nil
}
