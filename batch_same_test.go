package prism_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// ledger is a catalog of one table in uneven splits, which counts how often it is read.
type ledger struct {
	source.Source
	rows         *table.Table
	cuts         []int
	declared     int64 // the rows that a scan admits to, which decides whether a single render streams them
	opens, scans atomic.Int64
}

func (l *ledger) Open(context.Context, source.TableRef) (source.Source, error) {
	l.opens.Add(1)
	return l, nil
}

func (l *ledger) Tables(context.Context, string) ([]string, error) { return nil, nil }

func (l *ledger) Info() source.Info { return source.Info{Name: "ledger"} }

func (l *ledger) Scan(ctx context.Context, req source.Request) (*source.Scan, error) {
	scan := &source.Scan{Rows: l.declared}
	for i, end := range l.cuts[1:] {
		part, err := source.FromTable("", l.rows.Slice(l.cuts[i], end)).Scan(ctx, req)
		if err != nil {
			return nil, err
		}
		scan.Schema, scan.Splits = part.Schema, append(scan.Splits, func(ctx context.Context, emit func(*source.Batch) error) error {
			if i == 0 {
				l.scans.Add(1)
			}
			return part.Splits[0](ctx, emit)
		})
	}
	return scan, nil
}

// codes are what a text key holds: among them, several that JavaScript takes for 7, for 0 or for each other.
var codes = []string{"007", "7", "7.0", "", "0", "acme", "Acme", "true", "null", "1e1", "10"}

func newLedger(rows int, declared int64) *ledger {
	r := rand.New(rand.NewPCG(uint64(rows), 1))
	code := &table.StringColumn{Values: codes}
	id := &table.IntColumn{Blanks: true}
	day, at, paid := &table.DateColumn{}, &table.TimestampColumn{Wall: true}, &table.BoolColumn{}
	product, sold, slashed, amount := &table.StringColumn{}, &table.StringColumn{}, &table.StringColumn{}, &table.FloatColumn{}
	for i := range rows {
		code.Codes, id.Values = append(code.Codes, r.Int32N(int32(len(codes)))), append(id.Values, r.Int64N(11))
		if id.Values[i] == 7 && r.IntN(2) == 0 {
			id.Spellings = append(id.Spellings, table.Spelling{Row: int32(i), Text: "007"})
		}
		day.Values, paid.Values = append(day.Values, 19723+r.Int32N(4)), append(paid.Values, r.IntN(2) == 0)
		at.Values = append(at.Values, (1704067200+r.Int64N(90*86400))*1e6)
		product.Values = append(product.Values, string(rune('a'+r.IntN(6))))
		sold.Values = append(sold.Values, fmt.Sprintf("2024-0%d-1%d", 1+r.IntN(5), r.IntN(9)))
		// Only one customer's dates show that the day comes first.
		slashed.Values = append(slashed.Values, fmt.Sprintf("%02d/0%d/2024", 1+r.IntN(12)+12*int(id.Values[i]/10), 1+r.IntN(9)))
		amount.Values = append(amount.Values, r.NormFloat64()*math.Pow(10, float64(r.IntN(9))))
		for _, nulls := range []*table.NullBitmap{&code.Nulls, &id.Nulls, &day.Nulls, &product.Nulls, &sold.Nulls, &amount.Nulls} {
			if r.IntN(12) == 0 {
				nulls.Set(i)
			}
		}
	}
	t, err := table.FromColumns([]string{"code", "id", "day", "at", "paid", "product", "sold", "slashed", "amount"},
		[]table.Column{code, id, day, at, paid, product, sold, slashed, amount}, limits.Limits{})
	if err != nil {
		panic(err)
	}
	return &ledger{Source: source.FromTable("", t), rows: t, declared: declared, cuts: []int{0, rows / 50, rows / 3, rows/3 + 2, rows * 3 / 4, rows}}
}

const regions = `{data: {values: [{id: 1, region: acme}, {id: 2, region: acme}, {id: 2, region: "7"}, {id: 7, region: "007"}, {id: 0, region: ""}]}`

