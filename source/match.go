package source

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Compare returns the test of a column by Lt, Le, Gt, Ge, In or NotIn. As in SQL, null fails it; so does NaN.
func Compare(column string, op Op, values ...table.Value) Predicate {
	return Predicate{Op: op, Column: column, Values: values}
}

// IsNull returns the test that a column has no value.
func IsNull(column string) Predicate { return Predicate{Op: In, Column: column, Null: true} }

// columns appends the names that p tests and that are not among them yet.
func (p Predicate) columns(names []string) []string {
	if p.Op > Or && !slices.Contains(names, p.Column) {
		return append(names, p.Column)
	}
	for _, arg := range p.Args {
		names = arg.columns(names)
	}
	return names
}

// matcher returns the exact test of a batch's row. The schema has all the columns of p.
func (p Predicate) matcher(schema table.Schema) (func(b *Batch, row int) bool, error) {
	if p.Op <= Or {
		args := make([]func(*Batch, int) bool, len(p.Args))
		for i, arg := range p.Args {
			var err error
			if args[i], err = arg.matcher(schema); err != nil {
				return nil, err
			}
		}
		return func(b *Batch, row int) bool {
			for _, arg := range args {
				if arg(b, row) == (p.Op == Or) {
					return p.Op == Or
				}
			}
			return p.Op == And
		}, nil
	}
	at := schema.Index(p.Column)
	if p.Op > NotIn || p.Op < In && len(p.Values) != 1 {
		return nil, diag.Errorf(diag.RenderBadOption, "", "the filter on %q needs a known test, and one value unless it is In or NotIn", p.Column)
	}
	for _, v := range p.Values {
		if kind := schema[at].Kind; !sameFamily(kind, v.Kind()) && (kind != table.KindAny || v.IsNull()) {
			return nil, diag.Errorf(diag.RenderBadOption, "", "the filter compares the %s column %q with a %s", kind, p.Column, v.Kind()).
				WithHint("compare like with like, and test for null with IsNull")
		}
	}
	return func(b *Batch, row int) bool { return p.passes(b.Columns[at].ValueAt(row)) }, nil
}

func sameFamily(a, b table.Kind) bool {
	return a == b && a < table.KindAny || a.IsNumber() && b.IsNumber() || a.IsTime() && b.IsTime()
}

func isNaN(v table.Value) bool { return v.Kind() == table.KindFloat && math.IsNaN(v.Float()) }

func (p Predicate) passes(v table.Value) bool {
	switch {
	case v.IsNull():
		return p.Null
	case isNaN(v):
		return p.NaN
	case p.Op >= In:
		return slices.ContainsFunc(p.Values, func(w table.Value) bool { c, ok := compare(v, w); return ok && c == 0 }) == (p.Op == In)
	}
	c, ok := compare(v, p.Values[0])
	return ok && (c < 0 && p.Op <= Le || c > 0 && p.Op >= Gt || c == 0 && (p.Op == Le || p.Op == Ge))
}

// compare orders values that are sameFamily. A time with no zone counts as UTC.
func compare(a, b table.Value) (order int, ok bool) {
	switch ka, kb := a.Kind(), b.Kind(); {
	case !sameFamily(ka, kb) || isNaN(b):
		return 0, false
	case ka == table.KindInt && kb == table.KindInt:
		return cmp.Compare(a.Int(), b.Int()), true
	case ka.IsNumber() && ka != kb && a.Float() == b.Float() && math.Abs(a.Float()) >= 1<<53:
		return exactly(a).Cmp(exactly(b)), true
	case ka.IsNumber():
		return cmp.Compare(a.Float(), b.Float()), true
	case ka.IsTime():
		return cmp.Compare(a.Micros(), b.Micros()), true
	}
	return cmp.Compare(a.String(), b.String()), true // "false" sorts before "true"
}

func exactly(number table.Value) *big.Float {
	if number.Kind() == table.KindInt {
		return new(big.Float).SetInt64(number.Int())
	}
	return big.NewFloat(number.Float())
}
