package plan

import (
	"cmp"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Fold repeats each row once for each field, with the field's name and value.
type Fold struct {
	In     Node
	At     diag.Pointer
	Fields []Field
	As     [2]string // key and value
}

func (n *Fold) describe(d *description) {
	d.step("Fold", n.At, n.In)
	d.fields("", n.Fields)
	d.as(n.As[:]...)
	d.selective = true
}

func (n *Fold) start(c *call) (func() kernel, error) { //nolint:unparam // as for every mapper
	names := make([]string, len(n.Fields))
	for i, f := range n.Fields {
		names[i] = f.Column()
	}
	return func() kernel { return (&folder{Fold: n, c: c, names: names}).run }, nil
}

// folder is one goroutine's kernel of a fold.
type folder struct {
	*Fold
	c     *call
	names []string
	// For each row of the result: the input's row, the field, and the cell among the fields laid end to end.
	rows, fields, cells []int32
	kept, values        gatherer
}

func (k *folder) run(in *table.Table) (*table.Table, error) {
	cols, err := k.c.columns(in, k.Fields)
	if err := cmp.Or(err, k.c.reserve(float64(in.Len())*float64(len(cols)), rowWords(k.c.need.narrow(in).Columns()...)+3)); err != nil {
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
	return extend(f.table(size), k.As[:], &table.StringColumn{Values: k.names, Codes: k.fields}, values), nil
}