// selections are transforms that read the parameters p and q. The first ones only select by equality.
var selections = []string{
	`{filter: datum.code == p}`,
	`{filter: p === datum.code}`,
	`{filter: datum.id == p}`,
	`{filter: {field: id, equal: {expr: p}}}`,
	`{filter: datum.amount > -1e7 && datum.code == p && datum.paid == true}`,
	`{filter: datum.code == p}, {calculate: datum.amount / 3, as: amount}, {filter: datum.product == q}`,
	`{filter: {and: [{field: product, equal: {expr: q}}, {field: id, equal: {expr: p}}]}}`,
	`{filter: "p == 'all' || datum.code == p"}`,
	`{filter: lower(datum.code) == p}`,
	`{calculate: datum.id % 3, as: code}, {filter: datum.code == p}`,
	`{lookup: id, from: ` + regions + `, key: id, fields: [region]}}, {filter: datum.region == p}`,
	`{join: left, from: ` + regions + `}, on: {id: id}}, {filter: datum.region == p}`,
	`{filter: datum.paid == p}`,

	`{filter: datum.day == p}`,
	`{filter: datum.sold == p}`,
	`{filter: datum.code != p}`,
	`{filter: datum.code == p || datum.product == q}`,
	`{joinaggregate: [{op: sum, field: amount, as: all}]}, {filter: datum.code == p}, {calculate: datum.amount / datum.all, as: amount}`,
	`{calculate: datum.amount * random(), as: amount}, {filter: datum.id == p}`,
	`{calculate: datum.code == p, as: mine}, {filter: datum.mine == true}`,
}

const equalSelections = 13

// Every digit of a sum is in the picture's labels.
const digits = `field: amount, type: quantitative, format: ".17e"`

// views are what follows the transforms in a spec.
var views = []string{
	`mark: bar, encoding: {x: {field: product, sort: null}, y: {aggregate: sum, ` + digits + `}}`,
	`mark: bar, encoding: {x: {field: amount, bin: true}, y: {aggregate: variance, ` + digits + `}}`,
	`mark: line, encoding: {x: {field: at, timeUnit: yearmonth}, y: {aggregate: mean, ` + digits + `}, color: {field: paid}}`,
	`mark: point, encoding: {x: {field: sold, type: temporal}, y: {aggregate: median, ` + digits + `}}`,
	`mark: tick, encoding: {x: {` + digits + `}, y: {field: id, type: ordinal}}`,
	`mark: boxplot, encoding: {x: {field: paid}, y: {` + digits + `}}`,
	`mark: bar, encoding: {column: {field: paid}, x: {field: day, type: temporal}, y: {aggregate: sum, ` + digits + `}}`,
	`layer: [{mark: bar, encoding: {x: {field: product, sort: -y}, y: {aggregate: sum, ` + digits + `}}},
		{mark: rule, transform: [{filter: datum.product == 'a'}], encoding: {y: {aggregate: max, ` + digits + `}}}]`,
	`mark: bar, encoding: {x: {field: slashed, timeUnit: month}, y: {aggregate: count}}`,
}

func ledgerSpec(declared, selection, view string) []byte {
	return fmt.Appendf(nil, "{data: {table: ledger}, params: [{name: p, value: %s}, {name: q, value: a}], transform: [%s], %s}", declared, selection, view)
}

// textRows returns a table of text, in which "NULL" stands for null.
func textRows(names []string, rows ...[]string) *table.Table {
	columns := make([]table.Column, len(names))
	for i := range columns {
		c := &table.StringColumn{}
		for k, row := range rows {
			if c.Values = append(c.Values, row[i]); row[i] == "NULL" {
				c.Nulls.Set(k)
			}
		}
		columns[i] = c
	}
	t, err := table.FromColumns(names, columns, limits.Limits{})
	if err != nil {
		panic(err)
	}
	return t
}

