package source

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/prism/prism/table"
)

func leaf(op Op, v table.Value) Predicate {
	return Predicate{Op: op, Column: "x", Values: []table.Value{v}}
}

func TestMayMatch(t *testing.T) {
	digits := Bounds{Min: table.Int(0), Max: table.Int(9)}
	names := Bounds{Min: table.String("Anna"), Max: table.String("Otto")}
	nullable := Predicate{Op: Lt, Column: "x", Values: []table.Value{table.Int(0)}, Null: true}
	day := func(n int64) table.Value { return table.Timestamp(n * table.MicrosPerDay) }
	const hour = table.MicrosPerDay / 24
	drifting := func(p Predicate, d time.Duration) Predicate { p.Drift = d; return p }
	for i, c := range []struct {
		p    Predicate
		b    Bounds
		want bool
	}{
		{Predicate{}, digits, true},
		{leaf(Gt, table.Int(9)), digits, false},
		{leaf(Ge, table.Float(9)), digits, true},
		{leaf(Gt, table.Int(9)), Bounds{}, true},
		{leaf(In, table.String("12")), digits, true},
		{nullable, digits, true},
		{Predicate{Args: []Predicate{nullable, leaf(Ge, table.Int(-5))}}, digits, false},
		{leaf(NotIn, table.String("a")), Exactly(table.String("a")), false},
		{leaf(Gt, table.Int(1<<53)), Exactly(table.Int(1<<53 + 1)), true},
		{leaf(Lt, table.String("\uffff")), Exactly(table.String("🚀")), true},
		{leaf(Gt, table.String("🚀")), Bounds{Min: table.String("\uffee"), Max: table.String("🚀")}, true},
		{leaf(In, table.String("4dfc")), names, true},
		{leaf(In, table.String("7afc")), names, false},
		{leaf(In, table.String("4d41")), names, false},
		{leaf(Lt, table.String("A")), names, true},
		{leaf(Lt, table.String("3")), names, false},
		{leaf(Gt, table.String("Z")), names, false},
		{leaf(Ge, table.String("2025")), Bounds{Min: table.String("2024-01-01"), Max: table.String("2024-12-31")}, false},
		{IsNull("x"), Bounds{NoNull: true, Min: day(1), Max: day(2)}, false},
		{IsNull("x"), Bounds{NoNull: true, Min: day(1), Max: table.Timestamp(math.MaxInt64)}, true},
		{IsNull("x"), Bounds{NoNull: true, Min: day(1)}, true},
		{IsNull("x"), Bounds{NoNull: true}, true},
		{IsNull("x"), Bounds{NoNull: true, Min: table.Int(1)}, false},
		{leaf(Gt, day(10)), Exactly(day(9)), false},
		{leaf(Gt, day(10)), Exactly(table.Date(10)), true},
		{leaf(Gt, day(10)), Exactly(table.Date(7)), false},
		{drifting(leaf(Gt, table.Timestamp(day(10).Micros()+2*hour)), time.Hour), Exactly(table.Date(10)), false},
		{drifting(leaf(Gt, table.Timestamp(day(10).Micros()+2*hour)), 3*time.Hour), Exactly(table.Date(10)), true},
		{drifting(leaf(Le, table.Timestamp(day(10).Micros()+2*hour)), time.Hour).Not(), Exactly(table.Date(10)), false},
	} {
		if got := c.p.MayMatch(func(string) Bounds { return c.b }); got != c.want {
			t.Errorf("case %d, %v: got %t", i, c.p, got)
		}
	}
}

func holds(p Predicate, v table.Value) bool {
	switch {
	case p.Op <= Or:
		return slices.ContainsFunc(p.Args, func(arg Predicate) bool { return holds(arg, v) == (p.Op == Or) }) == (p.Op == Or)
	case v.IsNull():
		return p.Null
	case math.IsNaN(v.Float()):
		return p.NaN
	}
	x, y := v.Float(), p.Values[0].Float()
	return [...]bool{Lt: x < y, Le: x <= y, Gt: x > y, Ge: x >= y, In: x == y, NotIn: x != y}[p.Op]
}

func TestPruningNeverLosesARow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var generate func(depth int) Predicate
	generate = func(depth int) Predicate {
		if op := Op(random.IntN(4)); op <= Or && depth > 0 {
			return Predicate{Op: op, Args: []Predicate{generate(depth - 1), generate(depth - 1).Not()}}
		}
		p := leaf(Lt+Op(random.IntN(6)), table.Int(random.Int64N(5)))
		p.Null, p.NaN = random.IntN(2) == 0, random.IntN(2) == 0
		return p
	}
	for range 5000 {
		p, n := generate(3), random.Int64N(5)
		v := []table.Value{table.Null(), table.Float(math.NaN()), table.Int(n)}[random.IntN(3)]
		if holds(p, v) == holds(p.Not(), v) {
			t.Fatalf("%v and its negation agree on %v", p, v)
		}
		b := Exactly(v)
		b.Min, b.Max, b.NoValue = table.Int(n-random.Int64N(2)), table.Int(n+random.Int64N(2)), false
		if holds(p, v) && !p.MayMatch(func(string) Bounds { return b }) {
			t.Fatalf("%v passes %v but was pruned", v, p)
		}
	}
}
