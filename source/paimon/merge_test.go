package paimon

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestMergeEngines(t *testing.T) {
	const aggregate = "merge-engine=aggregation fields.default-aggregate-function="
	for _, c := range []struct {
		options  string
		versions []row // of a and b, a commit each
		want     string
	}{
		{"", []row{{1, 2}, {3, nil}}, "3|null"},
		{"", []row{{1, 2}, {1, 2, deletion}}, ""},
		{"", []row{{1, 2, deletion}}, ""},
		{"", []row{{1, 2}, {1, 2, updateBefore}, {3, 4, updateAfter}}, "3|4"},
		{"ignore-delete=true", []row{{1, 2}, {5, 6, deletion}}, "1|2"},
		{"sequence.field=a", []row{{5, 1}, {3, 2}, {nil, 3}}, "5|1"},
		{"sequence.field=a", []row{{5, 1}, {5, 2}, {4, 0, deletion}}, "5|2"},
		{"sequence.field=a,b", []row{{5, 2}, {5, 1}}, "5|2"},
		{"sequence.field=a sequence.field.sort-order=descending", []row{{3, 1}, {3, 2}, {5, 3}, {nil, 4}}, "3|2"},
		{"merge-engine=first-row", []row{{1, nil}, {3, 4}}, "1|null"},
		{"merge-engine=partial-update", []row{{1, 2}, {nil, 4}, {nil, nil}}, "1|4"},
		{"merge-engine=partial-update sequence.field=a", []row{{2, nil}, {1, 7}, {0, 8}}, "2|7"},
		{"merge-engine=partial-update", []row{{1, 2}, {1, 2, deletion}}, "error: partial-update does not accept"},
		{"merge-engine=partial-update partial-update.ignore-delete=true", []row{{1, 2}, {3, 4, deletion}}, "1|2"},
		{"merge-engine=aggregation", []row{{1, 2}, {nil, 4}}, "1|4"},
		{aggregate + "sum", []row{{1, nil}, {2, nil}, {4, 5, deletion}}, "-1|-5"},
		{aggregate + "sum", []row{{math.MaxInt32, 1}, {1, 1}}, "-2147483648|2"},
		{aggregate + "sum sequence.field=a", []row{{2, 1}, {1, 1}}, "2|2"},
		{aggregate + "product", []row{{2, 3}, {5, nil}, {2, 3, updateBefore}}, "5|1"},
		{aggregate + "max fields.b.aggregate-function=min", []row{{1, 5}, {3, nil}, {2, 7}}, "3|5"},
		{aggregate + "last_value", []row{{1, 2}, {nil, 4}}, "null|4"},
		{aggregate + "last_value fields.b.ignore-retract=true", []row{{1, 2}, {1, 2, deletion}}, "null|2"},
		{aggregate + "first_value fields.b.aggregate-function=first_non_null_value", []row{{nil, nil}, {1, 2}, {3, 4}}, "null|2"},
		{aggregate + "max", []row{{1, 2}, {1, 2, deletion}}, `error: max of the column "a" cannot undo`},
	} {
		t.Run(c.options, func(t *testing.T) {
			w := newTable(t, "k INT, a INT, b INT", append(strings.Fields(c.options), "key=k")...)
			for i, r := range c.versions {
				// Levels that run against time show that they decide nothing.
				w.commit("APPEND", w.file(append(row{7}, r...)).at(i+1))
			}
			if c.want != "" && !strings.HasPrefix(c.want, "error") {
				c.want = "7|" + c.want
			}
			w.expect(c.want)
		})
	}
}

func TestAggregatesOfOtherTypes(t *testing.T) {
	w := newTable(t, "k STRING, d DECIMAL(18,2), p DECIMAL(9,2), s STRING, all BOOLEAN, any BOOLEAN, day DATE, at TIMESTAMP(3)", "key=k", "merge-engine=aggregation",
		"fields.d.aggregate-function=sum", "fields.p.aggregate-function=product", "fields.s.aggregate-function=listagg", "fields.s.list-agg-delimiter=;",
		"fields.all.aggregate-function=bool_and", "fields.any.aggregate-function=bool_or", "fields.default-aggregate-function=max")
	w.add(row{"a", 10, 105, "x", true, true, 3, nil})
	w.add(row{"a", 20, 150, "y", false, false, 1, 1000})
	w.expect("a|0.3|1.58|x;y|false|true|1970-01-04|1970-01-01T00:00:01")
}

