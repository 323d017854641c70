package plan

import (
	"context"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/partition"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// originColumn carries each row's place in its batch through the steps that work out keys, of which a join may drop or repeat rows.
const originColumn = "\x00origin"

func keyColumn(i int) string { return "\x00key" + strconv.Itoa(i) }

// keysOf returns the means to find the keys of a selector's terms in batches of the named columns.
// Where a key is not a stored column, the steps above its filter are run, but for other filters.
func (x *Executor) keysOf(ctx context.Context, s selector, columns []string) (func() partition.KeyFunc, error) {
	var steps []func() kernel
	for i, v := range s.path {
		if !slices.ContainsFunc(s.terms, func(t term) bool { return !t.stored && t.step >= i }) {
			break
		}
		c := &call{ctx: ctx, x: x, v: v, need: columnSet{all: true}, batched: true, taken: new(atomic.Int64)}
		if _, filters := v.node.(*dag.Filter); !filters {
			kernels, err := v.mapper.start(c)
			if err != nil {
				return nil, err
			}
			steps = append(steps, kernels)
		}
		for k, t := range s.terms {
			if !t.stored && t.step == i {
				steps = append(steps, keyStep(c, t.key, t.fields(s.path), keyColumn(k)))
			}
		}
	}
	return func() partition.KeyFunc {
		f := &keyFinder{selector: s, columns: columns}
		for _, start := range steps {
			f.kernels = append(f.kernels, start())
		}
		return f.find
	}, nil
}

// keyStep adds a key as a column.
func keyStep(c *call, key *expr.Expr, fields []dag.Field, name string) func() kernel {
	env, operands := c.env(), &operands{c: c, e: key, fields: fields}
	return func() kernel {
		formula := key.Evaluator(env)
		return func(in *table.Table) (*table.Table, error) {
			seen, err := operands.bind(in)
			if err != nil {
				return nil, err
			}
			col, err := formula.Column(seen, 0)
			if err != nil {
				return nil, err
			}
			return draft.Extend(in, []string{name}, col), nil
		}
	}
}

// keyFinder is one goroutine's steps from a batch to its keys.
type keyFinder struct {
	selector
	columns []string
	kernels []kernel
	places  []int64
	origins []int32
}

func (f *keyFinder) find(b *source.Batch) (keys []table.Column, origins []int32, err error) {
	in := draft.Table{Names: slices.Clone(f.columns), Cols: slices.Clone(b.Columns)}
	for k, t := range f.terms {
		if t.stored {
			in.Set(keyColumn(k), b.Columns[slices.Index(f.columns, t.key.Name())])
		}
	}
	if len(f.kernels) > 0 {
		for len(f.places) < b.Rows {
			f.places = append(f.places, int64(len(f.places)))
		}
		in.Set(originColumn, &table.IntColumn{Values: f.places[:b.Rows]})
	}
	rows := in.Finish(b.Rows)
	for _, run := range f.kernels {
		if rows, err = run(rows); err != nil {
			return nil, nil, err
		}
	}
	if places, ok := rows.Column(originColumn).(*table.IntColumn); ok {
		f.origins = resize(f.origins, rows.Len())
		for i, place := range places.Values {
			f.origins[i] = int32(place)
		}
	}
	for k := range f.terms {
		keys = append(keys, rows.Column(keyColumn(k)))
	}
	return keys, f.origins, nil
}

// hasDateClues reports whether a step on the path has met dates such as 01/02/2024. Which way round
// those are read is judged from all the rows, so it cannot be judged from a bucket.
func (x *Executor) hasDateClues(path []*vertex) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.ContainsFunc(path, func(v *vertex) bool { return len(v.dateClues) > 0 })
}
