package plan

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/table"
)

type stackOp struct{ *dag.Stack }

func (n stackOp) transform(c *call, in *table.Table) (*table.Table, error) {
	col, colErr := c.Column(in, n.Field)
	groups, _, groupErr := c.Groups(in, n.GroupBy)
	keys, keyErr := c.sortKeys(in, n.Sort)
	if err := cmp.Or(errors.Join(colErr, groupErr, keyErr), c.Reserve(float64(in.Len()), 2)); err != nil {
		return nil, err
	}
	p := piles{groups: groups, rows: order.Rows(keys, in.Len()), sizes: stackSizes(col, c.x.opts.Zone)}
	p.starts, p.ends = make([]float64, in.Len()), make([]float64, in.Len())
	switch n.Offset {
	case dag.OffsetZero, "":
		p.fromZero()
	case dag.OffsetCenter:
		panels, _, err := c.Groups(in, n.Panels)
		if err != nil {
			return nil, err
		}
		p.center(panels)
	case dag.OffsetNormalize:
		p.normalize()
	default:
		return nil, c.Errorf("there is no stack offset %q", n.Offset).WithHint(`use "zero", "center" or "normalize"`)
	}
	return draft.Extend(in, n.As[:], &table.FloatColumn{Values: p.starts}, &table.FloatColumn{Values: p.ends}), nil
}

// stackSizes converts as JavaScript does: null takes no room, while undefined,
// like NaN, makes the rest of its pile NaN.
func stackSizes(col table.Column, z *calendar.Zone) []float64 {
	sizes, missing := numeric.Floats(col, z), missingRows(col)
	if len(missing) > 0 {
		sizes = slices.Clone(sizes)
	}
	for i := range missing.All {
		if !col.ValueAt(i).IsUndefined() {
			sizes[i] = 0
		}
	}
	return sizes
}

// piles lays rows end to end within their groups.
type piles struct {
	groups       group.Groups
	rows         []int32 // in stacking order
	sizes        []float64
	starts, ends []float64
}

// fromZero piles positive sizes upwards and negative ones downwards.
func (p *piles) fromZero() {
	tops := make([][2]float64, p.groups.Len())
	for _, row := range p.rows {
		top := &tops[p.groups.IDs[row]][0]
		if p.sizes[row] < 0 {
			top = &tops[p.groups.IDs[row]][1]
		}
		p.starts[row] = *top
		*top += p.sizes[row]
		p.ends[row] = *top
	}
}

func (p *piles) heights() []float64 {
	heights := make([]float64, p.groups.Len())
	for row, id := range p.groups.IDs {
		heights[id] += math.Abs(p.sizes[row])
	}
	return heights
}

// center puts the middle of every pile at the middle of the tallest in its panel.
func (p *piles) center(panels group.Groups) {
	tops, tallest := p.heights(), make([]float64, panels.Len())
	for id, row := range p.groups.First {
		if panel := panels.IDs[row]; tops[id] > tallest[panel] {
			tallest[panel] = tops[id]
		}
	}
	for id, row := range p.groups.First {
		tops[id] = (tallest[panels.IDs[row]] - tops[id]) / 2
	}
	for _, row := range p.rows {
		top := &tops[p.groups.IDs[row]]
		p.starts[row] = *top
		*top += math.Abs(p.sizes[row])
		p.ends[row] = *top
	}
}

// normalize scales every pile to reach 1.
func (p *piles) normalize() {
	heights := p.heights()
	tops := make([]struct{ size, share float64 }, len(heights))
	for _, row := range p.rows {
		id := p.groups.IDs[row]
		top := &tops[id]
		p.starts[row] = top.share
		top.size += math.Abs(p.sizes[row])
		top.share = 1 / heights[id] * top.size
		p.ends[row] = top.share
	}
}
