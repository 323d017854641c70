package plan

import (
	"sync/atomic"

	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/table"
)

// collector is the partial of a vertex whose rows are held: it keeps them all, and where each split ended.
type collector struct {
	c     *call
	total *atomic.Int64 // the rows given to every collector of the pass

	names  []string
	empty  []table.Column   // stands for the result if no row comes
	pieces [][]table.Column // by column
	rows   int
	cuts   []int
}

func (k *collector) fork() partial { return &collector{c: k.c, total: k.total} }

func (k *collector) add(in *table.Table) error {
	const what = "the rows held in memory"
	in = k.c.need.narrow(in)
	if k.names == nil {
		for i, f := range in.Schema() {
			k.names, k.empty = append(k.names, f.Name), append(k.empty, table.Take(in.Columns()[i], nil))
		}
		k.pieces = make([][]table.Column, len(k.names))
	}
	if in.Len() == 0 {
		return nil
	}
	if err := k.c.x.checkRows(float64(k.total.Load()), k.c.v.At, what); err != nil {
		return err
	}
	for i, col := range in.Columns() {
		size := 4 * int64(col.Len()) // a dictionary is shared between batches
		if s, ok := col.(*table.StringColumn); !ok || s.Codes == nil {
			size = table.ByteSize(col)
		}
		if err := k.c.take(size, what); err != nil {
			return err
		}
		k.pieces[i] = append(k.pieces[i], table.Clone(col))
	}
	k.rows += in.Len()
	return nil
}

func (k *collector) seal() {}

func (k *collector) merge(next partial) error {
	n := next.(*collector)
	if n.rows == 0 {
		return nil
	}
	for i := range n.pieces {
		k.pieces[i], n.pieces[i] = append(k.pieces[i], n.pieces[i]...), nil
	}
	k.rows, n.rows = k.rows+n.rows, 0
	k.cuts = append(k.cuts, k.rows)
	return nil
}

func (k *collector) finish() (*result, error) {
	f := draft.Table{Names: k.names, Cols: k.empty}
	for i, pieces := range k.pieces {
		if err := k.c.ctx.Err(); err != nil {
			return nil, err
		}
		switch k.pieces[i] = nil; len(pieces) {
		case 0:
		case 1:
			f.Cols[i] = pieces[0]
		default:
			f.Cols[i] = table.Concat(pieces...)
		}
	}
	return &result{f.Finish(k.rows), k.cuts}, nil
}
