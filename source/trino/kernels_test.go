//go:build integration

package trino

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/explain"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

type (
	object = map[string]any
	list   = []any
)

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

// zones have, between them, a gap at two o'clock, a gap at midnight, a change of half an hour and a fixed offset.
var zones = []string{"UTC", "Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe", "+05:30"}

// moment returns a time near a change of clocks in one of the zones, or near the turn of a year.
func moment(r *rand.Rand) int64 {
	near, _ := time.Parse(time.DateTime, pick(r, "2021-03-28 01:00:00", "2021-10-31 01:00:00", "2017-10-15 01:00:00", "2018-02-18 01:00:00", "2021-10-03 02:00:00",
		"2021-04-03 15:00:00", "2021-01-01 00:00:00", "2023-01-01 00:00:00", "2012-03-25 02:00:00", "2020-02-29 12:00:00", "2024-12-30 00:00:00", "1969-12-31 23:00:00"))
	offset := time.Duration(r.IntN(13)-6) * pick(r, 30*time.Minute, 30*time.Minute, 17*time.Hour, 1001*time.Millisecond)
	if near.Year() > 1970 && r.IntN(4) == 0 {
		offset += 250 * time.Microsecond
	}
	return near.Add(offset).UnixMicro()
}

// maker makes the values of a column.
type maker struct {
	name string
	kind table.Kind
	make func() table.Value
}

// tableOf makes about one value in eight null, except in the first column.
func tableOf(t *testing.T, r *rand.Rand, rows int, makers ...maker) *table.Table {
	var names []string
	var cols []table.Column
	for i, m := range makers {
		b := table.NewBuilder(m.kind, rows)
		for row := range rows {
			if i > 0 && row > 0 && r.IntN(8) == 0 {
				b.Append(table.Null())
			} else {
				b.Append(m.make())
			}
		}
		names, cols = append(names, m.name), append(cols, b.Column())
	}
	made, err := table.FromColumns(names, cols, limits.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return made
}

var words = []string{"", "a", "A", "a ", "it's", `say "hi"`, `back\slash`, "7", "true", "null", "é", "\uff5e", "😀", "\U0010ffff\uff5e", "x'); --", "two\nlines", "%s"}

// awkward is a table of the values on which SQL and JavaScript disagree.
func awkward(t *testing.T, seed uint64, rows int) *table.Table {
	r, id := rand.New(rand.NewPCG(seed, 0)), int64(0)
	float := func() table.Value {
		return table.Float(pick(r, 0, math.Copysign(0, -1), 0.5, -0.5, 2.5, -2.5, 7, 0.1, 0.3, 0.7, 1e-7, 1e21, 12.25, math.NaN(), math.NaN(), math.Inf(1), math.Inf(-1)))
	}
	integer := func() table.Value {
		return table.Int(pick[int64](r, 0, 1, -1, 2, 7, -7, 100, 1<<53+1, 1<<53, math.MaxInt64))
	}
	word := func() table.Value { return table.String(pick(r, words...)) }
	return tableOf(t, r, rows,
		maker{"id", table.KindInt, func() table.Value { id++; return table.Int(id) }},
		maker{"x", table.KindFloat, float}, maker{"Y", table.KindFloat, float}, maker{"n", table.KindInt, integer}, maker{"_1", table.KindInt, integer},
		maker{"tame", table.KindFloat, func() table.Value {
			return table.Float(pick(r, float64(r.IntN(200)-50)/10, float64(r.IntN(200))/10, math.NaN()))
		}},
		maker{"s", table.KindString, word}, maker{`o'k "q"`, table.KindString, word},
		maker{"b", table.KindBool, func() table.Value { return table.Bool(r.IntN(2) == 0) }},
		maker{"day", table.KindDate, func() table.Value { return table.Date(int32(moment(r) / table.MicrosPerDay)) }},
		maker{"wall", table.KindTimestamp, func() table.Value { return table.WallTimestamp(moment(r)) }},
		maker{"at", table.KindTimestamp, func() table.Value { return table.Timestamp(moment(r)) }})
}

// pair is the same tables in memory and on the server.
type pair struct {
	tables
	cluster     *remembering
	here, there *prism.Engine
	aggregated  atomic.Bool // the server has been sent a query that groups
}

func (p *pair) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPost {
		body, _ := r.GetBody()
		if sql, _ := io.ReadAll(body); bytes.Contains(sql, []byte("\nGROUP BY ")) {
			p.aggregated.Store(true)
		}
	}
	return http.DefaultTransport.RoundTrip(r)
}

