package expr

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/allocs"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

var words = []string{"a", "b", "", "2", "2020-01-02", "Zed"}

// randomTable has a column of every kind, with and without nulls.
func randomTable(t testing.TB, r *rand.Rand, rows int) *table.Table {
	const day = 18263 // 2020-01-02
	null, missing := table.Null(), table.Undefined()
	column := func(values ...table.Value) table.Column {
		b := table.NewBuilder(values[0].Kind(), rows)
		for range rows {
			b.Append(pick(r, values...))
		}
		return b.Column()
	}
	coded := func(nulls bool) table.Column {
		c := &table.StringColumn{Values: words, Codes: make([]int32, rows)}
		for i := range c.Codes {
			if c.Codes[i] = r.Int32N(int32(len(words))); nulls && r.IntN(4) == 0 {
				if c.Nulls.Set(i); r.IntN(2) == 0 {
					c.Missing.Set(i)
				}
			}
		}
		return c
	}
	return mustTable(t, strings.Fields("i n f g csv s c cn b d t w any"),
		column(table.Int(0), table.Int(2), table.Int(-7), table.Int(2020)),
		column(table.Int(1), table.Int(1<<53+1), table.Int(1<<53), null, missing),
		column(table.Float(2), table.Float(-1.5), table.Float(0), table.Float(math.NaN()), table.Float(math.Inf(1))),
		column(table.Float(0.5), table.Float(2), null, missing),
		column(table.Int(2).Spelled("002"), table.Int(2), table.Int(2020), table.Blank()),
		column(table.String("a"), table.String("2"), table.String(""), null),
		coded(false), coded(true),
		column(table.Bool(true), table.Bool(false), null),
		column(table.Date(day), table.Date(day-2), table.Date(-400), null),
		column(table.Timestamp(day*table.MicrosPerDay), table.Timestamp(1234567), table.Timestamp(-1500), missing),
		column(table.WallTimestamp(day*table.MicrosPerDay), table.WallTimestamp(0)),
		column(table.List(table.Int(2)), table.String("a"), table.Float(2), null))
}

func randomField(r *rand.Rand) string {
	return "datum." + pick(r, strings.Fields("i n f g csv s c cn b d t w any absent")...)
}

func randomConstant(r *rand.Rand) string {
	return pick(r, "0", "2", "0.5", "-7", "2020", "9007199254740993", "NaN", "null", "undefined", "true",
		"'a'", "''", "'2'", "'002'", "'9007199254740993'", "'2020-01-02'", "datetime(2020, 0, 2)", "1577836800000")
}

func randomComparison(r *rand.Rand) string {
	return pick(r, "==", "!=", "===", "!==", "<", "<=", ">", ">=")
}

func randomText(r *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(r, randomField, randomField, randomConstant)(r)
	}
	x := func() string { return randomText(r, r.IntN(depth)) }
	switch r.IntN(9) {
	case 0, 1:
		return "(" + x() + " " + randomComparison(r) + " " + x() + ")"
	case 2:
		return "(" + x() + pick(r, " + ", " - ", " * ", " / ", " % ", " | ") + x() + ")"
	case 3:
		return "(" + x() + pick(r, " && ", " || ") + x() + ")"
	case 4:
		return "(" + x() + " ? " + x() + " : " + x() + ")"
	case 5:
		return pick(r, "!", "-", "+") + "(" + x() + ")"
	case 6:
		return pick(r, strings.Fields("isValid isNaN isFinite round abs year utcdate hours utcminutes week time toDate upper length toNumber min asText")...) + "(" + x() + ")"
	case 7:
		return pick(r, "min", "max", "pow", "sampleUniform") + "(" + x() + ", " + x() + ")"
	}
	form := pick(r, "inrange(X, [K, K])", "indexof([K, K], X)", "indexof([2, 0, 2], X)", "clamp(X, K, 3)",
		"timeUnitStart(X, 'yearmonth', 1)", "timeUnitStart(X, 'utcdate', 1)", "format(X, '.1f')", "[X][0]")
	for strings.Contains(form, "K") {
		form = strings.Replace(form, "K", randomConstant(r), 1)
	}
	return strings.Replace(form, "X", x(), 1)
}