func codesOf(list diag.List) (codes []diag.Code) {
	for _, d := range list {
		codes = append(codes, d.Code)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

func TestEachRowIsWhatASingleRenderGives(t *testing.T) {
	ledgers := []*ledger{newLedger(400, 400), newLedger(600, -1)}
	values := append([]string{"NULL", "all", "2", "nobody", "2024-01-02", "2024-01-02T00:00:00Z", "1704153600000", "2024-02-11"}, codes...)
	rapid.Check(t, func(t *rapid.T) {
		engine := prism.New(prism.WithCatalog(rapid.SampledFrom(ledgers).Draw(t, "ledger")), prism.WithWorkers(rapid.IntRange(1, 3).Draw(t, "workers")))
		var batch prism.Batch
		for range rapid.IntRange(1, 2).Draw(t, "charts") {
			chart, err := engine.Compile(ledgerSpec(rapid.SampledFrom([]string{`""`, "0", "null"}).Draw(t, "declared"),
				rapid.SampledFrom(selections).Draw(t, "selection"), rapid.SampledFrom(views).Draw(t, "view")))
			if err != nil {
				t.Fatal(err)
			}
			batch.Charts = append(batch.Charts, chart)
		}
		rows := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) []string {
			return []string{rapid.SampledFrom(values).Draw(t, "p"), rapid.SampledFrom([]string{"a", "b"}).Draw(t, "q"),
				rapid.SampledFrom([]string{"", "", "Asia/Tokyo"}).Draw(t, "zone"), rapid.SampledFrom([]string{"", "de-DE"}).Draw(t, "locale")}
		}), 2, 5).Draw(t, "rows")
		batch.Rows = textRows([]string{"p", "q", "timezone", "locale"}, rows...)
		outputs := 0
		_, err := batch.Render(t.Context(), func(out prism.Output) error {
			row := rows[out.Row]
			opts := []prism.Option{prism.Param("p", row[0]), prism.Param("q", row[1]), prism.Timezone(row[2]), prism.Locale(row[3])}
			if outputs++; row[0] == "NULL" {
				opts[0] = prism.Param("p", nil)
			}
			var want bytes.Buffer
			warnings, err := batch.Charts[out.Chart].Render(t.Context(), &want, opts...)
			if fmt.Sprint(err) != fmt.Sprint(out.Err) || !slices.Equal(codesOf(warnings), codesOf(out.Warnings)) {
				t.Errorf("row %q, chart %d: got %v and %v, want %v and %v", row, out.Chart, out.Warnings, out.Err, warnings, err)
			}
			if !bytes.Equal(out.Image, want.Bytes()) {
				t.Errorf("row %q, chart %d: the picture differs from a single render's", row, out.Chart)
			}
			return nil
		})
		if err != nil || outputs != len(rows)*len(batch.Charts) {
			t.Fatalf("%d outputs: %v", outputs, err)
		}
	})
}

// scansFor draws specs for some rows, and returns how often the table was scanned and the batch's warnings.
func scansFor(t *testing.T, l *ledger, specs ...[]byte) (int64, diag.List) {
	t.Helper()
	engine := prism.New(prism.WithCatalog(l))
	batch := prism.Batch{Rows: textRows([]string{"p", "q"}, []string{"007", "a"}, []string{"7", "b"}, []string{"1", "b"}, []string{"NULL", "c"})}
	for _, spec := range specs {
		chart, err := engine.Compile(spec)
		if err != nil {
			t.Fatal(err)
		}
		batch.Charts = append(batch.Charts, chart)
	}
	l.opens.Store(0)
	l.scans.Store(0)
	warnings, err := batch.Render(t.Context(), func(out prism.Output) error { return out.Err })
	if err != nil || l.opens.Load() != 1 {
		t.Fatalf("the table was opened %d times: %v", l.opens.Load(), err)
	}
	return l.scans.Load(), warnings
}

func TestRowsThatSelectByEqualityShareOneScan(t *testing.T) {
	l, plain := newLedger(200, -1), views[:len(views)-1]
	var all [][]byte
	for i, selection := range selections[:equalSelections] {
		all = append(all, ledgerSpec("null", selection, plain[i%len(plain)]))
		if scans, _ := scansFor(t, l, all[i]); scans != 1 {
			t.Errorf("%d scans for %s", scans, all[i])
		}
	}
	if scans, _ := scansFor(t, l, all...); scans != 1 {
		t.Errorf("%d scans for all the specs together", scans)
	}
	overall := `layer: [{transform: [{filter: datum.code == p}], ` + views[0] + `}, {mark: rule, encoding: {y: {aggregate: mean, field: amount}}}]`
	if scans, _ := scansFor(t, l, ledgerSpec(`""`, "", overall)); scans != 2 {
		t.Errorf("%d scans for each row's bars against a mean of all rows, want one for each", scans)
	}
	if scans, _ := scansFor(t, l, ledgerSpec(`""`, `{filter: datum.code != p}`, views[0])); scans != 4 {
		t.Errorf("%d scans for a filter that is no equality, want one a row", scans)
	}
	scans, warnings := scansFor(t, l, ledgerSpec(`""`, selections[0], views[len(views)-1]))
	if scans < 4 || !strings.Contains(warnings.Error(), "data.format.parse") {
		t.Errorf("%d scans for dates whose order only other rows show, and the warnings %v", scans, warnings)
	}
}
