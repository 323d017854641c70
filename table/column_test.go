package table

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func valuesOf(c Column) []Value {
	values := make([]Value, c.Len())
	for i := range values {
		values[i] = c.ValueAt(i)
	}
	return values
}

func TestBuilderWidens(t *testing.T) {
	for _, c := range []struct {
		values []Value
		kind   Kind
	}{
		{[]Value{Null(), Int(1), Undefined()}, KindInt},
		{[]Value{Int(1<<53 + 1), Int(7).Spelled("07"), Float(.5), Blank()}, KindFloat},
		{[]Value{Int(1), Null(), String("a")}, KindAny},
		{[]Value{Null(), WallTimestamp(1), WallTimestamp(2)}, KindTimestamp},
		{[]Value{WallTimestamp(1), Timestamp(2)}, KindAny},
		{[]Value{Date(-3), Undefined()}, KindDate},
		{[]Value{Null(), Undefined()}, KindAny},
		{[]Value{List(), Null()}, KindAny},
	} {
		col := ColumnOf(c.values...)
		if col.Kind() != c.kind || fmt.Sprint(valuesOf(col)) != fmt.Sprint(c.values) {
			t.Errorf("got %s %v, want %s %v", col.Kind(), valuesOf(col), c.kind, c.values)
		}
	}
}

// Every way of moving rows must agree with moving the values one by one.
func TestColumnsAgreeWithValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var spare Column
	for _, value := range []func(int) Value{
		func(n int) Value { return Int(int64(n)).Spelled([]string{"", "x"}[n%2]) },
		func(n int) Value { return Float(float64(n) / 4) },
		func(n int) Value { return String(fmt.Sprint(n % 5)) },
		func(n int) Value { return String(fmt.Sprint(n)) },
		func(n int) Value { return Bool(n%2 == 0) },
		func(n int) Value { return Date(int32(n)) },
		func(n int) Value { return WallTimestamp(int64(n)) },
		func(n int) Value { return []Value{Int(1), String("a")}[n%2] },
	} {
		want := make([]Value, 700)
		for i := range want {
			want[i] = []Value{Null(), Undefined(), value(random.IntN(1e6))}[min(random.IntN(12), 2)]
		}
		c := ColumnOf(want...)
		check := func(what string, got Column, want []Value) {
			t.Helper()
			nulls := len(slices.DeleteFunc(slices.Clone(want), func(v Value) bool { return !v.IsNull() }))
			if !slices.Equal(valuesOf(got), want) || got.Kind() != c.Kind() || got.NullCount() != nulls {
				t.Errorf("%s of a %s column differs", what, c.Kind())
			}
		}
		check("Slice", Slice(c, 70, 333), want[70:333])
		check("Clone", Clone(c), want)
		check("Concat", Concat(Slice(c, 0, 65), Slice(c, 65, 65), ColumnOf(want[65:400]...), Slice(c, 400, 700)), want)
		spare = TakeInto(spare, c, []int32{699, -1, 3, 3})
		check("Take", spare, []Value{want[699], Null(), want[3], want[3]})
		check("NullableColumn", Concrete(NullableColumn{c, NullBitmap{1}}), append([]Value{Null()}, want[1:]...))
		check("the original", c, want)
	}
}

func TestConcatWidensAndKeepsBlanks(t *testing.T) {
	got := Concat(&IntColumn{Values: []int64{1}, Blanks: true}, ColumnOf(Float(.5)), Repeat(Undefined(), 1))
	if floats, ok := got.(*FloatColumn); !ok || !floats.Blanks || fmt.Sprint(valuesOf(got)) != "[1 0.5 undefined]" {
		t.Errorf("got %#v", got)
	}
}

func TestNullBitmap(t *testing.T) {
	var b NullBitmap
	b.Set(1)
	b.Set(130)
	if b[0] != 2 || b.Get(0) || b.Get(9999) || !slices.Equal(slices.Collect(b.All), []int{1, 130}) || b.Count() != 2 {
		t.Errorf("got %b", b)
	}
}

func TestBlanksAndNullsStayApart(t *testing.T) {
	text := ColumnOf(Int(1), Blank())
	want := []Value{Int(1), Blank(), Null()}
	for name, c := range map[string]Column{
		"built":  ColumnOf(want...),
		"taken":  Take(text, []int32{0, 1, -1}),
		"joined": Concat(text, AllNull(KindInt, 1)),
		"mixed":  Concat(text, ColumnOf(Null())),
		"cut":    Slice(Take(text, []int32{-1, 0, 1, -1}), 1, 4),
	} {
		if got := valuesOf(c); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
