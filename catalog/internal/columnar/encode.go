package columnar

import (
	"fmt"
	"math"
	"slices"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Misfit is the cause of the error for a value that a column cannot hold.
type Misfit struct{ Column string }

func (m Misfit) Error() string { return fmt.Sprintf("a value does not fit column %q", m.Column) }

// encoder fills the leaves of one column.
type encoder struct {
	root   *node
	batch  *Batch
	strict bool  // a value that would lose anything does not fit
	row    int64 // of the source, from 0
	losses [unfit]bool

	spelled      bool    // the source keeps the digits of every number
	decimalLimit float64 // see [decimalLimit]
}

func (e *encoder) misfit(n *node, what string) error {
	return diag.Errorf(diag.CatalogSchema, "", "row %d: column %q is %s, and cannot hold %s", e.row+1, e.root.Name, e.root.TypeName(), what).
		WithHint("mend the data, or put it in a table whose column has another type than %s", n.TypeName()).WithCause(Misfit{e.root.Name})
}

func (e *encoder) warnings() (list diag.List) {
	for f, what := range [...]string{rounded: "lost digits", rezoned: "had their time zone taken as UTC", respelled: "lost their leading zeros"} {
		if f > int(exact) && e.losses[f] {
			list = append(list, diag.Warnf(diag.CatalogRounded, "", "some values of column %q %s, because it is %s", e.root.Name, what, e.root.TypeName()).
				WithHint("a string column keeps them as written"))
		}
	}
	if e.losses[doubted] {
		list = append(list, diag.Warnf(diag.CatalogRounded, "", "some values of column %q were read as floats, and may have lost the digits after their 15th", e.root.Name).
			WithHint("a decimal column holds them exactly, if they come from Parquet files or from text"))
	}
	return list
}

// column encodes rows that start at the given row of the source.
func (e *encoder) column(col table.Column, first int64) error {
	if e.noteDigits(col); e.copyTyped(col) {
		return nil
	}
	for i := range col.Len() {
		e.row = first + int64(i)
		if err := e.value(e.root, col.ValueAt(i), 0); err != nil {
			return err
		}
	}
	return nil
}

// copyTyped does the work for the usual case, in which no value needs converting or checking.
func (e *encoder) copyTyped(col table.Column) bool {
	n, out := e.root, &e.batch.leaves[e.root.first]
	if n.IsNested() || !n.Nullable && col.NullCount() > 0 {
		return false
	}
	switch col := col.(type) {
	case *table.IntColumn:
		if n.Type != stored.Int64 || col.Spellings != nil {
			return false
		}
		out.numbers = append(out.numbers, col.Values...)
	case *table.FloatColumn:
		if n.Type != stored.Float64 || slices.ContainsFunc(col.Spellings, func(s table.Spelling) bool {
			return isCode(s.Text) || math.Abs(col.Values[s.Row]) >= 1<<53
		}) {
			return false
		}
		for _, f := range col.Values {
			out.numbers = append(out.numbers, int64(math.Float64bits(f)))
		}
	case *table.StringColumn:
		if n.Type != stored.String {
			return false
		}
		for i := range col.Len() {
			out.bytes = append(out.bytes, col.At(i))
		}
	default:
		return false
	}
	for range col.Len() {
		out.defs = append(out.defs, n.def)
	}
	for row := range table.Nulls(col).All {
		out.defs[row] = 0
	}
	return true
}

// absent adds the one entry that stands in each leaf for a null or an empty list.
func (e *encoder) absent(n *node, def, rep uint8) {
	for i := n.first; i < n.end; i++ {
		e.batch.leaves[i].add(e.batch.schema.leaves[i], def, rep, Cell{})
	}
}

func (e *encoder) value(n *node, v table.Value, rep uint8) error {
	// Delimited text has only the empty cell for both null and "".
	if v.IsBlank() || v.Kind() == table.KindString && v.Str() == "" {
		if v = table.Null(); n.Type == stored.String || n.Type == stored.Bytes {
			v = table.String("")
		}
	}
	if v.IsNull() {
		if !n.Nullable {
			return e.misfit(n, "null")
		}
		e.absent(n, n.def-1, rep)
		return nil
	}
	if n.Kind() == table.KindAny && v.Kind() == table.KindString {
		if parsed, err := table.ParseJSON([]byte(v.Str())); err == nil {
			v = parsed
		}
	}
	if n.IsNested() {
		return e.nested(n, v, rep)
	}
	cell, f := toCell(&n.Column, v)
	if f == unfit || f != exact && e.strict {
		return e.misfit(n, fmt.Sprintf("%.60q", v.String()))
	}
	const floatDigits = 1e15
	if n.Type == stored.Decimal && v.Kind() == table.KindFloat && !e.spelled && v.Spelling() == "" && math.Abs(float64(cell.Number)) >= floatDigits {
		f = doubted
	}
	if f == exact && isCode(v.Str()) && n.Kind().IsNumber() {
		f = respelled
	}
	e.losses[f] = true
	e.batch.leaves[n.first].add(n, n.def, rep, cell)
	return nil
}

func (e *encoder) nested(n *node, v table.Value, rep uint8) (err error) {
	if want := n.Type == stored.Array; want && v.Kind() != table.KindList || !want && v.Kind() != table.KindObject {
		return e.misfit(n, fmt.Sprintf("%.60q", v.String()))
	}
	if n.Type == stored.Row {
		for _, key := range v.Keys() {
			if !slices.ContainsFunc(n.parts, func(part *node) bool { return part.Name == key }) {
				return e.misfit(n, fmt.Sprintf("the field %q", key))
			}
		}
		for i := 0; i < len(n.parts) && err == nil; i++ {
			err = e.value(n.parts[i], v.Get(n.parts[i].Name), rep)
		}
		return err
	}
	if v.Len() == 0 {
		e.absent(n, n.def, rep)
	}
	for i := 0; i < v.Len() && err == nil; i, rep = i+1, n.rep+1 {
		if n.Type == stored.Map {
			err = e.value(n.parts[0], table.String(v.Keys()[i]), rep)
		}
		if err == nil {
			err = e.value(n.parts[len(n.parts)-1], v.Items()[i], rep)
		}
	}
	return err
}
