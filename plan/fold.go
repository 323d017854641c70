package plan

import (
	"cmp"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/table"
)

type foldOp struct{ *dag.Fold }

func (n foldOp) start(c *call) (func() kernel, error) {
	names := make([]string, len(n.Fields))
	for i, f := range n.Fields {
		names[i] = f.Column()
	}
	return func() kernel { return (&folder{Fold: n.Fold, c: c, names: names}).run }, nil
}

// folder is one goroutine's kernel of a fold.
type folder struct {
	*dag.Fold
	c     *call
	names []string
	// For each row of the result: the input's row, the field, and the cell among the fields laid end to end.
	rows, fields, cells []int32
	kept, values        gatherer
}

func (k *folder) run(in *table.Table) (*table.Table, error) {
	cols, err := k.c.Columns(in, k.Fields)
	if err := cmp.Or(err, k.c.Reserve(float64(in.Len())*float64(len(cols)), rowWords(k.c.need.narrow(in).Columns()...)+3)); err != nil {
		return nil, err
	}
	size := in.Len() * len(cols)
	if k.fields == nil || len(k.fields) != size {
		k.rows, k.fields, k.cells = make([]int32, 0, size), make([]int32, 0, size), make([]int32, 0, size)
		for row := range in.Len() {
			for i := range cols {
				k.rows, k.fields, k.cells = append(k.rows, int32(row)), append(k.fields, int32(i)), append(k.cells, int32(i*in.Len()+row))
			}
		}
	}
	values := table.AllNull(table.KindAny, 0)
	if len(cols) > 0 {
		values = k.values.take(0, table.Concat(cols...), k.cells)
	}
	f := k.kept.rows(in, k.c.need, k.rows)
	return draft.Extend(f.Finish(size), k.As[:], &table.StringColumn{Values: k.names, Codes: k.fields}, values), nil
}