func TestAggregatesOfNestedValues(t *testing.T) {
	parse := func(text string) table.Value {
		v, _ := table.ParseJSON([]byte(text))
		return v
	}
	list, distinct := function("collect", &dataType{family: arrayType}, "", false), function("collect", &dataType{family: arrayType}, "", true)
	merged := function("merge_map", &dataType{family: mapType}, "", false)
	for _, c := range []struct {
		step             step
		held, next, want string
	}{
		{list.add, "[1,2]", "[2]", "[1,2,2]"},
		{distinct.add, "null", "[2,1,2]", "[2,1]"},
		{list.retract, "[1,2,2]", "[2,3]", "[1,2]"},
		{merged.add, `{"a":1,"b":2}`, `{"b":3}`, `{"a":1,"b":3}`},
		{merged.retract, `{"a":1,"b":2}`, `{"a":9}`, `{"b":2}`},
	} {
		if got := c.step(parse(c.held), parse(c.next)).String(); got != c.want {
			t.Errorf("%s and %s give %s, want %s", c.held, c.next, got, c.want)
		}
	}
}

func TestKeysAreMergedExactly(t *testing.T) {
	// As floats the decimals are equal, and as hex the first bytes would sort before the second.
	w := newTable(t, "d DECIMAL(18,2), b BYTES, v INT", "key=d,b")
	w.add(row{1e17 + int(1), "z", 1}, row{1e17 + int(1), "\xff", 2}, row{1e17 + int(2), "z", 3})
	w.add(row{1e17 + int(1), "\xff", 4})
	if got := show(t.Context(), source.NewRead(w.source()).Select("v")); got != "1 4 3" {
		t.Errorf("got %s", got)
	}
}

func is(column string, op source.Op, n int64) source.Predicate {
	return source.Compare(column, op, table.Int(n))
}

func TestAFilterBringsNoOldRowBack(t *testing.T) {
	w := newTable(t, "k INT, v INT", "key=k")
	w.add(row{1, 10}, row{2, 10}, row{3, 10})
	w.add(row{1, 99}, row{2, 99, deletion})
	w.expect("3|10", is("v", source.Lt, 50))

	w = newTable(t, "k INT, v INT", "key=k", "merge-engine=aggregation", "fields.v.aggregate-function=sum")
	w.add(row{1, 30})
	w.add(row{1, 30})
	w.expect("1|60", is("v", source.Gt, 50))
}

func (w *testTable) dataOpened() string {
	var names []string
	for _, name := range w.takeOpened() {
		if _, file, ok := strings.Cut(name, "/data-"); ok {
			names = append(names, strings.TrimSuffix(file, ".parquet"))
		}
	}
	return strings.Join(names, " ")
}

func TestOnlyFilesThatOverlapAreMerged(t *testing.T) {
	w := newTable(t, "k INT, v INT", "key=k")
	w.commit("APPEND", w.file(row{1, 1}, row{2, 1}), w.file(row{5, 2}, row{7, 2}), w.file(row{7, 3}, row{8, 3}), w.file(row{9, 4, deletion}, row{10, 4}))
	w.expect("1|1 2|1 5|2 7|3 8|3 10|4")
	for _, c := range []struct {
		where  source.Predicate
		splits int
		opened string
	}{
		{source.Predicate{}, 3, "1 2 3 4"},
		{is("v", source.In, 1), 1, "1"},
		{is("v", source.In, 2), 1, "2 3"},
		{is("k", source.In, 8), 1, "3"},
		{is("v", source.Gt, 9), 0, ""},
	} {
		w.takeOpened()
		read := source.NewRead(w.source()).Where(c.where)
		scan, err := read.Scan(t.Context())
		w.check(err)
		show(t.Context(), read)
		if opened := w.dataOpened(); len(scan.Splits) != c.splits || opened != c.opened || scan.Stats.FilesPruned != 4-len(strings.Fields(opened)) {
			t.Errorf("%v: %d splits opened %q and pruned %d", c.where, len(scan.Splits), opened, scan.Stats.FilesPruned)
		}
	}
}

