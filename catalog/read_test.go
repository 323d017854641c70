package catalog_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func test(column string, op source.Op, v table.Value) source.Predicate {
	return source.Predicate{Op: op, Column: column, Values: []table.Value{v}}
}

func (l lake) open(name string) source.Source {
	src, err := l.Open(l.t.Context(), source.TableRef{Name: name})
	l.ok(err)
	l.t.Cleanup(func() { l.ok(src.Close()) })
	return src
}

func (l lake) scan(name string, where source.Predicate) *source.Scan {
	scan, err := l.open(name).Scan(l.t.Context(), source.Request{Where: where})
	l.ok(err)
	return scan
}

func TestAReaderIsPinnedAndTheNextIsNot(t *testing.T) {
	l := at(t, catalog.Folder(t.TempDir()))
	other := l.with(func(*catalog.Config) {})
	l.ok(l.add("t", "n\n1\n2\n"))
	pinned := l.open("t")
	l.equal(l.open("t").Info().Version, pinned.Info().Version)
	l.ok(other.Delete(t.Context(), "t", "n == 1"))
	l.equal(l.rows("t"), "[2]")
	l.equal(l.open("t").Info().Version == pinned.Info().Version, false)
	l.ok(other.compact())
	l.ok(other.collect())
	rows, _, err := sourcetest.ReadAll(t.Context(), pinned, limits.Limits{})
	l.ok(err)
	l.equal(rows.Len(), 2)
}

func TestPruning(t *testing.T) {
	l := inMemory(t)
	l.ok(l.add("t", "k,n,s,at\na,1,m,2024-01-01T00:00:00Z\nb,9007199254740993,x,2024-06-01T00:00:00Z\n", "k"))
	pruned := func(where source.Predicate) int { return l.scan("t", where).Stats.FilesPruned }
	l.equal(pruned(test("at", source.Gt, table.Timestamp(1710e12))), 1)
	l.equal(pruned(test("s", source.In, table.String("c"))), 2)
	// Wadjet may have left "" out of a minimum, and rounded a large integer.
	l.equal(pruned(test("s", source.In, table.String(""))), 0)
	l.edit("local.manifest.t", `"max_value":9007199254740993`, `"max_value":9007199254740992`)
	l.equal(pruned(test("n", source.Gt, table.Int(1<<53))), 1)
	l.edit("local.manifest.t", `"column_stats"`, `"gone"`)
	l.edit("local.manifest.t", `"column_stats"`, `"gone"`)
	l.equal(pruned(test("n", source.Gt, table.Int(5))), 0)
	l.equal(pruned(test("k", source.In, table.String("b"))), 1)
}

func counting(n int) source.Source {
	values, groups := make([]int64, n), make([]int64, n)
	for i := range values {
		values[i], groups[i] = int64(i), int64(i%10)
	}
	rows, _ := table.FromColumns([]string{"n", "g"}, []table.Column{&table.IntColumn{Values: values}, &table.IntColumn{Values: groups}}, limits.Limits{})
	return source.FromTable("numbers", rows)
}

func TestMarkersCountPrunedRowGroups(t *testing.T) {
	l := inMemory(t)
	l.ok(l.Append(t.Context(), "t", catalog.AddOptions{}, counting(1<<17+3)))
	late := test("n", source.Ge, table.Int(1<<17))
	l.equal(l.scan("t", late).Stats.RowGroupsPruned, 1)
	l.ok(l.Delete(t.Context(), "t", "n == 131073"))
	scan, err := l.open("t").Scan(t.Context(), source.Request{Columns: []string{"n"}, Where: late})
	l.ok(err)
	l.equal(len(scan.Splits), 1)
	l.ok(scan.Splits[0](t.Context(), func(b *source.Batch) error {
		l.equal(b.Columns[0].(*table.IntColumn).Values, "[131072 131074]")
		return nil
	}))
}

func TestMoreFilesThanAreHeldOpen(t *testing.T) {
	l := inMemory(t)
	l.ok(l.Append(t.Context(), "t", catalog.AddOptions{Layout: catalog.Layout{PartitionBy: []string{"n"}}}, counting(300)))
	l.ok(l.Delete(t.Context(), "t", "g == 0"))
	rows := l.rows("t")
	l.equal(fmt.Sprint(len(rows), rows[269]), `270{"n":299,"g":9}`)
}