func TestKernelsAgreeWithRows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	batches := []*table.Table{randomTable(t, r, 70), randomTable(t, r, 9)}
	zone := newYork(t)
	for i := range 5000 {
		text := randomText(r, 1+i%4)
		var warned [2][]string
		env := func(which int) *Env {
			env := &Env{Warn: func(d diag.Diagnostic) { warned[which] = append(warned[which], d.Message) }}
			if i%3 == 0 {
				env.Zone = zone
			}
			return env
		}
		e := mustParse(t, text)
		kernels, filter, rows := e.Evaluator(env(0)), e.Evaluator(env(0)), e.Evaluator(env(1))
		for _, batch := range batches {
			got, err := kernels.Column(batch, 5)
			if err != nil {
				t.Fatal(text, err)
			}
			kept, _ := filter.Select(batch, 5)
			rows.bind(batch, 0, 5)
			want := rows.byRows(rows.root).column
			if err := rows.finish(); err != nil {
				t.Fatal(text, err)
			}
			for row := range batch.Len() {
				g, w := got.ValueAt(row), want.ValueAt(row)
				if show(g) != show(w) && (!g.IsNull() || !w.IsNull() || g.IsUndefined() != w.IsUndefined()) {
					t.Fatalf("%s of %v = %s, but by rows %s", text, batch.Row(row), show(g), show(w))
				}
				if _, in := slices.BinarySearch(kept, int32(row)); in != Truthy(w) {
					t.Fatalf("%s keeps %v: %v, but by rows is %s", text, batch.Row(row), in, show(w))
				}
			}
		}
		if len(warned[0]) > 0 != (len(warned[1]) > 0) {
			t.Fatalf("%s warns %q, but by rows %q", text, warned[0], warned[1])
		}
	}
}

func TestPushdownKeepsEveryPassingRow(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	batch, env := randomTable(t, r, 40), &Env{Zone: newYork(t)}
	var test func(depth int) string
	test = func(depth int) string {
		f, op, k := randomField(r), randomComparison(r), randomConstant(r)
		if depth > 0 {
			return pick(r, "", "!") + "(" + test(depth-1) + pick(r, " && ", " || ") + test(r.IntN(depth)) + ")"
		}
		return pick(r, "", "!") + "(" + pick(r, f+op+k, "asText("+f+")"+op+k, k+op+" "+f, f, "isValid("+f+")", "year("+f+")"+op+k,
			"timeUnitStart("+f+", 'yearmonth', 1)"+op+k, "inrange("+f+", ["+k+", "+randomConstant(r)+"])",
			"indexof(["+k+", "+randomConstant(r)+"], "+f+")"+op+pick(r, "-1", "0")) + ")"
	}
	pruned := 0
	for i := range 5000 {
		e := mustParse(t, test(i%3))
		p := Pushdown(e, env, batch.Schema())
		kept, err := e.Evaluator(env).Select(batch, 0)
		if err != nil {
			t.Fatal(err)
		}
		for row := range batch.Len() {
			if p.MayMatch(func(name string) source.Bounds { return source.Exactly(batch.Column(name).ValueAt(row)) }) {
				continue
			}
			if pruned++; slices.Contains(kept, int32(row)) {
				t.Fatalf("%s keeps %v, which %s skips", e, batch.Row(row), p)
			}
		}
	}
	if pruned == 0 {
		t.Error("no predicate skipped any row")
	}
}

