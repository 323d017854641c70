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

func (n *Fold) transform(c *call, in *table.Table) (*table.Table, error) {
	cols, err := c.columns(in, n.Fields)
	kept := c.need.narrow(in)
	if err := cmp.Or(err, c.reserve(float64(in.Len())*float64(len(cols)), rowWords(kept.Columns()...)+3)); err != nil {
		return nil, err
	}
	size := in.Len() * len(cols)
	keys := &table.StringColumn{Values: make([]string, len(cols)), Codes: make([]int32, 0, size)}
	for i, f := range n.Fields {
		keys.Values[i] = f.Column()
	}
	rows, cells := make([]int32, 0, size), make([]int32, 0, size)
	for row := range in.Len() {
		for i := range cols {
			rows, cells, keys.Codes = append(rows, int32(row)), append(cells, int32(i*in.Len()+row)), append(keys.Codes, int32(i))
		}
	}
	values := table.AllNull(table.KindAny, 0)
	if len(cols) > 0 {
		values = table.Take(table.Concat(cols...), cells)
	}
	return extend(kept.Take(rows), n.As[:], keys, values), c.ctx.Err()
}
