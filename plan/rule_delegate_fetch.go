package plan

import (
	"context"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/internal/lazy"
	"github.com/prism/prism/internal/lower"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// question is the query for the rows of a vertex.
type question struct {
	*relation
	sql    string
	gives  []named // what is read of the vertex
	slots  []*slot // what is selected, for those and to derive them
	values []lower.Value
}

// answer is what an engine sent, in order of all its columns.
type answer struct {
	sql, id string
	columns []table.Column // nil if there are no rows
	rows    int
}

func (t *translation) question(v *vertex, r *relation) *question {
	q := &question{relation: r, gives: r.fields}
	if r.finish == nil {
		q.gives = r.wanted(v.need)
	}
	settler := lower.Translator{Env: t.x.env(t.ctx)}
	var selected []*rel.Expr
	var ask func(fields []named)
	ask = func(fields []named) {
		for _, f := range fields {
			if f.derive != nil {
				ask(f.from)
			} else if !slices.Contains(q.slots, f.slot) {
				value := settler.Settled(f.Value)
				q.slots, q.values, selected = append(q.slots, f.slot), append(q.values, value), append(selected, value.Fetched())
			}
		}
	}
	ask(q.gives)
	q.sql = rel.SQL(r.engine, r.rows, selected)
	return q
}

// fetch has the engine compute the rows of v.
func (t *translation) fetch(v *vertex, r *relation, shares []share) (*result, error) {
	x, q := t.x, t.question(v, r)
	defer x.since(v, x.now())
	a, err := x.ask(t.ctx, q, v.At)
	if err != nil {
		return nil, placed(t.ctx, blame(err, v, shares), v)
	}
	x.delegation.sent.Store(v, a)
	rows, err := q.table(t.ctx, a)
	if err != nil {
		return nil, err
	}
	out := &result{table: rows}
	if r.finish != nil {
		out, err = r.finish(&call{ctx: t.ctx, x: x, v: v, need: v.need}, rows)
	} else if a.rows == 0 {
		err = t.traceEmptiness(v)
	}
	if err != nil {
		return nil, err
	}
	v.rows.Store(int64(out.table.Len()))
	return out, x.hold(v, out.table, nil)
}

// table makes the columns that are read of a vertex from an answer.
func (q *question) table(ctx context.Context, a *answer) (*table.Table, error) {
	made := map[*slot]table.Column{}
	for i, s := range q.slots {
		var sent table.Column
		if a.columns != nil {
			sent = a.columns[i]
		}
		made[s] = q.values[i].Column(sent)
	}
	var gather func(fields []named) (*table.Table, error)
	gather = func(fields []named) (*table.Table, error) {
		var f draft.Table
		for _, field := range fields {
			if made[field.slot] == nil {
				from, err := gather(field.from)
				if err == nil {
					made[field.slot], err = field.derive(ctx, from)
				}
				if err != nil {
					return nil, err
				}
			}
			f.Set(field.name, made[field.slot])
		}
		return f.Finish(a.rows), nil
	}
	return gather(q.gives)
}

// ask runs a query, unless this render has run it already.
func (x *Executor) ask(ctx context.Context, q *question, at diag.Pointer) (*answer, error) {
	type key struct {
		engine rel.Engine
		sql    string
	}
	cell, _ := x.delegation.answers.LoadOrStore(key{q.engine, q.sql}, new(lazy.Cell[*answer]))
	return cell.(*lazy.Cell[*answer]).Get(ctx, func(ctx context.Context) (*answer, error) { return x.receive(ctx, q, at) })
}

// countFrom is how many rows of a table arrive before the engine is asked, alongside, to count
// them all. That refuses a billion rows in seconds, where reaching the limit would take minutes.
const countFrom = 100_000

func (x *Executor) receive(ctx context.Context, q *question, at diag.Pointer) (*answer, error) {
	const what = "the rows fetched"
	var counting guard.Group
	defer counting.Wait()
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var taken int64
	defer func() { x.opts.Budget.Release(taken) }()

	a := &answer{sql: q.sql}
	var pieces [][]table.Column // by column
	var err error
	a.id, err = q.engine.Run(running, q.sql, func(columns []table.Column) error {
		before := a.rows
		if a.rows += columns[0].Len(); before < countFrom && a.rows >= countFrom && !q.grouped {
			counting.Go(func() {
				_, _ = q.engine.Run(running, rel.CountSQL(q.engine, q.rows), func(count []table.Column) error { // it is only a short cut
					if err := x.checkRows(count[0].ValueAt(0).Float(), at, what); err != nil {
						stop(err)
					}
					return nil
				})
			})
		}
		if pieces == nil {
			pieces = make([][]table.Column, len(columns))
		}
		var bytes int64
		for i, col := range columns {
			pieces[i], bytes = append(pieces[i], col), bytes+table.ByteSize(col)
		}
		if err := x.opts.Budget.Take(bytes, at, what); err != nil {
			return err
		}
		taken += bytes
		return x.checkRows(float64(a.rows), at, what+" so far")
	})
	if err != nil {
		if ctx.Err() == nil && running.Err() != nil {
			err = context.Cause(running)
		}
		return nil, err
	}
	for _, parts := range pieces {
		a.columns = append(a.columns, table.Concat(parts...))
	}
	sortRows(a.columns, a.rows)
	return a, nil
}

// sortRows puts rows in an order that depends only on their values.
func sortRows(columns []table.Column, rows int) {
	keys := make([]order.Key, len(columns))
	for i, col := range columns {
		if col.Kind() == table.KindAny { // as values, all objects would tie
			texts := &table.StringColumn{Values: make([]string, rows)}
			for row := range rows {
				texts.Values[row] = col.ValueAt(row).String()
			}
			col = texts
		}
		keys[i] = order.KeyOf(col, false)
	}
	sorted := order.Rows(keys, rows)
	for i, col := range columns {
		columns[i] = table.Take(col, sorted)
	}
}

// traceEmptiness finds the step of a query that left no rows, for the warning that names it.
func (t *translation) traceEmptiness(v *vertex) error {
	for ; v.parent() != nil; v = v.parent() {
		if r := t.relationOf(v.parent()); v.Selective {
			a, err := t.x.ask(t.ctx, &question{relation: r, sql: rel.ProbeSQL(r.engine, r.rows)}, v.At)
			if err != nil || a.rows > 0 {
				return placed(t.ctx, err, v)
			}
		}
		v.parent().rows.Store(0)
	}
	return nil
}
