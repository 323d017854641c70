package plan

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// inline returns a source of JSON rows, in which ' stands for ".
func inline(rows string) *dag.Source {
	return &dag.Source{At: "/data", Inline: []byte(strings.ReplaceAll(rows, "'", `"`))}
}

func field(name string) dag.Field { return dag.Field{Name: name, At: diag.Pointer("/field").Key(name)} }

func fields(names ...string) []dag.Field {
	fs := make([]dag.Field, len(names))
	for i, name := range names {
		fs[i] = field(name)
	}
	return fs
}

func formula(text string) *expr.Expr {
	e, err := expr.Parse(text, "/expr", limits.Limits{})
	if err != nil {
		panic(err)
	}
	return e
}

func where(in dag.Node, text string) *dag.Filter {
	return &dag.Filter{In: in, At: "/filter", Pred: formula(text)}
}

func measure(op, name string) dag.Measure { return dag.Measure{Op: op, Field: field(name), As: op} }

// encode selects the named fields.
func encode(in dag.Node, names ...string) *dag.Encode {
	n := &dag.Encode{In: in, At: "/encoding"}
	for _, name := range names {
		n.Columns = append(n.Columns, dag.Output{As: field(name).Column(), Field: field(name)})
	}
	return n
}

func unit(name string) calendar.Unit {
	u, err := calendar.ParseUnit(name)
	if err != nil {
		panic(err)
	}
	return u
}

func zone(name string) *calendar.Zone {
	z, err := calendar.LoadZone(name)
	if err != nil {
		panic(err)
	}
	return z
}

// show prints a table as its field names and then its rows, with | between them.
func show(t *table.Table) string {
	lines := []string{strings.Join(t.Schema().Names(), " ")}
	for i := range t.Len() {
		var cells []string
		for _, name := range t.Schema().Names() {
			cells = append(cells, t.Column(name).ValueAt(i).String())
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, " | ")
}

// run evaluates one root, and returns it printed, with the warnings.
func run(t testing.TB, n dag.Node, opts Options) (string, diag.List) {
	t.Helper()
	x := NewExecutor([]dag.Node{n}, opts)
	out, err := x.Table(t.Context(), n)
	if err := errors.Join(err, x.Close()); err != nil {
		t.Fatal(err)
	}
	return show(out), x.Warnings()
}

// check expects a root to give those rows and no warning, with the optimiser on and off.
func check(t *testing.T, n dag.Node, want string) {
	t.Helper()
	checkWith(t, n, Options{}, want)
}

func checkWith(t *testing.T, n dag.Node, opts Options, want string) {
	t.Helper()
	for _, opts.without = range []rules{0, allRules} {
		if got, warnings := run(t, n, opts); got != want || len(warnings) > 0 {
			t.Errorf("without rules %b:\n got %s\nwant %s\n%v", opts.without&255, got, want, warnings)
		}
	}
}

// failure evaluates a root that must fail, and returns its diagnostics.
func failure(t *testing.T, n dag.Node, opts Options) diag.List {
	t.Helper()
	out, err := NewExecutor([]dag.Node{n}, opts).Table(t.Context(), n)
	if err == nil {
		t.Fatalf("got %.200s, want an error", show(out))
	}
	return diag.From(err, "NOT_A_DIAGNOSTIC", "")
}

// expectOne expects exactly one diagnostic, whose message or hint has the text.
func expectOne(t *testing.T, list diag.List, code diag.Code, at diag.Pointer, text string) {
	t.Helper()
	if len(list) != 1 || list[0].Code != code || list[0].Pointer != at || !strings.Contains(list[0].Error(), text) {
		t.Errorf("got %v\nwant one %s at %q with %q", list, code, at, text)
	}
}

// file is a source that behaves as a columnar file does: it has splits, skips
// those that cannot match, and spoils each batch once it has been emitted.
type file struct {
	rows      *table.Table
	splitRows int
	batchRows int
	info      source.Info
	counted   bool // a scan says how many rows it has

	// onBatch, if not nil, runs before each batch and may fail its split.
	onBatch func(ctx context.Context, split int) error

	opens, closes, splitsRead atomic.Int64
}

func (f *file) open(context.Context, *dag.Source) (source.Source, error) {
	f.opens.Add(1)
	return f, nil
}

func (f *file) Info() source.Info    { return f.info }
func (f *file) Schema() table.Schema { return f.rows.Schema() }

func (f *file) Close() error {
	f.closes.Add(1)
	return nil
}

func (f *file) Scan(_ context.Context, req source.Request) (*source.Scan, error) {
	schema, positions, err := req.Bind(f.Schema())
	scan := &source.Scan{Schema: schema, Rows: -1}
	if f.counted {
		scan.Rows = int64(f.rows.Len())
	}
	for start := 0; start < f.rows.Len(); start += f.splitRows {
		part := f.rows.Slice(start, min(start+f.splitRows, f.rows.Len()))
		scan.Stats.RowGroups++
		if !req.Where.MayMatch(func(column string) source.Bounds { return boundsOf(part.Column(column)) }) {
			scan.Stats.RowGroupsPruned++
			continue
		}
		scan.Splits = append(scan.Splits, func(ctx context.Context, emit func(*source.Batch) error) error {
			f.splitsRead.Add(1)
			for from := 0; from < part.Len(); from += f.batchRows {
				if f.onBatch != nil {
					if err := f.onBatch(ctx, start/f.splitRows); err != nil {
						return err
					}
				}
				b := source.Batch{Rows: min(f.batchRows, part.Len()-from)}
				for _, i := range positions {
					b.Columns = append(b.Columns, table.Clone(table.Slice(part.Columns()[i], from, from+b.Rows)))
				}
				if err := emit(&b); err != nil {
					return err
				}
				for _, c := range b.Columns {
					spoil(c)
				}
			}
			return nil
		})
	}
	return scan, err
}

func boundsOf(c table.Column) source.Bounds {
	b := source.Bounds{NoNull: c.NullCount() == 0}
	for i := range c.Len() {
		if v := c.ValueAt(i); expr.Valid(v) && c.Kind() != table.KindAny {
			if b.Min.IsNull() || order.Compare(v, b.Min) < 0 {
				b.Min = v
			}
			if b.Max.IsNull() || order.Compare(v, b.Max) > 0 {
				b.Max = v
			}
		}
	}
	return b
}

func spoil(c table.Column) {
	clear(table.Nulls(c))
	switch c := c.(type) {
	case *table.IntColumn:
		clear(c.Values)
	case *table.FloatColumn:
		clear(c.Values)
	case *table.TimestampColumn:
		clear(c.Values)
	case *table.AnyColumn:
		clear(c.Values)
	case *table.StringColumn:
		if clear(c.Codes); c.Codes == nil {
			clear(c.Values)
		}
	}
}

// tableOf makes a table from names and columns in turn.
func tableOf(names string, cols ...table.Column) *table.Table {
	f := draft.Table{Names: strings.Fields(names), Cols: cols}
	return f.Finish(cols[0].Len())
}