func TestDeleteTreatsNullAsSQLDoes(t *testing.T) {
	l := inMemory(t)
	l.ok(l.add("t", `[{"x":1,"s":"a","b":true,"d":"2024-01-01"},{"x":9,"s":"b","b":false,"d":"2024-03-01"},{}]`))
	l.ok(l.SetFunction(t.Context(), catalog.Function{Name: "small", Params: []string{"v"}, Body: "v < 5"}))
	for where, want := range map[string]int64{
		"datum.x < 5": 1, "x != 1": 1, "!(x > 5)": 1, "x + 1 < 5": 1, "x < 5 || x >= 5": 2, "!(x < 5 && s == 'a')": 1, "x == null": 0, "x != null": 0,
		"!isValid(x)": 1, "isValid(x)": 2, "!b": 1, "(x || 0) < 5": 2, "(x < 5 ? 1 : 2) == 2": 2, "!test(/a/, s)": 1, "indexof(['a'], s) < 0": 1,
		"d < '2024-02-01'": 1, "year(d) < 2030": 2, "small(x)": 1, "!small(x)": 1, "true": 3, "!(x < 5 && false)": 3, "!inrange(x, [5, 10])": 1, "isFinite(x)": 2,
	} {
		if change, err := l.Count(t.Context(), "t", where); err != nil || change.Rows != want {
			t.Errorf("%s: %d rows and %v, want %d", where, change.Rows, err, want)
		}
	}
	l.equal(len(l.rows("t")), 3)
	l.fails(errOf(l.Delete(t.Context(), "t", "!isValid(datum.y)")), diag.ResolveUnknownField, `"y"`)
	l.fails(errOf(l.Delete(t.Context(), "t", "!isDefined(datum.y)")), diag.ResolveUnknownField, `"y"`)
	l.fails(errOf(l.Delete(t.Context(), "t", "random() < 1")), diag.ExprArgument, "random")
	for _, want := range []int{1, 0} {
		change, err := l.Delete(t.Context(), "t", "x < 5")
		l.equal(fmt.Sprint(change.Rows, err), fmt.Sprint(want, nil))
	}
}

func TestStatistics(t *testing.T) {
	l := inMemory(t)
	l.ok(l.Append(t.Context(), "t", catalog.AddOptions{}, counting(20_000)))
	l.equal(l.describe("t").Columns[0].Distinct, -1)
	l.ok(l.Analyze(t.Context(), "t"))
	l.ok(l.Append(t.Context(), "t", catalog.AddOptions{}, counting(10_000)))
	change, err := l.Analyze(t.Context(), "t")
	l.equal(fmt.Sprint(change.Rows, err), "10000 <nil>")
	near := func(got, want int64, share float64) {
		if t.Helper(); math.Abs(float64(got-want)) > share*float64(want) {
			t.Errorf("estimated %d for %d", got, want)
		}
	}
	d := l.describe("t")
	near(d.Columns[0].Distinct, 20_000, 0.02)
	near(d.Columns[0].Histogram[3].To.Int(), 7500, 0.2)
	l.equal(fmt.Sprint(d.Columns[1].Distinct, len(d.Columns[0].Histogram), d.Columns[0].Histogram[0].Rows), "10 8 3750")
	estimator := l.open("t").(extra.Estimator)
	near(estimator.EstimateRows(t.Context(), test("n", source.Ge, table.Int(15_000))), 5000, 0.3)
	near(estimator.EstimateRows(t.Context(), source.Predicate{Args: []source.Predicate{test("n", source.Lt, table.Int(10_000)), test("g", source.Lt, table.Int(5))}}), 10_000, 0.3)
	l.equal(estimator.EstimateDistinct(t.Context(), "g"), 10)

	// Damaged statistics are done without, and made again.
	for _, name := range l.files("stats") {
		l.ok(l.Files.Put(t.Context(), name, []byte(l.file(name)[:40])))
	}
	l.equal(l.describe("t").Analyzed, 0)
	l.ok(l.Analyze(t.Context(), "t"))
	l.equal(l.describe("t").Analyzed, 2)
}

func TestUnknownFieldsSurvive(t *testing.T) {
	l := inMemory(t)
	l.ok(l.add("t", "n\n1\n2\n3\n"))
	l.ok(l.Delete(t.Context(), "t", "n == 1"))
	places := []string{"table", "values", "num_rows", "null_count", "row_indices"}
	for _, beside := range places {
		l.edit("local.manifest.t", `"`+beside+`"`, `"x_`+beside+`":[9007199254740993],"`+beside+`"`)
	}
	l.edit("local.meta", `"tables"`, `"x":1.50,"tables"`)
	l.ok(l.add("t", "n\n4\n"))
	l.ok(l.Delete(t.Context(), "t", "n == 2"))
	l.ok(l.Analyze(t.Context(), "t"))
	l.ok(l.add("u", "n\n4\n"))
	for _, beside := range places {
		l.edit("local.manifest.t", `"x_`+beside+`":[9007199254740993]`, `"x":0`)
	}
	l.edit("local.meta", `"x":1.50`, `"x":0`)
}

