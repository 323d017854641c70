package lower

import (
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// JoinKeys returns, for each side, expressions that are all equal exactly when two keys have the same text.
// Null matches null only if nullsMatch is set. Plain equalities are what an engine can hash.
func (t *Translator) JoinKeys(left, right Value, nullsMatch bool) (l, r []*rel.Expr) {
	left, right = t.Key(left), t.Key(right)
	spelt := func(a, b Value) bool {
		return a.Kind == table.KindString && (b.Kind == table.KindInt || b.Kind == table.KindBool)
	}
	switch {
	case t.Why != "":
		return nil, nil
	case spelt(left, right) || spelt(right, left):
		left.SQL, right.SQL = t.text(left), t.text(right)
	case left.Kind != right.Kind || left.wall != right.wall:
		t.Decline("its keys are of different types, %s and %s", left.Kind, right.Kind)
		return nil, nil
	case left.Kind == table.KindTimestamp && (left.SQL.Type != right.SQL.Type || left.zone != right.zone):
		left.SQL, right.SQL = left.instant(), right.instant()
	}
	floats := !left.SQL.Finite() || !right.SQL.Finite()
	return joinKey(left.SQL, floats, nullsMatch), joinKey(right.SQL, floats, nullsMatch)
}

// standIns take the place of a null key, beside a flag that tells the two apart.
var standIns = [...]table.Value{
	rel.Bool: table.Bool(false), rel.Int: table.Int(0), rel.Float: table.Float(0), rel.Text: table.String(""),
	rel.Date: table.Date(0), rel.Clock: table.WallTimestamp(0), rel.Instant: table.Timestamp(0),
}

func joinKey(x *rel.Expr, floats, nullsMatch bool) []*rel.Expr {
	var flags []*rel.Expr
	if nullsMatch {
		flags, x = append(flags, rel.Test(rel.IsNull, x)), rel.OrElse(x, rel.Literal(x.Type, standIns[x.Type]))
	}
	if floats { // NaN matches NaN, and -0 matches 0
		nan := rel.Test(rel.IsNaN, x)
		flags, x = append(flags, nan), rel.If(nan, rel.Number(0), rel.Calc(rel.Add, x, rel.Number(0)))
	}
	return append([]*rel.Expr{x}, flags...)
}

// Greatest returns what to rank rows by so that the first is the last in the order that they would be fetched in.
func (t *Translator) Greatest(v Value) []*rel.Expr {
	switch v = t.Settled(v); {
	case v.SQL == nil:
		return nil
	case v.Kind == table.KindAny:
		t.Decline("it would have to order %s", v.noun())
	case v.Kind == table.KindString:
		return []*rel.Expr{rel.Calc(rel.TextOrder, v.SQL)}
	case !v.SQL.Finite():
		return []*rel.Expr{valid(v.SQL), rel.Test(rel.IsNaN, v.SQL)}
	}
	return []*rel.Expr{v.SQL}
}

// Outer returns a settled value as the side of an outer join gives it, which is null for a row with no match.
func (t *Translator) Outer(v Value, side *rel.Select) Value {
	if v.rounded {
		t.Decline("it adds a field that has both integers and floats")
	}
	if v.null.IsUndefined() && !v.SQL.NeverNull() {
		// The one NULL would have to stand for both.
		t.Decline("it adds a statistic, which is undefined for some rows, to others that have no match")
	}
	return v.Defined().With(side.OuterOut(v.SQL))
}
