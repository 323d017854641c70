package plan

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/huge"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/internal/reduce"
	"github.com/prism/prism/internal/window"
	"github.com/prism/prism/table"
)

type windowOp struct{ *dag.Window }

func (n windowOp) transform(c *call, in *table.Table) (*table.Table, error) {
	inputs, inputErr := n.inputs(c, in)
	groups, _, groupErr := c.Groups(in, n.GroupBy)
	keys, keyErr := c.sortKeys(in, n.Sort)
	const scratch = 4 // columns' worth, for the order and the frames
	if err := cmp.Or(errors.Join(inputErr, groupErr, keyErr), c.Reserve(float64(in.Len()), len(n.Measures)+scratch)); err != nil {
		return nil, err
	}
	bounds := cmp.Or(n.Frame, &dag.Frame{From: math.Inf(-1)})
	if math.IsNaN(bounds.From) || math.IsNaN(bounds.To) {
		return nil, c.Errorf("an end of the window's frame is not a number").WithHint("give two offsets from the current row, such as [-6, 0]; null is unbounded")
	}
	if c.v.top > 0 {
		if rows := window.Leaders(groups, keys[0], c.v.top); rows != nil {
			return n.rankLeaders(in, rows, groups, keys), c.ctx.Err()
		}
	}
	layout := window.New(groups, keys, window.Frame{From: bounds.From, To: bounds.To, Peers: !n.IgnorePeers})
	f := draft.Of(in)
	for i, m := range n.Measures {
		var col table.Column
		err := c.ctx.Err()
		switch {
		case err != nil:
		case window.IsRank(m.Op):
			col = layout.Rank(m.Op, m.Param)
		case window.IsPick(m.Op):
			col = layout.Pick(m.Op, m.Param, inputs[i])
		default:
			col, err = layout.Aggregate(c.ctx, m.Op, window.Input{Column: inputs[i], Rows: in, Param: m.Param, Zone: c.x.opts.Zone, Seed: c.x.opts.Seed})
		}
		if err != nil {
			return nil, err
		}
		f.Set(m.As, col)
	}
	return f.Finish(in.Len()), nil
}

// rankLeaders ranks some rows, which come before all others of their groups, and puts the others past the end.
func (n windowOp) rankLeaders(in *table.Table, rows []int32, groups group.Groups, keys []order.Key) *table.Table {
	ids, kept := make([]int64, len(rows)), make([]order.Key, len(keys))
	for i, row := range rows {
		ids[i] = int64(groups.IDs[row])
		for k, key := range keys {
			kept[k] = append(kept[k], key[row])
		}
	}
	layout := window.New(group.Rows([]table.Column{&table.IntColumn{Values: ids}}, len(rows)), kept, window.Frame{})
	f := draft.Of(in)
	for _, m := range n.Measures {
		ranks, exact := huge.Make[int64](in.Len()), layout.Rank(m.Op, 0)
		for i := range ranks {
			ranks[i] = int64(in.Len()) + 1
		}
		for i, row := range rows {
			ranks[row] = exact.ValueAt(i).Int()
		}
		f.Set(m.As, &table.IntColumn{Values: ranks})
	}
	return f.Finish(in.Len())
}

// inputs checks the measures, and binds the field of each that reads one.
func (n windowOp) inputs(c *call, in *table.Table) ([]table.Column, error) {
	cols, errs := make([]table.Column, len(n.Measures)), make([]error, len(n.Measures))
	for i, m := range n.Measures {
		switch {
		case m.Op == "ntile" && !(m.Param > 0):
			errs[i] = c.Errorf(`the operation "ntile" needs a number of tiles above zero`).WithHint(`add "param", such as 4 for quartiles`)
		case m.Op == "nth_value" && !(m.Param >= 1):
			errs[i] = c.Errorf(`the operation "nth_value" needs a place in the frame`).WithHint(`add "param"; the first row is 1`)
		case window.IsRank(m.Op), m.Op == "count", m.Op == "values":
		case !window.IsPick(m.Op) && !reduce.Known(m.Op):
			errs[i] = c.unknownOperation("window", m.Op, slices.Concat(window.Ops(), reduce.Ops()))
		case m.Field.Name == "":
			errs[i] = c.Errorf("the operation %q needs a field", m.Op).WithHint(`add "field"; only "count" and the ranks do without`)
		default:
			if cols[i], errs[i] = c.Column(in, m.Field); ordersRows(m.Op) {
				c.noteOrdered(m.Field, cols[i])
			}
		}
	}
	return cols, errors.Join(errs...)
}