func newPair() *pair {
	p := &pair{tables: tables{}, cluster: &remembering{Catalog: cluster("memory", "default")}}
	p.cluster.client.http.Transport = p
	p.here, p.there = prism.New(prism.WithCatalog(p.tables)), prism.New(prism.WithCatalog(p.cluster))
	return p
}

func compile(t *testing.T, e *prism.Engine, spec object) *prism.Chart {
	t.Helper()
	text, _ := json.Marshal(spec)
	chart, err := e.Compile(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return chart
}

// sameRows checks that some transforms give the same rows on both sides. Sums may differ by the tolerance.
func (p *pair) sameRows(t *testing.T, name, zone string, tolerance float64, transforms ...any) explain.Plan {
	t.Helper()
	spec := object{"data": object{"table": name}, "transform": transforms, "config": object{"timezone": zone}}
	var sides [2][]map[string]table.Value
	for i, e := range []*prism.Engine{p.here, p.there} {
		rows, _, err := compile(t, e, spec).Rows(t.Context())
		if err != nil {
			t.Errorf("%v: %v", transforms, err)
			return nil
		}
		sides[i] = cellsOf(rows)
	}
	// Explain wants a mark. A tooltip of the whole row keeps every column.
	spec["mark"] = object{"type": "point", "tooltip": object{"content": "data"}}
	steps, _, err := compile(t, p.there, spec).Explain(t.Context())
	if err != nil || len(sides[0]) != len(sides[1]) {
		t.Errorf("%s, %v: %d rows here and %d there; %v\n%s", zone, transforms, len(sides[0]), len(sides[1]), err, steps)
		return steps
	}
	reported := map[string]bool{}
	for i, want := range sides[0] {
		for name, a := range want {
			b, ok := sides[1][i][name]
			// Here, times within one millisecond tie for least or greatest, and the first row wins.
			tie := (strings.HasPrefix(name, "~min ") || strings.HasPrefix(name, "~max ")) &&
				a.Kind() == table.KindTimestamp && b.Kind() == a.Kind() && a.Time().UnixMilli() == b.Time().UnixMilli()
			if !reported[name] && !tie && (!ok || !sameValue(a, b, tolerance)) {
				reported[name] = true
				t.Errorf("%s: %.300q is %s %v here and %s %v there, in %.700s", zone, name, a.Kind(), a, b.Kind(), b, fmt.Sprint(want))
			}
		}
	}
	return steps
}

// cellsOf lists rows in order of their id, or else of their columns whose names do not start with "~".
func cellsOf(t *table.Table) []map[string]table.Value {
	rows := make([]map[string]table.Value, t.Len())
	for i := range rows {
		rows[i] = map[string]table.Value{}
		var key strings.Builder
		for j, f := range t.Schema() {
			v := t.Columns()[j].ValueAt(i)
			if rows[i][strings.ToLower(f.Name)] = v; f.Name[0] != '~' {
				key.WriteString(v.String() + "\x00" + fmt.Sprint(v.IsNull()))
			}
		}
		rows[i][""] = table.String(key.String())
	}
	slices.SortFunc(rows, func(a, b map[string]table.Value) int { return strings.Compare(a[""].Str(), b[""].Str()) })
	for _, row := range rows {
		delete(row, "")
	}
	return rows
}

func sameValue(a, b table.Value, tolerance float64) bool {
	x, y := a.Float(), b.Float()
	return a.Equal(b) || a.IsNumber() && b.IsNumber() && a.Kind() != b.Kind() && x == y || tolerance > 0 && math.Abs(x-y) <= tolerance*max(1, math.Abs(x))
}

func countOnTrino(steps explain.Plan, kind string) (n int) {
	for _, s := range steps {
		if s.Kind == kind && s.Engine != "" {
			n++
		}
	}
	return n
}

// formula returns a random expression, mostly but not always of the sort that is asked for.
func formula(r *rand.Rand, sort string, depth int) string {
	if r.IntN(14) == 0 {
		sort = pick(r, "N", "S", "B", "T")
	}
	leaves := map[string][]string{
		"N": {"datum.x", "datum.x", "datum.Y", "datum.n", "datum._1", "datum.tame", "0", "2", "-0.5", "7", "null", "NaN"},
		"S": {"datum.s", "datum.s", `datum["o'k \"q\""]`, `"it's"`, "''", "'a'", "'7'", `'\uff5e'`, `'back\\slash'`, `'two\nlines'`},
		"B": {"datum.b", "datum.b", "true"},
		"T": {"datum.day", "datum.wall", "datum.at"},
	}
	forms := map[string][]string{
		"N": {"(N + N)", "(N - N)", "(N * N)", "(N / N)", "(N % N)", "-(N)", "+(B)", "abs(N)", "floor(N)", "ceil(N)", "round(N)", "1 / round(N)", "sqrt(N)", "pow(N, 2)", "min(N, N)", "max(N, N, 1)",
			"clamp(N, -1, N)", "(B ? N : N)", "(N || N)", "(N && N)", "toNumber(N)", "P(T)", "P(T)", "utcP(T)", "time(T)", "(T - T)", "indexof(['a', 7, null, 'A'], S)"},
		"S": {"('<' + S)", "(S + '>' + S)", "(B ? S : S)", "(S || 'none')", "toString(S)", "('' + B)", "('#' + datum.n)"},
		"B": {"(N C N)", "(N C N)", "(S C S)", "(B C N)", "(T C T)", "(T C D)", "(T C D)", "!(B)", "!(N)", "!(S)", "(B && B)", "(B || B)", "isValid(N)", "isValid(S)", "isFinite(N)", "isNaN(N)",
			"isNumber(N)", "isDate(T)", "isDefined(N)", "inrange(N, [7, -0.5])", "inrange(T, [D, D], true, false)", "(indexof([7, 0, 'a', null], N) >= 0)", "(indexof(['a', '', 7], S) == -1)", "(indexof('' + S, 'a') != -1)"},
		"T": {"(B ? datum.wall : datum.at)", "datum.day", "datum.wall", "datum.at"},
	}
	if depth == 0 || r.IntN(6) == 0 {
		return pick(r, leaves[sort]...)
	}
	var out strings.Builder
	form := pick(r, forms[sort]...)
	for i, c := range form {
		inWord := i > 0 && (form[i-1] >= 'a' && form[i-1] <= 'z' || form[i-1] == '\'')
		switch {
		case c == 'P':
			out.WriteString(pick(r, "year", "quarter", "month", "week", "isoweek", "date", "day", "dayofyear", "hours", "minutes", "seconds", "milliseconds"))
		case c == 'C':
			out.WriteString(pick(r, "<", "<=", ">", ">=", "==", "!=", "===", "!=="))
		case !inWord && c == 'D':
			out.WriteString(pick(r, "'2021-03-28'", "'2021-10-31T02:30:00'", "'2021-01-01T00:00:00Z'", "datetime(2017, 9, 15)", "datetime(2020, 1, 29, 12)", "0", "null", "'soon'"))
		case !inWord && leaves[string(c)] != nil:
			out.WriteString(formula(r, string(c), depth-1))
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

func TestIntegrationFormulas(t *testing.T) {
	const batches, each = 50, 12
	p, r, sent, filters := newPair(), rand.New(rand.NewPCG(1, 1)), 0, 0
	name := p.load(t, awkward(t, 1, 400))
	for batch := range batches {
		var transforms list
		for i := range each {
			text := formula(r, pick(r, "N", "N", "S", "B", "B"), 1+r.IntN(3))
			transforms = append(transforms, object{"calculate": text, "as": fmt.Sprint("~", i, " ", text)})
		}
		// The join keeps the steps before it on the server, even after one that cannot be sent.
		transforms = append(transforms, object{"join": "semi", "from": object{"data": object{"table": name}}, "on": object{"id": "id"}})
		zone := zones[batch%len(zones)]
		sent += countOnTrino(p.sameRows(t, name, zone, 0, transforms...), "Calculate")
		filters += countOnTrino(p.sameRows(t, name, zone, 0, object{"filter": formula(r, "B", 1+r.IntN(2))}), "Filter")
	}
	t.Logf("%d of %d formulas and %d of %d filters ran as SQL", sent, batches*each, filters, batches)
	if sent < batches*each/2 || filters < batches/2 {
		t.Error("too few ran as SQL for the comparison to mean much")
	}
}

func TestIntegrationTimeUnits(t *testing.T) {
	p, r := newPair(), rand.New(rand.NewPCG(2, 2))
	name := p.load(t, awkward(t, 2, 400))
	for _, zone := range zones {
		for units := range slices.Chunk(calendar.UnitNames(), 20) {
			var transforms list
			for _, unit := range units {
				field, step := pick(r, "day", "wall", "at"), pick(r, 1, 1, 2, 5)
				transforms = append(transforms, object{"timeUnit": object{"unit": unit, "step": step}, "field": field, "as": fmt.Sprint("~", unit, step, field)})
			}
			if sent := countOnTrino(p.sameRows(t, name, zone, 0, transforms...), "TimeUnit"); sent != len(units) {
				t.Errorf("%d of %d units ran as SQL", sent, len(units))
			}
		}
		for _, unit := range []any{"yearmonthdatehours", "monthdatehoursminutes", "yearweek", object{"maxbins": 30}} {
			p.allSent(t, name, zone, object{"timeUnit": unit, "field": pick(r, "wall", "at"), "as": "u"}, object{"aggregate": list{object{"op": "count", "as": "~n"}}, "groupby": list{"u", "u_end"}})
		}
		for _, test := range []object{{"timeUnit": "year", "equal": 2021}, {"timeUnit": "month", "range": list{2, 10}}, {"timeUnit": "yearmonthdate", "lte": "2021-03-28"}, {"timeUnit": "hours", "oneOf": list{2, 3}}} {
			test["field"] = pick(r, "day", "wall", "at")
			p.allSent(t, name, zone, object{"filter": test})
		}
	}
}

// allSent is sameRows for transforms that must all run on the server.
func (p *pair) allSent(t *testing.T, name, zone string, transforms ...any) {
	t.Helper()
	steps := p.sameRows(t, name, zone, 1e-9, transforms...)
	if slices.ContainsFunc(steps, func(s explain.Step) bool { return s.Engine == "" && s.Kind != "Encode" && s.Kind != "Boundaries" }) {
		t.Errorf("not every step ran on Trino:\n%s", steps)
	}
}

func TestIntegrationAggregates(t *testing.T) {
	p := newPair()
	name := p.load(t, awkward(t, 3, 600))
	measures := func(ops string, fields ...string) (all list) {
		for op := range strings.FieldsSeq(ops) {
			for _, field := range fields {
				all = append(all, object{"op": op, "field": field, "as": "~" + op + " " + field})
			}
		}
		return all
	}
	for i, keys := range []list{{}, {"x"}, {"s", "b"}, {"n"}, {"wall"}, {"day", `o'k "q"`}, {"id"}} {
		zone := zones[(i+2)%len(zones)]
		p.allSent(t, name, zone, object{"groupby": keys, "aggregate": slices.Concat(
			measures("count valid missing distinct min max", "x", "s", "b", "day", "wall", "at"), measures("distinct", "_1"),
			measures("sum mean variance variancep stdev stdevp stderr", "tame", "b"), measures("mean", "day", "at"))})
		p.allSent(t, name, zone, object{"groupby": keys, "aggregate": measures("q1 median q3 count", "x", "tame", "day")})
	}
	p.allSent(t, name, "UTC", object{"filter": "datum.id < 0"}, object{"aggregate": measures("count sum", "x")})
	p.allSent(t, name, "UTC", object{"aggregate": list{object{"op": "mean", "field": "tame", "as": "m"}}, "groupby": list{"id"}},
		object{"filter": "!(datum.m >= 5)"}, object{"aggregate": measures("count missing", "m")})
	for _, bin := range []any{true, object{"step": 0.1}, object{"extent": list{0, 1}, "step": 0.1}, object{"maxbins": 7, "nice": false}, object{"anchor": 0.3, "step": 2}} {
		for _, field := range []string{"tame", "x"} {
			p.allSent(t, name, "UTC", object{"bin": bin, "field": field, "as": "k"}, object{"calculate": "datum.k_end * 1", "as": "~end"},
				object{"aggregate": measures("count", "x"), "groupby": list{"id", "k", "~end"}})
		}
	}
	p.allSent(t, name, "Europe/Berlin", object{"bin": true, "field": "wall", "as": "k"}, object{"aggregate": measures("count", "x"), "groupby": list{"k", "k_end"}})
}

func TestIntegrationJoins(t *testing.T) {
	p := newPair()
	left, right := p.load(t, awkward(t, 4, 60)), p.load(t, awkward(t, 5, 25))
	for i, on := range []object{{"n": "n"}, {"x": "x"}, {"s": "s", "b": "b"}, {"day": "day"}, {"wall": "at"}, {"s": "n"}} {
		for _, kind := range []string{"inner", "left", "full", "semi", "anti"} {
			join := object{"join": kind, "on": on, "from": object{"data": object{"table": right}}}
			if kind != "semi" && kind != "anti" {
				join["from"].(object)["fields"], join["as"] = list{"id", "s"}, list{"other", "word"}
			}
			if kind != "full" || on["s"] != "n" { // whose keys would be of two kinds
				p.allSent(t, left, zones[i%len(zones)], join)
			}
		}
	}
	// A lookup takes the last match, so here the rows are put in the order that the server takes them in.
	for _, key := range []string{"n", "x", "s", "at"} {
		from := object{"data": object{"table": right}, "key": key, "fields": list{"id", "tame", `o'k "q"`}}
		p.allSent(t, left, "UTC", object{"lookup": key, "from": from, "as": list{"other", "~tame", "~word"}})
		from["fields"] = list{"id", "tame"}
		p.allSent(t, left, "UTC", object{"lookup": key, "from": from, "as": list{"other", "~tame"}, "default": -1})
	}
	for _, keys := range []list{{}, {"x", "s"}, {"wall"}} {
		measures := list{object{"op": "count", "as": "~n"}, object{"op": "median", "field": "tame", "as": "~m"}}
		p.allSent(t, left, "Europe/Berlin", object{"joinaggregate": measures, "groupby": keys}, object{"filter": "!(datum.tame > datum['~m'])"})
	}
	totals := list{object{"aggregate": list{object{"op": "count", "as": "rows"}}, "groupby": list{"s"}}}
	p.allSent(t, left, "UTC", object{"join": "left", "on": object{"s": "s"}, "from": object{"data": object{"table": left}, "transform": totals}})
}