func TestAMergeHoldsOneFileOfEachRun(t *testing.T) {
	w := newTable(t, "k INT, v INT", "key=k")
	var files []written
	for i := range 20 {
		files = append(files, w.file(row{2 * i, 0}, row{2*i + 1, 0}).at(5))
	}
	w.commit("COMPACT", files...)
	w.add(row{0, 1}, row{39, 1})
	scan, err := w.source().Scan(t.Context(), source.Request{Columns: []string{"v"}, BatchRows: 3})
	w.check(err)
	w.takeOpened()
	rows, stop := 0, errors.New("enough")
	w.check(scan.Splits[0](t.Context(), func(b *source.Batch) error { rows += b.Rows; return nil }))
	if rows != 40 || w.top != 2 {
		t.Errorf("%d rows, with %d files open at once", rows, w.top)
	}
	w.takeOpened()
	if err := scan.Splits[0](t.Context(), func(*source.Batch) error { return stop }); !errors.Is(err, stop) || w.open != 0 || len(w.takeOpened()) > 4 {
		t.Errorf("stopping at the first batch gave %v, and left %d files open", err, w.open)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := scan.Splits[0](ctx, func(*source.Batch) error { cancel(); return nil }); !errors.Is(err, context.Canceled) || w.open != 0 {
		t.Errorf("cancelling gave %v, and left %d files open", err, w.open)
	}

	s, err := w.format.OpenTable(t.Context(), w, "t", source.Options{Limits: limits.Limits{Memory: 10_000}})
	w.check(err)
	if got := show(t.Context(), source.NewRead(s)); !strings.Contains(got, "merging the overlapping files") {
		t.Errorf("with little memory, got %s", got)
	}
}

func TestAFileOutOfOrderIsAnError(t *testing.T) {
	w := newTable(t, "k INT, v INT", "key=k")
	w.add(row{1, 1}, row{5, 1}, row{2, 1}, row{6, 1})
	w.add(row{2, 2})
	w.expect("error: data-1.parquet")
}

// Random commits, of which a map keeps the right answer, read whole and through random filters.
func TestRandomTables(t *testing.T) {
	for seed, engine := range []engine{"", deduplicate, partialUpdate, aggregation} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		options := []string{"partition=p"}
		if engine != "" {
			options = append(options, "key=p,k", "merge-engine="+string(engine))
		}
		if engine == aggregation {
			options = append(options, "fields.n.aggregate-function=sum")
		}
		w := newTable(t, "p INT, k INT, n INT, f DOUBLE, s STRING", options...)
		state := map[[2]int]row{}
		for commit := range 10 {
			var rows []row
			for p, k := random.IntN(2), random.IntN(40); len(rows) < 9; k += 1 + random.IntN(2) {
				r := row{p, k, commit*3 + random.IntN(4), float64(commit), fmt.Sprintf("a long prefix %04d", commit*70+k)}
				if random.IntN(8) == 0 {
					r[3] = math.NaN()
				}
				if random.IntN(2) == 0 {
					r[2+random.IntN(3)] = nil
				}
				id := [2]int{p, k}
				if engine == "" {
					id[0] = commit
				}
				if state[id] = mergeByHand(engine, state[id], r); engine == deduplicate && random.IntN(4) == 0 {
					r = append(r, deletion)
					delete(state, id)
				}
				rows = append(rows, r)
			}
			w.add(rows...)
		}
		var want []string
		for r := range maps.Values(state) {
			want = append(want, strings.ReplaceAll(fmt.Sprintf("%v|%v|%v|%v|%v", r...), "<nil>", "null"))
		}
		full, _, err := source.NewRead(w.source()).Table(t.Context())
		w.check(err)
		if got := lines(full); !sameRows(got, want) {
			t.Errorf("%s:\ngot  %q\nwant %q", engine, got, want)
		}
		if checkFilters(t, w.source(), 25) == 0 {
			t.Errorf("%s: no filter pruned a file", engine)
		}
	}
}