func TestFederation(t *testing.T) {
	l := inMemory(t)
	edge := l.with(func(c *catalog.Config) { c.Cluster = "edge-1" })
	l.ok(l.add("meta", "n\n1\n"))
	l.ok(edge.add("meta", "n\n2\n"))
	l.equal(fmt.Sprint(l.Clusters(t.Context())), "[edge-1 local] <nil>")
	l.equal(fmt.Sprint(l.read(source.TableRef{Name: "meta", Cluster: "edge-1"})), "[2] <nil>")
	_, err := l.read(source.TableRef{Name: "meta", Cluster: "edge"})
	l.fails(err, diag.SourceNotFound, "edge-1, local")
	l.equal(errors.Is(err, fs.ErrNotExist), true)
}

func TestOpeningResumes(t *testing.T) {
	l := stocked(t, false)
	l.ok(l.add("u", "n\n1\n"))
	failAt := 0
	flaky, calls := l.tapped(func(n int, call func() error) error { return failIf(n == failAt, false, call) })
	stops := func(stage catalog.Stage, code diag.Code) catalog.Status {
		t.Helper()
		s, err := flaky.Status(t.Context())
		l.fails(err, code, "")
		l.equal(s.Stage, stage)
		return s
	}
	stops(catalog.StageKeys, diag.CatalogUnreachable)
	failAt = *calls + 1
	stops(catalog.StageStore, diag.CatalogUnreachable)
	failAt = *calls // the stage that was passed is not run again
	stops(catalog.StageStore, diag.CatalogUnreachable)
	l.edit("local.meta", `"prism_format":1`, `"prism_format":2`)
	stops(catalog.StageMeta, diag.CatalogBroken)
	l.edit("local.meta", `"prism_format":2`, `"prism_format":1`)
	l.edit("local.manifest.t", `"partitions"`, `"lost"`)
	l.equal(stops(catalog.StageTables, diag.CatalogBroken).Broken, "[t]")
	l.equal(l.rows("u"), "[1]")
	l.fails(errOf(l.collect()), diag.CatalogBroken, "local.manifest.t")
	l.edit("local.manifest.t", `"lost"`, `"partitions"`)
	s, err := flaky.Status(t.Context())
	l.equal(fmt.Sprint(s.Stage, s.Tables, err), "ready[t u] <nil>")
}

func TestFunctions(t *testing.T) {
	l := inMemory(t)
	set := func(user, name, params, body string, locked bool) error {
		return l.SetFunction(source.WithCaller(t.Context(), source.Caller{User: user}), catalog.Function{Name: name, Params: strings.Fields(params), Body: body, Locked: locked})
	}
	l.ok(set("ann", "f", "x", "x * 2", true))
	l.ok(set("bob", "g", "x y", "f(y) - x", false))
	l.fails(set("bob", "f", "x", "0", false), diag.CatalogLocked, "ann")
	l.fails(l.DropFunction(t.Context(), "f"), diag.CatalogLocked, "ann")
	l.fails(set("ann", "f", "x", "g(x, x)", true), diag.PlanCycle, "calls itself")
	l.fails(set("ann", "h", "x", "y", false), diag.ExprUnknownName, "y")
	l.fails(set("ann", "h", "x", "datum.a", false), diag.ExprUnknownName, "datum")
	l.fails(set("ann", "h", "x", "f(1, 2)", false), diag.ExprArgument, "takes 1")
	l.fails(set("ann", "h", "x", "nothing(x)", false), diag.ExprUnknownFunction, "nothing")
	l.fails(set("ann", "abs", "x", "x", false), diag.CatalogName, "abs")
	l.fails(set("ann", "h", "x x", "x", false), diag.CatalogName, `"x"`)
	l.ok(set("ann", "wide", "x", "x+x+x+x+x+x+x+x", false))
	l.fails(set("ann", "h", "x", "wide(wide(wide(wide(wide(wide(x))))))", false), diag.LimitExceeded, "too large")
	l.ok(l.DropFunction(t.Context(), "wide"))
	l.equal(fmt.Sprint(l.Functions(t.Context())), "[{f [x] x * 2 ann true} {g [x y] f(y) - x bob false}] <nil>")
}
