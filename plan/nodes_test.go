package plan

import (
	"math"
	"strconv"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

// The expected rows in this file are Vega's, except where a comment says otherwise.

func column(values ...table.Value) *dag.Source {
	return &dag.Source{Table: tableOf("v", table.ColumnOf(values...))}
}

var nan = table.Float(math.NaN())

func TestSequence(t *testing.T) {
	check(t, &dag.Sequence{Stop: 0.5, Step: 0.1, As: "x"}, "x | 0 | 0.1 | 0.2 | 0.30000000000000004 | 0.4")
	check(t, &dag.Sequence{Start: 3, Stop: 1, Step: -1}, "data | 3 | 2")
	check(t, &dag.Sequence{Start: 3, Stop: 1}, "data")
}

func TestFilterAndCalculate(t *testing.T) {
	rows := inline(`[{'a':1,'b':'x'},{'a':null,'b':'y'},{'a':7,'b':'z'}]`)
	check(t, encode(where(rows, "datum.a < 5"), "b"), "b | x | y")
	check(t, &dag.Calculate{In: rows, Expr: formula("datum.a * 2"), As: "a"}, "a b | 2 x | 0 y | 14 z")
	check(t, &dag.Calculate{In: inline(`[{}]`), Expr: formula("1"), As: "one"}, "one | 1")
}

func TestCalculateOnRepeatedOperands(t *testing.T) {
	rows := &dag.Calculate{In: &dag.Sequence{Stop: 3000, As: "i"}, Expr: formula("datum.i % 3 == 2 ? null : datum.i % 3"), As: "k"}
	label := func(in dag.Node, text string) dag.Node {
		return countOf(&dag.Calculate{In: in, Expr: formula(text), As: "label"}, "label")
	}
	check(t, label(rows, "isValid(datum.k) ? 'k' + datum.k : null"), "label n | k0 1000 | k1 1000 | null 1000")
	check(t, label(rows, "datum.k * 2"), "label n | 0 2000 | 2 1000")

	zeros := &dag.Calculate{In: rows, Expr: formula("datum.k ? -0 : 0"), As: "zero"}
	check(t, label(zeros, "'' + 1 / datum.zero"), "label n | Infinity 2000 | -Infinity 1000")
}

func TestAggregateOperations(t *testing.T) {
	mixed := column(table.Int(1), table.Null(), nan, table.String(""), table.Int(4), table.Int(2), table.Int(4))
	nulls := column(table.Null(), table.Null())
	words := column(table.String("b"), table.String("a"), table.Null(), table.String(""), table.String("c"))
	for op, want := range map[string][3]string{
		"count":        {"7", "2", "5"},
		"valid":        {"4", "0", "3"},
		"missing":      {"2", "2", "2"},
		"distinct":     {"6", "1", "5"},
		"sum":          {"11", "undefined", "NaN"},
		"product":      {"32", "undefined", "NaN"},
		"mean":         {"2.75", "undefined", "NaN"},
		"variance":     {"2.25", "undefined", "NaN"},
		"variancep":    {"1.6875", "undefined", "NaN"},
		"stdev":        {"1.5", "undefined", "NaN"},
		"stdevp":       {"1.299038105676658", "undefined", "NaN"},
		"stderr":       {"0.75", "undefined", "NaN"},
		"median":       {"3", "undefined", "undefined"},
		"q1":           {"1.75", "undefined", "undefined"},
		"q3":           {"4", "undefined", "undefined"},
		"min":          {"1", "undefined", "a"},
		"max":          {"4", "undefined", "c"},
		"argmax":       {`{"v":4}`, "{}", `{"v":"c"}`},
		"exponential":  {"3.2666666666666666", "undefined", "undefined"}, // Vega gives NaN for words
		"exponentialb": {"3.0625", "undefined", "undefined"},
		"ci1":          {"4", "undefined", "undefined"},
	} {
		for i, in := range []dag.Node{mixed, nulls, words} {
			check(t, &dag.Aggregate{In: in, Measures: []dag.Measure{{Op: op, Field: field("v"), Param: 0.5, As: op}}}, op+" | "+want[i])
		}
	}
}

func TestAggregateGroups(t *testing.T) {
	count := []dag.Measure{{Op: "count", Field: field("ignored"), As: "n"}}
	keys := inline(`[{'a':1},{'a':'1'},{'a':null},{},{'a':'x'},{'a':null}]`)
	check(t, &dag.Aggregate{In: keys, GroupBy: fields("a"), Measures: count}, "a n | 1 2 | null 2 | undefined 1 | x 1")
	check(t, &dag.Aggregate{In: where(keys, "false"), Measures: count}, "n")

	rows := inline(`[{'a':1,'b':'y','v':5},{'a':0,'b':'x','v':6},{'a':1,'b':'y','v':9}]`)
	check(t, &dag.Aggregate{In: rows, GroupBy: fields("a", "b"), Measures: append(count, measure("sum", "v")), Cross: true},
		"a b n sum | 1 y 2 14 | 0 x 1 6 | 1 x 0 undefined | 0 y 0 undefined")
	best := &dag.Aggregate{In: rows, Measures: []dag.Measure{measure("argmin", "v")}}
	check(t, encode(best, "argmin.b"), "argmin.b | y")

	expectOne(t, failure(t, &dag.Aggregate{In: rows, At: "/t", Measures: []dag.Measure{measure("maen", "v")}}, Options{}), diag.PlanBadTransform, "/t", `"mean"`)
}

func TestCrossKeepsBinsWhole(t *testing.T) {
	bin := &dag.Bin{In: inline(`[{'v':1,'g':'a'},{'v':7,'g':'b'}]`), Field: field("v"), As: [2]string{"lo", "hi"}, Options: ticks.BinOptions{Step: 5}}
	check(t, &dag.Aggregate{In: bin, GroupBy: fields("lo", "hi", "g"), Cross: true}, "lo hi g | 0 5 a | 5 10 b | 0 5 b | 5 10 a")
}

func TestConfidenceIntervalFollowsTheSeed(t *testing.T) {
	n := &dag.Aggregate{In: &dag.Sequence{Stop: 100, As: "v"}, Measures: []dag.Measure{measure("ci0", "v")}}
	first, _ := run(t, n, Options{Seed: 1})
	again, _ := run(t, n, Options{Seed: 1})
	other, _ := run(t, n, Options{Seed: 2})
	// The mean is 49.5 and its standard error 2.9.
	if lo, _ := strconv.ParseFloat(first[len("ci0 | "):], 64); first != again || first == other || lo < 43 || lo > 45 {
		t.Errorf("got %s and %s, and %s with another seed", first, again, other)
	}
}

func TestBin(t *testing.T) {
	rows := column(table.Int(0), table.Int(10), table.Int(11), table.Int(-1), table.Null(), nan, table.String(""), table.String("3"))
	as := [2]string{"lo", "hi"}
	check(t, encode(&dag.Bin{In: rows, Field: field("v"), As: as, Range: &[2]float64{0, 10}, Options: ticks.BinOptions{Step: 5}}, "lo", "hi"),
		"lo hi | 0 5 | 5 10 | Infinity Infinity | -Infinity -Infinity | null null | NaN NaN | null null | 0 5")

	wide, narrow := inline(`[{'v':0},{'v':95}]`), inline(`[{'v':42}]`)
	options := ticks.BinOptions{MaxBins: 10}
	own := &dag.Bin{In: wide, Field: field("v"), As: as, Options: options}
	check(t, encode(own, "lo"), "lo | 0 | 90")
	check(t, encode(&dag.Bin{In: narrow, Field: field("v"), As: as, Like: own}, "lo", "hi"), "lo hi | 40 50")
	check(t, encode(&dag.Bin{In: narrow, Field: field("v"), As: as, Options: options, ExtentOf: &dag.Extent{In: wide, Field: field("v")}}, "lo"), "lo | 40")
	check(t, encode(&dag.Bin{In: narrow, Field: field("v"), As: as, Options: options, RangeOf: formula("[0, 200]")}, "hi"), "hi | 60")

	x := NewExecutor([]dag.Node{own}, Options{})
	if bins, err := x.Bins(t.Context(), own); err != nil || bins != (ticks.Bins{Start: 0, Stop: 100, Step: 10}) {
		t.Errorf("got %v, %v", bins, err)
	}
}

func TestBinLookupMatchesTheFormula(t *testing.T) {
	xs, starts, ends := make([]float64, 1000), make([]float64, 1000), make([]float64, 1000)
	for i := range xs {
		xs[i] = float64(i-200) / 100
	}
	for _, bins := range []ticks.Bins{{Start: 0, Stop: 1, Step: 0.1}, {Start: -0.7, Stop: 5.3, Step: 0.3}, {Start: 2, Stop: 2, Step: 1}, {Start: math.NaN()}} {
		(&binner{Bins: bins}).place(starts, ends, xs)
		for i, x := range xs {
			if want := bins.Floor(x); !table.Float(starts[i]).Equal(table.Float(want)) || !table.Float(ends[i]).Equal(table.Float(bins.Ceil(want))) {
				t.Fatalf("%v in %v: got %v to %v, want %v", x, bins, starts[i], ends[i], want)
			}
		}
	}
}

func TestExtent(t *testing.T) {
	check(t, &dag.Extent{In: inline(`[{'v':''},{'v':3},{'v':'5'},{'v':'x'}]`), Field: field("v")}, "min max | 3 5")
	check(t, &dag.Extent{In: column(table.Float(1), table.Float(math.Inf(1))), Field: field("v")}, "min max | NaN NaN")
	check(t, &dag.Extent{In: column(table.Null()), Field: field("v")}, "min max | NaN NaN")
}

func TestTimeUnit(t *testing.T) {
	rows := &dag.Resolve{In: inline(`[{'t':'2020-03-01'},{'t':null}]`), Parses: []dag.Parse{{Field: field("t"), Type: dag.TypeDate}}}
	floor := func(name string) dag.Node {
		return encode(&dag.TimeUnit{In: rows, Field: field("t"), Unit: unit(name), As: [2]string{"from", "to"}}, "from", "to")
	}
	// A calendar day is that day in every zone.
	west := Options{Zone: zone("America/New_York")}
	checkWith(t, floor("yearmonth"), west, "from to | 2020-03-01T05:00:00Z 2020-04-01T04:00:00Z | null null")
	checkWith(t, floor("utcyearmonth"), west, "from to | 2020-03-01T00:00:00Z 2020-04-01T00:00:00Z | null null")
	check(t, floor("binnedyear"), "from to | 2020-03-01T00:00:00Z 2021-03-01T00:00:00Z | null null")
}

func TestResolve(t *testing.T) {
	parse := func(rows string, p dag.Parse) dag.Node {
		p.Field = field("v")
		return &dag.Resolve{In: inline(rows), Parses: []dag.Parse{p, {Field: field("absent"), Type: dag.TypeNumber}}}
	}
	check(t, parse(`[{'v':'0x10'},{'v':''},{'v':true},{}]`, dag.Parse{Type: dag.TypeNumber}), "v | 16 | null | 1 | null")
	check(t, parse(`[{'v':'false'},{'v':'0'},{'v':'yes'},{'v':0},{'v':''}]`, dag.Parse{Type: dag.TypeBoolean}), "v | false | false | true | false | null")
	check(t, where(parse(`[{'v':1.5},{'v':2}]`, dag.Parse{Type: dag.TypeString}), "datum.v === '2'"), "v | 2")

	berlin := Options{Zone: zone("Europe/Berlin")}
	checkWith(t, parse(`[{'v':'2020-01-02 03:00'},{'v':100000}]`, dag.Parse{Type: dag.TypeDate}), berlin, "v | 2020-01-02T02:00:00Z | 1970-01-01T00:01:40Z")
	checkWith(t, parse(`[{'v':'2/1/2020 3'}]`, dag.Parse{Type: dag.TypeDate, Format: "%d/%m/%Y %H", UTC: true}), berlin, "v | 2020-01-02T03:00:00Z")
	checkWith(t, &dag.Resolve{In: column(table.WallTimestamp(7_200_000_001))}, berlin, "v | 1970-01-01T01:00:00.000001Z")

	year := &dag.Source{Table: tableOf("v", &table.IntColumn{Values: []int64{1900}, Blanks: true})}
	check(t, &dag.Resolve{In: year, Parses: []dag.Parse{{Field: field("v"), Type: dag.TypeDate}}}, "v | 1900-01-01")

	nested := &dag.Resolve{In: inline(`[{'a':{'b':'2020-01-02'}}]`), Parses: []dag.Parse{{Field: field("a.b"), Type: dag.TypeDate}}}
	check(t, &dag.Extent{In: nested, Field: field("a.b")}, "min max | 1577923200000 1577923200000")

	got, warnings := run(t, parse(`[{'v':'soon'},{'v':'2020-01-02'},{'v':'never'}]`, dag.Parse{Type: dag.TypeDate}), Options{})
	if got != "v | null | 2020-01-02 | null" {
		t.Error(got)
	}
	expectOne(t, warnings, diag.ResolveUnparsed, "/field/v", `2 values of "v", such as "never", are not dates`)
}

func TestStack(t *testing.T) {
	rows := inline(`[{'g':1,'v':1},{'g':1,'v':null},{'g':1,'v':-2},{'g':1,'v':5},{'g':2,'v':2}]`)
	stack := func(offset dag.Offset, sort ...dag.SortKey) dag.Node {
		return encode(&dag.Stack{In: rows, Field: field("v"), GroupBy: fields("g"), Offset: offset, Sort: sort, As: [2]string{"a", "b"}}, "a", "b")
	}
	check(t, stack(dag.OffsetZero), "a b | 0 1 | 1 1 | 0 -2 | 1 6 | 0 2")
	check(t, stack(dag.OffsetZero, dag.SortKey{Field: field("v"), Descending: true}), "a b | 5 6 | 6 6 | 0 -2 | 0 5 | 0 2")
	check(t, stack(dag.OffsetCenter), "a b | 0 1 | 1 1 | 1 3 | 3 8 | 3 5")
	check(t, stack(dag.OffsetNormalize), "a b | 0 0.125 | 0.125 0.125 | 0.125 0.375 | 0.375 1 | 0 1")
}

func TestImpute(t *testing.T) {
	rows := inline(`[{'g':1,'k':2,'v':1,'o':8},{'g':1,'k':1,'v':null,'o':8},{'g':1,'k':7,'v':4,'o':8},{'g':2,'k':1,'v':9,'o':8}]`)
	base := dag.Impute{In: rows, Field: field("v"), Key: field("k"), GroupBy: fields("g")}

	zero := base
	zero.Value, zero.KeyVals = table.Int(0), []table.Value{table.Int(9)}
	check(t, &zero, "g k v o | 1 2 1 8 | 1 1 null 8 | 1 7 4 8 | 2 1 9 8 | 1 9 0 undefined | 2 9 0 undefined | 2 2 0 undefined | 2 7 0 undefined")

	mean := base
	mean.Method = "mean"
	check(t, encode(&mean, "v"), "v | 1 | 2.5 | 4 | 9 | 9 | 9")

	previous := base
	previous.Method, previous.Frame, previous.KeysOf = "max", &dag.Frame{From: -1, To: 0}, &dag.Sequence{Start: 1, Stop: 3}
	check(t, encode(&previous, "v"), "v | 1 | 1 | 4 | 9 | 9 | undefined")
}

func TestSort(t *testing.T) {
	rows := column(table.Float(3), table.Null(), nan, table.Float(-1), table.Float(2))
	check(t, &dag.Sort{In: rows, By: []dag.SortKey{{Field: field("v")}}}, "v | null | NaN | -1 | 2 | 3")
	check(t, &dag.Sort{In: rows, By: []dag.SortKey{{Field: field("v"), Descending: true}}}, "v | 3 | 2 | -1 | NaN | null")
}

func TestJoin(t *testing.T) {
	left := inline(`[{'k':1,'a':'p'},{'k':null,'a':'q'},{'k':3,'a':'r'}]`)
	right := inline(`[{'id':'1','b':'x'},{'id':'2','b':'y'},{'id':null,'b':'n'},{'id':'1','b':'z'}]`)
	join := func(kind dag.JoinKind) *dag.Join {
		return &dag.Join{In: left, From: right, At: "/join", Kind: kind, On: []dag.JoinKey{{Left: field("k"), Right: field("id")}}}
	}
	check(t, join(dag.JoinInner), "k a b | 1 p x | 1 p z")
	check(t, join(dag.JoinLeft), "k a b | 1 p x | 1 p z | null q null | 3 r null")
	check(t, join(dag.JoinFull), "k a b | 1 p x | 1 p z | null q null | 3 r null | 2 null y | null null n")
	check(t, join(dag.JoinSemi), "k a | 1 p")
	check(t, join(dag.JoinAnti), "k a | null q | 3 r")

	lookup := join(dag.JoinLookup)
	lookup.Columns, lookup.Default = []dag.Output{{As: "a", Field: field("b")}}, table.String("none")
	check(t, lookup, "k a | 1 z | null n | 3 none")

	whole := join(dag.JoinLookup)
	whole.RowAs = "row"
	check(t, encode(whole, "row.b"), "row.b | z | n | undefined")

	renamed := join(dag.JoinInner)
	renamed.Renames = []dag.Output{{As: "c", Field: field("b")}}
	check(t, renamed, "k a c | 1 p x | 1 p z")

	// The clash is an error even when nothing reads the column.
	clash := join(dag.JoinLeft)
	clash.Columns = []dag.Output{{As: "a", Field: field("b")}}
	expectOne(t, failure(t, encode(clash, "k"), Options{}), diag.PlanJoinConflict, "/field/b", `field "a"`)
}

func TestEncode(t *testing.T) {
	rows := inline(`[{'a':1,'b':2,'c':3}]`)
	columns := []dag.Output{{As: "b", Field: field("a")}}
	check(t, &dag.Encode{In: rows, Columns: columns, Carry: []string{"c", "b", "absent"}}, "b c | 1 3")
	check(t, &dag.Encode{In: rows, Columns: columns, CarryAll: true}, "b a c | 1 1 3")
	check(t, &dag.Aggregate{In: &dag.Encode{In: rows}, Measures: []dag.Measure{{Op: "count", As: "n"}}}, "n | 1")
}