func mergeByHand(e engine, old, next row) row {
	merged := slices.Clone(next)
	for i, v := range old {
		if n, ok := merged[i].(int); ok && i == 2 && v != nil && e == aggregation {
			merged[i] = n + v.(int)
		} else if merged[i] == nil && e != deduplicate {
			merged[i] = v
		}
	}
	return merged
}

func sameRows(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// checkFilters compares pruned reads with a full read that is filtered afterwards, and returns how many files they pruned.
func checkFilters(t *testing.T, s source.Source, filters int) (pruned int) {
	t.Helper()
	full, _, err := source.NewRead(s).Table(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(5, 5))
	for range filters {
		where, columns := randomFilter(random, full, 2), s.Schema().Names()
		if random.IntN(2) == 0 {
			columns = columns[random.IntN(len(columns)):][:1]
		}
		read := source.NewRead(s).Select(columns...).Where(where)
		got, _, err := read.Table(t.Context())
		want, _, wantErr := source.NewRead(source.FromTable("full", full)).Select(columns...).Where(where).Table(t.Context())
		scan, scanErr := read.Scan(t.Context())
		if err := errors.Join(err, wantErr, scanErr); err != nil {
			t.Fatalf("%v: %v", where, err)
		}
		if pruned += scan.Stats.FilesPruned; !sameRows(lines(got), lines(want)) {
			t.Fatalf("%v:\ngot  %q\nwant %q", where, lines(got), lines(want))
		}
	}
	return pruned
}

// randomFilter compares columns with values that they hold, and with values just beside those.
func randomFilter(random *rand.Rand, rows *table.Table, depth int) source.Predicate {
	if depth > 0 && random.IntN(2) == 0 {
		return source.Predicate{Op: source.Op(random.IntN(2)), Args: []source.Predicate{randomFilter(random, rows, depth-1), randomFilter(random, rows, depth-1)}}
	}
	at := random.IntN(len(rows.Schema()))
	p := source.Predicate{Op: source.Lt + source.Op(random.IntN(6)), Column: rows.Schema()[at].Name, Null: random.IntN(4) == 0, NaN: random.IntN(4) == 0}
	for n := 1 + random.IntN(2)*rank(p.Op >= source.In); n > 0 && rows.Len() > 0; n-- {
		v, step := rows.Columns()[at].ValueAt(random.IntN(rows.Len())), random.IntN(3)-1
		switch v.Kind() {
		case table.KindInt:
			v = table.Int(v.Int() + int64(step))
		case table.KindFloat:
			v = table.Float(v.Float() + float64(step)/2)
		case table.KindString:
			v = table.String((v.Str() + "~")[:max(len(v.Str())+step, 0)])
		case table.KindBool, table.KindDate, table.KindTimestamp:
		default:
			continue
		}
		p.Values = append(p.Values, v)
	}
	if p.Values == nil {
		p.Op = source.In + source.Op(random.IntN(2))
	}
	return p
}

func BenchmarkMerge(b *testing.B) {
	const rows, files = 100_000, 4
	w := newTable(b, "k BIGINT, v DOUBLE, s STRING", "key=k")
	w.groupRows = rows
	for f := range files {
		all := make([]row, rows)
		for i := range all {
			all[i] = row{i * (f + 1), float64(i), fmt.Sprint("s", i%100)}
		}
		w.add(all...)
	}
	scan, err := w.source().Scan(b.Context(), source.Request{Columns: []string{"v", "s"}})
	w.check(err)
	b.ReportAllocs()
	for b.Loop() {
		w.check(scan.Splits[0](b.Context(), func(*source.Batch) error { return nil }))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows*files), "ns/row")
}
