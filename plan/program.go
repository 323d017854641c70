package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lazy"
	"github.com/prism/prism/table"
)

// isSettled reports whether the expressions of v can run without waiting for any data.
func (x *Executor) isSettled(v *vertex) bool {
	for _, p := range v.Programs {
		if !x.settles(p) {
			return false
		}
	}
	return true
}

func (x *Executor) settles(p dag.Program) bool {
	return !p.ReadsScope() && !slices.ContainsFunc(p.Uses.Names, func(name string) bool {
		return x.opts.Settled == nil || !x.opts.Settled(name)
	})
}

// namesAreComputed reports whether a step between origin and v only learns what it reads as it runs.
func namesAreComputed(v, origin *vertex) bool {
	for ; v != origin; v = v.parent() {
		if slices.ContainsFunc(v.Programs, func(p dag.Program) bool { return p.Uses.Computed }) {
			return true
		}
	}
	return false
}

func (x *Executor) env(ctx context.Context) *expr.Env {
	o := &x.opts
	env := &expr.Env{Zone: o.Zone, Locale: o.Locale, Now: o.Now, Seed: o.Seed, Limits: o.Limits, Done: ctx.Done()}
	if o.Scope != nil {
		env.Scope = o.Scope(ctx)
	}
	return env
}

// prefetchScope has the scope work out all that the expressions of v name.
func (x *Executor) prefetchScope(ctx context.Context, v *vertex) error {
	if x.opts.Scope == nil || x.isSettled(v) {
		return nil
	}
	scope := x.opts.Scope(ctx)
	var errs []error
	for _, p := range v.Programs {
		for _, name := range p.Uses.Names {
			_, _, err := scope.Value(name)
			errs = append(errs, err)
		}
		for _, name := range p.Uses.Scales {
			_, err := scope.Scale(name)
			errs = append(errs, err)
		}
		for _, name := range p.Uses.Projections {
			_, err := scope.Projection(name)
			errs = append(errs, err)
		}
		for _, name := range p.Uses.Data {
			_, err := scope.Data(name)
			errs = append(errs, err)
		}
	}
	return cmp.Or(errs...)
}

// env returns the environment of the node's expressions.
func (c *call) env() *expr.Env {
	env := c.x.env(c.ctx)
	env.Warn = c.Warn
	return env
}

// placed points the error of an expression at the node, unless it has a place of its own.
func (c *call) placed(err error) error {
	switch {
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case errors.Is(err, lazy.ErrCycle):
		return explainCycle(err, c.v)
	}
	return placedAll(diag.From(err, diag.PlanBadTransform, c.v.At), c.v)
}

// operands binds the columns that one expression reads.
type operands struct {
	c       *call
	e       *expr.Expr
	fields  []dag.Field
	checked sync.Once
}

// bind returns the batch as the expression sees it, with each field under [dag.Field.Column].
func (o *operands) bind(in *table.Table) (*table.Table, error) {
	seen := in
	for _, f := range o.fields {
		col, err := o.c.Column(in, f)
		if err != nil {
			return nil, err
		}
		if name := f.Column(); seen.Column(name) != col {
			seen = draft.Extend(seen, []string{name}, col)
		}
	}
	reads := &o.c.v.Programs[0].Uses
	for _, name := range reads.Fields {
		if seen.Column(name) == nil {
			if col := o.c.findAlike(in, dag.Field{At: o.c.v.At}, name); col != nil {
				seen = draft.Extend(seen, []string{name}, col)
			}
		}
	}
	for _, name := range reads.Times {
		if clues := cluesOf(seen.Column(name)); clues.Clues != 0 {
			o.c.addClues(name, clues)
		}
	}
	for _, name := range reads.Ordered {
		o.c.noteOrdered(dag.Field{Name: name, At: o.c.v.At}, seen.Column(name))
	}
	o.checked.Do(func() {
		if len(o.e.Check(seen.Schema())) == 0 {
			return
		}
		// The nearest name may be among the columns that were not read.
		schema := slices.Clone(seen.Schema())
		for _, name := range o.c.fieldNames(o.c.v.parent()) {
			schema = append(schema, table.Field{Name: name})
		}
		for _, d := range o.e.Check(schema) {
			o.c.Warn(d)
		}
	})
	return seen, nil
}