func TestPushdown(t *testing.T) {
	schema := table.Schema{{Name: "n", Kind: table.KindInt}, {Name: "s", Kind: table.KindString}, {Name: "t", Kind: table.KindTimestamp}}
	for text, want := range map[string]string{
		"datum.n > least && upper(datum.s) == 'A'": "n > 5",
		"!(datum.n >= 5)":                          "n < 5 or null or NaN",
		"indexof(['a', 'b'], datum.s) !== -1":      `s in ["a","b"]`,
		"datum.t >= '2020-01-01'":                  `t >= "2020-01-01T00:00:00Z"`,
		"datum.n > 1 || datum.other > 1":           "true",
		"datum.n > 1 && random() < 0.5":            "true",
	} {
		if got := Pushdown(mustParse(t, text), &Env{Scope: Values{"least": table.Int(5)}}, schema).String(); got != want {
			t.Errorf("%s pushes %s, want %s", text, got, want)
		}
	}
}

func TestLongBatchesAndRandomStreams(t *testing.T) {
	const rows, cut = chunkRows + 3000, 1234
	days := &table.DateColumn{Values: make([]int32, rows)}
	for i := range days.Values {
		days.Values[i] = int32(i)
	}
	batch := mustTable(t, []string{"d"}, days)
	e := mustParse(t, "year(datum.d) + random()")
	whole, _ := e.Evaluator(nil).Column(batch, 0)
	tail, _ := e.Evaluator(nil).Column(batch.Slice(cut, rows), cut)
	reseeded, _ := e.Evaluator(&Env{Seed: 1}).Column(batch, 0)
	sum := 0.0
	for i := cut; i < rows; i++ {
		year, part := math.Modf(whole.ValueAt(i).Float())
		if whole.ValueAt(i) != tail.ValueAt(i-cut) || whole.ValueAt(i) == reseeded.ValueAt(i) || int(year) != table.Date(int32(i)).Time().Year() {
			t.Fatalf("row %d is %v, from a later start %v, and with another seed %v", i, whole.ValueAt(i), tail.ValueAt(i-cut), reseeded.ValueAt(i))
		}
		sum += part
	}
	if mean := sum / (rows - cut); math.Abs(mean-0.5) > 0.01 {
		t.Errorf("random() has the mean %v", mean)
	}
	kept, _ := mustParse(t, "random() != random() && datum.d > '2150-01-01'").Evaluator(nil).Select(batch, 0)
	if first := table.Date(kept[0]).String(); first != "2150-01-02" || kept[len(kept)-1] != rows-1 {
		t.Errorf("kept from %s to row %d", first, kept[len(kept)-1])
	}
}

func batches(tb testing.TB) (cases []allocs.Case) {
	const rows = chunkRows
	r := rand.New(rand.NewPCG(5, 6))
	qty, price := &table.IntColumn{Values: make([]int64, rows)}, &table.FloatColumn{Values: make([]float64, rows)}
	kind, at := &table.StringColumn{Values: words, Codes: make([]int32, rows)}, &table.TimestampColumn{Values: make([]int64, rows)}
	for i := range rows {
		qty.Values[i], price.Values[i], kind.Codes[i], at.Values[i] = r.Int64N(6), r.Float64(), r.Int32N(6), r.Int64N(1e14)
	}
	batch := mustTable(tb, []string{"qty", "price", "kind", "at"}, qty, price, kind, at)
	for i, text := range []string{
		"datum.qty > 2", "datum.qty > 2 && test(/^[ab]/, datum.kind)", "isValid(datum.price) && isFinite(+datum.price)",
		"datum.qty * datum.price", "hours(datum.at)", "month(datum.at)", "datum.price > 0.5 ? 'high' : datum.qty > 2 ? 'many' : 'few'",
	} {
		ev := mustParse(tb, text).Evaluator(nil)
		cases = append(cases, allocs.Case{Name: text, Most: 8, Run: func(tb testing.TB) {
			var err error
			if i < 3 {
				_, err = ev.Select(batch, 0)
			} else {
				_, err = ev.Column(batch, 0)
			}
			if err != nil {
				tb.Fatal(err)
			}
		}})
	}
	return cases
}

func BenchmarkBatch(b *testing.B) { allocs.Bench(b, batches(b)...) }

func TestBatchAllocations(t *testing.T) { allocs.Hold(t, batches(t)...) }
